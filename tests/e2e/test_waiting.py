"""Who waits for whom: interrupts, priorities, read-ahead and progress."""

import os
import pty
import re
import signal
import subprocess
import time

import pytest
from lab import PATIENCE, sh, wait_until


def hang_on_slow(lab):
    lab.configure("timeout = 600")
    for side in "oracle", "subject":
        lab.driver(side, 'case $1 in slow*) sleep 600;; esac; cat "$1"')


@pytest.mark.parametrize("path", ["slow.t/diff", ".verdict/summary"])
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_frees_each_of_two_waiting_readers(lab, path, ending):
    hang_on_slow(lab)
    lab.write("slow.t", "1")
    mnt = lab.mount()
    readers = [subprocess.Popen(["cat", mnt / path]) for _ in range(2)]
    wait_until(lab.log.read_bytes)
    time.sleep(0.1)
    for reader in reversed(readers):
        reader.send_signal(ending)
        assert reader.wait(PATIENCE) == -ending


def test_the_end_of_a_child_does_not_fail_its_waiting_parent(lab):
    lab.write("a.t", "1")
    lab.driver("oracle", "sleep 0.5; echo 1")
    done = subprocess.run(
        ["sh", "-c", "sleep 0.1 & test -s a.t/oracle.json"], cwd=lab.mount(), timeout=PATIENCE
    )
    assert done.returncode == 0


def test_slow_fixtures_hold_up_no_other(lab):
    hang_on_slow(lab)
    lab.write("quick.t", "1")
    # The default number of jobs may stretch to twice itself.
    count = 2 * len(os.sched_getaffinity(0)) - 1
    for n in range(count):
        lab.write(f"slow{n}.t", "1")
    mnt = lab.mount()
    readers = [subprocess.Popen(["cat", mnt / f"slow{n}.t/oracle.json"]) for n in range(count)]
    wait_until(lambda: lab.log.read_bytes().count(b"slow") >= count)
    assert sh("cat quick.t/.verdict/status && ls slow0.t", cwd=mnt).stdout.startswith(
        "agree\ndiff\n"
    )
    for reader in readers:
        reader.kill()
        reader.wait()


def most_at_once(lab):
    running = most = 0
    for event in lab.log.with_suffix(".events").read_text().split():
        running += 1 if event == "+" else -1
        most = max(most, running)
    return most


def nap_and_log(lab, count):
    for n in range(count):
        lab.write(f"d{n // 3:02}/{n:02}.t", "1")
    for side in "oracle", "subject":
        lab.driver(
            side, f"echo + >>{lab.log}.events; sleep 0.05; echo - >>{lab.log}.events; echo 1"
        )


@pytest.mark.parametrize(
    "walk",
    ["grep -r --include=oracle.json 1 .", "cat */*/oracle.json", "find -name oracle.json -size +0"],
)
def test_a_walk_gets_all_jobs_for_the_side_that_it_reads(lab, walk):
    nap_and_log(lab, 40)
    assert len(sh(walk, cwd=lab.mount("-j4")).stdout.splitlines()) == 40
    assert most_at_once(lab) >= 3
    assert lab.runs() == [f"oracle d{n // 3:02}/{n:02}.t" for n in range(40)]


def test_a_few_reads_are_no_walk(lab):
    nap_and_log(lab, 40)
    sh(
        "ls -R; cat d00/0[012].t/oracle.json d09/27.t/oracle.json d04/13.t/oracle.json; sleep 0.3",
        cwd=lab.mount("-j4"),
    )
    assert len(lab.runs()) == 5


def test_a_single_reader_goes_before_a_summary(lab):
    nap_and_log(lab, 30)
    mnt = lab.mount("-j1")
    summary = subprocess.Popen(["cat", mnt / ".verdict/summary"], stdout=subprocess.DEVNULL)
    wait_until(lab.log.read_bytes)
    (mnt / "d09/29.t/diff").stat()
    assert summary.wait(PATIENCE) == 0
    assert lab.log.read_text().index("29.t") < lab.log.read_text().index("20.t")


def test_check_runs_as_many_sides_as_it_may(lab):
    nap_and_log(lab, 20)
    lab.check("-j3")
    assert most_at_once(lab) == 3


def test_check_shows_progress_and_time_left_on_a_terminal(lab):
    nap_and_log(lab, 16)
    ours, theirs = pty.openpty()
    subprocess.run(
        lab.words("check", "-j1", lab.corpus),
        env=dict(lab.env, TERM="xterm"),
        stderr=theirs,
        timeout=PATIENCE,
    )
    assert re.search(r"\[#+-*\] \d+/16, \d+:\d\d left", os.read(ours, 65536).decode())
    os.close(ours)
    os.close(theirs)


def test_a_warm_check_looks_at_a_shared_input_once(lab):
    for n in range(50):
        lab.write(f"{n}.t", "1")
    lab.write("../shared.txt", "1")
    lab.driver("oracle", "cat ../shared.txt")
    lab.check()
    trace = lab.root / "trace"
    lab.check(
        "-j1",
        prefix=["strace", "-f", "-e", "trace=file", "-o", trace],
        env=dict(lab.env, ASAN_OPTIONS="detect_leaks=0"),
    )
    assert 1 <= trace.read_text().count("shared.txt") <= 4
