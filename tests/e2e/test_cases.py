"""A file of many cases is a folder of fixtures."""

import json
import os
import re
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest
from lab import cat, need, sh, wait_until

NAMED = r"cases = '^== (?<name>.*)\n(?<input>(?:(?!== ).*\n)*)'"
LINES = r"cases = ^.+\n"
TWO = '== good\n"fine"\n== bad\n[1,\n "bug"]\n'


@pytest.fixture
def cases(lab):
    """The sides log the text of the case, as its path says nothing."""
    for side, command in ("oracle", "cat"), ("subject", "sed s/bug/BUG/"):
        lab.script(side, f'printf "%s\\0" "{side} $(cat "$1")" >>"{lab.log}"\n{command} "$1"')
    lab.configure(NAMED)
    lab.write("a.t", TWO)
    return lab


def statuses(lab, *arguments):
    return {
        "/".join(filter(None, [row["fixture"], row["case"], row.get("variant")])): row["status"]
        for row in lab.rows(*arguments)
    }


def names(lab):
    return [row["case"] for row in lab.rows()]


def test_each_match_is_a_fixture_in_the_order_of_the_file(cases):
    rows = [(row["fixture"], row["case"], row["line"], row["status"]) for row in cases.rows()]
    assert rows == [("a.t", "good", 1, "agree"), ("a.t", "bad", 3, "differ")]


def test_a_new_case_at_the_top_renames_and_reruns_no_other(cases):
    cases.configure(LINES)
    cases.write("a.t", '1\n"a bug"\n')
    before = names(cases)
    cases.runs()

    cases.write("a.t", '0\n1\n"a bug"\n')
    assert names(cases)[1:] == before
    assert cases.runs() == ["oracle 0", "subject 0"]


def test_derived_names_are_fixed_and_tell_equal_cases_apart(cases):
    cases.configure(LINES)
    cases.write("a.t", '"Some words, more than fit in a name"\n[]\n[]\n')
    assert names(cases) == ["some-words-more-than-fit-53c624a9", "0c2d67e2", "0c2d67e2-2"]


@pytest.mark.parametrize(
    "given, name",
    [
        (" café au lait ", "café au lait"),
        ("a/b", "a%2Fb"),
        ("..", "%2E."),
        (".verdict", "%2Everdict"),
        ("\x1b[0m", "%1B[0m"),
    ],
)
def test_any_name_can_be_a_folder(cases, given, name):
    cases.write("a.t", f"== {given}\n1\n")
    assert statuses(cases, f"a.t/{name}") == {f"a.t/{name}": "agree"}


def test_long_names_are_cut_and_stay_apart(cases):
    cases.write("a.t", "".join(f"== {'é' * 300}{n}\n1\n" for n in (1, 2)))
    assert len({name for name in names(cases) if len(name.encode()) < 200}) == 2


def test_crlf_and_a_bom_make_no_difference(cases):
    before = cases.rows()
    cases.runs()
    cases.write("a.t", "\ufeff" + TWO.replace("\n", "\r\n"))
    assert cases.rows() == before
    assert cases.runs() == []


def test_the_last_line_needs_no_newline(cases):
    cases.configure(LINES)
    cases.write("a.t", "1\n2\n")
    before = cases.rows()
    cases.write("a.t", "1\n2")
    assert cases.rows() == before


@pytest.mark.parametrize("odd", [b"\xff", b"\0", b"\x0c", "\u2028".encode(), b"\r", b"\x85"])
def test_a_side_gets_each_byte_and_only_a_newline_ends_a_line(lab, odd):
    expected = lab.write("bytes", b"a" + odd + b"b\n")
    lab.configure(LINES, "format = text\ncommand = od -c {entry}", f"format = text\ncommand = od -c {expected}")
    lab.write("a.t", expected.read_bytes())
    assert lab.status() == "agree"


def test_each_group_is_a_file_with_the_extension_of_the_file(lab):
    lab.configure(
        r"cases = ^(?<left>\w+)(?: (?P<right>\w+))?$",
        "shell = cat {case:right} {case:left} {entry}; echo; echo {case:left}",
        "shell = true",
    )
    lab.write("a.t", "one two\nthree\n")
    output = lab.check("-v").stdout
    assert "twooneone two" in output and '"threethree' in output and '"$CASE/left.t' in output


def test_alternatives_may_share_a_name_and_words_may_have_accents(lab):
    lab.configure(r"cases = ^(?:(?<name>\w+):.*|.*<(?<name>\w+)>)$")
    lab.write("a.t", "café: 1\n2 <thé>\n")
    assert names(lab) == ["café", "thé"]


def test_the_path_of_a_case_is_the_same_for_both_sides(lab):
    lab.configure(LINES, "shell = wc {entry}", "shell = wc {entry}")
    lab.write("a.t", "one\ntwo\nthree\n")
    assert {row["status"] for row in lab.rows("-j2")} == {"agree"}


def test_a_side_that_changes_its_case_harms_no_other(lab):
    lab.configure(LINES, "shell = cat {entry}; echo x >{entry}; touch {entry}.o", "shell = cat {entry}*")
    lab.write("a.t", "one\ntwo\n")
    assert [row["status"] for row in lab.rows("-j1")] == ["agree", "agree"]


def test_a_side_that_reads_the_whole_file_depends_on_it(lab):
    lab.configure(LINES, "shell = cat {entry}", "shell = head -n1 a.t")
    lab.write("a.t", "one\n")
    assert lab.status() == "agree"
    lab.write("a.t", "zero\none\n")
    assert [row["status"] for row in lab.rows()] == ["agree", "differ"]


def test_a_pass_that_never_read_the_case_is_hollow(lab):
    lab.write("a.t", "one\n")
    lab.configure(LINES, "shell = echo one", "shell = echo one")
    assert lab.rows()[0]["hollow"] == "unread"
    for side in "shell = cat {entry}", "shell = cat\nstdin = {entry}":
        lab.configure(LINES, side, side)
        assert "hollow" not in lab.rows()[0]


@pytest.mark.parametrize(
    "suite, subject, text, message",
    [
        ("cases = (a", "", TWO, r"verdictfs.ini:3: the pattern of 'cases' is invalid"),
        (r"cases = ^(a|aa)+$", "", "a" * 99 + "b", r"a.t:1: can't look for the next case"),
        ("cases = nowhere", "", TWO, r"a.t:1: the pattern of 'cases' .*matches nothing"),
        ("cases = x*", "", TWO, r"a.t:1: the pattern of 'cases' .*matches nothing"),
        (NAMED, "", TWO + "== good\n2\n", r"a.t:6: two cases are named 'good'; the first is in line 1"),
        (r"cases = ^\[", "", TWO.replace("\n", "\r"), r"a.t:1: .*CR with no LF"),
        (NAMED, "", TWO.encode("utf-16"), r"a.t:1: .*not UTF-16"),
        (NAMED, "command = cat {case:inptu}", TWO, r"verdictfs.ini.*'inptu'; did you mean 'input'"),
        ("", "command = cat {case:input}", TWO, r"verdictfs.ini.*needs 'cases'"),
    ],
)
def test_what_cannot_be_split_is_an_error(cases, suite, subject, text, message):
    cases.configure(suite, subject=subject)
    cases.write("a.t", text)
    done = cases.check()
    assert done.returncode == 2 and re.search(message, done.stderr), done.stderr


def test_a_file_that_cannot_be_split_keeps_its_known_failures(cases):
    assert cases.run("bless", cases.corpus).returncode == 0
    known = (cases.corpus / "verdictfs.known").read_text()
    cases.write("a.t", TWO + TWO)
    for paths in [], ["a.t/bad"], ["b*"]:
        done = cases.run("bless", cases.corpus, *paths)
        assert done.returncode == 2 and "two cases are named" in done.stderr

    cases.configure(NAMED, more="[exclude]\na.t = broken\n")
    cases.run("bless", cases.corpus)
    assert (cases.corpus / "verdictfs.known").read_text() == known


def test_paths_and_globs_pick_cases(cases):
    cases.configure(NAMED + "\nvariants = x y")
    assert list(statuses(cases, "a.t/bad")) == ["a.t/bad/x", "a.t/bad/y"]
    assert list(statuses(cases, "a.t/g*")) == ["a.t/good/x", "a.t/good/y"]
    assert list(statuses(cases, "a.t/bad/y", "a.t/good/x")) == ["a.t/good/x", "a.t/bad/y"]
    assert "no such fixture" in cases.check("a.t/other").stderr

    done = cases.run("check", "--json", "corpus/a.t/bad/y", cwd=cases.root)
    assert json.loads(done.stdout)["variant"] == "y"


def test_a_case_can_be_excluded(cases):
    cases.configure(NAMED, more="[exclude]\na.t/bad = later\n")
    assert statuses(cases) == {"a.t/good": "agree", "a.t/bad": "skip"}
    cases.configure(NAMED, more="[exclude]\na.t/* = later\n!a.t/bad\n")
    assert statuses(cases) == {"a.t/good": "skip", "a.t/bad": "differ"}


def test_shards_divide_a_file(cases):
    cases.write("a.t", "".join(f"== n{n}\n1\n" for n in range(20)))
    first, second = (set(statuses(cases, "--shard", f"{n}/2")) for n in (1, 2))
    assert first and second and not first & second and len(first | second) == 20


def test_known_failures_follow_a_case_and_go_with_it(cases):
    assert cases.run("bless", cases.corpus).returncode == 0
    assert "\na.t/bad differ " in (cases.corpus / "verdictfs.known").read_text()
    cases.write("a.t", "== new\n0\n" + TWO)
    assert cases.check().returncode == 0

    cases.write("a.t", "== new\n0\n")
    done = cases.check()
    assert done.returncode == 1 and "a.t/bad" in done.stdout
    assert cases.run("bless", cases.corpus, "a.t/bad").returncode == 0
    assert cases.check().returncode == 0


@pytest.mark.parametrize(
    "snapshot, file", [("snap", "snap/a.t/{}.json"), ("{fixture}.t", "a.t.cases/{}.t")]
)
def test_each_case_has_a_snapshot(cases, snapshot, file):
    cases.configure(NAMED, oracle=f"snapshot = {snapshot}")
    assert cases.run("bless", cases.corpus).returncode == 0
    assert "BUG" in (cases.corpus / file.format("bad")).read_text()
    assert statuses(cases) == {"a.t/good": "agree", "a.t/bad": "agree"}

    cases.write("a.t", '== good\n"fine"\n')
    assert cases.run("bless", cases.corpus).returncode == 0
    assert not (cases.corpus / file.format("bad")).exists()
    assert (cases.corpus / file.format("good")).exists()


def quickfix(lab):
    lab.check("--quickfix", lab.root / "quickfix")
    return (lab.root / "quickfix").read_text()


def give_positions(lab):
    notes = """printf '{"spans": {".[1]": "%s:2:2"}}' "$1" >"$VERDICTFS_NOTES" """
    lab.script("oracle", f'{notes}\ncat "$1"')


def test_positions_are_those_in_the_file_wherever_the_case_moves(cases):
    give_positions(cases)
    for above, line in ("", 5), ("== new\n0\n", 7):
        cases.write("a.t", above + TWO)
        assert f"{cases.corpus}/a.t:{line}:2: differ" in quickfix(cases)
        assert f" a.t:{line}:2\n" in cases.check("-v").stdout
        explanation = cases.run("explain", cases.corpus, "a.t/bad").stdout
        assert f"a.t:{line}:2" in explanation and f'{line} |  "bug"]' in explanation


def test_a_column_counts_from_the_start_of_the_line(cases):
    cases.configure(r"cases = ^é: (?<input>.*)")
    cases.script("subject", 'echo "$1:1:3: error" >&2; exit 1')
    cases.write("a.t", "\né: [1]\n")
    assert "a.t:2:6" in cases.run("explain", cases.corpus).stdout


def test_reports_point_at_the_case(cases):
    junit, html = cases.root / "junit.xml", cases.root / "report.html"
    assert "/a.t:3:1: differ" in quickfix(cases)
    cases.check("--junit", junit, "--html", html)

    bad = ElementTree.parse(junit).findall(".//testcase")[1]
    assert [bad.get(key) for key in ("name", "file", "line")] == ["a.t/bad", "a.t", "3"]
    assert "   3 </small>== bad" in html.read_text() and "== good" not in html.read_text()


def test_the_command_to_run_by_hand_works(lab):
    text = "-n 100% 'a' \\n \"$(b)\" é\t\x017\n".encode()
    lab.configure(LINES, "shell = cat {entry}", "shell = cat\nstdin = {case:input}")
    lab.write("a.t", text)
    lines = re.findall(r"by hand:\n  (.*)", lab.run("explain", lab.corpus, "a.t").stdout)
    assert len(lines) == 2
    for line in lines:
        assert subprocess.check_output(["sh", "-c", line], env=lab.env) == text


def test_the_mount_is_lazy_and_never_stale(cases):
    cases.configure(NAMED + "\nvariants = x y")
    give_positions(cases)
    file = cases.mount() / "a.t"
    assert sorted(os.listdir(file)) == [".verdict", "bad", "good"]
    assert sorted(os.listdir(file / "bad")) == [".verdict", "x", "y"]
    assert cases.runs() == []

    assert "a.t:5:2" in cat(file / "bad/x/diff")
    assert sorted(os.listdir(file / ".verdict/by-status/differ")) == ["bad:x", "bad:y"]
    assert cat(file / ".verdict/by-status/differ/bad:x/.verdict/status") == "differ\n"

    cases.write("a.t", "== new\n0\n" + TWO)
    assert "a.t:7:2" in cat(file / "bad/x/diff")
    for n in range(20):
        cases.write("a.t", f"== bad\n{n % 10}\n")
        assert cat(file / "bad/x/oracle.json") == f"{n % 10}\n"
    assert not (file / "good").exists()

    cases.write("a.t", "== bad\n1\n== bad\n2\n")
    assert "two cases are named 'bad'" in cat(file / "diff")
    cases.write("a.t", TWO)
    assert cat(file / "good/y/diff") == ""


def test_watch_names_the_case_that_changed(cases):
    output = cases.root / "watched"
    with output.open("w") as out:
        watch = subprocess.Popen(cases.words("watch", cases.corpus), stdout=out, env=cases.env)
    try:
        wait_until(lambda: "2 fixtures" in output.read_text())
        cases.write("a.new", TWO.replace("bug", "fix")).rename(cases.corpus / "a.t")
        wait_until(lambda: re.search(r"agree +a.t/bad.*was differ", output.read_text()))
        assert "a.t/good" not in output.read_text()
    finally:
        watch.terminate()
        watch.wait()


def test_a_directive_is_that_of_the_case(lab):
    lab.configure(
        r"cases = ^ARGS:.*\n(?<input>.*\n)", "shell = echo {directive:ARGS}", "shell = cat {entry}"
    )
    lab.write("a.t", "ARGS: a\na\nARGS: b\na\n")
    assert [row["status"] for row in lab.rows()] == ["agree", "differ"]


def test_reduce_shrinks_each_group_of_one_case(lab):
    lab.configure(
        r"cases = '^== (?<name>.*)\n(?<input>(?s:.*?))^--\n(?<data>(?s:.*?))^end$'",
        "shell = cat {entry} {case:data} | grep bug",
        "shell = cat {entry} {case:data} | grep bug | sed s/bug/BUG/",
    )
    text = "== a\n1\n--\nend\n== b\n== c\n--\nend\n== wanted\nx\nbug\ny\n--\np\nkeep\nq\nend\n== z\n--\nend\n"
    lab.write("a.t", text)
    require = "grep -q keep {case:data}"
    done = lab.run("reduce", lab.corpus, "a.t/wanted", "--require", require, cwd=lab.root)
    assert done.returncode == 0, done.stderr
    assert (lab.root / "a.reduced.t").read_text() == "== wanted\nbug\n--\nkeep\nend\n"
    assert (lab.corpus / "a.t").read_text() == text
