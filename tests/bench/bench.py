"""Measures each row beside its peer, in one run. docs/speed.md has the method."""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import crates as debian_crates
import debuginfo_tests
import ui_tests
from rig import (
    BUILD,
    CORES,
    Figure,
    Rig,
    Unavailable,
    cpu_seconds,
    in_turns,
    mounted,
    peak_megabytes,
    shell,
)
from rust_corpus import CHECKOUT_VARIABLE

LIT = "/usr/bin/python3 /usr/lib/llvm-14/build/utils/lit/lit.py"
CAT_ALL = "sed 's|.*|mnt/&/diff|' names | xargs cat"


def cold_check(folder: Path) -> float:
    shell("rm -rf cold", folder)
    return shell("verdictfs check corpus --cache cold", folder, 1)


def cold(rig: Rig) -> Iterator[Figure]:
    folder = rig.rust(rig.programs)
    commands = "sed 's/.*/verdictfs-rustc --edition 2015 &\\nsprig --edition 2015 &/' ../names"
    xargs = f"{commands} | xargs -P{CORES} -L1 env 2>/dev/null"

    def cold_grep() -> float:
        shell("rm -rf walked", folder)
        with mounted(folder / "corpus", "walked"):
            return shell("grep -r differ mnt", folder)

    peer, floor, check, grep = in_turns(
        3,
        lambda: shell(xargs, folder / "corpus"),
        lambda: shell(f"{commands} | '{BUILD}/tests/null-observer'", folder / "corpus"),
        lambda: cold_check(folder),
        cold_grep,
    )
    yield Figure(f"cold check, {rig.programs} programs / xargs", check, peer, "s", 1.4)
    yield Figure("the null observer / xargs", floor, peer, "s")
    yield Figure("cold grep -r / cold check", grep, check, "s", 1.15)


def trivial(rig: Rig) -> Iterator[Figure]:
    folder = rig.trivial(1000)
    (folder / "lit").mkdir()
    (folder / "lit/lit.cfg").write_text(
        "import lit.formats\nconfig.name = 'peer'\nconfig.suffixes = ['.t']\nconfig.test_format = lit.formats.ShTest()\n"
    )
    for n in range(1000):
        (folder / f"lit/{n}.t").write_text("RUN: /bin/cat %s\nRUN: /bin/cat %s\n")
    ours, peer = in_turns(
        5, lambda: cold_check(folder), lambda: shell(f"{LIT} -q -j{CORES} lit", folder)
    )
    yield Figure("cold check, 2000 trivial commands / lit", ours, peer, "s", 0.75)


def warm_check(folder: Path) -> float:
    return shell("verdictfs check corpus --cache warm", folder)


def warm(rig: Rig) -> Iterator[Figure]:
    folder = rig.warm(20000)
    edges = [
        f"build out/{name}.{side}: side corpus/{name} | /bin/cat\n"
        for name in (folder / "names").read_text().split()
        for side in ("oracle", "subject")
    ]
    (folder / "build.ninja").write_text(
        "rule side\n  command = exec cat $in > $out\n" + "".join(edges)
    )
    shell("ninja", folder)
    ours, peer = in_turns(9, lambda: warm_check(folder), lambda: shell("ninja", folder))
    yield Figure("warm check, 20000 fixtures / ninja", ours, peer, "s", 1.0)


def cases(rig: Rig) -> Iterator[Figure]:
    files, one_file = rig.trivial(10000), rig.scratch / "cases"
    (one_file / "corpus").mkdir(parents=True)
    names = (files / "names").read_text().split()
    texts = [(files / "corpus" / name).read_text() for name in names]
    (one_file / "corpus/all.t").write_text("".join(texts))
    config = (files / "corpus/verdictfs.ini").read_text()
    (one_file / "corpus/verdictfs.ini").write_text(
        config.replace("[suite]\n", "[suite]\ncases = ^.+\\n\n")
    )

    ours, peer = in_turns(3, lambda: cold_check(one_file), lambda: cold_check(files))
    yield Figure("cold check, 10000 cases in a file / 10000 files", ours, peer, "s", 1.3)
    for folder in one_file, files:
        shell("rm -rf warm && mv cold warm", folder)
    ours, peer = in_turns(9, lambda: warm_check(one_file), lambda: warm_check(files))
    yield Figure("warm check, 10000 cases in a file / 10000 files", ours, peer, "s", 1.3)


def links(rig: Rig) -> Iterator[Figure]:
    folder = rig.scratch / "links"
    shutil.copytree(rig.trivial(20000) / "corpus", folder / "corpus")
    config = folder / "corpus/verdictfs.ini"
    head, _, _ = config.read_text().rpartition("command")
    # Every second fixture differs.
    config.write_text(head + "command = sed /[02468],..items/s/3]/4]/ {entry}\n")

    def check() -> float:
        return shell("verdictfs check corpus --cache warm || [ $? = 1 ]", folder)

    def listing() -> float:
        with mounted(folder / "corpus", "warm"):
            return shell("ls mnt/.verdict/by-status/differ", folder)

    check()
    ours, peer = in_turns(9, listing, check)
    yield Figure("warm ls of by-status/differ, 20000 fixtures / check", ours, peer, "s", 2)


def cat(rig: Rig) -> Iterator[Figure]:
    folder = rig.warm(20000)

    def ours() -> float:
        with mounted(folder / "corpus", "warm"):
            return shell(CAT_ALL, folder)

    def peer() -> float:
        shell(f"mkdir -p mnt && '{BUILD}/tests/null-fs' mnt", folder)
        try:
            return shell(CAT_ALL, folder)
        finally:
            shell("fusermount3 -u mnt", folder)

    ours_seconds, peer_seconds = in_turns(9, ours, peer)
    yield Figure("warm cat, 20000 diffs / null filesystem", ours_seconds, peer_seconds, "s", 1.5)


def memory(rig: Rig) -> Iterator[Figure]:
    folder = rig.warm(20000)
    with mounted(folder / "corpus", "warm") as daemon:
        shell("grep -r agree mnt", folder)
        yield Figure(
            "daemon, every file of 20000 fixtures read / 100 MB",
            peak_megabytes(daemon),
            100,
            "MB",
            1.0,
        )


def size(rig: Rig) -> Iterator[Figure]:
    folder = rig.rust(None)
    cold_check(folder)
    stored = sum(path.stat().st_blocks * 512 for path in (folder / "cold").rglob("*"))
    with mounted(folder / "corpus", "cold"):
        fixtures = [folder / "mnt" / name for name in (folder / "names").read_text().split()]
        held = sum(
            (fixture / side).stat().st_size
            for fixture in fixtures
            for side in ("oracle.json", "sage.json")
        )
    yield Figure("cache of the whole corpus / its JSON", stored / 1e6, held / 1e6, "MB", 0.15)


def diff(rig: Rig) -> Iterator[Figure]:
    folder = rig.scratch / "diff"
    (folder / "corpus").mkdir(parents=True)
    chance = random.Random(1)
    items = [
        {"name": f"item{n}", "ty": {"primitive": f"u{8 << n % 4}"}, "value": chance.randrange(999)}
        for n in range(480000)
    ]
    (folder / "corpus/a.t").write_text(json.dumps(items, indent=2) + "\n")
    for n in chance.sample(range(len(items)), 2000):
        items[n] = {"name": "other", "more": [n]}
    (folder / "corpus/b").write_text(json.dumps(items, indent=2) + "\n")
    (folder / "corpus/verdictfs.ini").write_text(
        "[suite]\nfiles = a.t\n[oracle]\ncommand = cat a.t\n[subject]\ncommand = cat b\n"
    )
    shell("verdictfs check corpus --json --cache warm", folder, 1)

    def ours() -> float:
        with mounted(folder / "corpus", "warm"):
            return shell("cat mnt/a.t/diff >ours", folder)

    ours_seconds, peer = in_turns(
        5, ours, lambda: shell("diff -u corpus/a.t corpus/b >theirs", folder, 1)
    )
    yield Figure("diff of two 50 MB results / GNU diff", ours_seconds, peer, "s", 2.0)


def check_memory(folder: Path) -> float:
    shell("/usr/bin/time -f %M -o peak verdictfs check corpus --cache warm", folder)
    return int((folder / "peak").read_text()) * 1024 / 1e6


def scale(rig: Rig) -> Iterator[Figure]:
    large, small = rig.trivial(200000), rig.trivial(20000)
    daemon_memory: dict[Path, float] = {}

    def warm_cat(folder: Path) -> float:
        with mounted(folder / "corpus", "warm") as daemon:
            seconds = shell(CAT_ALL, folder)
            daemon_memory[folder] = max(daemon_memory.get(folder, 0), peak_megabytes(daemon))
            return seconds

    def compare(work: str, unit: str, rounds: int, measure: Callable[[Path], float]) -> Figure:
        ours, peer = in_turns(rounds, lambda: measure(large), lambda: measure(small))
        return Figure(f"{work}, 200000 fixtures / 20000", ours, peer, unit, 12)

    # The large run is too long to repeat, so a small one stands on either side of it.
    before, between, after = cold_check(small), cold_check(large), cold_check(small)
    yield Figure("cold check, 200000 fixtures / 20000", between, (before + after) / 2, "s", 12)
    for folder in large, small:
        shell("rm -rf warm && mv cold warm", folder)
    yield compare("warm check", "s", 9, warm_check)
    yield compare("check's memory", "MB", 1, check_memory)
    yield compare("warm cat", "s", 3, warm_cat)
    yield compare("daemon", "MB", 1, daemon_memory.__getitem__)


def beside_rustc(driver: str, corpus: Path, names: list[str]) -> list[float]:
    """The CPU time of a driver and of a plain check, on the same programs."""
    lines = []
    for name in names:
        edition = re.search(r"^//@ *edition: *(\d+)", (corpus / name).read_text(), re.M)
        lines.append(f"--edition {edition[1] if edition else 2015} {name}\n")
    (corpus.parent / "lines").write_text("".join(lines))
    sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
    rustc = f"'{sysroot}/bin/rustc' --emit=metadata --crate-name x -o ../x.rmeta"
    loop = "while read -r line; do %s $line 2>/dev/null; done <../lines; true"
    return [cpu_seconds(loop % command, corpus) for command in (driver, rustc)]


def drivers(rig: Rig) -> Iterator[Figure]:
    folder = rig.rust(rig.programs // 5, "accept/**/*.rs")
    shell("verdictfs check corpus --json --cache warm >rows", folder, 1)
    rows = [json.loads(line) for line in (folder / "rows").read_text().splitlines()]
    ours, peer = beside_rustc(
        "verdictfs-rustc", folder / "corpus", [row["fixture"] for row in rows]
    )
    yield Figure("the oracle's CPU time / rustc --emit=metadata", ours, peer, "s", 3.5)
    agreeing = [row["fixture"] for row in rows if row["status"] == "agree"]
    ours, peer = beside_rustc("sprig", folder / "corpus", agreeing)
    yield Figure("sprig's CPU time, where it agrees / the same", ours, peer, "s", 0.25)


def long_body(statements: int) -> str:
    """A function whose literals and closures leave bounds waiting, some until its very end."""
    lines = [
        f"let a{i} = {i}; let mut v{i} = Vec::new(); v{i}.push(a{i} + 1); "
        f'let c{i} = |x| x + {i}; c{i}(1); println!("{{}}", a{i});'
        for i in range(statements)
    ]
    lines += [f"let _: u64 = a{i};" for i in range(0, statements, 2)]
    return "fn main() {\n" + "\n".join(lines) + "\n}\n"


def bounds(rig: Rig) -> Iterator[Figure]:
    def sprig_on(statements: int) -> Callable[[], float]:
        name = f"bounds{statements}.rs"
        (rig.scratch / name).write_text(long_body(statements))
        shell(f"sprig {name} >out && ! grep -Eq '\"(unsupported|errors)\"' out", rig.scratch)
        return lambda: cpu_seconds(f"sprig {name} >/dev/null", rig.scratch)

    large, small = in_turns(3, sprig_on(10000), sprig_on(1000))
    yield Figure("sprig, a body of 10000 lines with waiting bounds / 1000", large, small, "s", 12)


def ui(rig: Rig) -> Iterator[Figure]:
    """Each figure is the share of the tests that fall short."""
    checkout = os.environ.get(CHECKOUT_VARIABLE)
    if not checkout or not Path(checkout, "tests/ui").is_dir():
        raise Unavailable(f"{CHECKOUT_VARIABLE} names no checkout of rust-lang/rust")

    outcomes = ui_tests.judge_all(ui_tests.sample(Path(checkout), rig.programs, seed=2))
    rest = [outcome for outcome in outcomes if not outcome.is_skip]
    yield Figure("tests/ui: skips / tests", len(outcomes) - len(rest), len(outcomes), "", 0.08)

    if rest:
        wrong = sum(not outcome.has_annotated_errors for outcome in rest)
        yield Figure("errors not on just the annotated lines / the rest", wrong, len(rest), "", 0.03)

    compiling = [outcome for outcome in rest if outcome.compiles]
    if compiling:
        partial = sum(outcome.has_placeholder for outcome in compiling)
        yield Figure("with a placeholder / those that compile", partial, len(compiling), "", 0.04)


def debuginfo(rig: Rig) -> Iterator[Figure]:
    """Each figure is the share of the tests that fall short."""
    checkout = os.environ.get(CHECKOUT_VARIABLE)
    if not checkout or not Path(checkout, "tests/debuginfo").is_dir():
        raise Unavailable(f"{CHECKOUT_VARIABLE} names no checkout of rust-lang/rust")

    for debugger, target in ("gdb", 0.15), ("lldb", 0.25):
        suite = Path(checkout, "tests/debuginfo")
        outcome = debuginfo_tests.judge(suite, debugger, rig.scratch / f"debuginfo-{debugger}")
        tests, rest = len(outcome.with_commands), len(outcome.applying)
        yield Figure(f"tests/debuginfo: skips / with {debugger} commands", tests - rest, tests, "")

        if rest:
            short = rest - len(outcome.agreeing)
            yield Figure("not agreeing in three checks / the rest", short, rest, "", target)


def crates(rig: Rig) -> Iterator[Figure]:
    """Each figure is the share that falls short."""
    folder = rig.scratch / "crates"
    debian_crates.make_workspace(folder, debian_crates.NAMES)
    members = [folder / name for name in debian_crates.NAMES]
    checked = [member for member in members if debian_crates.cargo_accepts(member)]
    refused = len(members) - len(checked)
    yield Figure("crates: not accepted by cargo check / all", refused, len(members), "")
    if not checked:
        return

    outcomes = [debian_crates.judge(member) for member in checked]
    rejected = sum(not outcome.is_accepted for outcome in outcomes)
    yield Figure("not accepted by the oracle / the rest", rejected, len(outcomes), "", 0.0)

    partial = sum(outcome.bodies_with_placeholder for outcome in outcomes)
    bodies = sum(outcome.bodies for outcome in outcomes)
    yield Figure("bodies with a placeholder / bodies", partial, bodies, "", 0.005)


def sprig_crates(rig: Rig) -> Iterator[Figure]:
    """The first three figures are the share that falls short."""
    folder = rig.scratch / "sprig-crates"
    debian_crates.make_workspace(folder, debian_crates.NAMES)
    members = [
        folder / name
        for name in debian_crates.NAMES
        if not debian_crates.needs_procedural_macro(folder / name)
    ]

    rows = debian_crates.check_with_sprig(folder, members)
    items = sum(sum(row["items"].values()) for row in rows)
    agreeing = sum(row["items"]["agree"] for row in rows)
    yield Figure("sprig on crates: items that don't agree / items", items - agreeing, items, "", 0.02)

    short = sum(row["status"] != "agree" for row in rows)
    yield Figure("crates that don't agree whole / crates", short, len(rows), "", 0.25)

    rejected = sum(map(debian_crates.sprig_rejects, members))
    yield Figure("crates with a false error / crates", rejected, len(members), "", 0.0)

    ours = peer = 0.0
    for member in members:
        sprig = f"sprig --run-build-code {debian_crates.entry(member)} 2>/dev/null"
        check = "CARGO_INCREMENTAL=0 cargo check --offline --lib 2>/dev/null"

        # This builds the dependencies, as the check has for sprig.
        shell(check, member)
        os.utime(debian_crates.entry(member))
        peer += cpu_seconds(check, member)
        ours += cpu_seconds(sprig, member)
    yield Figure("sprig's CPU time on them / cargo check", ours, peer, "s", 1.0)


def package(rig: Rig) -> Iterator[Figure]:
    folder = rig.scratch / "package"
    debian_crates.make_workspace(folder, ["regex-syntax"])
    oracle = "verdictfs-rustc regex-syntax/src/lib.rs 2>/dev/null"
    check = "rm -rf target && cargo check --offline 2>/dev/null"

    # This fills the memo.
    shell(oracle, folder)
    ours, peer = in_turns(
        3, lambda: cpu_seconds(oracle, folder), lambda: cpu_seconds(check, folder)
    )
    yield Figure("the oracle's CPU time, regex-syntax / cargo check", ours, peer, "s", 9)


ROWS: dict[str, Callable[[Rig], Iterator[Figure]]] = {
    row.__name__: row
    for row in (
        *(trivial, warm, cases, links, cat, memory, diff),
        *(drivers, bounds, ui, debuginfo, crates, sprig_crates, package, cold, size, scale),
    )
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./x bench", description=__doc__)
    parser.add_argument(
        "rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; all by default"
    )
    parser.add_argument(
        "--programs", type=int, default=1000, help="how many corpus programs to sample"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")
    missed = False
    with tempfile.TemporaryDirectory(prefix="verdictfs-bench-") as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        os.environ["PATH"] = f"{BUILD}:{os.environ['PATH']}"
        os.environ["VERDICTFS_MEMO"] = f"{scratch}/memo"
        rig = Rig(Path(scratch), arguments.programs)
        for name in arguments.rows or ROWS:
            try:
                for figure in ROWS[name](rig):
                    missed |= figure.misses
                    print(figure, flush=True)
            except Unavailable as reason:
                print(f"{name}: skipped, as {reason}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
