"""Builds a variable's record, which has the same shape under every debugger."""

import re
from dataclasses import dataclass, field
from typing import Dict, Iterable, List, Optional, Set, Tuple

import view
from view import MAX_DEPTH, MAX_NODES, DriverError, Json, TooManyNodesError

# Nothing is mapped below this, so such a pointer, as an empty Vec's, is the same in every run.
MIN_MAPPED_ADDRESS = 4096

GENERIC_NAME = re.compile(r"[\w:{}#]+<.*>")
# The arrow is matched so that its ">" is not taken for a bracket.
BRACKET_OR_COMMA = re.compile(r"->|[][<>(),]")
LONG_DECIMAL = re.compile("[0-9]{10,20}")
POSSIBLE_ADDRESS = re.compile(r"\b(0x[0-9a-f]+|[1-9][0-9]{9,19})\b")
SYMBOL_HASH = re.compile(r"::h[0-9a-f]{16}\b")


def by_name(members: Iterable[Tuple[str, Json]]) -> Optional[Json]:
    """An object, so that a difference's path names the member. A repeated name gets #2, #3..."""
    keyed: Json = {}
    last_number: Dict[str, int] = {}
    for name, member in members:
        key = name
        while key in keyed:
            last_number[name] = last_number.get(name, 1) + 1
            key = f"{name}#{last_number[name]}"
        keyed[key] = member
    return keyed or None


def arguments_in_name(name: str) -> List[str]:
    """The generic arguments that end a name such as `a::B<C, fn(D, E) -> F>`."""
    if not GENERIC_NAME.fullmatch(name):
        return []

    arguments: List[str] = []
    depth = 0
    start = 0
    for match in BRACKET_OR_COMMA.finditer(name):
        token = match[0]
        if token == "->":
            continue

        if token in "<([":
            depth += 1
            if depth == 1:
                # Of several lists, as in `A<B>::C<D>`, only the last counts.
                arguments = []
                start = match.end()
            continue

        if depth == 1:
            arguments.append(name[start : match.start()].strip())
            start = match.end()
        if token != ",":
            depth -= 1
    return arguments


@dataclass
class Recorder:
    """Records one variable: its type, then its providers, then its value."""

    debugger: view.Debugger
    label: str  # names the variable in an error
    randomized_mappings: List[range]
    node_count: int = 0
    # The addresses that the variable holds, which are masked in its texts.
    addresses: Set[int] = field(default_factory=set)
    # The address and type of each pointer that we are now below, to stop at a cycle.
    open_pointers: Set[Tuple[int, str]] = field(default_factory=set)

    def record(self, value: view.Value) -> Json:
        # The children come before the variable's own text, which may show their addresses.
        try:
            type_ = self.type_record(self.debugger.type_of(value))
            children = self.children(value, 0)
        except TooManyNodesError:
            message = f"{self.label} has more than {MAX_NODES} fields and children"
            raise DriverError(message) from None

        rendering = self.render(value)
        summary, synthetic = self.debugger.providers(value)
        is_pointer = self.debugger.pointer_address(value) is not None
        return {
            "type": type_,
            "providers": {"summary": summary, "synthetic": synthetic},
            "value": {
                "type": rendering.type,
                "format": rendering.format,
                "value": self.masked(rendering.value),
                "summary": self.masked(rendering.summary, is_pointer),
                "children": children,
            },
        }

    def count_node(self, depth: int) -> None:
        self.node_count += 1
        if self.node_count > MAX_NODES:
            raise TooManyNodesError
        if depth > MAX_DEPTH:
            raise DriverError(f"{self.label} is nested more than {MAX_DEPTH} deep")

    def type_record(self, type_: view.Type) -> Json:
        name = self.debugger.type_name(type_)
        size, alignment = self.debugger.size_and_alignment(type_)

        # The debug information leaves out constants, and all the arguments of an enum.
        arguments = self.debugger.generic_arguments(type_)
        from_name = arguments_in_name(name)
        if len(from_name) > len(arguments):
            arguments = from_name

        return {
            "name": name,
            "size": size,
            "alignment": alignment,
            "fields": self.fields(type_, 0),
            "generic_arguments": arguments or None,
        }

    def fields(self, type_: view.Type, depth: int) -> Optional[Json]:
        members = self.debugger.fields(type_)
        return by_name([(member.name, self.field_record(member, depth + 1)) for member in members])

    def field_record(self, member: view.Field, depth: int) -> Json:
        self.count_node(depth)
        record: Json = {"type": self.debugger.type_name(member.type)}
        if member.bit_offset is None:
            return {**record, "offset": None, "fields": None}

        record["offset"] = member.bit_offset // 8
        if member.bit_width:
            record["bits"] = {"first": member.bit_offset % 8, "width": member.bit_width}
        record["fields"] = self.fields(member.type, depth)
        return record

    def children(self, value: view.Value, depth: int) -> Optional[Json]:
        address = self.debugger.pointer_address(value)
        if address is None:
            return self.child_records(value, depth)

        pointer = (address, self.debugger.type_name(self.debugger.type_of(value)))
        if address < MIN_MAPPED_ADDRESS or pointer in self.open_pointers:
            return None

        self.addresses.add(address)
        self.open_pointers.add(pointer)
        records = self.child_records(value, depth)
        self.open_pointers.remove(pointer)
        return records

    def child_records(self, value: view.Value, depth: int) -> Optional[Json]:
        children = self.debugger.children(value)
        return by_name([(name, self.child_record(child, depth + 1)) for name, child in children])

    def child_record(self, value: view.Value, depth: int) -> Json:
        self.count_node(depth)
        children = self.children(value, depth)

        rendering = self.render(value)
        parts = [part for part in (rendering.value, rendering.summary) if part is not None]
        text = self.masked(" ".join(parts)) if parts else None
        return {"type": rendering.type, "value": text, "children": children}

    def render(self, value: view.Value) -> view.Rendering:
        rendering = self.debugger.render(value)

        # An integer may hold an address too, as those of a vtable do.
        if rendering.value and LONG_DECIMAL.fullmatch(rendering.value):
            number = int(rendering.value)
            if any(number in mapping for mapping in self.randomized_mappings):
                self.addresses.add(number)
        return rendering

    def masked(self, text: Optional[str], is_pointer: bool = False) -> Optional[str]:
        """Hides the addresses that the variable holds, and no other number."""
        if not text:
            return text

        def mask(number: "re.Match[str]") -> str:
            return "<address>" if int(number[0], 0) in self.addresses else number[0]

        result = POSSIBLE_ADDRESS.sub(mask, text)
        if is_pointer or result != text:
            # The name of the symbol at an address ends in a hash that differs with each rustc.
            result = SYMBOL_HASH.sub("", result)
        return result
