"""Thousands of seeded changes against a live mount. No read may differ from a run with no cache."""

import json
import os
import random
import time

import pytest

STEPS = int(os.environ.get("VERDICTFS_ABUSE_STEPS", 2500))
NAMES = [f"{folder}/{name}.t" for folder in "pq" for name in "abc"]
CONTENTS = ["1", "2", '"bug"', "oops"]
SIDES = {"oracle": "oracle.json", "subject": "sage.json"}
FILES = ["diff", *SIDES.values(), ".verdict/status", ".verdict/diff.json", ".verdict/sage.stderr"]


class World:
    """Each side prints its fixture, an included file and the version of a library that it sources."""

    def __init__(self, lab, chance):
        self.lab, self.chance = lab, chance
        self.fixtures, self.tools, self.libraries = {}, {}, {}
        self.included = None
        for side in SIDES:
            self.swap_tool(side)
            self.swap_library(side)

    def save(self, name, content):
        path = self.lab.corpus / name
        style = self.chance.choice(["in place", "rename", "old mtime"])
        before = path.stat() if path.exists() else None
        self.lab.write(f"{name}.new" if style == "rename" else name, content).rename(path)
        if style == "old mtime" and before:
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def edit(self):
        name = self.chance.choice(NAMES)
        self.fixtures[name] = self.chance.choice(CONTENTS)
        self.save(name, self.fixtures[name])

    def rename(self):
        old, new = self.chance.sample(NAMES, 2)
        if old in self.fixtures:
            (self.lab.corpus / new).parent.mkdir(exist_ok=True)
            (self.lab.corpus / old).rename(self.lab.corpus / new)
            self.fixtures[new] = self.fixtures.pop(old)

    def swap_folders(self):
        for old, new in ("p", "spare"), ("q", "p"), ("spare", "q"):
            (self.lab.corpus / old).mkdir(exist_ok=True)
            (self.lab.corpus / old).rename(self.lab.corpus / new)
        self.fixtures = {
            {"p": "q", "q": "p"}[name[0]] + name[1:]: text for name, text in self.fixtures.items()
        }

    def change_included(self):
        self.included = self.chance.choice(["7", "8", None])
        if self.included:
            self.save("included", self.included)
        else:
            (self.lab.corpus / "included").unlink(missing_ok=True)

    def swap_tool(self, side=None):
        side = side or self.chance.choice(list(SIDES))
        self.tools[side] = self.chance.choice(["cat", "sed s/bug/BUG/"])
        self.lab.driver(
            side,
            f""". {self.lab.tools}/{side}.lib; echo "$version" >&2
            echo "[$({self.tools[side]} "$1"), $(cat included 2>/dev/null || echo 0), $version]" """,
        )

    def swap_library(self, side=None):
        side = side or self.chance.choice(list(SIDES))
        self.libraries[side] = self.chance.choice("12")
        self.save(f"../tools/{side}.lib", f"version={self.libraries[side]}")

    def state(self, side, name):
        return (
            side,
            name,
            self.fixtures[name],
            self.included,
            self.tools[side],
            self.libraries[side],
        )

    def printed(self, side, name):
        text = self.fixtures[name].replace("bug", "bug" if self.tools[side] == "cat" else "BUG")
        return (
            None
            if text == "oops"
            else [json.loads(text), int(self.included or 0), int(self.libraries[side])]
        )

    def status(self, name):
        oracle, subject = (self.printed(side, name) for side in SIDES)
        return "error" if oracle is None else "agree" if oracle == subject else "differ"


def read_and_compare(world, mnt, seen):
    name = world.chance.choice(NAMES)
    if name not in world.fixtures:
        assert not (mnt / name).exists()
        return
    for side in world.chance.choice([["oracle"], ["subject"], list(SIDES)]):
        printed = json.loads((mnt / name / SIDES[side]).read_text())
        assert printed == world.printed(side, name) or (
            "verdictfs" in printed and not world.printed(side, name)
        )
        seen.add(world.state(side, name))
    if all(world.state(side, name) in seen for side in SIDES):
        assert (mnt / name / ".verdict/status").read_text() == world.status(name) + "\n"
        assert bool((mnt / name / "diff").stat().st_size) == (world.status(name) != "agree")


def compare_with_empty_cache(world, mnt, seen, step):
    lab = world.lab
    paths = [f"{name}/{file}" for name in world.fixtures for file in FILES] + [".verdict/summary"]
    ours = [(mnt / path).read_bytes() for path in paths]
    seen.update(world.state(side, name) for side in SIDES for name in world.fixtures)
    runs = lab.runs()
    fresh = lab.mount("--cache", lab.root / f"empty{step}", at=lab.root / "fresh")
    assert ours == [(fresh / path).read_bytes() for path in paths]
    lab.unmount(fresh)
    lab.runs()
    return len(runs)


@pytest.mark.parametrize("with_kills", [False, True])
def test_random_changes_never_give_a_stale_read(lab, with_kills):
    chance = random.Random(with_kills)
    world = World(lab, chance)
    changes = [world.edit] * 4 + [
        world.rename,
        world.swap_folders,
        world.change_included,
        world.swap_tool,
        world.swap_library,
    ]
    mnt = lab.mount()
    seen, runs = set(), 0
    for step in range(1, STEPS + 1):
        chance.choice(changes)()
        read_and_compare(world, mnt, seen)
        if with_kills and chance.random() < 0.01:
            reader = os.posix_spawnp(
                "sh", ["sh", "-c", 'cat "$0" >/dev/null 2>&1', mnt / ".verdict/summary"], lab.env
            )
            time.sleep(chance.uniform(0, 0.02))
            lab.kill(mnt)
            os.waitpid(reader, 0)
            lab.mount()
        if step % 500 == 0 or step == STEPS:
            runs += compare_with_empty_cache(world, mnt, seen, step)
    assert with_kills or runs == len(seen)
