"""view.Debugger for GDB."""

import itertools
import os
import re
import runpy
from typing import Any, Iterator, List, Optional, Set, Tuple

import gdb

import view

SETTINGS = [
    "confirm off",
    "width unlimited",
    "charset UTF-8",
    "startup-with-shell off",
    # Containers often forbid turning it off, and no result may depend on an address anyway.
    "disable-randomization off",
]
# For each version of the record. A test that has its own commands gets GDB's defaults.
LIMITS = {
    1: ["print elements unlimited", "print repeats unlimited", "max-value-size unlimited"],
    2: [f"print elements {view.MAX_TEXT}", "print repeats unlimited", "max-value-size unlimited"],
}
AGGREGATES = (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)
REFERENCES = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
POINTERS = (gdb.TYPE_CODE_PTR, *REFERENCES)


def error_text(error: Exception) -> str:
    if isinstance(error, gdb.MemoryError):
        return "<unreadable>"
    return f"<error: {type(error).__name__}: {error}>"


def summary_text(summary: Any, max_length: Optional[int]) -> Optional[str]:
    """What a printer's to_string returned, as text."""
    if summary is None:
        return None
    if type(summary).__name__ != "LazyString":
        return str(summary)
    if summary.length == 0:
        return ""

    length = summary.length if max_length is None else min(summary.length, max_length)
    return str(summary.value().string(summary.encoding or "", "surrogateescape", length))


def printer_of(value: view.Value) -> Any:
    """None if none matches, or if the one that does fails, which render() reports."""
    try:
        return gdb.default_visualizer(value)
    except Exception:
        return None


def has_own_text(type_: view.Type) -> bool:
    """Whether GDB's text for a value says more than its children do."""
    if type_.code == gdb.TYPE_CODE_ARRAY:
        return str(type_.target().strip_typedefs().unqualified()).endswith("char")
    # An artificial field is the tag of a Rust enum.
    return type_.code not in AGGREGATES or any(field.artificial for field in type_.fields())


def plain_children(value: view.Value) -> Iterator[Tuple[str, view.Value]]:
    """The children of a value that has no printer."""
    type_ = value.type.strip_typedefs()
    if type_.code in AGGREGATES:
        for field in type_.fields():
            is_static = not hasattr(field, "bitpos")
            if not field.artificial and not is_static:
                yield field.name or view.UNNAMED, value[field]
    elif type_.code == gdb.TYPE_CODE_ARRAY:
        first, last = type_.range()
        for index in range(first, last + 1):
            yield f"[{index}]", value[index]
    elif type_.code in POINTERS:
        if type_.target().strip_typedefs().code not in (gdb.TYPE_CODE_VOID, gdb.TYPE_CODE_FUNC):
            yield "*", value.referenced_value()


def escaped(word: str) -> str:
    """The word as an argument of a GDB command."""
    return re.sub(r"""([ \\'"])""", r"\\\1", word)


def field_of(field: Any) -> view.Field:
    fallback_name = "<tag>" if field.artificial else view.UNNAMED
    return view.Field(
        name=field.name or fallback_name,
        type=field.type,
        bit_offset=getattr(field, "bitpos", None),
        bit_width=field.bitsize,
    )


def template_arguments(type_: view.Type) -> List[Any]:
    """Each is a type, or in C++ may be a value."""
    arguments = []
    try:
        for index in itertools.count():
            arguments.append(type_.template_argument(index))
    except RuntimeError:
        pass  # GDB has no way to ask how many there are.
    return arguments


def stop_at(line: int) -> view.Stop:
    frame = gdb.selected_frame()
    place = frame.find_sal()
    function = frame.function()
    stop = view.Stop(line=line, actual_line=place.line)
    if function and place.symtab and function.symtab.filename == place.symtab.filename:
        stop.function_line = function.line
    return stop


class Gdb:
    def __init__(self) -> None:
        self.max_text: Optional[int] = None

    def load(self, program: str, request: view.Json) -> None:
        limits = [] if request["script"] else LIMITS[request["record"]]
        for setting in SETTINGS + limits:
            self.execute(f"set {setting}")
        if request["record"] > 1:
            self.max_text = view.MAX_TEXT + 1

        # Rust's own printers are always loaded by hand, from the compiler that built the program.
        if request["auto_loads"]:
            self.execute(f"add-auto-load-safe-path {os.path.dirname(program)}")
        else:
            self.execute("set auto-load python-scripts off")
        # Its output would be a warning that GDB hasn't found Rust's printers by itself.
        gdb.execute("file " + escaped(program), to_string=True)

    def version(self) -> str:
        # Not gdb.VERSION, which leaves out the distribution's revision.
        return str(gdb.execute("show version", to_string=True)).splitlines()[0]

    def execute(self, command: str) -> None:
        try:
            gdb.execute(command)
        except gdb.error as error:
            raise view.DriverError(f"gdb refused '{command}': {error}") from error

    def load_rust_printers(self, folder: str) -> None:
        try:
            runpy.run_path(f"{folder}/gdb_load_rust_pretty_printers.py")
        except Exception as error:
            raise view.DriverError(f"can't load the printers in {folder}: {error}") from error

    def stops(self, source: str, waiting: Set[int], cwd: str) -> Iterator[view.Stop]:
        points = {line: gdb.Breakpoint(source=source, line=line) for line in sorted(waiting)}
        self.execute(f"set cwd {cwd}")
        self.execute("run")

        while gdb.selected_inferior().pid:
            reached = [line for line, point in points.items() if point.hit_count]
            for line in reached:
                points[line].hit_count = 0
                yield stop_at(line)
                if line not in waiting:
                    points.pop(line).delete()
            self.execute("continue" if waiting else "kill")

    def process_id(self) -> int:
        return int(gdb.selected_inferior().pid)

    def variable(self, name: str) -> Optional[view.Value]:
        try:
            return gdb.selected_frame().read_var(name)
        except (ValueError, gdb.error):
            return None

    def static(self, path: str) -> Optional[view.Value]:
        # GDB knows a Rust static only by its whole path, so we try each enclosing module.
        scope = (gdb.selected_frame().name() or "").split("::")
        if path.startswith("crate::"):
            return self.variable(scope[0] + path[len("crate") :])

        for length in reversed(range(len(scope) + 1)):
            value = self.variable("::".join([*scope[:length], path]))
            if value is not None:
                return value
        return None

    def evaluate(self, expression: str) -> view.Value:
        try:
            return gdb.parse_and_eval(expression)
        except gdb.error as error:
            raise view.EvaluationError(f"has no value here: {error}") from error

    def dereference(self, pointer: view.Value) -> view.Value:
        try:
            return pointer.referenced_value()
        except gdb.error as error:
            raise view.EvaluationError(f"has no value here: {error}") from error

    def type_of(self, value: view.Value) -> view.Type:
        return value.type

    def type_name(self, type_: view.Type) -> str:
        # Rust gives its pointer types names, such as `&i32`.
        if type_.code == gdb.TYPE_CODE_PTR and type_.name:
            return str(type_.name)
        return str(type_)

    def canonical_name(self, type_: view.Type) -> str:
        return self.type_name(type_.strip_typedefs())

    def referred_types(self, type_: view.Type) -> List[view.Type]:
        type_ = type_.strip_typedefs()
        if type_.code in (*POINTERS, gdb.TYPE_CODE_ARRAY):
            return [type_.target()]
        if type_.code not in AGGREGATES:
            return []
        return [each for each in template_arguments(type_) if isinstance(each, gdb.Type)]

    def size_and_alignment(self, type_: view.Type) -> Tuple[int, int]:
        return type_.sizeof, type_.alignof

    def fields(self, type_: view.Type) -> List[view.Field]:
        type_ = type_.strip_typedefs()
        if type_.code not in AGGREGATES:
            return []
        return [field_of(field) for field in type_.fields()]

    def generic_arguments(self, type_: view.Type) -> List[str]:
        return [str(argument) for argument in template_arguments(type_)]

    def providers(self, value: view.Value) -> Tuple[Optional[str], Optional[str]]:
        printer = printer_of(value)
        name = f"{type(printer).__module__}.{type(printer).__qualname__}"
        return (
            name if hasattr(printer, "to_string") else None,
            name if hasattr(printer, "children") else None,
        )

    def pointer_address(self, value: view.Value) -> Optional[int]:
        try:
            code = value.type.strip_typedefs().code
            if code in REFERENCES:
                return int(value.referenced_value().address or 0)
            return int(value) if code == gdb.TYPE_CODE_PTR else None
        except gdb.error:
            return None

    def render(self, value: view.Value) -> view.Rendering:
        rendering = view.Rendering(self.type_name(value.type))
        try:
            printer: Any = gdb.default_visualizer(value)
            if hasattr(printer, "display_hint"):
                rendering.format = printer.display_hint()
            if hasattr(printer, "to_string"):
                rendering.summary = summary_text(printer.to_string(), self.max_text)
            if printer is None and has_own_text(value.type.strip_typedefs()):
                rendering.value = str(value)
                rendering.is_unread = value.is_optimized_out
        except Exception as error:
            rendering.value = error_text(error)
            rendering.is_unread = True
        return rendering

    def children(self, value: view.Value) -> Iterator[Tuple[str, view.Value]]:
        printer = printer_of(value)
        try:
            if printer is None:
                yield from plain_children(value)
            elif hasattr(printer, "children"):
                for name, child in printer.children():
                    # A printer may yield a plain Python value.
                    yield name, child if isinstance(child, gdb.Value) else gdb.Value(child)
        except Exception as error:
            yield view.FAILED_CHILD, gdb.Value(error_text(error))
