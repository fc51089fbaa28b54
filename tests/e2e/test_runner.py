"""Times, stderr, counts by variant, --fail-fast and bless --review."""

import json
import os
import pty
import signal
import subprocess
from xml.etree import ElementTree

import pytest
from lab import PATIENCE, is_alive

QUESTION = "accept it?"


def rows(lab, *arguments):
    lines = lab.check("--json", *arguments).stdout.splitlines()
    return {row["fixture"]: row for row in map(json.loads, lines)}


def cases(lab, *arguments):
    lab.check("--junit", lab.root / "junit.xml", *arguments)
    suite = ElementTree.parse(lab.root / "junit.xml").find("testsuite")
    return {case.get("name"): case for case in suite}


def test_a_cached_result_keeps_its_time_and_only_a_slow_one_gets_a_line(lab):
    lab.driver("subject", 'case $1 in *slow*) sleep 2.2;; esac; cat "$1"')
    for name in ["slow", *"abcdefgh"]:
        lab.write(f"{name}.t", "1")
    cold = rows(lab)
    assert cold["slow.t"]["seconds"]["subject"] > 2
    lab.runs()
    assert rows(lab) == cold and lab.runs() == []

    case = cases(lab)["slow.t"]
    times = {each.get("name"): float(each.get("value")) for each in case.iter("property")}
    assert times == {f"{side}.seconds": time for side, time in cold["slow.t"]["seconds"].items()}
    assert float(case.get("time")) == pytest.approx(sum(times.values()), abs=0.002)
    assert "slow: slow.t: " in lab.check().stdout
    assert "slow: " not in lab.check("slow.t").stdout


def test_a_snapshot_has_no_time(lab):
    lab.configure(oracle="snapshot = expected")
    lab.driver("subject", 'sleep 0.01; cat "$1"')
    lab.write("a.t", "1")
    assert lab.run("bless", lab.corpus).returncode == 0
    assert list(rows(lab)["a.t"]["seconds"]) == ["subject"]


def test_a_failing_fixture_has_the_start_and_the_end_of_its_stderr(lab):
    lab.driver(
        "subject",
        'tail -n +2 "$1" >&2; case $1 in *crash*) exit 3;; esac; head -n 1 "$1" | tr 2 3',
    )
    lab.driver("oracle", 'head -n 1 "$1"')
    lab.write("agree.t", "1\nnoise\n")
    lab.write("quiet.t", "2\n")
    lab.write("rejects.t", b"2\nno <way>\xff\n")
    lab.write("crash.t", "1\nfirst" + "€" * 9000 + "last")
    for _ in "cold", "warm":
        found = rows(lab)
        assert "stderr" not in found["agree.t"] and "stderr" not in found["quiet.t"]
        assert found["rejects.t"]["stderr"] == {"subject": "no <way>\\xff\n"}
        long = found["crash.t"]["stderr"]["subject"]
        assert long.startswith("first€") and long.endswith("€last") and "\\x" not in long
        assert len(long.encode()) < 4200

    found = cases(lab)
    assert found["rejects.t"].findtext("system-err") == "stderr of the subject:\nno <way>\\xff\n"
    assert found["quiet.t"].find("system-err") is None


def test_fail_fast_counts_only_what_fails_the_check(lab):
    lab.write("a-known.t", '"bug"')
    assert lab.run("bless", lab.corpus).returncode == 0
    done = lab.check("--fail-fast")
    assert done.returncode == 0 and "not run" not in done.stdout
    for name in "bcde":
        lab.write(f"{name}.t", '"bug"')

    lab.runs()
    done = lab.check("--fail-fast", "-j1")
    assert done.returncode == 1 and done.stdout.endswith("3 fixtures were not run\n")
    assert lab.runs() == ["oracle b.t", "subject b.t"]
    assert list(rows(lab, "--fail-fast=2", "-j1")) == ["a-known.t", "b.t", "c.t"]
    found = cases(lab, "--fail-fast=3", "-j1")
    assert found["d.t"].find("failure") is not None
    assert found["e.t"].find("skipped").get("message").startswith("not run")
    assert "from 1 to" in lab.check("--fail-fast=0").stderr


def test_fail_fast_ends_a_side_that_is_still_running(lab):
    pid = lab.root / "log" / "pid"
    pid.touch()
    lab.configure("timeout = 600")
    lab.driver(
        "subject",
        f"""case $1 in
        a.t) echo $$ >{pid}; exec sleep 600;;
        *) sleep 0.5; echo 2;;
        esac""",
    )
    lab.write("a.t", "1")
    lab.write("b.t", "1")
    done = lab.check("--fail-fast", "--json", "-j4")
    assert done.returncode == 1 and json.loads(done.stdout)["fixture"] == "b.t"
    assert "1 fixture was not run" in done.stderr
    # On a busy machine, the side may not have got as far as that.
    assert not any(is_alive(int(word)) for word in pid.read_text().split())


def test_the_summary_counts_each_variant(lab):
    lab.configure("variants = bad good", subject=f"command = {lab.tools}/subject {{variant}}")
    lab.driver("subject", 'test "$1" = good && echo 1 || echo 2')
    lab.write("a.t", "1")
    lab.write("b.t", "1")
    summary = lab.check().stdout
    assert "variant bad: 0 agree, 0 partial, 2 differ, 0 skip, 0 error\n" in summary
    assert "variant good: 2 agree, 0 partial, 0 differ, 0 skip, 0 error\n" in summary


def known(lab):
    path = lab.corpus / "verdictfs.known"
    return [line.split()[0] for line in path.read_text().splitlines()[1:] if line]


def review(lab, answers, *arguments):
    return lab.run("bless", "--review", lab.corpus, *arguments, input=answers)


def test_a_review_records_only_what_is_accepted(lab):
    for name in "abcde":
        lab.write(f"{name}.t", f'"bug {name}"')
    assert review(lab, "").returncode == 1
    assert not (lab.corpus / "verdictfs.known").exists()

    done = review(lab, "y\nn\n\nwhat\n YES\r\n")
    assert done.returncode == 1 and known(lab) == ["a.t", "c.t"]
    assert '+"BUG a"' in done.stdout.split(QUESTION)[0] and "e.t" not in done.stdout
    assert QUESTION not in review(lab, "y\n").stdout

    (lab.corpus / "a.t").unlink()
    assert review(lab, "y\nq\ny\ny\n", "--accept-regressions").returncode == 1
    assert known(lab) == ["a.t", "b.t", "c.t"]
    assert review(lab, "y\ny\ny", "--accept-regressions").returncode == 0
    assert known(lab) == ["b.t", "c.t", "d.t", "e.t"]


def test_a_review_shows_a_snapshot_before_it_is_written(lab):
    lab.configure(oracle="snapshot = expected")
    lab.write("a.t", '"one"')
    lab.write("b.t", '"two"')
    assert '+"two"' in review(lab, "y\nn\n").stdout
    assert os.listdir(lab.corpus / "expected") == ["a.t.json"]

    lab.write("a.t", '"three"')
    shown = review(lab, "n\ny\n").stdout.split(QUESTION)[0]
    assert '-"one"' in shown and '+"three"' in shown
    assert (lab.corpus / "expected/a.t.json").read_text() == '"one"\n'
    assert (lab.corpus / "expected/b.t.json").read_text() == '"two"\n'


def test_an_interrupted_review_keeps_what_was_accepted(lab):
    lab.write("a.t", '"bug"')
    lab.write("b.t", '"bug"')
    ours, theirs = pty.openpty()
    words = lab.words("bless", "--review", lab.corpus)
    with subprocess.Popen(words, stdin=theirs, stdout=theirs, stderr=theirs, env=lab.env) as bless:
        os.close(theirs)
        os.write(ours, b"y\n")
        shown = b""
        while shown.count(QUESTION.encode()) < 2:
            shown += os.read(ours, 4096)
        bless.send_signal(signal.SIGTERM)
        assert bless.wait(PATIENCE) == -signal.SIGTERM
    os.close(ours)
    assert known(lab) == ["a.t"]
