"""Plain expected files: reading them, blessing them, and finding them in `init`."""

import json

import pytest
from lab import cat, sh

BOM = b"\xef\xbb\xbf"


def configure(lab, suite="", oracle="expected = {stem}.out", subject="command = sh {entry}"):
    lab.write("verdictfs.ini", f"[suite]\n{suite}\n[oracle]\n{oracle}\n[subject]\n{subject}\n")


@pytest.fixture
def golden(lab):
    configure(lab, "files = *.sh")
    lab.write("a.sh", "echo one; echo é")
    return lab


def bless(lab, *options, **more):
    return lab.run("bless", lab.corpus, *options, **more)


def content(lab, name="a.out"):
    return (lab.corpus / name).read_bytes()


@pytest.mark.parametrize(
    "expected, status",
    [
        ("one\né\n".encode(), "agree"),
        (BOM + "one\r\né\r\n".encode(), "agree"),
        ("one\né".encode(), "differ"),
        (b"", "differ"),
        ("one\né\n".encode("utf-16"), "error"),
    ],
)
def test_the_file_stands_for_what_a_run_printed(golden, expected, status):
    golden.write("a.out", expected)
    assert golden.status() == status


def test_the_file_stands_for_exit_status_0(golden):
    golden.write("a.sh", "echo one; exit 3")
    golden.write("a.out", "one\n")
    assert golden.status() == "differ"


def test_a_missing_file_is_an_error_that_names_it_unless_the_other_side_skips(golden):
    assert "has no expected file yet: 'verdictfs bless' writes a.out" in golden.check().stdout
    golden.write("b.sh", "exit 77")
    assert golden.statuses() == {"a.sh": "error", "b.sh": "skip"}


def test_an_expected_file_is_no_fixture(lab):
    configure(lab, "files = *.txt", "expected = {stem}.out.txt", "command = cat {entry}")
    lab.write("a.txt", "x\n")
    lab.write("a.out.txt", "x\n")
    assert lab.statuses() == {"a.txt": "agree"}


def test_a_fixture_may_be_its_own_expected_file(lab):
    configure(lab, "files = *.txt", "expected = {entry}", "command = sort {entry}")
    lab.write("sorted.txt", "a\nb\n")
    lab.write("unsorted.txt", "b\na\n")
    assert lab.statuses() == {"sorted.txt": "agree", "unsorted.txt": "differ"}


def test_a_variant_may_have_files_of_its_own(lab):
    oracle = "expected = {stem}.x.txt\n[oracle:y]\nexpected = {stem}.y.txt"
    configure(lab, "files = *.txt\nvariants = x y", oracle, "command = cat {entry}")
    for name, text in ("a", "1"), ("a.x", "1"), ("a.y", "2"):
        lab.write(f"{name}.txt", text)
    assert lab.statuses() == {"a.txt/x": "agree", "a.txt/y": "differ"}


def test_against_a_json_side_the_file_holds_json(lab):
    configure(lab, "files = *.t", subject="command = cat {entry}\nformat = json")
    lab.write("a.t", '{"a": 1}')
    lab.write("a.out", '{"a":\r\n1}')
    assert lab.status() == "agree"
    lab.write("a.out", "{")
    assert "is read from a.out, as if it printed no JSON" in lab.check().stdout


def test_the_command_runs_only_where_the_file_is_absent_and_bless_leaves_both(lab):
    oracle = f"expected = {{entry}}.exp\ncommand = {lab.tools}/oracle {{entry}}"
    configure(lab, "files = *.t", oracle, "command = cat {entry}")
    lab.write("a.t", "same\n")
    lab.write("b.t", "mine\n")
    lab.write("b.t.exp", "theirs\n")
    assert lab.statuses() == {"a.t": "agree", "b.t": "differ"}
    assert lab.runs() == ["oracle a.t"]

    assert bless(lab).returncode == 0 and lab.check().returncode == 0
    assert content(lab, "b.t.exp") == b"theirs\n" and not (lab.corpus / "a.t.exp").exists()


def test_a_mount_shows_at_once_a_file_that_comes_changes_and_goes(lab):
    configure(lab, "files = *.t", "expected = {stem}.out\ncommand = cat {entry}", "shell = cat {entry}")
    lab.write("a.t", "x\n")
    fixture = lab.mount() / "a.t"
    assert cat(fixture / "diff") == ""

    for text in "y\n", "z\n":
        lab.write("a.out", text)
        assert json.loads(cat(fixture / "oracle.json")) == {"exit": 0, "stdout": [text]}
    assert "read from the expected file" in cat(fixture / ".verdict/why")
    assert "is read from the expected file a.out" in cat(fixture / ".verdict/explain")

    (lab.corpus / "a.out").unlink()
    assert cat(fixture / "diff") == ""


def test_bless_writes_plain_bytes_and_then_nothing(golden):
    golden.write("a.sh", r"printf 'a\377\0b'")
    assert "wrote   a.sh: a.out" in bless(golden).stdout
    assert content(golden) == b"a\xff\0b" and golden.check().returncode == 0
    assert bless(golden).stdout == "0 blessed, 0 not blessed\n"


def test_bless_keeps_a_files_line_endings_bom_and_mode(golden):
    file = golden.write("a.out", BOM + b"old\r\n")
    file.chmod(0o640)
    assert '+    "one\\n",' in bless(golden).stdout
    assert content(golden) == BOM + "one\r\né\r\n".encode()
    assert file.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    "script, why",
    [
        ("echo x; exit 3", "exited with status 3"),
        ("kill -SEGV $$", "no expected file is written"),
        ("echo x >&2", "gave more than its stdout"),
        (r"printf 'x\r\n'", "printed CRLF or a BOM"),
        ("od -N8 /dev/urandom", "two runs disagree"),
    ],
)
def test_bless_writes_no_file_that_would_not_stand_for_the_run(lab, script, why):
    configure(lab, "files = *.sh\ncapture = exit stdout stderr")
    lab.write("a.sh", script)
    done = bless(lab)
    assert done.returncode == 1 and why in done.stdout
    assert not (lab.corpus / "a.out").exists()


def test_a_run_that_fails_against_a_good_file_becomes_a_known_failure(golden):
    golden.write("a.sh", "exit 3")
    golden.write("a.out", "good\n")
    assert bless(golden).returncode == 0 and golden.check().returncode == 0
    assert content(golden) == b"good\n"


def test_keep_files_records_the_failure_instead(golden):
    golden.write("a.out", "good\n")
    assert bless(golden, "--keep-files").returncode == 0 and golden.check().returncode == 0
    assert content(golden) == b"good\n"


def test_a_review_that_says_no_writes_nothing(golden):
    golden.write("a.out", "good\n")
    assert bless(golden, "--review", input="n\n").returncode == 1
    assert content(golden) == b"good\n"


def test_variants_that_share_a_file_must_print_the_same(lab):
    configure(lab, "files = *.sh\nvariants = x y", subject="command = sh {entry} {variant}")
    lab.write("same.sh", "echo same")
    lab.write("new.sh", 'echo "$1"')
    lab.write("old.sh", 'echo "$1"')
    lab.write("old.out", "x\n")
    assert "gives something else for new.sh/y, which has the same file" in bless(lab).stdout
    assert (content(lab, "same.out"), content(lab, "old.out")) == (b"same\n", b"x\n")
    assert not (lab.corpus / "new.out").exists()


def test_a_filter_applies_to_the_file_too(lab):
    configure(lab, "files = *.sh\nfilter = sed s/[0-9]*$//")
    lab.write("a.sh", "echo pid 12")
    lab.write("a.out", "pid 7\n")
    assert lab.status() == "agree"
    assert bless(lab).returncode == 0 and content(lab) == b"pid 7\n"


def test_bless_replaces_no_link_no_fixture_and_nothing_that_a_fixture_names_outside(golden):
    outside = golden.root / "outside"
    outside.write_text("mine\n")
    (golden.corpus / "a.out").symlink_to(outside)
    assert "a.out is a link" in bless(golden).stdout

    configure(golden, "files = *.sh", "expected = {directive:OUT}")
    golden.write("a.sh", "echo x # OUT: ../outside\n")
    golden.write("b.sh", "echo x # OUT: b.sh\n")
    said = bless(golden).stdout
    assert "../outside is outside the config's folder" in said and "b.sh is the fixture" in said
    assert outside.read_text() == "mine\n" and content(golden, "b.sh").startswith(b"echo")


@pytest.mark.parametrize(
    "oracle, subject, message",
    [
        ("expected = a\nsnapshot = b", "command = cat", "has both 'snapshot' and 'expected'"),
        ("expected = a", "expected = b", "one needs a command"),
        ("expected = {tmp}/a", "command = cat", "'expected' can't be in {tmp}"),
    ],
)
def test_a_config_that_cannot_work_says_why(golden, oracle, subject, message):
    configure(golden, "files = *.sh", oracle, subject)
    done = golden.check()
    assert done.returncode == 2 and message in done.stderr


def test_reduce_refuses_a_fixture_that_has_a_file(golden):
    golden.write("a.out", "other\n")
    done = golden.run("reduce", golden.corpus, "a.sh", "-o", golden.root / "small")
    assert done.returncode == 2 and "an expected file can't judge" in done.stderr


@pytest.mark.parametrize("output", ["{}.out", "{}.sh.expected"])
def test_init_finds_expected_output_and_input(lab, output):
    (lab.corpus / "verdictfs.ini").unlink()
    for name in "a", "deep/b":
        lab.write(f"{name}.sh", "tr a-z A-Z")
        lab.write(f"{name}.in", name)
        lab.write(output.format(name), name.upper())
    assert lab.run("init", lab.corpus).returncode == 0

    sh('sed -i s/my-compiler/sh/ "$1"', lab.corpus / "verdictfs.ini", check=True)
    assert lab.statuses() == {"a.sh": "agree", "deep/b.sh": "agree"}


def test_init_keeps_a_trusted_command_where_few_fixtures_have_a_file(lab):
    (lab.corpus / "verdictfs.ini").unlink()
    for name in "abc":
        lab.write(f"{name}.sh", "echo x")
    lab.write("c.sh.exp", "y\n")
    assert lab.run("init", lab.corpus).returncode == 0

    sh('sed -Ei "s/(my|trusted)-compiler/sh/" "$1"', lab.corpus / "verdictfs.ini", check=True)
    assert lab.statuses() == {"a.sh": "agree", "b.sh": "agree", "c.sh": "differ"}
