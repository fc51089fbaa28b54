"""Timing, mounting and corpora for the benchmarks."""

import os
import random
import resource
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rust_corpus import CHECKOUT_VARIABLE, make_corpus

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("VERDICTFS_BUILD", ROOT / "build")).resolve()
CORES = len(os.sched_getaffinity(0))


class Unavailable(Exception):
    """A row that can't be measured here."""


@dataclass
class Figure:
    work: str
    ours: float
    peer: float
    unit: str
    target: float | None = None

    @property
    def misses(self) -> bool:
        return self.target is not None and self.ours / self.peer > self.target

    def __str__(self) -> str:
        verdict = ""
        if self.target is not None:
            verdict = f"  {'MISSES' if self.misses else 'within'} {self.target}"
        amounts = f"{self.ours:8.3f} / {self.peer:8.3f} {self.unit:2}"
        return f"{self.work:52} {amounts} = {self.ours / self.peer:5.2f}{verdict}"


def shell(script: str, cwd: Path, worst_status: int = 0) -> float:
    """Returns the seconds that a script took."""
    start = time.perf_counter()
    done = subprocess.run(["sh", "-c", script], cwd=cwd, stdout=subprocess.DEVNULL)
    if not 0 <= done.returncode <= worst_status:
        raise RuntimeError(f"exit status {done.returncode}: {script}")
    return time.perf_counter() - start


def cpu_seconds(script: str, cwd: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    shell(script, cwd)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def in_turns(rounds: int, *contenders: Callable[[], float]) -> list[float]:
    """The median of each. Taking turns spreads the machine's moods over all."""
    results = [[contender() for contender in contenders] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results)]


@contextmanager
def mounted(corpus: Path, cache: str) -> Iterator[int]:
    """Mounts on `mnt` beside the corpus, and yields the daemon's pid."""
    mnt = corpus.parent / "mnt"
    daemon = subprocess.Popen(
        [BUILD / "verdictfs", "mount", "-f", corpus, mnt, "--cache", corpus.parent / cache]
    )
    while not mnt.is_mount():
        if daemon.poll() is not None:
            raise Unavailable("the mount failed")
        time.sleep(0.002)
    try:
        yield daemon.pid
    finally:
        daemon.terminate()
        daemon.wait()


def peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


class Rig:
    """Each corpus is the folder `corpus` in a folder of its own, with its list in `names`."""

    def __init__(self, scratch: Path, programs: int) -> None:
        self.scratch = scratch
        self.programs = programs

    @cached_property
    def reference(self) -> Path:
        corpus = make_corpus(self.scratch)
        if not corpus:
            raise Unavailable(f"{CHECKOUT_VARIABLE} names no checkout of rust-lang/rust")
        return corpus

    def rust(self, count: int | None, pattern: str = "**/*.rs") -> Path:
        names = sorted(
            str(path.relative_to(self.reference)) for path in self.reference.glob(pattern)
        )
        names = sorted(random.Random(1).sample(names, min(count or len(names), len(names))))
        folder = self.scratch / f"rust-{len(names)}-{pattern[0].isalpha()}"
        for name in [*names, "verdictfs.ini"]:
            (folder / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.reference / name, folder / "corpus" / name)
        (folder / "names").write_text("".join(f"{name}\n" for name in names))
        warm_up = "verdictfs-rustc $f; sprig $f"
        shell(f"for f in $(head -n 20 ../names); do {warm_up}; done 2>/dev/null", folder / "corpus")
        return folder

    def trivial(self, count: int) -> Path:
        """Fixtures that `cat` prints as they are, a thousand to a folder."""
        folder = self.scratch / f"trivial-{count}"
        if folder.exists():
            return folder
        names = [f"d{n // 1000:03}/{n:06}.t" for n in range(count)]
        for n, name in enumerate(names):
            (folder / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "corpus" / name).write_text(f'{{"n": {n}, "items": [1, 2, 3]}}\n')
        (folder / "corpus/verdictfs.ini").write_text(
            "[suite]\nfiles = *.t\n[oracle]\ncommand = cat {entry}\n[subject]\ncommand = cat {entry}\n"
        )
        (folder / "names").write_text("".join(f"{name}\n" for name in names))
        return folder

    def warm(self, count: int) -> Path:
        folder = self.trivial(count)
        shell("verdictfs check corpus --cache warm", folder)
        return folder
