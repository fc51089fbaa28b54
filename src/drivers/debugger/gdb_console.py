"""view.Console for GDB."""

import os
import re
from pathlib import Path
from typing import Any, Iterator, List, Optional, Tuple

import gdb

import view
from answer import answer
from in_gdb import Gdb

PRINT = re.compile(r"(?:p|print|inspect|call)\b\s*(?:-.*?--\s)?\s*(?:/\w+)?\s*(.+)")
FINISH = re.compile(r"fin(?:i|is|ish)?")
FRAME_VARIABLES = re.compile(r"i(?:nfo?)?\s+(?:(?P<locals>lo\w*)|ar\w*)(?:\s+-q)?")
# GDB 13 writes this into the middle of a vtable's address.
SYMBOL_TABLE_WARNING = re.compile(r"warning: \(.* but not in symtab\.\)\n")
HISTORY_NUMBER = re.compile(r"^\$([0-9]+) = ", re.MULTILINE)


def frame_variables(wants_arguments: bool) -> Iterator[Tuple[str, view.Value]]:
    frame = gdb.selected_frame()
    block = frame.block()
    while block:
        for symbol in block:
            is_wanted = symbol.is_argument if wants_arguments else symbol.is_variable
            if is_wanted:
                yield symbol.name, symbol.value(frame)
        block = None if block.function else block.superblock


def output_of(command: str) -> str:
    """This leaves out GDB's report of a stop, which can't be captured."""
    return SYMBOL_TABLE_WARNING.sub("", gdb.execute(command, to_string=True))


def run_finish() -> List[Tuple[str, view.Value]]:
    """The value that the function returns, if any."""
    count_before = gdb.history_count()
    output_of("finish")
    if gdb.history_count() == count_before:
        return []
    return [("finish", gdb.history(0))]


class GdbConsole:
    def __init__(self, debugger: Gdb) -> None:
        self.debugger = debugger
        self.event: Any = None  # how the program last stopped or ended

    def remember(self, event: Any) -> None:
        self.event = event

    def prepare(self, source: str, break_lines: List[int], cwd: str) -> None:
        gdb.events.stop.connect(self.remember)
        gdb.events.exited.connect(self.remember)
        self.debugger.execute("set language rust")
        self.debugger.execute(f"set cwd {cwd}")
        for line in break_lines:
            gdb.Breakpoint(source=source, line=line)

    def describe_event(self) -> str:
        if isinstance(self.event, gdb.ExitedEvent):
            return view.ending_text(getattr(self.event, "exit_code", None))

        frame = gdb.selected_frame()
        place = frame.find_sal()
        file = os.path.basename(place.symtab.filename) if place.symtab else None
        signal = getattr(self.event, "stop_signal", None)
        return view.stop_text(frame.name(), file, place.line, signal)

    def printed_values(
        self, command: str, expression: Optional[str], text: str
    ) -> List[Tuple[str, view.Value]]:
        listing = FRAME_VARIABLES.fullmatch(command)
        if listing:
            return list(frame_variables(wants_arguments=not listing["locals"]))

        number = HISTORY_NUMBER.search(text)
        if number:
            return [(expression or command, gdb.history(int(number[1])))]
        return []

    def run(self, command: str) -> view.Reply:
        printing = PRINT.fullmatch(command)
        reply = view.Reply(expression=printing[1] if printing else None)
        self.event = None
        try:
            text = ""
            if FINISH.fullmatch(command):
                reply.values = run_finish()
            else:
                text = output_of(command)
                reply.values = self.printed_values(command, reply.expression, text)
        except RuntimeError as error:
            reply.error = str(error)
            return reply

        if self.event is not None and not printing:
            reply.text = self.describe_event() + "\n" + output_of("display")
        else:
            # One command more or less would renumber all that follow.
            reply.text = HISTORY_NUMBER.sub("", text)
        return reply


def main(folder: str) -> None:
    debugger = Gdb()
    answer(debugger, GdbConsole(debugger), Path(folder))
