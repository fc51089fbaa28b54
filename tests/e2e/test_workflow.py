"""watch, build, reduce, init and --status."""

import os
import shutil
import signal
import subprocess

import pytest
from lab import PATIENCE, sh, wait_until


def test_status_picks_what_is_shown(lab):
    for name, content in ("a.t", "1"), ("b.t", '"bug"'), ("c.t", "oops"):
        lab.write(name, content)
    assert list(lab.statuses("--status", "agree,error")) == ["a.t", "c.t"]
    assert lab.check("--status", "agre").returncode == 2


def test_build_runs_once_and_first(lab):
    lab.write("a.t", "1")
    lab.write("b.t", "1")
    make = lab.script("make", f"echo building; cp {lab.tools}/oracle {lab.tools}/subject")
    (lab.tools / "subject").unlink()
    lab.configure(oracle=f"build = {make}", subject=f"build = {make}")
    done = lab.check()
    assert done.returncode == 0 and done.stderr == "building\n"
    lab.configure(subject="build = false")
    done = lab.check()
    assert done.returncode == 2 and "the build of sage failed" in done.stderr


def test_watch_reruns_what_a_change_affects_failures_first(lab):
    for name in "a.t", "b.t":
        lab.write(name, "1")
    lab.write("z.t", '"bug"')
    screen = lab.log.with_name("screen")
    with screen.open("w") as out:
        watch = subprocess.Popen(
            lab.words("watch", "-j1", lab.corpus), env=lab.env, stdout=out, stderr=out
        )

    def after(change, *lines):
        start = len(screen.read_text())
        lab.runs()
        change()
        wait_until(lambda: all(line in screen.read_text()[start:] for line in lines))

    try:
        wait_until(lambda: "3 fixtures: 2 agree" in screen.read_text())
        after(
            lambda: lab.write("new", '"bug"').rename(lab.corpus / "b.t"),
            "differ  b.t: was agree",
            "2 differ",
        )
        assert lab.runs() == ["oracle b.t", "subject b.t"]
        after(lambda: lab.driver("subject", 'cat "$1"'), "agree   z.t: was differ", "3 agree")
        assert lab.log.read_text().split("\0")[:-1] == ["subject b.t", "subject z.t", "subject a.t"]
        after(lambda: lab.write("sub/c.t", "1"), "agree   sub/c.t: new")
        after((lab.corpus / "a.t").unlink, "gone    a.t")
        after(lambda: lab.configure("typo = 1"), "unknown key 'typo'")
    finally:
        watch.terminate()
    assert watch.wait(PATIENCE) == -signal.SIGTERM


def test_watch_comes_to_an_end_with_a_side_that_changes_its_own_input(lab):
    lab.write("a.t", "1")
    lab.write("count", "")
    lab.driver("subject", 'cat count >new; echo >>new; mv new count; sleep 0.2; cat "$1"')
    screen = lab.log.with_name("screen")
    with screen.open("w") as out:
        watch = subprocess.Popen(lab.words("watch", lab.corpus), env=lab.env, stdout=out)
    try:
        wait_until(lambda: "1 fixture: 1 agree" in screen.read_text())
        lab.write("b.t", "1")
        wait_until(lambda: "2 fixtures: 2 agree" in screen.read_text())
    finally:
        watch.terminate()
    assert watch.wait(PATIENCE) == -signal.SIGTERM


def need_cvise():
    if not shutil.which("cvise"):
        pytest.skip("cvise is not installed")


@pytest.mark.once
def test_reduce_keeps_the_cause_and_a_program_that_compiles(lab):
    need_cvise()
    functions = [f"pub fn f{n}(a: u32) -> u32 {{\n    let b = a;\n    b\n}}\n" for n in range(49)]
    functions.insert(20, "pub fn odd(a: u32, c: i16) -> u32 {\n    let b = a;\n    b\n}\n")
    source = lab.write("big one.rs", "".join(functions))
    oracle = os.environ.get("VERDICTFS_REDUCE_ORACLE", "sprig")
    # Dropping `odd` leads to another bug, and emptying the file to a third.
    lab.driver("subject", f"""grep -q i16 "$1" || exit 9; {oracle} "$1" | sed 's/"i16"/"i32"/'""")
    lab.configure("files = *.rs", f"command = {oracle} {{entry}}")
    done = lab.run("reduce", source, cwd=lab.root, timeout=10 * PATIENCE)
    assert (done.returncode, done.stdout) == (0, "big one.reduced.rs\n"), done.stderr
    assert "200 lines" in done.stderr and source.read_text() == "".join(functions)
    reduced = (lab.root / "big one.reduced.rs").rename(source)
    assert len(reduced.read_text().strip().splitlines()) < 15
    assert "a primitive is `i16` for the oracle and `i32` for the subject" in lab.check().stdout
    assert (
        sh(
            'rustc --emit=metadata --crate-type lib --crate-name x "$1"', reduced, cwd=lab.root
        ).returncode
        == 0
    )


def test_an_interrupted_reduce_keeps_its_best(lab):
    lab.configure(
        "entries = main.t",
        "command = cat {entry} {files}\nformat = text",
        "command = sed s/bug/BUG/ {entry} {files}\nformat = text",
    )
    lab.write("crate/main.t", "".join(f"line {n}\n" for n in range(100)))
    lab.write("crate/sub/more.t", "fine\n" * 50 + "bug\n")
    out = lab.root / "out"
    reduce = subprocess.Popen(lab.words("reduce", lab.corpus, "crate", "-o", out), env=lab.env)
    wait_until(lambda: (out / "main.t").exists() and len((out / "main.t").read_text()) < 500)
    reduce.terminate()
    assert reduce.wait(PATIENCE) == -signal.SIGTERM
    assert "bug" in (out / "sub/more.t").read_text()
    assert "is there already" in lab.run("reduce", lab.corpus, "crate", "-o", out).stderr


def test_reduce_refuses_a_fixture_that_agrees(lab):
    done = lab.run("reduce", lab.write("a.t", "1"), cwd=lab.root)
    assert done.returncode == 2 and "doesn't fail" in done.stderr


def test_init_writes_a_config_for_what_it_finds_and_replaces_none(lab):
    config = lab.corpus / "verdictfs.ini"
    assert "is there already" in lab.run("init", lab.corpus).stderr
    config.unlink()
    lab.write("a.rs", "pub fn f() {}")
    assert lab.run("init", lab.corpus).returncode == 0 and lab.statuses() == {"a.rs": "agree"}
    config.unlink()
    for name in "a.lua", "b.lua", "a.out", "b.out", "c.out":
        lab.write(name, "")
    lab.run("init", cwd=lab.corpus)
    assert list(lab.statuses()) == ["a.lua", "b.lua"]


def test_init_in_a_checkout_of_sage_builds_and_runs_its_emitter(lab):
    (lab.corpus / "verdictfs.ini").unlink()
    lab.write("Cargo.toml", "")
    lab.write("test-fixtures/oracle/a.rs", "pub fn f() {}")
    lab.script("emit", 'verdictfs-rustc --sage "$1"')
    lab.script("cargo", f"mkdir -p ../../target/debug && cp {lab.tools}/emit ../../target/debug/$3")
    lab.env["PATH"] = f"{lab.tools}:{lab.env['PATH']}"
    assert lab.run("init", cwd=lab.corpus).returncode == 0
    assert lab.statuses() == {"test-fixtures/oracle/a.rs": "agree"}
