"""An agreement that tested nothing is named as such."""

import json
import re

import pytest
from lab import cat

READ = 'cat "$1" >/dev/null'


def rows(lab, **options):
    return [json.loads(line) for line in lab.check("--json", **options).stdout.splitlines()]


def assert_cold_and_warm(lab, fixture, expected):
    assert rows(lab) == [{"fixture": fixture, **expected}]
    lab.runs()
    assert rows(lab) == [{"fixture": fixture, **expected}] and lab.runs() == []


@pytest.mark.parametrize(
    "oracle, subject, kind",
    [
        ("echo 1", "echo 1", "unread"),
        ("cat", "tr a-z A-Z", "unread"),
        ('echo "$1"', 'echo "$1"', "unread"),
        ("cat other", "cat other", "unread"),
        ("echo 1; exit 1", "echo 1; exit 1", "unread"),
        (f"{READ}; exit 1", f"{READ}; exit 1", "both-failed"),
        ("echo no such flag >&2; exit 2", "echo usage >&2; exit 2", "both-failed"),
    ],
)
def test_json_names_the_kind(lab, oracle, subject, kind):
    lab.write("a.t", "text\n")
    lab.write("other", "text\n")
    lab.text_drivers(oracle, subject)
    assert_cold_and_warm(lab, "a.t", {"status": "agree", "hollow": kind})


def test_json_sides_can_leave_a_fixture_unread_too(lab):
    lab.write("a.t", "1")
    lab.driver("oracle", "echo 1")
    lab.driver("subject", "echo 1")
    assert_cold_and_warm(lab, "a.t", {"status": "agree", "hollow": "unread"})


@pytest.mark.parametrize(
    "oracle, subject, status",
    [
        ('cat "$1"', "echo text", "agree"),
        ("echo text", 'cat "$1"', "agree"),
        ("echo text", 'cat <"$1"', "agree"),
        ("echo text", 'cat "$PWD/$1"', "agree"),
        ("echo text", 'cd ..; cat "corpus/$1"', "agree"),
        ("echo text", 'ln -s "$PWD/$1" "$TMPDIR/link"; cat "$TMPDIR/link"', "agree"),
        (READ, READ, "agree"),
        ('cat "$1"; exit 1', 'cat "$1"; exit 1', "agree"),
        ("echo 1", "echo 2", "differ"),
        ("exit 1", "exit 2", "differ"),
    ],
)
def test_other_verdicts_have_no_such_field(lab, oracle, subject, status):
    lab.write("a.t", "text\n")
    lab.text_drivers(oracle, subject)
    assert_cold_and_warm(lab, "a.t", {"status": status})


def test_running_a_fixture_is_reading_it(lab):
    program = lab.c_program("program", "int main(void) { return 0; }")
    program.rename(lab.corpus / "a.t")
    lab.text_drivers("true", '"./$1"')
    assert_cold_and_warm(lab, "a.t", {"status": "agree"})


@pytest.mark.parametrize("side, fields", [("cat crate/part", {}), ("true", {"hollow": "unread"})])
def test_any_file_of_a_folder_counts_as_the_fixture(lab, side, fields):
    lab.write("crate/main.t", "")
    lab.write("crate/part", "text\n")
    lab.text_drivers(side, side, "files = *.t\nentries = main.t")
    assert_cold_and_warm(lab, "crate", {"status": "agree", **fields})


def test_without_an_observer_nothing_is_called_unread(lab):
    lab.write("a.t", "1")
    env = dict(lab.env, VERDICTFS_OBSERVE="0")
    assert rows(lab, env=env) == [{"fixture": "a.t", "status": "agree"}]


def three_of_five_test_nothing(lab, ending):
    for name in "a.t", "b-empty.t", "c-empty.t", "d.t", "e-empty.t":
        lab.write(name, "text\n")
    side = f'case $1 in *empty*) echo "complaint about $1" >&2; {ending};; esac; cat "$1"'
    lab.text_drivers(side, side)


def assert_names_three(text):
    assert any("hollow" in line and re.search(r"\b3\b", line) for line in text.splitlines()), text
    assert "complaint about b-empty.t" in text and "complaint about c-empty.t" not in text
    assert text.splitlines()[-1].startswith("5 fixtures: 5 agree, 0 partial, 0 differ")


@pytest.mark.parametrize("ending", ["exit 0", "exit 1"])
def test_check_counts_them_and_fails_only_if_strict(lab, ending):
    three_of_five_test_nothing(lab, ending)
    for options, status in ([], 0), (["--strict"], 1), ([], 0):
        done = lab.check(*options)
        assert done.returncode == status, done.stderr
        assert_names_three(done.stdout)
    assert len(lab.runs()) == 10
    assert lab.check("--strict", "--cache", lab.root / "empty").returncode == 1


def test_strict_passes_where_every_fixture_was_tested(lab):
    three_of_five_test_nothing(lab, "exit 1")
    done = lab.check("--strict", "a.t", "d.t")
    assert done.returncode == 0 and "hollow" not in done.stdout + done.stderr


@pytest.mark.parametrize("ending", ["exit 0", "exit 1"])
def test_a_mounts_summary_counts_them(lab, ending):
    three_of_five_test_nothing(lab, ending)
    for _ in "cold", "warm":
        mnt = lab.mount()
        assert_names_three(cat(mnt / ".verdict/summary"))
        lab.unmount(mnt)
    assert len(lab.runs()) == 10
