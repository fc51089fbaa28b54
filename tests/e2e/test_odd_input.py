"""Names, folders, configs and output as they really come."""

import json
import os
import random
import subprocess

import pytest
from lab import is_alive, sh, wait_until

NAMES = [
    "a b.t",
    'it\'s "so".t',
    "$(touch pwned).t",
    "`touch pwned`;.t",
    "-n.t",
    "@x.t",
    "two\nlines.t",
    "a.b.c.t",
    "café.t",
    os.fsdecode(b"latin\xe9.t"),
    "{entry}.t",
    "[1]*.t",
    "\033[31m.t",
    "x" * 253 + ".t",
    "diff/a.t",
    "oracle.json/diff.t",
    "-dir/a.t",
]


def test_any_name_works_and_nothing_in_it_acts(lab):
    for number, name in enumerate(NAMES):
        lab.write(name, f'[{number}, "bug"]')
    mnt = lab.mount()
    for number, name in enumerate(NAMES):
        assert json.loads((mnt / name / "sage.json").read_text()) == [number, "BUG"]
    assert lab.statuses() == dict.fromkeys(NAMES, "differ")
    assert len((mnt / ".verdict/failing").read_text().splitlines()) == len(NAMES)
    assert "\033" not in lab.check().stdout
    assert not (lab.corpus / "pwned").exists()


def test_a_fixture_may_be_called_diff(lab):
    lab.configure("files = diff")
    lab.write("diff", "1")
    assert (lab.mount() / "diff/diff").read_text() == ""


def test_a_walk_ends_and_names_what_it_left_out(lab):
    lab.write("ok/a.t", "1")
    (lab.corpus / "ok/loop").symlink_to("..")
    (lab.corpus / "self.t").symlink_to("self.t")
    (lab.corpus / "dangling.t").symlink_to("nowhere")
    (lab.corpus / "inward").symlink_to("mnt/ok")
    os.mkfifo(lab.corpus / "pipe.t")
    lab.cache = lab.corpus / "cache"
    mnt = lab.mount(at=lab.corpus / "mnt")
    assert sh('find "$1" -name diff', mnt).stdout == f"{mnt}/ok/a.t/diff\n"
    for report in (mnt / ".verdict/summary").read_text(), lab.check().stdout:
        assert "1 fixture: 1 agree" in report
        for name in "ok/loop", "self.t", "dangling.t", "inward", "pipe.t", "cache", "mnt":
            assert f"left out {name}: " in report


def test_an_unreadable_folder_is_named(lab):
    lab.write("a.t", "1")
    lab.write("locked/b.t", "1").parent.chmod(0)
    done = lab.check(prefix=lab.without_privileges)
    (lab.corpus / "locked").chmod(0o700)
    assert "left out locked: Permission denied" in done.stdout


def test_a_side_that_reads_the_mount_does_not_hang(lab):
    lab.write("a.t", "1")
    lab.driver("oracle", "cat mnt/a.t/diff >&2; grep -r x . >/dev/null 2>&1; echo 1")
    assert (lab.mount(at=lab.corpus / "mnt") / "a.t/.verdict/status").read_text() == "agree\n"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", " \t\n"),
        lambda text: text.replace("\n", "  # it's a comment\n"),
        lambda text: text.replace(" ", "\u00a0"),
        str.rstrip,
    ],
)
def test_a_config_as_people_save_it_is_the_same_config(lab, spoil):
    lab.write("a.t", "1")
    assert lab.statuses() == {"a.t": "agree"}
    lab.runs()
    lab.write("verdictfs.ini", spoil((lab.corpus / "verdictfs.ini").read_text()))
    assert lab.statuses() == {"a.t": "agree"} and lab.runs() == []


def test_odd_bytes_give_a_verdict_or_a_clear_error(lab):
    cases = {"latin.t": b'"\xe9"', "nul.t": b'"a\0b"', "after.t": b"1\0", "lone.t": b'"\\ud800"'}
    for name, content in cases.items():
        lab.write(name, content)
    assert lab.statuses() == {
        "latin.t": "error",
        "nul.t": "error",
        "after.t": "error",
        "lone.t": "agree",
    }
    assert "printed no JSON" in lab.check("latin.t").stdout


def test_a_text_side_keeps_every_byte(lab):
    content = bytes(range(256)) + "é\r\n".encode() + b"\xed\xa0\x80"
    lab.write("a.t", content)
    lab.configure(oracle="format = text", subject="format = text")
    lab.driver("subject", "tr '\\376' '\\377' <\"$1\"")
    fixture = lab.mount() / "a.t"
    assert (
        "".join(json.loads((fixture / "oracle.json").read_text())["stdout"]).encode(
            errors="surrogateescape"
        )
        == content
    )
    assert (fixture / ".verdict/status").read_text() == "differ\n"


def test_a_child_that_keeps_the_pipe_is_ended(lab):
    lab.write("a.t", "1")
    lab.driver(
        "oracle",
        f"for i in 1 2 3; do (sleep 600 & echo $! >>{lab.log}.pids; wait) & done; sleep 0.2; echo 1",
    )
    assert lab.statuses() == {"a.t": "agree"}
    pids = lab.log.with_suffix(".pids").read_text().split()
    wait_until(lambda: not any(map(is_alive, pids)))


def test_a_flood_is_an_error_that_names_the_limit(lab):
    lab.write("a.t", "1")
    lab.configure(
        oracle="command = cat /dev/zero\nformat = text",
        subject="command = cat /dev/zero\nformat = text",
    )
    done = lab.check()
    assert done.returncode == 1
    for side in "oracle", "sage":
        assert f"{side} printed more than the limit of 256 MiB" in done.stdout


def test_a_flood_on_stderr_keeps_its_start_and_end(lab):
    lab.write("a.t", "1")
    lab.driver("oracle", "seq 1000000 >&2; echo 1")
    errors = (lab.mount() / "a.t/.verdict/oracle.stderr").read_text()
    assert (
        errors.startswith("1\n2\n")
        and errors.endswith("\n1000000\n")
        and "bytes left out" in errors
    )


def test_long_results_that_share_almost_nothing_have_a_diff(lab):
    chance = random.Random(1)
    lab.driver("oracle", 'head -n 1 "$1"')
    lab.driver("subject", 'tail -n 1 "$1"')
    lab.write(
        "a.t", "\n".join(json.dumps([chance.randrange(20000) for _ in range(100000)]) for _ in "ab")
    )
    script = 'patch -s -o "$1" oracle.json diff && cmp "$1" sage.json'
    assert sh(script, lab.root / "out", cwd=lab.mount() / "a.t").returncode == 0


def test_a_size_is_right_before_anyone_reads(lab):
    lab.write("a.t", json.dumps(list(range(50000))))
    path = lab.mount() / "a.t/oracle.json"
    size = int(subprocess.check_output(["stat", "-c%s", path]))
    assert size == len(path.read_bytes()) == len(json.dumps(list(range(50000)), indent=2)) + 1
