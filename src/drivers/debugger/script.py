"""Follows the debugger commands of a test in compiletest's form."""

import os
import re
from typing import List

import view
from mask import SYMBOL_HASH, WideMask, randomized_mappings
from record import Recorder2
from view import Findings, Json

BREAK_MARK = "#break"
# As `break` and `info line` print it. It changes with any code that comes before.
CODE_ADDRESS = re.compile(r"\b(Breakpoint [0-9]+ at |address (?:= )?|ends at )0x[0-9a-f]+")
PROCESS_ID = re.compile(r"\b(LWP |[Pp]rocess |tid = )(0x[0-9a-f]+|[0-9]+)\b")


class Script:
    def __init__(
        self, debugger: view.Debugger, console: view.Console, request: Json, folder: str
    ) -> None:
        self.debugger = debugger
        self.console = console
        self.request = request
        self.findings = Findings(request["entry"])
        # The scratch folder comes first, as it may be inside the other.
        self.folders = {f"{folder}/": "$TMP/", os.path.join(os.getcwd(), ""): ""}
        self.folders.pop("/", None)
        self.mappings: List[range] = []

    def stable_text(self, text: str) -> str:
        for folder, spelling in self.folders.items():
            text = text.replace(folder, spelling)
        text = CODE_ADDRESS.sub(r"\1<address>", text)
        text = PROCESS_ID.sub(r"\1<id>", text)
        return SYMBOL_HASH.sub("", WideMask(self.mappings).apply(text))

    def stable_lines(self, text: str) -> List[str]:
        return self.stable_text(text).strip("\n").splitlines()

    def add_failure(self, command: Json, reply: view.Reply, error: str) -> None:
        """A failure is a result, so that the diff names the variable that has gone."""
        error = self.stable_text(error).strip()
        name = reply.expression or command["text"]
        section = "variables" if reply.expression else "output"
        self.findings.add(section, name, {"error": error}, command)
        self.findings.add_unread(name, error)

    def add_values(self, command: Json, reply: view.Reply) -> None:
        records = []
        is_ordered = True
        for name, value in reply.values:
            label = f"{self.request['entry']}:{command['line']}: '{name}'"
            recorder = Recorder2(self.debugger, label, self.mappings)
            records.append((name, recorder.record(value)))
            is_ordered = is_ordered and recorder.unordered_count == 0
            if recorder.unread:
                self.findings.add_unread(name, recorder.unread)

        # The text shows the command's format and the debugger's settings, as the records don't.
        lines = self.stable_lines(reply.text) if is_ordered else ["<unordered>"]
        if len(records) == 1:
            records[0][1]["printed"] = lines
        elif lines:
            self.findings.add("output", command["text"], lines, command)

        for name, record in records:
            self.findings.add("variables", name, record, command)

    def run(self, cwd: str) -> Findings:
        lines = enumerate(self.request["text"].split("\n"), start=1)
        break_lines = [number for number, line in lines if BREAK_MARK in line]
        self.console.prepare(self.request["source"], break_lines, cwd)

        for command in self.request["script"]:
            reply = self.console.run(command["text"])
            # A program that has ended has no mappings, but its addresses may still be shown.
            self.mappings = randomized_mappings(self.debugger.process_id()) or self.mappings
            if reply.error is None:
                self.add_values(command, reply)
            else:
                self.add_failure(command, reply, reply.error)
        return self.findings
