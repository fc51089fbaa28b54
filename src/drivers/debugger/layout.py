"""The records of types."""

import json
import re
from dataclasses import dataclass, field
from typing import Dict, Iterable, List, Optional, Set, Tuple

import view
from view import CUT, MAX_DEPTH, MAX_NODES, MAX_TYPES, Json, TooDeepError, TooManyNodesError

GENERIC_NAME = re.compile(r"[\w:{}#]+<.*>")
# The arrow is matched so that its ">" is not taken for a bracket.
BRACKET_OR_COMMA = re.compile(r"->|[][<>(),]")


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
class Layouts:
    """Describes the types of one variable."""

    debugger: view.Debugger
    node_count: int = 0

    def count_node(self, depth: int) -> None:
        self.node_count += 1
        if self.node_count > MAX_NODES:
            raise TooManyNodesError
        if depth > MAX_DEPTH:
            raise TooDeepError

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


@dataclass
class ReachedTypes:
    """Collects the types that a variable reaches through pointers, arrays and collections."""

    debugger: view.Debugger
    # Names don't tell types apart: C's may have none, and GDB names a variant for its enum.
    searched: Set[Tuple[object, ...]] = field(default_factory=set)
    found: Dict[Tuple[object, ...], view.Type] = field(default_factory=dict)
    is_cut: bool = False

    def identity(self, type_: view.Type, members: List[view.Field]) -> Tuple[object, ...]:
        name = self.debugger.type_name
        return name(type_), *((each.name, each.bit_offset, name(each.type)) for each in members)

    def add(self, root: view.Type, is_listed: bool) -> None:
        """A type that is not listed, such as a field's, has its layout in another's record."""
        queue = [(root, is_listed)]
        for type_, is_listed in queue:
            members = self.debugger.fields(type_)
            identity = self.identity(type_, members)
            if is_listed and members and identity not in self.found:
                if len(self.found) == MAX_TYPES:
                    self.is_cut = True
                    return
                self.found[identity] = type_

            if identity not in self.searched:
                self.searched.add(identity)
                queue += [(each.type, False) for each in members if each.bit_offset is not None]
                queue += [(each, True) for each in self.debugger.referred_types(type_)]

    def records(self, own_record: Json) -> Optional[Json]:
        records = [Layouts(self.debugger).type_record(type_) for type_ in self.found.values()]
        records = [record for record in records if record != own_record]
        records.sort(key=json.dumps)

        members = [(record.pop("name"), record) for record in records]
        if self.is_cut:
            members.append((CUT, {"reason": f"more than {MAX_TYPES} types"}))
        return by_name(members)
