"""Reads the driver's request, inspects its variables, and writes the answer."""

import json
import platform
import sys
from pathlib import Path
from typing import List

from record import Recorder
from view import MAX_DEPTH, Debugger, DriverError, Json

# Address space randomization moves only the mappings between these two addresses.
MIN_RANDOMIZED_ADDRESS = 1 << 32
MAX_RANDOMIZED_ADDRESS = (1 << 63) - 1

# Enough for the recorder's calls at each level of a value.
FRAMES_PER_LEVEL = 10


def randomized_mappings(process_id: int) -> List[range]:
    """The parts of the program's memory whose addresses differ from run to run."""
    mappings = []
    for line in Path(f"/proc/{process_id}/maps").read_bytes().splitlines():
        start, end = line.split()[0].split(b"-")
        mapping = range(int(start, 16), int(end, 16))
        if MIN_RANDOMIZED_ADDRESS <= mapping.start <= MAX_RANDOMIZED_ADDRESS:
            mappings.append(mapping)
    return mappings


def record_variable(debugger: Debugger, entry: str, variable: Json, mappings: List[range]) -> Json:
    label = f"{entry}:{variable['line']}: '{variable['name']}'"
    value = debugger.variable(variable["name"])
    if value is None:
        raise DriverError(f"{label} is no variable here")
    return Recorder(debugger, label, mappings).record(value)


def inspect(debugger: Debugger, request: Json, folder: Path) -> Json:
    """Runs the program, and returns each variable's record under its key."""
    if request["printers"]:
        debugger.load_rust_printers(request["printers"])
    for command in request["commands"]:
        debugger.execute(command)

    work_directory = folder / "world"
    work_directory.mkdir()
    entry = request["entry"]
    variables = request["variables"]
    lines = sorted({variable["line"] for variable in variables})

    records: Json = {}
    for line in debugger.stops(request["source"], lines, str(work_directory)):
        mappings = randomized_mappings(debugger.process_id())
        for variable in variables:
            if variable["line"] == line:
                records[variable["key"]] = record_variable(debugger, entry, variable, mappings)

    for variable in variables:
        if variable["key"] not in records:
            position = f"{entry}:{variable['line']}"
            raise DriverError(f"{position}: the program ended without reaching this line")

    # In the order of the source, not of the run.
    return {variable["key"]: records[variable["key"]] for variable in variables}


def answer(debugger: Debugger, folder: Path) -> None:
    """Answers the folder's request.json in its answer.json."""
    sys.setrecursionlimit(FRAMES_PER_LEVEL * MAX_DEPTH)

    reply: Json = {"debugger": debugger.version(), "python": platform.python_version()}
    try:
        request = json.loads((folder / "request.json").read_bytes())
        reply["variables"] = inspect(debugger, request, folder)
    except DriverError as error:
        reply["error"] = str(error)

    # A byte that is not UTF-8 is a lone surrogate here, and so becomes its JSON escape.
    text = json.dumps(reply, ensure_ascii=False)
    (folder / "answer.json").write_bytes(text.encode("utf-8", "backslashreplace"))
