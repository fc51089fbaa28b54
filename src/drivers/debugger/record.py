"""The one schema for a variable."""

import re
from dataclasses import dataclass, field
from typing import Dict, Iterable, List, Optional, Set, Tuple

from view import MAX_DEPTH, MAX_NODES, Debugger, Field, Json, Shown, TooMany, Trouble, Type, Value

# Nothing is mapped below this, so such a pointer, as an empty Vec's, is the same in every run.
FIRST_ADDRESS = 4096


def by_name(members: Iterable[Tuple[str, Json]]) -> Optional[Json]:
    """Keyed by name, so that a difference's path says which. A repeated name gets #2, #3..."""
    keyed: Json = {}
    seen: Dict[str, int] = {}
    for name, member in members:
        key = name
        while key in keyed:
            seen[name] = seen.get(name, 1) + 1
            key = f"{name}#{seen[name]}"
        keyed[key] = member
    return keyed or None


def arguments_in_name(name: str) -> List[str]:
    """The arguments that end a name such as `a::B<C, fn(D, E) -> F>`."""
    if not re.fullmatch(r"[\w:{}#]+<.*>", name):
        return []
    arguments: List[str] = []
    depth = start = 0
    for mark in re.finditer(r"->|[][<>(),]", name):
        if mark[0] in "<([":
            depth += 1
            if depth == 1:
                arguments, start = [], mark.end()
        elif mark[0] != "->":
            if depth == 1:
                arguments.append(name[start : mark.start()].strip())
                start = mark.end()
            depth -= mark[0] != ","
    return arguments


@dataclass
class Recorder:
    """Records one variable, deepest cause first: type, then providers, then value."""

    debugger: Debugger
    place: str
    memory: List[range]
    nodes: int = 0
    addresses: Set[int] = field(default_factory=set)
    followed: Set[Tuple[int, str]] = field(default_factory=set)

    def record(self, value: Value) -> Json:
        try:
            type_ = self.layout(self.debugger.type_of(value))
            children = self.children(value, 0)
        except TooMany:
            raise Trouble(f"{self.place} has more than {MAX_NODES} fields and children") from None
        shown = self.show(value)
        summary, synthetic = self.debugger.providers(value)
        is_pointer = self.debugger.address_in(value) is not None
        return {
            "type": type_,
            "providers": {"summary": summary, "synthetic": synthetic},
            "value": {
                "type": shown.type,
                "format": shown.format,
                "value": self.masked(shown.value),
                "summary": self.masked(shown.summary, is_pointer),
                "children": children,
            },
        }

    def count(self, depth: int) -> None:
        self.nodes += 1
        if self.nodes > MAX_NODES:
            raise TooMany
        if depth > MAX_DEPTH:
            raise Trouble(f"{self.place} is nested more than {MAX_DEPTH} deep")

    def layout(self, type_: Type) -> Json:
        name = self.debugger.type_name(type_)
        size, alignment = self.debugger.size_and_alignment(type_)
        arguments = self.debugger.generic_arguments(type_)
        named = arguments_in_name(name)
        return {
            "name": name,
            "size": size,
            "alignment": alignment,
            "fields": self.fields(type_, 0),
            # The debug information leaves out an enum's arguments, and constants.
            "generic_arguments": (named if len(named) > len(arguments) else arguments) or None,
        }

    def fields(self, type_: Type, depth: int) -> Optional[Json]:
        fields = self.debugger.fields(type_)
        return by_name([(each.name, self.one_field(each, depth + 1)) for each in fields])

    def one_field(self, member: Field, depth: int) -> Json:
        self.count(depth)
        record: Json = {"type": self.debugger.type_name(member.type)}
        if member.bit_offset is None:
            return {**record, "offset": None, "fields": None}
        record["offset"] = member.bit_offset // 8
        if member.bit_width:
            record["bits"] = {"first": member.bit_offset % 8, "width": member.bit_width}
        return {**record, "fields": self.fields(member.type, depth)}

    def children(self, value: Value, depth: int) -> Optional[Json]:
        address = self.debugger.address_in(value)
        if address is not None:
            target = (address, self.debugger.type_name(self.debugger.type_of(value)))
            if address < FIRST_ADDRESS or target in self.followed:
                return None
            self.addresses.add(address)
            self.followed.add(target)
        children = self.debugger.children(value)
        keyed = by_name([(name, self.child(child, depth + 1)) for name, child in children])
        if address is not None:
            self.followed.remove(target)
        return keyed

    def child(self, value: Value, depth: int) -> Json:
        self.count(depth)
        children = self.children(value, depth)
        shown = self.show(value)
        parts = [part for part in (shown.value, shown.summary) if part is not None]
        text = self.masked(" ".join(parts)) if parts else None
        return {"type": shown.type, "value": text, "children": children}

    def show(self, value: Value) -> Shown:
        shown = self.debugger.show(value)
        # An integer may hold an address too, as those of a vtable do.
        if shown.value and re.fullmatch("[0-9]{10,20}", shown.value):
            if any(int(shown.value) in span for span in self.memory):
                self.addresses.add(int(shown.value))
        return shown

    def masked(self, text: Optional[str], of_pointer: bool = False) -> Optional[str]:
        """Hides the addresses that the variable holds, and no other number."""
        if not text:
            return text
        hidden = re.sub(
            r"\b(0x[0-9a-f]+|[1-9][0-9]{9,19})\b",
            lambda number: "<address>" if int(number[0], 0) in self.addresses else number[0],
            text,
        )
        # The name of the symbol at an address ends in a hash that each rustc makes anew.
        return re.sub(r"::h[0-9a-f]{16}\b", "", hidden) if of_pointer or hidden != text else text
