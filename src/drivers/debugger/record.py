"""Builds a variable's record, which has the same shape under every debugger."""

import itertools
import json
import re
from typing import List, Optional, Set, Tuple

import view
from layout import Layouts, ReachedTypes, by_name
from mask import Mask, WideMask
from view import CUT, MAX_CHILDREN, MAX_DEPTH, MAX_NODES, MAX_TEXT, DriverError, Json

# Nothing is mapped below this, so such a pointer, as an empty Vec's, is the same in every run.
MIN_MAPPED_ADDRESS = 4096

# How many children are kept of a value that has more than MAX_CHILDREN.
CHILDREN_KEPT = 200

# Their order depends on a random seed, or may depend on addresses. LLDB shows a pointer to a
# collection as that collection.
UNORDERED_TYPE = re.compile(
    r"(const )?(std::collections::hash::\w+::Hash(Map|Set)<.*RandomState|std::(\w+::)?unordered_)"
)
RANDOM_SEED_TYPE = re.compile(r"std::[\w:]+::RandomState")
# Without a printer, a Rust hash table shows bytes of its keys' hashes.
HASH_BYTES_FIELD = ("hashbrown::raw::RawTableInner", "ctrl")

Member = Tuple[str, Json]


def leaf(type_: Optional[str], text: str) -> Json:
    return {"type": type_, "value": text, "children": None}


def cut_marker(reason: str) -> Member:
    return CUT, leaf(None, reason)


def sorted_members(members: List[Member], group_size: int) -> List[Member]:
    """Sorts the records in groups, such as a key and its value. The names stay where they are."""
    records = [record for _, record in members]
    groups = [records[start : start + group_size] for start in range(0, len(records), group_size)]

    def natural_order(group: List[Json]) -> str:
        return re.sub("[0-9]+", lambda digits: f"{len(digits[0]):03}{digits[0]}", json.dumps(group))

    groups.sort(key=natural_order)
    return list(zip((name for name, _ in members), itertools.chain.from_iterable(groups)))


class Recorder:
    """Makes record 1 of one variable: its type, then its providers, then its value."""

    def __init__(self, debugger: view.Debugger, label: str, mappings: List[range]) -> None:
        self.debugger = debugger
        self.label = label  # names the variable in an error
        self.mask = Mask(mappings)
        self.layouts = Layouts(debugger)
        # The address and type of each pointer that we are now below, to stop at a cycle.
        self.open_pointers: Set[Tuple[int, str]] = set()
        # The first text that stands for a part which the debugger couldn't read.
        self.unread: Optional[str] = None

    def record(self, value: view.Value) -> Json:
        try:
            return self.whole_record(value)
        except view.TooManyNodesError:
            message = f"{self.label} has more than {MAX_NODES} fields and children"
        except view.TooDeepError:
            message = f"{self.label} is nested more than {MAX_DEPTH} deep"
        raise DriverError(f"{message}; --record 2 cuts a value short, but not a type")

    def whole_record(self, value: view.Value) -> Json:
        type_ = self.layouts.type_record(self.debugger.type_of(value))
        rendering, children = self.contents(value, 0)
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

    def contents(self, value: view.Value, depth: int) -> Tuple[view.Rendering, Optional[Json]]:
        # The children come before the value's own text, which may show their addresses.
        children = self.children(value, depth)
        rendering = self.debugger.render(value)
        self.mask.add_if_address(rendering.value)
        return rendering, children

    def children(self, value: view.Value, depth: int) -> Optional[Json]:
        address = self.debugger.pointer_address(value)
        if address is None:
            return by_name(self.child_records(value, depth))

        pointer = (address, self.debugger.type_name(self.debugger.type_of(value)))
        if address < MIN_MAPPED_ADDRESS or pointer in self.open_pointers:
            return None

        self.mask.addresses.add(address)
        self.open_pointers.add(pointer)
        records = self.child_records(value, depth)
        self.open_pointers.remove(pointer)
        return by_name(records)

    def child_records(self, value: view.Value, depth: int) -> List[Member]:
        children = list(itertools.islice(self.debugger.children(value), MAX_NODES + 1))
        if len(children) > MAX_NODES:
            raise view.TooManyNodesError
        return [(name, self.child_record(child, depth + 1)) for name, child in children]

    def child_record(self, value: view.Value, depth: int) -> Json:
        self.layouts.count_node(depth)
        rendering, children = self.contents(value, depth)

        parts = [part for part in (rendering.value, rendering.summary) if part is not None]
        text = self.masked(" ".join(parts)) if parts else None
        return {"type": rendering.type, "value": text, "children": children}

    def masked(self, text: Optional[str], is_pointer: bool = False) -> Optional[str]:
        return text and self.mask.apply(text, is_pointer)


class Recorder2(Recorder):
    """Adds the types that the variable reaches, sorts what has no order, cuts what is huge, and
    notices what the debugger couldn't read."""

    def __init__(self, debugger: view.Debugger, label: str, mappings: List[range]) -> None:
        super().__init__(debugger, label, mappings)
        self.mask = WideMask(mappings)
        self.reached = ReachedTypes(debugger)
        self.unordered_count = 0  # of the parts so far that the debugger shows differently each run

    def whole_record(self, value: view.Value) -> Json:
        self.reached.add(self.debugger.type_of(value), is_listed=False)
        record = super().whole_record(value)
        type_ = record.pop("type")
        return {"type": type_, "reached_types": self.reached.records(type_), **record}

    def contents(self, value: view.Value, depth: int) -> Tuple[view.Rendering, Optional[Json]]:
        type_name = self.debugger.type_name(self.debugger.type_of(value))
        if RANDOM_SEED_TYPE.fullmatch(type_name):
            self.unordered_count += 1
            return view.Rendering(type_name, value="<random>"), None

        count_before = self.unordered_count
        rendering, children = super().contents(value, depth)
        if rendering.is_unread and self.unread is None:
            self.unread = self.masked(rendering.value)

        # GDB's own text for an enum spells out all that is in it.
        is_pointer = self.debugger.pointer_address(value) is not None
        if self.unordered_count > count_before and rendering.value and not is_pointer:
            rendering.value = "<unordered>"
        return rendering, children

    def is_full(self) -> bool:
        return self.layouts.node_count >= MAX_NODES

    def child_records(self, value: view.Value, depth: int) -> List[Member]:
        children = list(itertools.islice(self.debugger.children(value), MAX_CHILDREN + 1))
        if not children:
            return []
        if depth == MAX_DEPTH:
            return [cut_marker(f"nested more than {MAX_DEPTH} deep")]

        has_printer = self.debugger.providers(value)[1] is not None
        type_name = self.debugger.canonical_name(self.debugger.type_of(value))
        is_unordered = has_printer and UNORDERED_TYPE.match(type_name) is not None
        if is_unordered:
            self.unordered_count += 1

        cut = None
        if len(children) > MAX_CHILDREN:
            cut = cut_marker(f"more than {MAX_CHILDREN} children")
            children = children[:CHILDREN_KEPT]

        members = []
        for name, child in children:
            if self.is_full():
                cut = cut_marker(f"more than {MAX_NODES} fields and children")
                break
            if (type_name, name) == HASH_BYTES_FIELD:
                self.unordered_count += 1
                members.append((name, leaf(self.debugger.render(child).type, "<random>")))
                continue

            if has_printer:
                self.reached.add(self.debugger.type_of(child), is_listed=True)
            if name == view.FAILED_CHILD and self.unread is None:
                self.unread = self.masked(self.debugger.render(child).value)
            members.append((name, self.child_record(child, depth + 1)))

        if cut:
            # Which entries of an unordered collection come first is chance.
            return [cut] if is_unordered else [*members, cut]
        if is_unordered:
            is_map = self.debugger.render(value).format == "map"
            return sorted_members(members, group_size=2 if is_map else 1)
        return members

    def masked(self, text: Optional[str], is_pointer: bool = False) -> Optional[str]:
        text = super().masked(text, is_pointer)
        if text and len(text) > MAX_TEXT:
            return text[:MAX_TEXT] + CUT
        return text


RECORDERS = {1: Recorder, 2: Recorder2}
