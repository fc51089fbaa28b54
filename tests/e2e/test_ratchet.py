"""Known failures and snapshots."""

import json
import os
import random
import re
import subprocess
import time

import pytest
from lab import sh

GIT = "git -c user.name=test -c user.email=test@example.invalid"


def bless(lab, *arguments):
    return lab.run("bless", lab.corpus, *arguments)


def listed(lab):
    lines = (lab.corpus / "verdictfs.known").read_text().splitlines()
    return [line.split()[0] for line in lines if line and not line.startswith("#")]


def standings(lab, *arguments):
    rows = map(json.loads, lab.check("--json", *arguments).stdout.splitlines())
    return {row["fixture"]: row["ratchet"] for row in rows if "ratchet" in row}


@pytest.fixture
def blessed(lab):
    for name, content in ("a.t", "1"), ("b.t", '["bug", 1]'), ("c.t", "oops"):
        lab.write(name, content)
    assert lab.check().returncode == 1
    assert bless(lab).returncode == 0 and listed(lab) == ["b.t", "c.t"]
    assert lab.check().returncode == 0
    return lab


@pytest.mark.parametrize(
    "name, content, standing, needs_flag",
    [
        ("a.t", '"bug"', "a new failure", True),
        ("new it's.t", '"bug"', "a new failure", True),
        ("b.t", '["a bug", 1]', "now fails in another way", False),
        ("b.t", '["bug", "bug"]', "and a worse one", True),
        ("b.t", "oops", "and a worse one", True),
        ("b.t", "2", "now agrees", False),
        ("b.t", None, "fixture is gone", False),
    ],
)
def test_each_change_fails_check_with_the_command_that_settles_it(
    blessed, name, content, standing, needs_flag
):
    blessed.write(name, content) if content else (blessed.corpus / name).unlink()
    done = blessed.check()
    assert done.returncode == 1 and standing in done.stdout
    (command,) = re.findall(r"verdictfs (bless .*)", done.stdout)
    assert ("--accept-regressions" in command) == needs_flag
    assert (
        sh(
            f'"$1" {command} --cache "$2"', blessed.program, blessed.cache, env=blessed.env
        ).returncode
        == 0
    )
    assert blessed.check().returncode == 0


def test_a_change_elsewhere_in_a_known_failure_is_no_news(blessed):
    blessed.write("b.t", '["bug", 2, 3]')
    assert standings(blessed) == {"b.t": "known", "c.t": "known"}


def test_a_known_crash_is_told_from_another_crash_but_not_by_its_line(lab):
    lab.write("a.t", "1")
    crash = "echo 'panicked at src/%s: %s' >&2; exit 101"
    lab.driver("subject", crash % ("a.rs:1:2", "no type"))
    bless(lab)
    for place, message, standing in (
        ("a.rs:9:2", "no type", "known"),
        ("b.rs:1:2", "no type", "changed"),
        ("a.rs:1:2", "overflow", "changed"),
    ):
        lab.driver("subject", crash % (place, message))
        assert standings(lab) == {"a.t": standing}


def test_blessing_one_change_shows_a_regression_and_leaves_it_out(blessed):
    blessed.write("b.t", "2")
    blessed.write("a.t", '"bug"')
    done = bless(blessed)
    assert done.returncode == 1 and "a.t: a regression" in done.stdout and '+"BUG"' in done.stdout
    assert listed(blessed) == ["c.t"]
    assert bless(blessed, "--accept-regressions").returncode == 0 and listed(blessed) == [
        "a.t",
        "c.t",
    ]


def test_a_suite_that_was_blessed_clean_still_has_regressions(lab):
    lab.write("a.t", "1")
    bless(lab)
    lab.write("a.t", '"bug"')
    assert bless(lab).returncode == 1


def test_blessing_one_path_leaves_the_other_entries(blessed):
    blessed.write("b.t", "2")
    (blessed.corpus / "c.t").unlink()
    assert blessed.check("a.t").returncode == 0
    bless(blessed, "b.t")
    assert listed(blessed) == ["c.t"]


def test_a_skip_settles_nothing(blessed):
    blessed.driver("oracle", 'test "$1" != b.t || exit 77; cat "$1"')
    assert blessed.check().returncode == 0 and bless(blessed).returncode == 0
    assert listed(blessed) == ["b.t", "c.t"]


@pytest.mark.parametrize("oracle", ["", "snapshot = expected"])
def test_a_flaky_side_is_reported_and_not_blessed(lab, oracle):
    lab.write("a.t", "1")
    lab.configure(oracle=oracle)
    lab.driver("subject", "echo $$")
    done = bless(lab)
    assert done.returncode == 1 and done.stdout.startswith("flaky   a.t")
    assert sorted(os.listdir(lab.corpus)) == ["a.t", "verdictfs.ini"]
    assert standings(lab, "--flaky") == {"a.t": "flaky"}


def test_the_list_survives_crlf_and_merges_in_git(lab):
    for name in "abcd":
        lab.write(f"{name}.t", '"bug"')
    bless(lab)
    sh(f"git init -qb base && git add . && {GIT} commit -qm base", cwd=lab.corpus)
    for branch, name, content in (
        ("one", "a.t", '"bugs"'),
        ("two", "b.t", '"a bug"'),
        ("three", "d.t", "1"),
    ):
        sh(f"git checkout -qb {branch} base", cwd=lab.corpus)
        lab.write(name, content)
        bless(lab)
        sh(f"{GIT} commit -qam {branch}", cwd=lab.corpus)
    assert (
        sh(
            f"{GIT} merge -q --no-edit one && {GIT} merge -q --no-edit two", cwd=lab.corpus
        ).returncode
        == 0
    )
    path = lab.corpus / "verdictfs.known"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert lab.check().returncode == 0 and listed(lab)[-3:] == ["a.t", "b.t", "c.t"]


@pytest.mark.parametrize(
    "line, complaint",
    [
        ("<<<<<<< HEAD", "merge conflict"),
        ("a.t fine 0 1", "expected 'FIXTURE"),
        ("# verdictfs known failures, version 2", "newer"),
    ],
)
def test_a_broken_list_is_trouble_and_is_left_alone(lab, line, complaint):
    lab.write("a.t", "1")
    path = lab.write("verdictfs.known", f"\n{line}\n")
    for done in lab.check(), bless(lab):
        assert (
            done.returncode == 2
            and "verdictfs.known:2: " in done.stderr
            and complaint in done.stderr
        )
    assert path.read_text() == f"\n{line}\n"


def test_snapshots_are_written_only_where_they_changed(lab):
    lab.configure(oracle="snapshot = expected")
    lab.write("a.t", "[1]")
    lab.write("d/b.t", "2")
    mnt = lab.mount()
    assert "'verdictfs bless' writes expected/a.t.json" in (mnt / "a.t/diff").read_text()
    assert bless(lab).returncode == 0 and lab.check().returncode == 0
    first, second = lab.corpus / "expected/a.t.json", lab.corpus / "expected/d/b.t.json"
    assert first.read_text() == "[\n  1\n]\n" and (mnt / "a.t/diff").read_text() == ""
    first.write_bytes(first.read_bytes().replace(b"\n", b"\r\n"))
    untouched = first.stat()
    lab.write("d/b.t", "3")
    assert lab.statuses() == {"a.t": "agree", "d/b.t": "differ"}
    assert "+3" in bless(lab).stdout and second.read_text() == "3\n"
    assert first.stat().st_mtime_ns == untouched.st_mtime_ns
    assert not any(run.startswith("oracle") for run in lab.runs())


def test_a_snapshot_of_the_oracle_runs_where_it_is_not_installed(lab):
    lab.write("a.t", "1")
    lab.driver(
        "oracle",
        """echo '{"partial": ["x"], "meta": {"cc": "1"}}' >"$VERDICTFS_NOTES"; cat "$1" """,
    )
    lab.driver("subject", """echo '{"meta": {"cc": "2"}}' >"$VERDICTFS_NOTES"; cat "$1" """)
    lab.configure(oracle=f"snapshot = {{fixture}}.json\ncommand = {lab.tools}/oracle {{entry}}")
    bless(lab)
    (lab.tools / "oracle").unlink()
    assert json.loads((lab.corpus / "a.t.notes.json").read_text())["partial"] == ["x"]
    assert lab.statuses() == {"a.t": "partial"}
    lab.write("a.t", "2")
    assert "the versions of cc differ: 1 for oracle, 2 for sage" in lab.check().stdout


def test_an_error_never_becomes_a_snapshot(lab):
    lab.configure(oracle="snapshot = expected")
    lab.write("old.t", "1")
    bless(lab)
    lab.write("new.t", "1")
    lab.driver("subject", "echo 2; exit 1")
    assert bless(lab).returncode == 1
    bless(lab, "--accept-regressions")
    assert [(path.name, path.read_text()) for path in (lab.corpus / "expected").iterdir()] == [
        ("old.t.json", "1\n")
    ]


@pytest.mark.parametrize("pattern", ["expected", "{fixture}.json"])
def test_orphans_are_reported_and_removed_and_nothing_else_is(lab, pattern):
    lab.configure(oracle=f"snapshot = {pattern}")
    lab.write("a.t", "1")
    lab.write("package.json", "1")
    bless(lab)
    (lab.corpus / "a.t").rename(lab.corpus / "b.t")
    assert "orphan  a.t: " in lab.check().stdout
    bless(lab)
    assert sorted(path.name for path in lab.corpus.rglob("*.json")) == ["b.t.json", "package.json"]


def test_a_killed_bless_leaves_no_half_written_file(lab):
    lab.configure(oracle="snapshot = expected")
    chance = random.Random(1)
    for round in range(8):
        for n in range(20):
            lab.write(f"{n}.t", json.dumps([round] * 5000))
        process = subprocess.Popen(
            lab.words("bless", lab.corpus), env=lab.env, stdout=subprocess.DEVNULL
        )
        time.sleep(chance.uniform(0.02, 0.15))
        process.kill()
        process.wait()
        for path in lab.corpus.glob("expected/*.json"):
            assert len(json.loads(path.read_text())) == 5000
    assert bless(lab).returncode == 0 and lab.check().returncode == 0


def test_our_own_fixtures_pass_under_their_ratchet(lab, repo):
    done = lab.run("check", repo / "fixtures/rust")
    assert done.returncode == 0 and "known failure" in done.stdout, done.stdout
