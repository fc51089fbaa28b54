"""Hides what differs from run to run in a debugger's text."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import List, Optional, Set

# Address space randomization moves only the mappings between these two addresses.
MIN_RANDOMIZED_ADDRESS = 1 << 32
MAX_RANDOMIZED_ADDRESS = (1 << 63) - 1

LONG_DECIMAL = re.compile("[0-9]{10,20}")
POSSIBLE_ADDRESS = re.compile(r"\b(0x[0-9a-f]+|[1-9][0-9]{9,19})\b")
# A symbol's name ends in a hash that differs with each rustc.
SYMBOL_HASH = re.compile(r"::h[0-9a-f]{16}\b")


def randomized_mappings(process_id: int) -> List[range]:
    """The parts of the program's memory whose addresses differ from run to run."""
    if not process_id:
        return []

    mappings = []
    for line in Path(f"/proc/{process_id}/maps").read_bytes().splitlines():
        start, end = line.split()[0].split(b"-")
        mapping = range(int(start, 16), int(end, 16))
        if MIN_RANDOMIZED_ADDRESS <= mapping.start <= MAX_RANDOMIZED_ADDRESS:
            mappings.append(mapping)
    return mappings


@dataclass
class Mask:
    """Hides the addresses that one variable holds, and no other number."""

    mappings: List[range]
    addresses: Set[int] = field(default_factory=set)

    def is_randomized(self, number: int) -> bool:
        return any(number in mapping for mapping in self.mappings)

    def add_if_address(self, text: Optional[str]) -> None:
        """An integer may hold an address too, as those of a vtable do."""
        if text and LONG_DECIMAL.fullmatch(text) and self.is_randomized(int(text)):
            self.addresses.add(int(text))

    def hides(self, number: int) -> bool:
        return number in self.addresses

    def apply(self, text: str, is_pointer: bool = False) -> str:
        def replace(number: "re.Match[str]") -> str:
            return "<address>" if self.hides(int(number[0], 0)) else number[0]

        result = POSSIBLE_ADDRESS.sub(replace, text)
        if is_pointer or result != text:
            result = SYMBOL_HASH.sub("", result)
        return result


class WideMask(Mask):
    """Also hides any other address in the program's randomly placed memory."""

    def hides(self, number: int) -> bool:
        return number in self.addresses or self.is_randomized(number)
