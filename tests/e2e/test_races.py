"""Runs at the same time give the verdicts of runs one after another."""

import os
import subprocess
import time

import pytest
from gate import Gate
from lab import PATIENCE, cat

NAMES = [f"{n}.t" for n in range(5)]
EXPECTED = {**dict.fromkeys(NAMES, "agree"), "2.t": "differ"}
EACH_SIDE_ONCE = [f"{side} {name}" for side in ("oracle", "subject") for name in NAMES]
# The pause lets runs overlap; no verdict depends on its length.
PRINT_SHARED = "sleep 0.1; sed s/bug/BUG/ ../out/shared.bin"


def populate(lab):
    (lab.root / "out").mkdir()
    for name, status in EXPECTED.items():
        lab.write(name, f"{name} {'bug' if status == 'differ' else 'fine'}\n")


@pytest.mark.parametrize(
    "subject",
    [
        f'cat "$1" >../out/shared.bin; {PRINT_SHARED}',
        f'cp "$1" ../out/shared.bin; {PRINT_SHARED}',
        f'cp "$1" "$TMPDIR/new"; mv "$TMPDIR/new" ../out/shared.bin; {PRINT_SHARED}',
        f'ln -sf "$PWD/$1" ../out/shared.bin; {PRINT_SHARED}',
        f'cat "$1" >>../out/shared.bin; {PRINT_SHARED}; rm ../out/shared.bin',
    ],
    ids=["overwrite", "copy", "rename", "link", "append and remove"],
)
def test_sides_that_write_and_then_read_one_path(lab, subject):
    populate(lab)
    lab.text_drivers('cat "$1"', subject)
    done = lab.check("-j4")
    assert "5 fixtures: 4 agree, 0 partial, 1 differ" in done.stdout
    assert "shared.bin" in done.stderr + lab.run("why", lab.corpus).stdout
    assert lab.statuses("-j4") == EXPECTED


def test_an_oracle_and_a_subject_that_share_a_path_do_not_agree_by_it(lab):
    (lab.root / "out").mkdir()
    lab.write("a.t", "")
    lab.text_drivers(*(f"echo {n} >../out/shared.bin; {PRINT_SHARED}" for n in (1, 2)))
    assert lab.status("-j4") == lab.status("-j1") == "differ"


def test_a_mount_keeps_racing_sides_apart_too(lab):
    populate(lab)
    lab.text_drivers('cat "$1"', f'cat "$1" >../out/shared.bin; {PRINT_SHARED}')
    mnt = lab.mount("-j4")
    assert "5 fixtures: 4 agree, 0 partial, 1 differ" in cat(mnt / ".verdict/summary")
    assert {name: cat(mnt / name / ".verdict/status").strip() for name in NAMES} == EXPECTED


@pytest.mark.parametrize(
    "subject",
    [
        'echo start >>../out/shared.log; sleep 0.1; echo end >>../out/shared.log; sed s/bug// "$1"',
        'cat "$1" >"../out/$1"; sleep 0.1; sed s/bug// "../out/$1"',
    ],
    ids=["append to one log", "a file each in one folder"],
)
def test_sides_that_cannot_disturb_each_other_run_once(lab, subject):
    populate(lab)
    lab.text_drivers('cat "$1"', subject)
    assert lab.check("-j4").stderr == ""
    assert lab.statuses("-j4") == EXPECTED
    assert lab.runs() == EACH_SIDE_ONCE


@pytest.mark.parametrize(
    "options, limit",
    [(["-j1"], 1), (["-j2"], 2), ([], 2 * os.cpu_count())],
    ids=["-j1", "-j2", "default"],
)
def test_a_mount_keeps_to_its_jobs_however_many_readers_wait(lab, options, limit):
    names = [f"{n}.t" for n in range(limit + 3)]
    for name in names:
        lab.write(name, "1")

    with Gate(lab) as gate:
        lab.driver("oracle", f'{gate.wait}; cat "$1"')
        mnt = lab.mount(*options)
        readers = [
            subprocess.Popen(["cat", mnt / name / "oracle.json"], stdout=subprocess.PIPE)
            for name in names
        ]
        gate.wait_for(limit if options else 1)
        # Time for the mount to start more, if it is going to.
        time.sleep(1)
        running = len(gate.waiting())

    assert [reader.communicate(timeout=PATIENCE)[0] for reader in readers] == [b"1\n"] * len(names)
    assert running <= limit
