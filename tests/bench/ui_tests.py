"""Runs the oracle on unedited files of tests/ui, and judges each result by the file's annotations."""

import json
import os
import random
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from rig import BUILD, CORES

SKIP_STATUS = 77

# `//[a,b]~^^ ERROR`: the revisions, the way to the line that is meant, and the kind of message.
ANNOTATION = re.compile(r"//(?:\[([\w\-, ]+)\])?~(\?|\||\^+|v+)?\s*(\w*)")


@dataclass
class Outcome:
    test: Path
    is_skip: bool
    has_annotated_errors: bool = False
    compiles: bool = False
    has_placeholder: bool = False


def annotated_lines(source: str, revision: str | None) -> set[int]:
    """The lines on which the test expects an error in that revision."""
    lines = set()
    meant = 0
    for number, text in enumerate(source.split("\n"), start=1):
        found = ANNOTATION.search(text)
        if not found:
            continue

        revisions, way, kind = found.groups(default="")
        if way == "?":
            continue
        if way != "|":
            meant = number - way.count("^") + way.count("v")

        applies = not revisions or revision in re.split(r"[, ]+", revisions)
        if applies and kind.upper() == "ERROR":
            lines.add(meant)
    return lines


def sample(checkout: Path, count: int, seed: int) -> list[Path]:
    tests = sorted(
        path
        for path in (checkout / "tests/ui").rglob("*.rs")
        if "auxiliary" not in path.relative_to(checkout).parts and path.is_file()
    )
    return sorted(random.Random(seed).sample(tests, min(count, len(tests))))


def judge(test: Path) -> Outcome:
    with tempfile.NamedTemporaryFile() as notes:
        done = subprocess.run(
            [BUILD / "verdictfs-rustc", "--compiletest", "--run-build-code", test.name],
            cwd=test.parent,
            env={**os.environ, "VERDICTFS_NOTES": notes.name},
            capture_output=True,
        )
        if done.returncode != 0:
            return Outcome(test, is_skip=done.returncode == SKIP_STATUS)
        has_placeholder = "partial" in json.loads(Path(notes.name).read_bytes())

    value = json.loads(done.stdout)
    source = test.read_text(errors="replace")
    outcome = Outcome(test, False, has_annotated_errors=True, has_placeholder=has_placeholder)
    for revision, program in value.get("revisions", {None: value}).items():
        is_skipped = program.get("root", {}).get("unsupported", "").startswith("//@")
        if is_skipped:
            continue

        errors = program.get("errors", [])
        lines = {error["line"] for error in errors if error["file"] == test.name}
        outcome.has_annotated_errors &= lines == annotated_lines(source, revision)
        outcome.compiles |= "root" in program
    return outcome


def judge_all(tests: list[Path]) -> list[Outcome]:
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(judge, tests))
