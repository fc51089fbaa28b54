"""The `capture` key: what a text side's value holds."""

import json
import re

import pytest
from lab import cat, need


def value(lab, side="oracle"):
    return json.loads(cat(lab.mount() / "a.t" / f"{side}.json"))


@pytest.fixture(autouse=True)
def one_fixture(lab):
    lab.write("a.t", "hello\n")


def test_stderr_counts_only_if_it_is_captured(lab):
    sides = 'cat "$1"; echo one >&2', 'cat "$1"; echo two >&2'
    lab.text_drivers(*sides)
    assert lab.status() == "agree"
    lab.text_drivers(*sides, "capture = stderr stdout exit")
    assert lab.status() == "differ"
    assert value(lab) == {"exit": 0, "stdout": ["hello\n"], "stderr": ["one\n"]}


def test_what_is_not_captured_may_differ(lab):
    lab.text_drivers("echo a; exit 1", "echo a; exit 2", "capture = stdout")
    assert lab.status() == "agree"
    assert value(lab) == {"stdout": ["a\n"]}


def test_naming_the_default_reruns_nothing(lab):
    lab.text_drivers('cat "$1"', 'cat "$1"')
    lab.check()
    lab.runs()
    lab.configure("capture = stdout exit", "format = text", "format = text")
    assert lab.status() == "agree"
    assert lab.runs() == []


def test_files_are_listed_in_order_whatever_order_they_were_made_in(lab):
    steps = ["echo $PWD >b", "mkdir d; printf x >d/é; chmod 0 d/é d", "ln -s $PWD/b a", "mkfifo p"]
    scripts = ["cd $TMPDIR; " + "; ".join(order) for order in (steps, reversed(steps))]
    lab.text_drivers(*scripts, "files = *.t\ncapture = files")
    assert lab.status(prefix=lab.without_privileges) == "agree"
    assert list(value(lab)["files"].items()) == [
        ("a", {"kind": "link", "target": "$TMP/b"}),
        ("b", {"kind": "file", "lines": ["$TMP\n"]}),
        ("d", {"kind": "folder"}),
        ("d/é", {"kind": "file", "lines": ["x"]}),
        ("p", {"kind": "special"}),
    ]


def test_the_manuals_example_compares_the_files_that_a_program_writes(lab, repo):
    need("cc")
    page = (repo / "docs/comparing.md").read_text()
    side = re.search(r"```ini\n(workdir.*?)```", page, re.S)[1]
    suite = "[suite]\nfiles = *.c\ncapture = exit stdout files\n"
    other = side.replace("cc ", "cc -O2 ")
    lab.write("verdictfs.ini", f"{suite}[oracle]\n{side}[subject]\n{other}")

    program = '#include <stdio.h>\nint main(void) { fputs(TEXT, fopen("log", "w")); }\n'
    by_level = '#if __OPTIMIZE__\n#define TEXT "a"\n#else\n#define TEXT "b"\n#endif\n'
    lab.write("same.c", '#define TEXT "a"\n' + program)
    lab.write("other.c", by_level + program)
    assert lab.statuses() == {"other.c": "differ", "same.c": "agree"}


def test_a_side_is_shown_with_all_that_was_captured(lab):
    script = "echo out; echo err >&2; echo $0 >$TMPDIR/f; kill -ABRT $$"
    lab.text_drivers(script, script, "files = *.t\ncapture = exit signal stdout stderr files")
    assert lab.status() == "differ"
    assert cat(lab.mount() / "a.t/.verdict/oracle.txt") == (
        f"out\n[on stderr]\nerr\n[left the file f]\n{lab.tools}/oracle\n[ended by SIGABRT]\n"
    )


@pytest.mark.parametrize(
    "capture, script, limit",
    [
        ("stderr", "head -c 17M /dev/zero >&2", "16 MiB"),
        ("files", "truncate -s 65M $TMPDIR/big", "64 MiB"),
    ],
)
def test_too_much_to_capture_is_an_error(lab, capture, script, limit):
    lab.text_drivers(script, "true", f"files = *.t\ncapture = {capture}")
    (row,) = lab.rows()
    assert row["status"] == "error" and limit in row["reason"]


def test_the_middle_of_a_long_stderr_is_compared(lab):
    script = "printf '%1000000s\\n' start {} end >&2"
    lab.text_drivers(script.format("a"), script.format("b"), "capture = stderr")
    assert lab.status() == "differ"


DIRECT = "kill -{} $$"
UNDER_A_SHELL = "sh -c 'kill -{} $$'; exit $?"


@pytest.mark.parametrize(
    "oracle, subject, status",
    [
        (DIRECT.format("ABRT"), DIRECT.format("ABRT"), "agree"),
        (DIRECT.format("SEGV"), UNDER_A_SHELL.format("SEGV"), "agree"),
        (DIRECT.format("ABRT"), DIRECT.format("SEGV"), "differ"),
        (UNDER_A_SHELL.format("ABRT"), "exit 134", "differ"),
        ("echo a; " + DIRECT.format("ABRT"), "echo b; " + DIRECT.format("ABRT"), "differ"),
        (DIRECT.format("KILL"), DIRECT.format("KILL"), "error"),
        (UNDER_A_SHELL.format("KILL"), UNDER_A_SHELL.format("KILL"), "error"),
        (UNDER_A_SHELL.format("TERM"), UNDER_A_SHELL.format("TERM"), "error"),
    ],
)
def test_a_captured_signal_is_compared_unless_it_came_from_outside(lab, oracle, subject, status):
    lab.text_drivers(oracle, subject, "capture = signal")
    assert lab.status() == status


@pytest.mark.parametrize(
    "suite, name, status",
    [("capture = signal", "ABRT", "agree"), ("", "ABRT", "error"), ("", "KILL", "error")],
)
def test_a_signal_means_the_same_under_shell(lab, suite, name, status):
    program = lab.script("program", DIRECT.format(name))
    sides = f"[oracle]\nshell = {program}; exit $?\n[subject]\nshell = {program} && true\n"
    lab.write("verdictfs.ini", f"[suite]\nfiles = *.t\n{suite}\n{sides}")
    assert lab.status() == status


def test_a_time_out_is_no_signal(lab):
    lab.text_drivers("sleep 60", "sleep 60", "capture = signal\ntimeout = 0.1")
    assert lab.status() == "error"


def test_a_signal_is_an_error_unless_it_is_captured(lab):
    lab.text_drivers(DIRECT.format("ABRT"), DIRECT.format("ABRT"))
    assert lab.status() == "error"


def test_the_temporary_folder_is_spelled_the_same_in_every_run(lab):
    script = 'printf "\\0$TMPDIR/a\\n"; echo $TMPDIR >&2'
    lab.text_drivers(script, script, "capture = stdout stderr")
    assert lab.status("-j2") == "agree"
    assert value(lab) == {"stdout": ["\0$TMP/a\n"], "stderr": ["$TMP\n"]}


def test_a_snapshot_follows_a_change_of_capture(lab):
    lab.driver("subject", 'cat "$1"; echo warning >&2')
    for capture in "stdout stderr", "exit files", "exit stdout":
        lab.configure(f"files = *.t\ncapture = {capture}", "snapshot = out", "format = text")
        assert lab.run("bless", lab.corpus).returncode == 0
        assert list(json.loads((lab.corpus / "out/a.t.json").read_text())) == capture.split()


@pytest.mark.parametrize("words", ["", "stdout sterr"])
def test_a_bad_capture_is_refused(lab, words):
    lab.configure(f"capture = {words}")
    done = lab.check()
    assert done.returncode == 2
    assert "verdictfs.ini:3" in done.stderr and "stderr, files or signal" in done.stderr
