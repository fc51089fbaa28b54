"""The interface between the recorder and a debugger. All Python here runs inside a debugger."""

from dataclasses import dataclass, field
from typing import Any, Dict, Iterable, Iterator, List, Optional, Protocol, Set, Tuple

MAX_DEPTH = 500
MAX_NODES = 100_000
# Record 2 is cut short past these, too.
MAX_CHILDREN = 10_000
MAX_TEXT = 100_000
MAX_TYPES = 200

UNNAMED = "<unnamed>"
CUT = "<cut>"
FAILED_CHILD = "<error>"  # stands for the children that a printer failed to give

Json = Dict[str, Any]
# A debugger's own objects. Only its adapter, in_gdb.py or in_lldb.py, looks into them.
Type = Any
Value = Any


class DriverError(Exception):
    """Ends the run with an error, which can't be blessed."""


class TooManyNodesError(Exception):
    """A variable has more than MAX_NODES fields and children."""


class TooDeepError(Exception):
    """A variable is nested more than MAX_DEPTH deep."""


class EvaluationError(Exception):
    """An expression has no value. The message follows the expression's name."""


@dataclass
class Field:
    name: str
    type: Type
    bit_offset: Optional[int]  # None for a static field
    bit_width: int = 0  # 0 unless it is a bit-field


@dataclass
class Rendering:
    """What the debugger displays for a value, without its children."""

    type: str
    format: Optional[str] = None  # GDB's display hint, or LLDB's format
    value: Optional[str] = None  # the debugger's own text
    summary: Optional[str] = None  # a pretty-printer's text
    is_unread: bool = False  # `value` says why the debugger couldn't read it


@dataclass
class Stop:
    line: int  # on which the breakpoint was asked for
    actual_line: int  # to which the debugger moved it
    function_line: Optional[int] = None  # on which the stopped function is declared


@dataclass
class Reply:
    """What one of a test's commands did."""

    expression: Optional[str]  # what it was to print
    text: str = ""
    values: List[Tuple[str, Value]] = field(default_factory=list)
    error: Optional[str] = None


def stop_text(
    function: Optional[str], file: Optional[str], line: int, signal: Optional[str]
) -> str:
    """In place of a debugger's own report, which tells of threads and libraries as they come."""
    text = f"stopped in {function or UNNAMED}"
    if file:
        text += f" at {file}:{line}"
    if signal:
        text += f" by {signal}"
    return text


def ending_text(status: Optional[int]) -> str:
    return "ended by a signal" if status is None else f"exited with status {status}"


class Findings:
    """All that a run has recorded."""

    def __init__(self, entry: str) -> None:
        self.entry = entry
        self.sections: Dict[str, Json] = {"variables": {}}
        self.spans: List[Json] = []
        self.unread: List[str] = []

    def add(self, section: str, name: str, record: object, directive: Json) -> None:
        """A repeated name gets #2, #3..."""
        records = self.sections.setdefault(section, {})
        key = name
        number = 1
        while key in records:
            number += 1
            key = f"{name}#{number}"
        records[key] = record

        position = f"{self.entry}:{directive['line']}:{directive['column']}"
        self.spans.append({"section": section, "key": key, "position": position})

    def add_unread(self, name: str, reason: str) -> None:
        first_line = reason.partition("\n")[0]
        message = f"the debugger couldn't read '{name}': {first_line}"
        if message not in self.unread:
            self.unread.append(message)


class Console(Protocol):
    """Runs commands as a person would type them."""

    def prepare(self, source: str, break_lines: List[int], cwd: str) -> None:
        ...

    def run(self, command: str) -> Reply:
        ...


class Debugger(Protocol):
    def version(self) -> str:
        ...

    def load(self, program: str, request: Json) -> None:
        """Loads the program, with the settings that the request calls for."""

    def execute(self, command: str) -> None:
        ...

    def load_rust_printers(self, folder: str) -> None:
        ...

    def stops(self, source: str, waiting: Set[int], cwd: str) -> Iterator[Stop]:
        """Runs the program, and stops at each line for as long as the caller leaves it waiting."""

    def process_id(self) -> int:
        """0 unless the program is running."""

    def variable(self, name: str) -> Optional[Value]:
        ...

    def static(self, path: str) -> Optional[Value]:
        """The variable with a path such as `limits::MAX`."""

    def evaluate(self, expression: str) -> Value:
        """Raises EvaluationError."""

    def dereference(self, pointer: Value) -> Value:
        ...

    def type_of(self, value: Value) -> Type:
        ...

    def type_name(self, type_: Type) -> str:
        ...

    def canonical_name(self, type_: Type) -> str:
        """The name of the type that a typedef stands for."""

    def referred_types(self, type_: Type) -> List[Type]:
        """A pointer's target, an array's element, or a generic type's arguments."""

    def size_and_alignment(self, type_: Type) -> Tuple[int, int]:
        ...

    def fields(self, type_: Type) -> List[Field]:
        ...

    def generic_arguments(self, type_: Type) -> List[str]:
        ...

    def providers(self, value: Value) -> Tuple[Optional[str], Optional[str]]:
        """The names of the summary and of the synthetic provider."""

    def pointer_address(self, value: Value) -> Optional[int]:
        """Where a pointer points; None for any other value."""

    def render(self, value: Value) -> Rendering:
        ...

    def children(self, value: Value) -> Iterable[Tuple[str, Value]]:
        ...
