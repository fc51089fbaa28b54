"""How a side is started: shell, stdin, workdir, its limits, skip, and the template variables."""

import json
import os
import shutil

import pytest

from lab import sh

ODD_STEM = "it's $(touch hacked) `touch hacked` \"a\"; *  é"
ODD_NAME = f"{ODD_STEM}.t"


def printed(lab, keys, suite=""):
    """What an oracle with these keys prints for the only fixture."""
    shutil.rmtree(lab.corpus / "got", ignore_errors=True)
    lab.configure(f"ignore = got/\n{suite}", f"{keys}\nformat = text", "snapshot = got")
    done = lab.run("bless", lab.corpus)
    assert done.returncode == 0, done.stdout + done.stderr
    (snapshot,) = (lab.corpus / "got").rglob("*.json")
    assert not list(lab.root.rglob("hacked"))
    return "".join(json.loads(snapshot.read_text())["stdout"])


def test_a_value_reaches_the_shell_as_an_argument_wherever_it_stands(lab):
    lab.write(ODD_NAME, "text")
    places = {
        "{entry}": ODD_NAME,
        '"{entry}"': ODD_NAME,
        "'{entry}'": ODD_NAME,
        "a{stem}b": f"a{ODD_STEM}b",
        "\"a'{stem}1\"'\"{dir}'": f"a'{ODD_STEM}1\".",
        '"$(cat {entry})"': "text",
        '"`cat {entry}`"': "text",
        '"$( (cat "{entry}") )"': "text",
        "${unset:-{entry}}": ODD_NAME,
        '"$(f() { cat {entry}; }; f other)"': "text",
        '"$(set -- other; cat {entry})"': "text",
        "${dir}": "own",
        '"${entry-none}"': "none",
        "\\{entry}": "{entry}",
        "'{a,b}'": "{a,b}",
        "$#": "0",
        "$((1 + (2)))": "3",
    }
    lines = printed(lab, "shell = dir=own; printf '%s\\n' " + " ".join(places)).splitlines()
    assert dict(zip(places, lines, strict=True)) == places


def test_a_name_is_no_option_in_a_shell_either(lab):
    lab.write("-n.t", "1")
    assert printed(lab, "shell = cat {entry} '{entry}'; echo a{entry}") == "11a-n.t\n"


def test_a_command_that_calls_a_shell_keeps_its_own_variables(lab):
    lab.write("a.t", "1")
    assert printed(lab, "command = sh -c 'dir=own; echo ${dir} $1' - {dir}") == "own .\n"


def test_a_shell_prints_text_unless_told_otherwise(lab):
    lab.write("a.t", "[1]")
    lab.configure(oracle="shell = cat {entry}", subject="shell = echo '[ 1 ]'")
    assert lab.status() == "differ"
    assert lab.status("--set", "oracle.format=json", "--set", "subject.format=json") == "agree"


def test_a_shell_and_a_command_of_the_same_words_are_cached_apart(lab):
    lab.write("a.t", "1")
    assert printed(lab, "command = echo $#") == "$#\n"
    assert printed(lab, "shell = echo $#") == "0\n"


@pytest.mark.parametrize(
    "keys, message",
    [
        ("shell = a\ncommand = b", "[oracle] has both 'shell' and 'command'"),
        ("shell = echo $(({directive:N}))", "the shell would evaluate"),
        ("shell = echo 'a", "not closed"),
        ("shell =", "the command is empty"),
        ("stdin = {tmp}/a", "can't be in {tmp}"),
        ("workdir = {files}", "can't hold {files}"),
        ("memory = 500", "not a size of 1M or more"),
        ("skip = 77", "'exit STATUS', 'output REGEX' or 'never'"),
        ("skip = exit 0", "from 1 to 255"),
        ("skip = output (", "missing"),
        ("skip = output SKIP|", "matches any output"),
    ],
)
def test_a_wrong_key_is_refused_with_its_line(lab, keys, message):
    lab.write("a.t", "1")
    lab.configure(oracle=keys)
    done = lab.check()
    assert done.returncode == 2 and "verdictfs.ini:" in done.stderr and message in done.stderr


def test_stem_and_dir(lab):
    lab.write("a.b/c.d.t", "1")
    assert printed(lab, "command = echo {stem} {dir}") == "a.b/c.d a.b\n"


@pytest.mark.parametrize(
    "text, words",
    [
        ("// FLAGS: -O2  'a b'\r\n// FLAGS: later\r\n", "[-O2][a b]"),
        ("# CFLAGS: a\n# LINK-FLAGS: b\n--FLAGS: c", "[c]"),
        ("/* FLAGS: -lm */", "[-lm]"),
        ("\ufeffFLAGS: $(touch hacked) it's", "[$(touch][hacked)][it's]"),
        ("nothing", ""),
    ],
)
@pytest.mark.parametrize("key", ["command", "shell"])
def test_a_directive_gives_its_words(lab, key, text, words):
    lab.write("a.t", text)
    assert printed(lab, f"{key} = printf [%s] {{directive:FLAGS}} end") == f"{words}[end]"


def test_a_directive_in_quotes_is_one_argument_and_follows_an_edit(lab):
    keys = 'shell = printf [%s] "{directive:X}" -D{directive:X}'
    lab.write("a.t", "X: a b")
    assert printed(lab, keys) == "[a b][-Da][-Db]"
    lab.write("a.t", "")
    assert printed(lab, keys) == "[]"


def test_stdin_is_an_input_and_so_is_its_absence(lab):
    keys = "command = cat\nstdin = {stem}.in"
    lab.write(ODD_NAME, "1")
    assert printed(lab, keys) == ""
    for text in "one", "two":
        lab.write(f"{ODD_STEM}.in", text)
        assert printed(lab, keys) == text
    assert printed(lab, "command = cat\nstdin = {entry}") == "1"


@pytest.mark.parametrize("keys", ["shell = cat\nstdin = {entry}", "shell = echo {directive:N}"])
def test_a_fixture_that_we_hand_over_counts_as_read(lab, keys):
    lab.write("a.t", "N: 1")
    lab.configure(oracle=keys, subject=keys)
    assert lab.check("--strict").returncode == 0


def test_a_directive_of_a_case_follows_an_edit_outside_its_groups(lab):
    suite = r"cases = ^== (?<name>\w+).*\n(?<input>.*)"
    lab.configure(suite, oracle="shell = echo {directive:N}", subject="shell = echo 1")
    for number, status in (1, "agree"), (2, "differ"):
        lab.write("a.t", f"== a N: {number}\ntext\n")
        assert lab.status() == status


def test_reduce_keeps_the_file_for_stdin(lab):
    lab.write("a.t", "one\nbug\ntwo\n")
    lab.write("a.in", "bug\n")
    keys = "stdin = {stem}.in\nshell = grep -Fxf - {entry}"
    lab.configure(oracle=keys, subject=f"{keys} | tr b B")
    done = lab.run("reduce", lab.corpus, "a.t", "-o", lab.root / "small.t")
    assert done.returncode == 0, done.stderr
    assert (lab.root / "small.t").read_text().split() == ["bug"]


def test_stdin_that_is_no_file_is_an_error(lab):
    lab.write("a.t", "1")
    os.mkfifo(lab.corpus / "a.in")
    lab.configure(oracle="stdin = {stem}.in")
    assert "a.in is not a file" in lab.rows()[0]["reason"]


def test_paths_work_from_the_workdir(lab):
    lab.write("sub/a.t", "1")
    lab.write("sub/data", "old")
    keys = "shell = echo {entry} {dir}; cat data\nworkdir = {dir}"
    assert printed(lab, keys) == "a.t .\nold"
    lab.write("sub/data", "new")
    assert printed(lab, keys) == "a.t .\nnew"

    keys = "shell = cp {entry} b && ls && cat b - {dir}/data\nworkdir = {tmp}\nstdin = {entry}"
    assert printed(lab, keys) == "b\n11new"


def test_a_link_to_the_workdir_is_an_input(lab):
    lab.write("a.t", "1")
    link = lab.corpus / "current"
    for name in "one", "two":
        lab.write(f"{name}/data", name)
        link.unlink(missing_ok=True)
        link.symlink_to(name)
        assert printed(lab, "command = cat data\nworkdir = current") == name


def test_a_missing_workdir_is_an_error(lab):
    lab.write("a.t", "1")
    lab.configure(oracle="workdir = {stem}.d")
    assert "workdir: a.d is not a folder" in lab.rows()[0]["reason"]
    (lab.corpus / "a.d").mkdir()
    assert lab.status() == "agree"


@pytest.mark.parametrize("start", ["command = ./show {entry}", "shell = {dir}/show {entry} | cat"])
def test_the_line_of_explain_repeats_the_run(lab, start):
    lab.write(ODD_NAME, "text")
    lab.write("show", '#!/bin/sh\ncat "$1" -; ulimit -d; ls').chmod(0o755)
    keys = f"{start}\nstdin = {{entry}}\nworkdir = {{tmp}}\nmemory = 64M"
    expected = printed(lab, keys)
    assert expected == "texttext65536\n"

    lab.configure(oracle=f"{keys}\nformat = text", subject="format = text")
    lines = lab.run("explain", lab.corpus).stdout.splitlines()
    line = next(line for line in lines if "ulimit -d 65536" in line)
    assert sh(line[line.index("(cd ") :], env=lab.env).stdout == expected


def test_a_side_has_its_own_timeout(lab):
    lab.write("a.t", "1")
    lab.driver("oracle", "sleep 0.3; echo 1")
    lab.configure("timeout = 0.1", oracle="timeout = 600", subject="timeout = 600")
    assert lab.status() == "agree"
    lab.configure("timeout = 600", oracle="timeout = 0.1")
    assert "ran out of time (timeout = 0.1)" in lab.rows()[0]["reason"]


def test_memory_limits_one_side(lab):
    source = '#include <stdlib.h>\n#include <stdio.h>\nint main() { puts(malloc(1 << 27) ? "1" : "0"); }'
    command = f"command = {lab.c_program('hungry', source)}"
    lab.write("a.t", "1")
    for memory, status in ("1G", "agree"), ("64M", "differ"):
        lab.configure(oracle=command, subject=f"{command}\nmemory = {memory}")
        assert lab.status() == status


def test_skip_says_what_a_skip_is(lab):
    lab.write("77.t", "exit 77")
    lab.write("3.t", "exit 3")
    lab.write("says.t", r"printf '\377\r\nSKIP\r\n'")
    lab.write("quotes.t", "echo no SKIP; echo SKIP >&2")

    def skipped(rule):
        lab.configure(oracle="shell = cat {entry}", subject=f"shell = . ./{{entry}}\n{rule}")
        return {row["fixture"]: row["reason"] for row in lab.rows() if row["status"] == "skip"}

    assert skipped("skip = never") == {}
    assert list(skipped("")) == list(skipped("skip = exit 77")) == ["77.t"]
    assert list(skipped("skip = exit 3")) == ["3.t"]
    assert skipped("skip = output '^SKIP$'") == {"says.t": "sage: it printed 'SKIP'"}


def test_a_known_time_out_is_not_waited_for_again(lab):
    lab.write("a.t", "1")
    lab.write("delay", "600")
    lab.driver("oracle", "sleep $(cat delay); echo 1")
    lab.configure(oracle="timeout = 0.5")

    def waits(*arguments):
        lab.runs()
        assert lab.status(*arguments) == "error"
        return "oracle a.t" in lab.runs()

    assert waits() and waits()
    assert lab.run("bless", lab.corpus).returncode == 0
    assert not waits() and lab.check().returncode == 0
    assert waits("--rerun") and not waits()
    assert waits("--set", "oracle.timeout=0.6")

    shutil.rmtree(lab.cache)
    assert waits("--fail-fast") and not waits()
    lab.write("delay", "0")
    assert lab.status() == "agree"
