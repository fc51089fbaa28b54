"""Reads the driver's request, has the debugger do what it asks, and writes the answer."""

import json
import os
import platform
import sys
from pathlib import Path

from inspection import inspect
from script import Script
from view import MAX_DEPTH, Console, Debugger, DriverError, Findings, Json

# Enough for the recorder's calls at each level of a value.
FRAMES_PER_LEVEL = 12


def debug(debugger: Debugger, console: Console, request: Json, folder: Path) -> Findings:
    debugger.load(str(folder / "program"), request)
    if request["printers"]:
        debugger.load_rust_printers(os.path.abspath(request["printers"]))
    for command in request["commands"]:
        debugger.execute(command)

    work_directory = folder / "world"
    work_directory.mkdir()
    if request["script"]:
        return Script(debugger, console, request, str(folder)).run(str(work_directory))
    return inspect(debugger, request, str(work_directory))


def answer(debugger: Debugger, console: Console, folder: Path) -> None:
    """Answers the folder's request.json in its answer.json."""
    sys.setrecursionlimit(FRAMES_PER_LEVEL * MAX_DEPTH)

    reply: Json = {"debugger": debugger.version(), "python": platform.python_version()}
    try:
        request = json.loads((folder / "request.json").read_bytes())
        findings = debug(debugger, console, request, folder)
        reply.update(findings.sections, spans=findings.spans, unread=findings.unread)
    except DriverError as error:
        reply["error"] = str(error)

    # A byte that is not UTF-8 is a lone surrogate here, and so becomes its JSON escape.
    text = json.dumps(reply, ensure_ascii=False)
    (folder / "answer.json").write_bytes(text.encode("utf-8", "backslashreplace"))
