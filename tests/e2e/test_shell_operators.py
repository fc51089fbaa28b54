"""A command runs without a shell, and says so when it was written for one."""

import json

import pytest

ODD_NAME = "it's $(touch hacked) \"a\"; b.t"


def configure(lab, command, key="command"):
    oracle = f"{key} = {command}\nformat = text"
    lab.configure("files = *.t\nentries = main.t", oracle, "snapshot = got")


def printed(lab):
    done = lab.run("bless", lab.corpus)
    assert done.returncode == 0, done.stdout + done.stderr
    (snapshot,) = (lab.corpus / "got").iterdir()
    value = json.loads(snapshot.read_text())
    assert value["exit"] == 0
    return "".join(value["stdout"])


def suggestion(lab):
    done = lab.check()
    assert done.returncode == 2 and "verdictfs.ini:5: " in done.stderr, done.stdout + done.stderr
    return done.stderr.rstrip("\n").partition("write: shell = ")[2]


def test_the_error_shows_the_users_own_command(lab):
    lab.write("a.t", "1")
    configure(lab, "gcc {entry} -o {tmp}/a && {tmp}/a")
    assert suggestion(lab) == "gcc {entry} -o {tmp}/a && {tmp}/a"


@pytest.mark.parametrize(
    "command, output",
    [
        ("cp {entry} {tmp}/a && cat {tmp}/a", "b\na\n"),
        ("false || cat {entry}", "b\na\n"),
        ("cat {entry} | sort", "a\nb\n"),
        ("cat {entry}|sort", "a\nb\n"),
        ("grep . {entry}|sort", "a\nb\n"),
        ("true&&echo 1", "1\n"),
        ("echo 1; echo 2", "1\n2\n"),
        ("echo 1 ; echo 2", "1\n2\n"),
        ("echo 1 & wait", "1\n"),
        ("sort < {entry}", "a\nb\n"),
        ("sort <{entry}", "a\nb\n"),
        ("cat {entry} 2>&1", "b\na\n"),
        ("grep a {entry} 2>/dev/null", "a\n"),
        ("echo 1 >{tmp}/out", ""),
        ("cat '{entry}' \"{entry}\" {entry} | sed 's/a/# &/'", "b\n# a\n" * 3),
        ('echo "{entry}1" | cat', f"{ODD_NAME}1\n"),
        ('echo "$(sort {entry})" | cat', "a\nb\n"),
        ("find {entry} -exec cat {} ; | grep -E (a|c)", "a\n"),
        ("echo --only=a|b | cat", "--only=a|b\n"),
    ],
)
def test_the_suggested_command_works_on_any_name(lab, command, output):
    lab.write(ODD_NAME, "b\na\n")
    configure(lab, command)
    configure(lab, suggestion(lab), "shell")
    assert printed(lab) == output
    assert not (lab.corpus / "hacked").exists()


@pytest.mark.parametrize(
    "command, output",
    [
        ("cat {files} {entry} | cat", "123"),
        ("cat {files} | cat", "12"),
        ("printf %s, -I{files} | cat", "-Ic/a b,-Ic/b,"),
    ],
)
def test_the_suggested_command_keeps_a_word_for_each_file(lab, command, output):
    for name, content in ("a b", "1"), ("b", "2"), ("main.t", "3"):
        lab.write(f"c/{name}", content)
    configure(lab, command)
    configure(lab, suggestion(lab), "shell")
    assert printed(lab) == output


def test_no_command_is_suggested_that_would_not_work(lab):
    lab.write("a.t", "1")
    lab.configure("render = show {entry} | cat")
    assert "move the command into a script" in lab.check().stderr


@pytest.mark.parametrize(
    "command, output",
    [
        ("echo '&&' \"|\" \\> 'a;b'", "&& | > a;b\n"),
        ("echo --only=a|b -DT=Vec<u8> LIST=a;b", "--only=a|b -DT=Vec<u8> LIST=a;b\n"),
        ("echo page?a=1&b=2", "page?a=1&b=2\n"),
        ("find {entry} -exec cat {} ; -exec echo 1 ;", "a;b\n1\n"),
        ("cut -d; -f2 {entry}", "b\n"),
        ("cut -f2 -d ; {entry}", "b\n"),
        ("grep -cE a|z {entry}", "1\n"),
        ("sed s/a/<&>/;s/b/c/ {entry}", "<a>;c\n"),
        ("env sed s|a|{entry}| {entry}", "a.t;b\n"),
    ],
)
def test_an_operator_that_is_an_argument_stays_one(lab, command, output):
    lab.write("a.t", "a;b\n")
    configure(lab, command)
    assert printed(lab) == output


def test_a_build_has_no_shell_either(lab):
    lab.write("a.t", "1")
    lab.configure(subject="build = touch a && touch b")
    assert "write: build = sh -c 'touch a && touch b'\n" in lab.check().stderr
