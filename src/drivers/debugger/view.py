"""The interface between the recorder and a debugger. All Python here runs inside a debugger."""

from dataclasses import dataclass
from typing import Any, Dict, Iterable, Iterator, List, Optional, Protocol, Tuple

MAX_DEPTH = 500
MAX_NODES = 100_000
UNNAMED = "<unnamed>"

Json = Dict[str, Any]
# A debugger's own objects. Only its adapter, in_gdb.py or in_lldb.py, looks into them.
Type = Any
Value = Any


class DriverError(Exception):
    """Ends the run with an error, which can't be blessed."""


class TooManyNodesError(Exception):
    """A variable has more than MAX_NODES fields and children."""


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


class Debugger(Protocol):
    def version(self) -> str:
        ...

    def execute(self, command: str) -> None:
        ...

    def load_rust_printers(self, folder: str) -> None:
        ...

    def stops(self, source: str, lines: List[int], cwd: str) -> Iterator[int]:
        """Runs the program, and yields each of the lines when it is first reached."""

    def process_id(self) -> int:
        ...

    def variable(self, name: str) -> Optional[Value]:
        ...

    def type_of(self, value: Value) -> Type:
        ...

    def type_name(self, type_: Type) -> str:
        ...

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
