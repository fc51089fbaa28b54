"""view.Console for LLDB."""

import os
import re
from pathlib import Path
from typing import List, Optional, Tuple

import lldb

import view
from answer import answer
from in_lldb import Lldb

SETTINGS = ["auto-confirm true", "target.disable-aslr false", "target.disable-stdio true"]

# These match a command whose aliases and abbreviations LLDB has spelled out.
FRAME_VARIABLE = re.compile(r"frame variable\b(.*)")
EXPRESSION = re.compile(r"(?:expression|dwim-print)\s+(?:(?:-.*?\s)?--\s)?\s*(.+)")
OPTION = re.compile(
    r"""(?<!\S) (?: (?:-[DGPSVYZdfyz] | --(?:depth|dynamic-type|element-count|format|gdb-format
                      |ptr-depth|summary|summary-string|synthetic-type|validate)) \s+ \S+
                  | -\S+ )""",
    re.VERBOSE,
)
RESULT_NUMBER = re.compile(r"(?<=\) )(\$[0-9]+) = ")
SIDE_EFFECT = re.compile(r"(?<![=!<>])=(?!=)|\+\+|--|\w\(")


class LldbConsole:
    def __init__(self, debugger: Lldb) -> None:
        self.debugger = debugger
        self.interpreter = lldb.debugger.GetCommandInterpreter()

    def prepare(self, source: str, break_lines: List[int], cwd: str) -> None:
        for setting in SETTINGS:
            self.debugger.execute(f"settings set {setting}")
        for line in break_lines:
            self.debugger.target.BreakpointCreateByLocation(source, line)

        # LLDB has no setting for the folder in which `run` starts the program.
        os.chdir(cwd)

    def spelled_out(self, command: str) -> str:
        result = lldb.SBCommandReturnObject()
        self.interpreter.ResolveCommand(command, result)
        return str(result.GetOutput() or command).strip()

    def progress(self) -> Tuple[int, int, int]:
        """This changes whenever the program runs, but for an expression."""
        process = self.debugger.target.GetProcess()
        return process.GetUniqueID(), process.GetStopID(), process.GetState()

    def describe_stop(self) -> str:
        process = self.debugger.target.GetProcess()
        if process.GetState() == lldb.eStateExited:
            return view.ending_text(process.GetExitStatus())

        thread = process.GetSelectedThread()
        signal = None
        if thread.GetStopReason() == lldb.eStopReasonSignal:
            signal = process.GetUnixSignals().GetSignalAsCString(thread.GetStopReasonDataAtIndex(0))

        frame = thread.GetSelectedFrame()
        place = frame.GetLineEntry()
        file = place.GetFileSpec().GetFilename()
        return view.stop_text(frame.GetFunctionName(), file, place.GetLine(), signal)

    def listed_variables(self, arguments: str) -> List[Tuple[str, view.Value]]:
        frame = self.debugger.frame
        names = OPTION.sub("", arguments).split()
        if names:
            return [(name, frame.GetValueForVariablePath(name)) for name in names]

        options = arguments.split()
        has_arguments = "-a" not in options and "--no-args" not in options
        has_locals = "-l" not in options and "--no-locals" not in options
        values = frame.GetVariables(has_arguments, has_locals, False, True)
        return [(value.GetName(), value) for value in values]

    def result_of(self, expression: str, text: str) -> view.Value:
        frame = self.debugger.frame
        number = RESULT_NUMBER.search(text)
        if number:
            return frame.FindValue(number[1], lldb.eValueTypeConstResult)

        value = frame.GetValueForVariablePath(expression)
        if value.IsValid() or SIDE_EFFECT.search(expression):
            return value
        return self.debugger.target.EvaluateExpression(expression)

    def run(self, command: str) -> view.Reply:
        full_command = self.spelled_out(command)
        listing = FRAME_VARIABLE.fullmatch(full_command)
        evaluation = EXPRESSION.fullmatch(full_command)

        expression: Optional[str] = None
        if listing:
            expression = OPTION.sub("", listing[1]).strip() or None
        elif evaluation:
            expression = evaluation[1]
        reply = view.Reply(expression=expression)

        progress_before = self.progress()
        result = lldb.SBCommandReturnObject()
        self.interpreter.HandleCommand(command, result)
        if not result.Succeeded():
            reply.error = (result.GetError() or "").replace("error: ", "", 1)
            return reply

        text = result.GetOutput() or ""
        reply.text = RESULT_NUMBER.sub("", text)
        thread = self.debugger.target.GetProcess().GetSelectedThread()
        self.debugger.frame = thread.GetSelectedFrame()

        if listing:
            reply.values = self.listed_variables(listing[1])
        elif evaluation:
            reply.values = [(evaluation[1], self.result_of(evaluation[1], text))]
        elif self.progress() != progress_before:
            reply.text = self.describe_stop()

        # What we can't get hold of is still in the text.
        reply.values = [(name, value) for name, value in reply.values if value.IsValid()]
        return reply


def main(folder: str) -> None:
    debugger = Lldb()
    answer(debugger, LldbConsole(debugger), Path(folder))
