"""view.Debugger for GDB."""

import itertools
import re
import runpy
from pathlib import Path
from typing import Any, Iterator, List, Optional, Tuple

import gdb

import view
from answer import answer

SETTINGS = [
    "confirm off",
    "width unlimited",
    "charset UTF-8",
    "print elements unlimited",
    "print repeats unlimited",
    "max-value-size unlimited",
    "startup-with-shell off",
    # Containers often forbid turning it off, and no result may depend on an address anyway.
    "disable-randomization off",
    # The printers are loaded by hand, from the compiler that built the program.
    "auto-load python-scripts off",
]
AGGREGATES = (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)
POINTERS = (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF)


def error_text(error: Exception) -> str:
    if isinstance(error, gdb.MemoryError):
        return "<unreadable>"
    return f"<error: {type(error).__name__}: {error}>"


def summary_text(summary: Any) -> Optional[str]:
    """What a printer's to_string returned, as text."""
    if summary is None:
        return None
    if type(summary).__name__ != "LazyString":
        return str(summary)
    if summary.length == 0:
        return ""
    return str(summary.value().string(summary.encoding or "", "surrogateescape", summary.length))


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
            if not field.artificial:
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


class Gdb:
    def __init__(self, program: Path) -> None:
        for setting in SETTINGS:
            gdb.execute(f"set {setting}")
        gdb.execute("file " + escaped(str(program)))

    def version(self) -> str:
        # Not gdb.VERSION, which leaves out the distribution's revision.
        return str(gdb.execute("show version", to_string=True)).splitlines()[0]

    def execute(self, command: str) -> None:
        try:
            gdb.execute(command)
        except gdb.error as error:
            raise view.DriverError(f"gdb refused '{command}': {error}") from error

    def load_rust_printers(self, folder: str) -> None:
        runpy.run_path(f"{folder}/gdb_load_rust_pretty_printers.py")

    def stops(self, source: str, lines: List[int], cwd: str) -> Iterator[int]:
        waiting = {line: gdb.Breakpoint(source=source, line=line) for line in lines}
        self.execute(f"set cwd {cwd}")
        self.execute("run")

        while gdb.selected_inferior().pid:
            reached = [line for line, point in waiting.items() if point.hit_count]
            for line in reached:
                waiting.pop(line).delete()
                yield line
            self.execute("continue" if waiting else "kill")

    def process_id(self) -> int:
        return int(gdb.selected_inferior().pid)

    def variable(self, name: str) -> Optional[view.Value]:
        try:
            return gdb.selected_frame().read_var(name)
        except (ValueError, gdb.error):
            return None

    def type_of(self, value: view.Value) -> view.Type:
        return value.type

    def type_name(self, type_: view.Type) -> str:
        # Rust gives its pointer types names, such as `&i32`.
        if type_.code == gdb.TYPE_CODE_PTR and type_.name:
            return str(type_.name)
        return str(type_)

    def size_and_alignment(self, type_: view.Type) -> Tuple[int, int]:
        return type_.sizeof, type_.alignof

    def fields(self, type_: view.Type) -> List[view.Field]:
        type_ = type_.strip_typedefs()
        if type_.code not in AGGREGATES:
            return []
        return [field_of(field) for field in type_.fields()]

    def generic_arguments(self, type_: view.Type) -> List[str]:
        arguments: List[str] = []
        try:
            for index in itertools.count():
                arguments.append(str(type_.template_argument(index)))
        except RuntimeError:
            pass  # GDB has no way to ask how many there are.
        return arguments

    def providers(self, value: view.Value) -> Tuple[Optional[str], Optional[str]]:
        printer = printer_of(value)
        name = f"{type(printer).__module__}.{type(printer).__qualname__}"
        return (
            name if hasattr(printer, "to_string") else None,
            name if hasattr(printer, "children") else None,
        )

    def pointer_address(self, value: view.Value) -> Optional[int]:
        try:
            if value.type.strip_typedefs().code != gdb.TYPE_CODE_PTR:
                return None
            return int(value)
        except gdb.error:
            return None

    def render(self, value: view.Value) -> view.Rendering:
        rendering = view.Rendering(self.type_name(value.type))
        try:
            printer: Any = gdb.default_visualizer(value)
            if hasattr(printer, "display_hint"):
                rendering.format = printer.display_hint()
            if hasattr(printer, "to_string"):
                rendering.summary = summary_text(printer.to_string())
            if printer is None and has_own_text(value.type.strip_typedefs()):
                rendering.value = str(value)
        except Exception as error:
            rendering.value = error_text(error)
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
            yield "<error>", gdb.Value(error_text(error))


def main(folder: str) -> None:
    answer(Gdb(Path(folder, "program")), Path(folder))
