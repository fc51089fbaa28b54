"""verdictfs-exec with any command as the engine."""

import json
import subprocess

import pytest


@pytest.fixture
def drive(build, tmp_path):
    def run(script, *command):
        (tmp_path / "a b.sh").write_text(script)
        words = [build / "verdictfs-exec", "a b.sh", "--", *(command or ["sh"])]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=60)

    return run


@pytest.fixture
def record(drive):
    def run(*arguments):
        done = drive(*arguments)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def reporting(text):
    return f"printf %s '{text}' >\"$VERDICTFS_EXEC_REPORT\""


def test_the_record_holds_all_that_is_seen_from_outside(record, tmp_path):
    (tmp_path / "a b.sh.stdin").write_text("one\ntwo\n")
    (tmp_path / "a b.sh.world").mkdir()
    (tmp_path / "a b.sh.world/given").write_text("old\n")
    script = r"""
        read line; printf '%s\r\n\0\377' $line; pwd >/dev/stderr
        mkdir d; mv given d; echo new >>d/given; ln -s "$PWD/d" link; exit 3
    """
    assert record(script) == {
        "transcript": {"stdout": ["one\r\n", "\0\udcff"], "stderr": ["$SCRATCH/world\n"]},
        "end": {"kind": "exit", "resource": None, "status": 3},
        "failure": None,
        "trap": None,
        "world": {
            "clock_reads": None,
            "files": {
                "d": {"kind": "folder"},
                "d/given": {"kind": "file", "lines": ["old\n", "new\n"]},
                "link": {"kind": "link", "target": "$SCRATCH/world/d"},
            },
            "input_consumed": 4,
        },
        "live": None,
    }
    assert (tmp_path / "a b.sh.world/given").read_text() == "old\n"


def test_a_signal_is_a_trap(record):
    got = record("kill -SEGV $$")
    assert (got["end"]["kind"], got["trap"]["code"]) == ("trap", "SIGSEGV")


def test_a_report_is_merged_whatever_its_order_and_escapes(drive):
    one = drive(reporting('{"gc": {"b": 1, "a": "é"}, "world": {"clock_reads": 2}}')).stdout
    other = drive(reporting(r'{"world": {"clock_reads": 2}, "gc": {"a": "\u00e9", "b": 1}}')).stdout
    assert one == other
    assert json.loads(one)["world"] == {"clock_reads": 2, "files": {}, "input_consumed": 0}
    assert json.loads(one)["gc"] == {"a": "é", "b": 1}


def test_a_command_finds_its_own_files_and_the_program(record, tmp_path):
    (tmp_path / "engine.sh").write_text('cat "$1"; echo "$2 $1"')
    got = record("text\n", "sh", "./engine.sh", "@", "last")
    assert got["transcript"]["stdout"] == ["text\n", "last $SOURCE/a b.sh\n"]


@pytest.mark.parametrize(
    "script, command, status, complaint",
    [
        (reporting("{"), "sh", 2, "a b.sh: the report in $VERDICTFS_EXEC_REPORT"),
        (reporting("[]"), "sh", 2, "must be a JSON object"),
        (reporting('{"end": {"kind": "fine"}}'), "sh", 2, "end.kind must be"),
        ("exec cat /dev/zero", "sh", 2, "printed more than 64 MiB"),
        ("", "an-absent-engine", 77, "an-absent-engine is not installed"),
        ("", "./unbuilt", 2, "./unbuilt: no such program"),
    ],
)
def test_trouble_gives_no_record(drive, script, command, status, complaint):
    done = drive(script, command)
    assert (done.returncode, done.stdout) == (status, "")
    assert complaint in done.stderr


def test_two_commands_are_compared_and_rerun_when_what_they_read_changes(lab):
    lab.configure(
        "files = *.sh",
        "command = verdictfs-exec {entry} -- sh",
        "command = verdictfs-exec {entry} -- env ENGINE=b sh",
    )
    lab.write("p.sh", 'echo "$0"; . "${0%/*}/library"; cat given >>made; cat')
    sound = {"library": "", "p.sh.world/given": "", "p.sh.stdin": ""}
    for name, content in sound.items():
        lab.write(name, content)
    assert lab.statuses() == {"p.sh": "agree"}
    lab.write("library", "echo $ENGINE")
    assert lab.statuses() == {"p.sh": "differ"}
    lab.write("library", ". ./given")
    assert lab.statuses() == {"p.sh": "agree"}
    lab.write("p.sh.world/given", "echo $ENGINE")
    assert lab.statuses() == {"p.sh": "differ"}
