"""Whatever a side does to files, its cached result is what an empty cache gives at -j1.

VERDICTFS_RANDOM_SIDES is the number of sides. Their seeds count up from VERDICTFS_RANDOM_SEED, and
all that happens to a side follows from its own seed, so one that fails can be run alone.
"""

import difflib
import os
import random
import re
import shutil

import random_sides
from lab import PATIENCE

SIDES = int(os.environ.get("VERDICTFS_RANDOM_SIDES", 100))
FIRST_SEED = int(os.environ.get("VERDICTFS_RANDOM_SEED", 1))
ROUNDS = 4
MAX_SHOWN = 5


class Side:
    """The subject of one fixture. The fixture's file is its script."""

    def __init__(self, lab, seed):
        self.seed = seed
        self.chance = random.Random(seed)
        self.fixture = f"{seed}.t"
        self.may_write = self.chance.random() < 0.8
        self.script = random_sides.random_script(self.chance, self.may_write)
        lab.write(self.fixture, self.script)

        self.root = lab.root / "sides" / self.fixture
        home = self.root / random_sides.START
        home.mkdir(parents=True)
        random_sides.populate(self.chance, home, home, 0.75)
        # Its files at the start of each check so far.
        self.trees = [random_sides.save(self.root)]

    def restore(self):
        random_sides.restore(self.root, self.trees[-1])

    def next_round(self):
        # A side's own writes stay, as they do in life, or are undone, as by `git checkout`.
        if self.chance.random() < 0.5:
            self.restore()
        for _ in range(self.chance.choice([0, 1, 1, 2])):
            random_sides.change(self.chance, self.root)
        self.trees.append(random_sides.save(self.root))

    def must_be_cached(self):
        return not self.may_write and self.trees[-1] == self.trees[-2]

    def describe(self, fault):
        lines = [
            f"VERDICTFS_RANDOM_SEED={self.seed} VERDICTFS_RANDOM_SIDES=1: {fault}",
            self.script,
        ]
        for number, tree in enumerate(self.trees):
            lines.append(f"files before check {number}:")
            lines += [f"    {name}: {entry}" for name, entry in tree.items()]
        return "\n".join(lines)


def set_up(lab):
    raw = lab.c_program("raw", random_sides.RAW_SOURCE)
    # As the oracle prints nothing, a diff holds all of the subject's text.
    lab.configure(oracle="command = true\nformat = text", subject="format = text")
    lab.driver(
        "subject",
        f"""RAW={raw} H={lab.root}/sides/$1/{random_sides.START} T=$TMPDIR/{random_sides.START}
        mkdir -p "$T" && cd "$H" || exit
        . "{lab.corpus}/$1" 2>/dev/null
        echo finished""",
    )
    return [Side(lab, seed) for seed in range(FIRST_SEED, FIRST_SEED + SIDES)]


def verdicts(lab, *arguments):
    """Each fixture's status and diff."""
    done = lab.check("-v", *arguments, prefix=lab.without_privileges, timeout=PATIENCE + SIDES)
    found = re.findall(r"^(\w+) +(\d+\.t)\b.*\n((?:    .*\n)*)", done.stdout, re.MULTILINE)
    assert len(found) == SIDES, done.stderr
    return {fixture: f"{status}\n{diff}" for status, fixture, diff in found}


def find_fault(side, warm, fresh, has_run):
    if not fresh.startswith("differ") or "finished" not in fresh:
        return f"with an empty cache it has no result\n{fresh}"
    if warm != fresh:
        lines = difflib.ndiff(warm.splitlines(), fresh.splitlines())
        how = "it ran again" if has_run else "it was cached"
        return "\n".join([f"{how} (-), and an empty cache (+) gives another text", *lines])
    if has_run and side.must_be_cached():
        return "it ran again, though it only reads and nothing changed"
    return None


def test_every_cached_verdict_is_that_of_an_empty_cache(lab):
    sides = set_up(lab)
    verdicts(lab, "-j2")
    faults = {}
    hits = {"reading": 0, "writing": 0}

    for _ in range(ROUNDS):
        for side in sides:
            side.next_round()
        lab.runs()
        warm = verdicts(lab, "-j2")
        runs = set(lab.runs())

        for side in sides:
            side.restore()
        fresh = verdicts(lab, "-j1", "--cache", lab.root / "empty")
        shutil.rmtree(lab.root / "empty")

        for side in sides:
            has_run = f"subject {side.fixture}" in runs
            if not has_run:
                hits["writing" if side.may_write else "reading"] += 1
            fault = find_fault(side, warm[side.fixture], fresh[side.fixture], has_run)
            if fault and side not in faults:
                faults[side] = side.describe(fault)

    print(f"{SIDES} sides in {ROUNDS} rounds; results from the cache: {hits}")
    shortest_first = sorted(faults, key=lambda side: len(side.script))
    for side in shortest_first[:MAX_SHOWN]:
        print(f"\n{faults[side]}")
    failing_seeds = [side.seed for side in shortest_first]
    assert not failing_seeds, f"{len(faults)} of {SIDES} sides fail: {failing_seeds}"
