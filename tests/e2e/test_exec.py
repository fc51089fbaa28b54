"""verdictfs-exec with any command as the engine."""

import json
import shutil
import subprocess

import pytest
from lab import is_alive

RECORD_2 = ["--record", "2"]


@pytest.fixture
def drive(build, tmp_path):
    def run(script, *command, options=()):
        (tmp_path / "a b.sh").write_text(script)
        words = [build / "verdictfs-exec", *options, "a b.sh", "--", *(command or ["sh"])]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=60)

    return run


@pytest.fixture
def record(drive):
    def run(*arguments, **options):
        done = drive(*arguments, **options)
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


@pytest.mark.parametrize(
    "command",
    [
        ["sh", "tools/absent.sh"],
        ["sh", "-c", 'an-unbuilt-engine "$1"', "-", "@"],
        ["sh", "-c", 'an-unbuilt-engine <"$1"', "-", "@"],
        ["sh", "-c", "echo usage: engine FILE; exit 1"],
        ["sh", "-c", 'sh tools/absent.sh <"$1"', "-", "@"],
        ["true"],
    ],
)
def test_an_engine_that_never_ran_the_program_is_an_error(drive, command):
    done = drive("echo hello", *command)
    assert (done.returncode, done.stdout) == (2, "")
    assert "the engine never ran the program" in done.stderr


def test_another_reader_of_the_program_does_not_pass_for_the_engine(drive, tmp_path):
    done = drive("", "sh", "-c", 'cat "$0"; echo no such option >&2; exit 2', tmp_path / "a b.sh")
    assert done.returncode == 2 and "never ran" in done.stderr


def test_only_record_1_trusts_output_from_an_engine_that_read_nothing(drive):
    assert drive("", "echo").returncode == 0
    assert drive("", "echo", options=RECORD_2).returncode == 2
    assert drive("", "sh", "-c", reporting("{}"), options=RECORD_2).returncode == 0


@pytest.mark.parametrize("script, status", [("an-absent-tool", 127), ("echo no >&2; exit 2", 2)])
def test_a_program_that_fails_at_once_has_still_run(record, script, status):
    assert record(script)["end"]["status"] == status


SUCCESS = '{"end": {"kind": "success", "status": 0}, "trap": null}'
TRAP = '{"end": {"kind": "trap", "status": null}, "trap": {"code": "bounds"}}'


@pytest.mark.parametrize(
    "report, ending, options, crash",
    [
        (SUCCESS, "kill -SEGV $$", [], {"signal": "SIGSEGV"}),
        (SUCCESS, "kill -ABRT $$", [], {"signal": "SIGABRT"}),
        (SUCCESS, "exit 23", [], {"status": 23}),
        (SUCCESS, "exit 0", RECORD_2, None),
        (TRAP, "kill -SEGV $$", RECORD_2, {"signal": "SIGSEGV"}),
        (TRAP, "exit 139", RECORD_2, {"status": 139}),
        (TRAP, "kill -ABRT $$", RECORD_2, None),
        (TRAP, "exit 1", RECORD_2, None),
    ],
)
def test_a_crash_after_the_report_is_recorded(record, report, ending, options, crash):
    assert record(f"{reporting(report)}; {ending}", options=options)["end"].get("crash") == crash


def test_a_program_that_does_not_end_runs_out_of_time(record):
    got = record(f"echo started; {reporting(SUCCESS)}; sleep 600", options=["--timeout", "1"])
    assert got["end"] == {"kind": "exhaustion", "resource": "time", "status": None}
    assert (got["transcript"], got["trap"]) == ({"stdout": ["started\n"], "stderr": []}, None)


def test_endless_output_is_cut_and_never_agrees(lab):
    command = "command = verdictfs-exec --timeout 1 {entry} -- sh"
    lab.configure("files = *.sh", command, command)
    lab.write("p.sh", "exec yes")
    assert lab.status() == "partial"


def test_a_child_in_the_background_is_ended(record):
    got = record("setsid sleep 600 & echo $!")
    assert got["end"]["kind"] == "success"
    assert not is_alive(int(got["transcript"]["stdout"][0]))


def test_record_2_has_each_mode_that_is_not_the_default(record):
    script = "touch a b x; chmod 640 b; ln b c; chmod 755 x; mkdir d; mkdir -m 700 e; ln -s b l"
    files = record(script, options=RECORD_2)["world"]["files"]
    modes = {name: file["mode"] for name, file in files.items() if "mode" in file}
    assert modes == {"b": "0640", "c": "0640", "e": "0700"}


def test_the_fields_can_be_chosen(record, drive):
    got = record("echo a; exit 3", options=["--fields", "end.status,trap.code,transcript"])
    assert got == {
        "transcript": {"stdout": ["a\n"], "stderr": []},
        "end": {"status": 3},
        "trap": None,
    }
    for fields in "", "end,", "end.knid", "trap.cod":
        assert drive("", options=["--fields", fields]).returncode == 2


def test_an_engines_own_path_is_spelled_alike(record, tmp_path):
    (tmp_path / "engine").write_text('#!/bin/sh\n. "$1"')
    (tmp_path / "engine").chmod(0o755)
    script = 'echo "$0: a"; printf "%s\\n" "in $0" "$0.log" "${0##*/}: b" >&2'
    assert record(script, "./engine", options=RECORD_2)["transcript"] == {
        "stdout": ["$ENGINE: a\n"],
        "stderr": ["in $ENGINE\n", "$SOURCE/engine.log\n", "$ENGINE: b\n"],
    }
    assert record(script, "sh", "./engine", options=RECORD_2)["transcript"]["stdout"] == [
        "$ENGINE: a\n"
    ]


def test_only_record_2_hides_the_path_of_an_installed_engine(record):
    script = r"tr '\0' '\n' </proc/$$/cmdline | head -n 1 >&2"
    assert record(script)["transcript"]["stderr"] == [shutil.which("sh") + "\n"]
    assert record(script, options=RECORD_2)["transcript"]["stderr"] == ["$ENGINE\n"]


def test_a_fixture_has_its_own_arguments(record, drive, tmp_path):
    (tmp_path / "a b.sh.args").write_bytes("\ufeff'é 1' @\r\n./$x\r\n".encode())
    got = record('printf "[%s]" "$@"', options=[*RECORD_2, "--arg=-v"])
    assert got["transcript"]["stdout"] == ["[é 1][@][./$x][-v]"]

    (tmp_path / "a b.sh.args").write_text("'open")
    done = drive("", options=RECORD_2)
    assert done.returncode == 2 and "a b.sh.args" in done.stderr


def test_the_engine_runs_what_the_build_step_made(record):
    build = ["--build", "sh -c 'sed s/source/built/ \"$1\" >out; touch log' - @"]
    got = record("echo source", options=[*build, "--product", "out"])
    assert (got["transcript"]["stdout"], got["world"]["files"]) == (["built\n"], {})
    assert record("exit 4", options=["--build", "cp @ copy"])["end"]["status"] == 4


@pytest.mark.parametrize(
    "step, complaint",
    [
        ("sh -c 'echo bad syntax; exit 1'", "bad syntax"),
        ("true", "left no file"),
        ("sh -c 'touch a b'", "--product"),
    ],
)
def test_a_build_step_that_gives_no_program_is_an_error(drive, step, complaint):
    done = drive("", options=["--build", step])
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


def test_a_world_holds_no_programs(lab):
    command = "command = verdictfs-exec {entry} -- sh"
    lab.configure("files = *.sh", command, command)
    lab.write("p.sh", ". ./helper.sh")
    lab.write("p.sh.world/helper.sh", "echo helper")
    assert lab.statuses() == {"p.sh": "agree", "p.sh.world/helper.sh": "skip"}


def test_the_template_lists_nothing_in_a_world(lab, build):
    template = subprocess.check_output([build / "verdictfs-exec", "--template"], text=True)
    lab.write("verdictfs.ini", template + "[exclude]\n*.c = only the list matters\n")
    lab.write("p.c", "")
    lab.write("p.c.world/data.c", "")
    assert set(lab.statuses()) == {"p.c/ir", "p.c/cc"}


def test_snapshots_of_the_first_release_still_agree(lab, repo):
    shutil.copytree(repo / "tests/formats/release-1-exec/command", lab.corpus, dirs_exist_ok=True)
    assert list(lab.statuses().values()) == ["agree"] * 5
