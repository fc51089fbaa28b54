"""No process of a side outlives its run, and no side takes verdictfs down with it."""

import os
import resource
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from gate import Gate
from lab import PATIENCE, need, wait_until

WAYS_TO_LEAVE_A_CHILD = [
    "{child} &",
    "setsid {child} &",
    "(setsid sh -c '{child} &' &)",
    "(trap '' HUP INT QUIT TERM; exec setsid {child}) &",
]
ENDINGS = [signal.SIGQUIT, signal.SIGHUP, signal.SIGTERM, signal.SIGINT]


def leave_children(gate):
    need("setsid")
    child = f"{gate.wait} >/dev/null 2>&1"
    return "".join(way.format(child=child) + "\n" for way in WAYS_TO_LEAVE_A_CHILD)


def as_from_a_terminal():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for ending in ENDINGS:
        signal.signal(ending, signal.SIG_DFL)


def start_check(lab, *arguments, **options):
    return subprocess.Popen(
        lab.words("check", lab.corpus, *arguments),
        env=lab.env,
        start_new_session=True,
        preexec_fn=as_from_a_terminal,
        **options,
    )


def assert_all_end(children):
    wait_until(lambda: not children.waiting())


def test_children_end_with_their_run(lab):
    lab.write("a.t", "1")
    with Gate(lab, "children") as children, Gate(lab, "run") as run, Gate(lab, "other") as other:
        lab.configure(f"timeout = {10 * PATIENCE}")
        lab.driver("oracle", f"{leave_children(children)}{run.wait}; echo 1")
        lab.driver("subject", f"{other.wait}; echo 1")
        check = start_check(lab, "-j2")
        children.wait_for(len(WAYS_TO_LEAVE_A_CHILD))
        other.wait_for(1)
        (other_process,) = other.waiting()

        run.open()
        assert_all_end(children)
        assert other.waiting() == [other_process]
    assert check.wait(PATIENCE) == 0


def test_children_end_with_a_run_that_times_out(lab):
    lab.write("a.t", "1")
    with Gate(lab) as children:
        lab.configure("timeout = 0.5")
        lab.driver("oracle", leave_children(children) + children.wait)
        assert lab.status() == "error"
        assert_all_end(children)


@pytest.mark.parametrize(
    "send, ending",
    [(os.kill, ending) for ending in [signal.SIGKILL, *ENDINGS]]
    + [(os.killpg, signal.SIGKILL), (os.killpg, signal.SIGQUIT)],
    ids=lambda value: getattr(value, "name", None),
)
def test_children_end_with_check(lab, send, ending):
    lab.write("a.t", "1")
    with Gate(lab) as children:
        lab.configure(f"timeout = {10 * PATIENCE}")
        lab.driver("oracle", leave_children(children) + children.wait)
        check = start_check(lab)
        children.wait_for(len(WAYS_TO_LEAVE_A_CHILD) + 1)

        send(check.pid, ending)
        assert check.wait(PATIENCE) != 0
        assert_all_end(children)


def processes_of(lab):
    """verdictfs and its helpers have the lab's TMPDIR, and a side has a folder in it."""
    found = []
    for file in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            if f"TMPDIR={lab.env['TMPDIR']}".encode() in file.read_bytes():
                found.append(file.parent.name)
    return found


def test_nothing_is_left_of_a_check_that_is_killed_while_it_starts_commands(lab):
    for n in range(400):
        lab.write(f"{n}.t", "1")
    for _ in range(15):
        lab.runs()
        check = start_check(lab, "-j8", "--rerun")
        wait_until(lab.log.read_bytes)
        assert processes_of(lab)
        check.kill()
        check.wait()
        wait_until(lambda: not processes_of(lab))


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM], ids=["SIGKILL", "SIGTERM"])
def test_children_end_with_a_mount(lab, ending):
    lab.write("a.t", "1")
    with Gate(lab) as children:
        lab.configure(f"timeout = {10 * PATIENCE}")
        lab.driver("oracle", leave_children(children) + children.wait)
        mnt = lab.mount()
        reader = subprocess.Popen(["cat", mnt / "a.t/oracle.json"])
        children.wait_for(len(WAYS_TO_LEAVE_A_CHILD) + 1)

        lab.daemons[mnt].send_signal(ending)
        lab.daemons[mnt].wait(PATIENCE)
        del lab.daemons[mnt]
        reader.wait(PATIENCE)
        assert_all_end(children)


def test_a_closed_pipe_ends_check_quietly_and_its_children_too(lab):
    lab.write("a.t", "")
    lab.write("b.t", "")
    with Gate(lab, "children") as children, Gate(lab, "output") as output:
        # The diff of a.t is larger than any buffer, so it is written while b.t still runs.
        subject = f"""if test "$1" = a.t; then {output.wait}; seq 20000; exit; fi
            {leave_children(children)}{children.wait}"""
        lab.text_drivers("true", subject, f"timeout = {10 * PATIENCE}")
        check = start_check(lab, "-v", "-j4", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        children.wait_for(len(WAYS_TO_LEAVE_A_CHILD) + 1)

        check.stdout.close()
        output.open()
        assert check.wait(PATIENCE) != 0
        assert_all_end(children)
    with check.stderr:
        assert check.stderr.read() == b""


# A sanitizer can't start under a limit on address space.
@pytest.mark.once
@pytest.mark.parametrize(
    "megabytes, possible",
    [(250, {"error"}), (100, {"error", "differ"}), (30, {"error", "differ"})],
    ids=["too large to read", "too large to lay out", "too large to compare"],
)
def test_output_that_memory_cannot_hold_fails_that_fixture_alone(lab, megabytes, possible):
    need("prlimit")
    for name in "a.t", "big.t", "c.t":
        lab.write(name, "text\n")
    flood = f"yes 0123456789 | head -c {megabytes}000000"
    lab.text_drivers('cat "$1"', f'if test "$1" = big.t; then {flood}; else cat "$1"; fi')

    statuses = lab.statuses("-j1", prefix=["prlimit", "--core=0", "--as=250000000"])
    assert statuses.keys() == {"a.t", "big.t", "c.t"}
    assert statuses["a.t"] == statuses["c.t"] == "agree" and statuses["big.t"] in possible


@pytest.mark.once
@pytest.mark.parametrize("megabytes, width", [(100, 1000), (2, 1)], ids=["too large to load", "too large to compare"])
def test_a_shortage_of_memory_is_named_and_not_cached(lab, megabytes, width):
    need("prlimit")
    lab.write("big.t", "text\n")
    lab.text_drivers("true", f"yes {'x' * width} | head -c {megabytes}000000")
    limit = ["prlimit", "--core=0", "--as=250000000"]

    assert "memory was short" in lab.check("-j1", prefix=limit).stdout
    assert lab.status() == "differ"
    assert "memory was short" in lab.check("-j1", prefix=limit).stdout
