"""Runs a program to its `inspect` directives, and records what they name."""

import math
import re
from typing import Dict, List, Tuple

import lookup
import view
from mask import randomized_mappings
from record import RECORDERS
from view import DriverError, Findings, Json

MAX_STOPS = 1000

# Comments, strings and characters are matched so that the braces in them are passed over.
TOKEN = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | \br(\#*)".*?"\1 | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])'
      | (?P<head> \bfn\s+\w | \|\s*(?=\{) | \]\s*\([^()]*\)\s*(?=\{) )
      | [][{};\n]""",
    re.DOTALL | re.VERBOSE,
)


def function_bodies(source: str) -> List[range]:
    """The lines of each body that can stand inside another: a Rust `fn`, a closure or a lambda.
    Debug information says nothing of one that the compiler has dropped."""
    bodies = []
    open_blocks: List[Tuple[int, bool]] = []
    follows_head = False
    brackets = 0  # the `;` in `[u8; 4]` ends no declaration
    line = 1
    for token in TOKEN.finditer(source):
        text = token[0]
        if token["head"]:
            follows_head = True
        if text == "[":
            brackets += 1
        elif text.startswith("]"):
            brackets -= 1
        elif text == ";" and brackets == 0:
            follows_head = False
        elif text == "{":
            open_blocks.append((line, follows_head))
            follows_head = False
        elif text == "}" and open_blocks:
            first_line, is_body = open_blocks.pop()
            if is_body:
                bodies.append(range(first_line, line))
        line += text.count("\n")
    return bodies


def is_in_other_function(stop: view.Stop, bodies: List[range]) -> bool:
    """Whether the debugger moved a breakpoint out of the function that has the directive."""
    if stop.actual_line == stop.line:
        return False
    if stop.function_line is not None and stop.function_line > stop.line:
        return True

    end = min((body.stop for body in bodies if stop.line in body), default=math.inf)
    return stop.actual_line > end


def record_variable(
    debugger: view.Debugger, request: Json, variable: Json, findings: Findings
) -> Json:
    label = f"{request['entry']}:{variable['line']}: '{variable['name']}'"
    try:
        value = lookup.find(debugger, variable["name"])
    except view.EvaluationError as error:
        raise DriverError(f"{label} {error}") from error

    mappings = randomized_mappings(debugger.process_id())
    recorder = RECORDERS[request["record"]](debugger, label, mappings)
    record = recorder.record(value)
    if recorder.unread:
        findings.add_unread(variable["name"], recorder.unread)
    return record


def inspect(debugger: view.Debugger, request: Json, cwd: str) -> Findings:
    variables = request["variables"]
    bodies = function_bodies(request["text"])
    findings = Findings(request["entry"])
    records: Dict[str, List[Json]] = {variable["key"]: [] for variable in variables}

    def is_wanted(variable: Json) -> bool:
        return variable["at_each_stop"] or not records[variable["key"]]

    waiting = {variable["line"] for variable in variables}
    for stop in debugger.stops(request["source"], waiting, cwd):
        if is_in_other_function(stop, bodies):
            continue

        here = [variable for variable in variables if variable["line"] == stop.line]
        for variable in filter(is_wanted, here):
            taken = records[variable["key"]]
            if len(taken) == MAX_STOPS:
                position = f"{request['entry']}:{stop.line}"
                raise DriverError(f"{position}: the program stops here more than {MAX_STOPS} times")
            taken.append(record_variable(debugger, request, variable, findings))

        if not any(map(is_wanted, here)):
            waiting.remove(stop.line)

    # In the order of the source, not of the run.
    for variable in variables:
        key = variable["key"]
        if not records[key]:
            position = f"{request['entry']}:{variable['line']}"
            raise DriverError(f"{position}: the program ended without reaching this line")

        for number, record in enumerate(records[key], start=1):
            suffix = f"@{number}" if variable["at_each_stop"] else ""
            findings.add("variables", key + suffix, record, variable)
    return findings
