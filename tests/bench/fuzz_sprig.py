"""Gives sprig damaged programs until the time is up, and keeps each that it doesn't survive."""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TOKEN = re.compile(r"\w+|\s+|.", re.S)
WORD = re.compile(r"\w")


def mutate(chance: random.Random, tokens: list[str], donor: list[str]) -> str:
    tokens = list(tokens)
    for _ in range(chance.choice([1, 1, 2, 4])):
        at, source = chance.randrange(len(tokens)), chance.choice([tokens, donor])
        words = [index for index, token in enumerate(tokens) if WORD.match(token)]
        if words and chance.random() < 0.7:
            # Most edits keep the syntax whole, so that they reach the later passes.
            tokens[chance.choice(words)] = tokens[chance.choice(words)]
        else:
            start = chance.randrange(len(source))
            tokens[at : at + chance.randrange(4)] = source[start : start + chance.randrange(1, 8)]
    return "".join(tokens)


def survives(sprig: Path, program: Path, edition: str) -> bool:
    try:
        done = subprocess.run(
            [sprig, "--edition", edition, program], capture_output=True, timeout=60
        )
        return done.returncode == 77 or (done.returncode == 0 and bool(json.loads(done.stdout)))
    except (subprocess.TimeoutExpired, ValueError):
        return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sprig", type=Path, help="best built with sanitizers")
    parser.add_argument("programs", type=Path, help="a folder of Rust files")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    texts = (path.read_text(errors="replace") for path in sorted(arguments.programs.rglob("*.rs")))
    seeds = [TOKEN.findall(re.sub(r"//(?!@ ?edition).*", "", text) + "\n") for text in texts]
    deadline = time.monotonic() + arguments.seconds
    runs = failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "a.rs"
        while time.monotonic() < deadline:
            program.write_text(mutate(chance, chance.choice(seeds), chance.choice(seeds)))
            edition = chance.choice(["2015", "2021"])
            runs += 1
            if not survives(arguments.sprig.resolve(), program, edition):
                failures += 1
                Path(f"failure-{arguments.seed}-{runs}-{edition}.rs").write_text(
                    program.read_text()
                )
    print(f"{runs} programs, {failures} failures")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
