"""An agreement that tested nothing is named as such."""

import json
import re

import pytest
from lab import cat

READ = 'cat "$1" >/dev/null'


def assert_cold_and_warm(lab, fixture, expected):
    assert lab.rows() == [{"fixture": fixture, **expected}]
    lab.runs()
    assert lab.rows() == [{"fixture": fixture, **expected}] and lab.runs() == []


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
    assert lab.rows(env=env) == [{"fixture": "a.t", "status": "agree"}]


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


def test_summary_json_has_only_the_kinds_that_occur(lab):
    three_of_five_test_nothing(lab, "exit 1")
    lab.write("sound/f.t", "text\n")
    mnt = lab.mount()
    assert json.loads(cat(mnt / ".verdict/summary.json"))["hollow"] == {"both-failed": 3}
    assert "hollow" not in json.loads(cat(mnt / "sound/.verdict/summary.json"))


@pytest.mark.parametrize("options, failures", [([], 0), (["--strict"], 3)])
def test_reports_fail_them_only_if_strict(lab, options, failures):
    three_of_five_test_nothing(lab, "exit 1")
    junit, html = lab.root / "junit.xml", lab.root / "report.html"
    done = lab.check("--json", "--junit", junit, "--html", html, *options)
    assert "3 hollow" in done.stderr and "complaint about b-empty.t" in done.stderr
    assert junit.read_text().count('<failure message="agree, hollow') == failures
    assert html.read_text().count("<small>hollow") == failures


@pytest.mark.parametrize(
    "subject, fields",
    [
        ('cat "$1"', {}),
        ('cat "$1"; exit 1', {}),
        (READ, {}),
        ("echo 1", {"hollow": "unread"}),
        (f"{READ}; exit 1", {"hollow": "both-failed"}),
    ],
)
def test_against_a_snapshot_the_side_that_runs_decides(lab, subject, fields):
    lab.write("a.t", "text\n")
    lab.configure(oracle="snapshot = expected", subject="format = text")
    lab.driver("subject", subject)
    assert lab.run("bless", lab.corpus).returncode == 0
    assert_cold_and_warm(lab, "a.t", {"status": "agree", **fields})


def test_stderr_is_cut_and_made_visible(lab):
    lab.write("a.t", "text\n")
    side = r"printf '\033[2J%0900d\n' 0 >&2; seq 100 >&2; exit 1"
    lab.text_drivers(side, side)
    text = lab.check().stdout
    assert "  | \\x1b[2J000" in text and "0" * 300 not in text
    assert "  | 2\n" in text and "  | 3\n" not in text
