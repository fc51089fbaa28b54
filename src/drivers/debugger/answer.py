"""One run: from the driver's request to our answer."""

import json
import platform
import sys
from pathlib import Path
from typing import List

from record import Recorder
from view import MAX_DEPTH, Debugger, Json, Trouble


def moving_memory(process: int) -> List[range]:
    """The mappings that lie elsewhere in each run, which the lowest and highest don't."""
    lines = Path(f"/proc/{process}/maps").read_bytes().splitlines()
    spans = [range(*(int(end, 16) for end in line.split()[0].split(b"-"))) for line in lines]
    return [span for span in spans if 1 << 32 <= span.start < 1 << 63]


def inspect(debugger: Debugger, request: Json, folder: Path) -> Json:
    world = folder / "world"
    world.mkdir()
    if request["printers"]:
        debugger.load_rust_printers(request["printers"])
    for command in request["commands"]:
        debugger.execute(command)
    entry, wanted = request["entry"], request["variables"]
    records: Json = {}
    lines = sorted({each["line"] for each in wanted})
    for line in debugger.stops(request["source"], lines, str(world)):
        memory = moving_memory(debugger.process_id())
        for each in wanted:
            if each["line"] == line:
                place = f"{entry}:{line}: '{each['name']}'"
                value = debugger.variable(each["name"])
                if value is None:
                    raise Trouble(f"{place} is no variable here")
                records[each["key"]] = Recorder(debugger, place, memory).record(value)
    for each in wanted:
        if each["key"] not in records:
            raise Trouble(f"{entry}:{each['line']}: the program ended without reaching this line")
    return {each["key"]: records[each["key"]] for each in wanted}


def answer(debugger: Debugger, folder: Path) -> None:
    """Answers the folder's request.json in its answer.json."""
    sys.setrecursionlimit(10 * MAX_DEPTH)
    reply: Json = {"debugger": debugger.version(), "python": platform.python_version()}
    try:
        request = json.loads((folder / "request.json").read_bytes())
        reply["variables"] = inspect(debugger, request, folder)
    except Trouble as trouble:
        reply["trouble"] = str(trouble)
    # A byte that is not UTF-8 is a lone surrogate here, and so becomes its JSON escape.
    text = json.dumps(reply, ensure_ascii=False)
    (folder / "answer.json").write_bytes(text.encode("utf-8", "backslashreplace"))
