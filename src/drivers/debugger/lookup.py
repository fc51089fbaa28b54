"""From what an `inspect` names to a value."""

import re
from typing import Optional

import view

NAME = re.compile(r"[\w$]+")
# place = "*"* path ("." field | "->" field | "[" index "]")*
PLACE = re.compile(r"(\**)((?:::)?\w+(?:::\w+)*)((?:(?:\.|->)\w+|\[\d+\])*)")
STEP = re.compile(r"\w+|\[\d+\]")


def child_named(debugger: view.Debugger, value: view.Value, step: str) -> Optional[view.Value]:
    """As in Rust, a pointer is followed where that is needed."""
    # Debug information calls a tuple's first field `__0`.
    names = (step, f"__{step}") if step.isdigit() else (step,)
    for _, (name, child) in zip(range(view.MAX_NODES), debugger.children(value)):
        if name in names:
            return child

    if debugger.pointer_address(value) is None:
        return None
    return child_named(debugger, debugger.dereference(value), step)


def find_place(debugger: view.Debugger, place: "re.Match[str]") -> Optional[view.Value]:
    """Goes by the children that are shown, which for a collection are its printer's."""
    stars, path, steps = place.groups()
    value = debugger.static(path) if "::" in path else debugger.variable(path)

    for step in STEP.findall(steps):
        if value is not None:
            value = child_named(debugger, value, step)

    for _ in stars:
        if value is None or debugger.pointer_address(value) is None:
            return None
        value = debugger.dereference(value)
    return value


def find(debugger: view.Debugger, text: str) -> view.Value:
    """Raises view.EvaluationError if there is no such value."""
    value = debugger.variable(text)
    if value is not None:
        return value
    if NAME.fullmatch(text):
        raise view.EvaluationError("is no variable here")

    place = PLACE.fullmatch(text)
    if place:
        value = find_place(debugger, place)
    if value is not None:
        return value
    return debugger.evaluate(text)
