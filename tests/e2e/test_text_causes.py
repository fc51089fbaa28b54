"""The causes of text sides. A fixture is a script that is told which side runs it."""

import re

import pytest
from lab import need


def write(lab, name, oracle, subject):
    lab.write(name, f'if [ "$1" = oracle ]; then\n:\n{oracle}\nelse\n:\n{subject}\nfi\n')


def causes(lab):
    """Each cause's text, with the number of its fixtures."""
    table = lab.check().stdout.partition(" fixes     in  cause\n")[2]
    return {text: int(count) for count, text in re.findall(r"^ +\d+ +(\d+)  (.*)", table, re.M)}


@pytest.fixture
def scripts(lab):
    lab.text_drivers('sh "$1" oracle', 'sh "$1" subject')
    return lab


def fail(message, status=1):
    return f"cat >&2 <<EOF\n{message}\nEOF\nexit {status}"


@pytest.mark.parametrize(
    "stderr, message",
    [
        ("$0: 12: Bad substitution", "Bad substitution"),
        ("$0: line 3: no slot 17 at 0x7ffe in /tmp/a1/b", "no slot N at N in FILE"),
        ("q: compile error: not defined: abs/0", "q: compile error: not defined: abs/0"),
        ("$0:1: warning: error ahead\r\n$0:2:5: error: no type 'i32'\r", "error: no type 'i32'"),
        ("Traceback (most recent call last):\n  raise error\nKeyError: k", "KeyError: k"),
        ("q: invalid query: .a[\n    .a[\n       ^  unexpected EOF", "unexpected EOF"),
        ("thread 'main' panicked at src/a.rs:3:1:\nno", "thread 'main' panicked at FILE:N:N: no"),
    ],
)
def test_a_failure_is_grouped_by_its_message(scripts, stderr, message):
    write(scripts, "a.t", "echo 1", fail(stderr))
    write(scripts, "déjà vu/b 2.t", "echo 2; echo 3", "echo 2\n" + fail(stderr))
    assert causes(scripts) == {f"the subject exits 1: {message}": 2}


@pytest.mark.parametrize(
    "stderr, position",
    [
        ("$0: 2: oops", "a.t:2"),
        ("$0:1:1: warning: old\n  error: x\n  ^\n$0:3:4: error: oops", "a.t:3:4"),
        ('Traceback (most recent call last):\n  File "$0", line 4\n    f()\noops', "a.t:4"),
        ("$0:1: warning: old\nld: error: oops", None),
    ],
)
def test_the_message_gives_the_position(scripts, stderr, position):
    write(scripts, "a.t", "", fail(stderr))
    example = f"smallest: a.t, at {position}" if position else "smallest: a.t"
    assert re.search(f"oops\n +{example}\n", scripts.check().stdout)


def test_each_failure_has_one_cause_by_how_its_output_differs(scripts):
    sides = {
        "the oracle exits 0 and the subject exits 3": ("echo 1", "exit 3"),
        "the oracle exits 2: no": (fail("no", 2), "echo 1"),
        "the subject says: x: not found": ("echo 1", fail("x: not found", 0)),
        "in stdout, only white space differs": ("echo a b; echo c", "echo 'a  b' c"),
        "in stdout, only the order of the lines differs": ("seq 3", "seq 3 | tac"),
        "in stdout, the subject stops early": ("seq 3", "seq 2"),
        "in stdout, the subject adds a line like `at N`": ("seq 2", "echo at 7; seq 2"),
        "in stdout, a line like `x = N` has other values": ("echo x = 1; seq 3", "echo x = -25"),
        "in stdout, a line has its words in another order": ("echo a, b", "echo b, a"),
        "in stdout, the oracle has `nil` and the subject `null`": ("echo a nil", "echo a null"),
    }
    for number, (oracle, subject) in enumerate(sides.values()):
        write(scripts, f"{number}.t", oracle, subject)
    assert causes(scripts) == dict.fromkeys(sides, 1)


def test_chatter_on_stderr_is_no_cause(scripts):
    write(scripts, "a.t", "echo yes", "echo no\n" + fail("built in 3 ms\nwarning: bad style", 0))
    assert causes(scripts) == {"in stdout, the oracle has `yes` and the subject `no`": 1}


def test_one_answer_in_place_of_many_is_one_cause(scripts):
    for word in "abc":
        write(scripts, f"{word}.t", f"echo {word}", "echo TODO")
    assert causes(scripts) == {"in stdout, the subject has `TODO`, whatever the oracle has": 3}


def test_signals_stderr_and_files_have_causes(lab):
    suite = "files = *.t\ncapture = exit stdout stderr files signal"
    lab.text_drivers('exec sh "$1" oracle', 'exec sh "$1" subject', suite)
    sides = {
        "the oracle exits 0 and the subject dies of SIGSEGV": ("", "kill -SEGV $$"),
        "in stderr, the oracle has `a` and the subject `b`": ("echo a >&2", "echo b >&2"),
        "only the oracle leaves the file log": ("touch $TMPDIR/log", ""),
        "in the file o, the subject stops early": ("seq 2 >$TMPDIR/o", "seq 1 >$TMPDIR/o"),
    }
    for number, (oracle, subject) in enumerate(sides.values()):
        write(lab, f"{number}.t", oracle, subject)
    assert causes(lab) == dict.fromkeys(sides, 1)


def test_a_known_failure_still_counts_all_its_differences(scripts):
    write(scripts, "a.t", "echo a; echo b; echo c", "echo x; echo b; echo c")
    assert scripts.run("bless", scripts.corpus).returncode == 0
    write(scripts, "a.t", "echo a; echo b; echo c", "echo x; echo b; echo y")
    assert scripts.rows()[0]["ratchet"] == "worse"


def test_explain_shows_output_as_text(scripts):
    write(scripts, "a.t", """echo '"a"'; echo b""", """echo '"c"'\n""" + fail("oops"))
    text = scripts.run("explain", scripts.corpus).stdout
    assert '\n  -"a"\n  -b\n  +"c"\n' in text and "  | oops\n" in text and "\\n" not in text
    assert "oops" in scripts.check("-v").stdout.partition(" fixes ")[0]


def test_rejections_are_grouped_by_the_first_message(lab):
    need("cc")
    lab.configure(
        "files = *.c", "command = verdictfs-compile --accepted", "command = verdictfs-compile {entry}"
    )
    lab.write("a.c", "i32 x;\n")
    lab.write("b.c", "\nu8 y;\n")
    lab.write("c.c", '#include "gone.h"\n')
    found = causes(lab)
    assert sorted(found.values()) == [1, 2]
    assert all(("unknown type name" in text) == (count == 2) for text, count in found.items())
