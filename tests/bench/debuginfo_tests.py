"""Blesses the unedited files of tests/debuginfo, and checks them again with empty caches."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from rig import BUILD

CHECKS = 3

CONFIG = """\
[suite]
files = *.rs
ignore = auxiliary/
timeout = 120

[oracle]
snapshot = expected

[subject]
command = verdictfs-debugger --compiletest --variant {debugger} {{entry}}
"""


@dataclass
class Outcome:
    with_commands: set[str]
    applying: set[str]
    agreeing: set[str]


def verdictfs(command: str, corpus: Path, cache: Path, *options: str) -> bytes:
    words = [str(BUILD / "verdictfs"), command, str(corpus), "--cache", str(cache), *options]
    return subprocess.run(words, stdout=subprocess.PIPE).stdout


def judge(suite: Path, debugger: str, scratch: Path) -> Outcome:
    corpus = scratch / "corpus"
    shutil.copytree(suite, corpus)
    (corpus / "verdictfs.ini").write_text(CONFIG.format(debugger=debugger))

    command = re.compile(rf"^\s*//@.*\b{debugger}-command:", re.MULTILINE)
    tests = {path.name for path in corpus.glob("*.rs") if command.search(path.read_text())}
    outcome = Outcome(with_commands=tests, applying=set(), agreeing=set(tests))

    verdictfs("bless", corpus, scratch / "cache")
    for number in range(CHECKS):
        rows = verdictfs("check", corpus, scratch / f"cache-{number}", "--json").splitlines()
        statuses = {row["fixture"]: row["status"] for row in map(json.loads, rows)}
        outcome.applying |= {test for test in tests if statuses[test] != "skip"}
        outcome.agreeing &= {test for test in tests if statuses[test] == "agree"}
    return outcome
