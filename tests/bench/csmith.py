#!/usr/bin/env python3
"""Checks Csmith's programs under both C set-ups of verdictfs-exec, and reduces each difference."""

import argparse
import itertools
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SET_UPS = ("ir", "cc")
NATIVE_SECONDS = 5
CONFIG = """\
[suite]
files = *.c
timeout = 300
[oracle]
command = verdictfs-exec --engine {set_up}-oracle --cflags '-w -I{include}' {{entry}}
[subject]
name = subject
command = verdictfs-exec --engine {set_up}-subject --cflags '-w -I{include}' {{entry}}
"""


def generate(seed: int, folder: Path, include: Path) -> Path | None:
    """The seed's program, if it ends in time when built plainly. Earlier answers are kept."""
    source, binary, slow = (folder / f"{seed}{suffix}" for suffix in (".c", ".out", ".slow"))
    if not source.exists() and not slow.exists():
        # Csmith leaves platform.info in its working folder.
        text = subprocess.check_output(["csmith", "--seed", str(seed)], cwd=folder)
        compiler = ["gcc", "-O0", "-w", f"-I{include}", "-o", str(binary), "-x", "c", "-"]
        subprocess.run(compiler, input=text, check=True)
        try:
            subprocess.run([binary], stdout=subprocess.DEVNULL, timeout=NATIVE_SECONDS)
            source.write_bytes(text)
        except subprocess.TimeoutExpired:
            slow.touch()
        binary.unlink()
    return source if source.exists() else None


def choose(count: int, folder: Path, include: Path, jobs: int) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["csmith", "--seed", "1"], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    seeds = itertools.count(1)
    chosen: list[Path] = []
    with ThreadPoolExecutor(jobs) as pool:
        while len(chosen) < count:
            batch = itertools.islice(seeds, count - len(chosen))
            chosen += filter(None, pool.map(lambda seed: generate(seed, folder, include), batch))
    return chosen


def check(verdictfs: Path, corpus: Path, cache: Path) -> dict[str, str]:
    words = [str(verdictfs), "check", "--json", "--cache", str(cache), str(corpus)]
    lines = subprocess.run(words, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return {row["fixture"]: row["status"] for row in map(json.loads, lines)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds verdictfs")
    parser.add_argument("work", type=Path, help="a folder for programs, results and reproducers")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=4, help="for generating")
    parser.add_argument("--include", type=Path, default=Path("/usr/include/csmith"))
    options = parser.parse_args()
    verdictfs, work = options.build.resolve() / "verdictfs", options.work.resolve()

    programs = choose(options.count, work / "programs", options.include, options.jobs)
    seeds = [int(program.stem) for program in programs]
    print(f"seeds 1 to {seeds[-1]}, but for {sorted(set(range(1, seeds[-1])) - set(seeds))}")
    passed = True
    for set_up in SET_UPS:
        corpus = work / set_up
        corpus.mkdir(exist_ok=True)
        (corpus / "verdictfs.ini").write_text(CONFIG.format(set_up=set_up, include=options.include))
        for program in programs:
            (corpus / program.name).write_bytes(program.read_bytes())
        statuses = check(verdictfs, corpus, work / "cache")
        failing = [program.name for program in programs if statuses.get(program.name) != "agree"]
        print(f"{set_up}: {len(programs) - len(failing)} of {len(programs)} agree", flush=True)
        passed &= len(failing) <= len(programs) // 20
        for name in failing:
            reduced = work / f"{set_up}-reduced-{name}"
            print(f"  {name}: {statuses.get(name)}; reducing to {reduced}", flush=True)
            words = [verdictfs, "reduce", "--cache", work / "cache", "-o", reduced, corpus / name]
            passed &= subprocess.run([*words, "--any-values"]).returncode == 0
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
