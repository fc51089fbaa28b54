"""What befalls a run from outside leaves no wrong verdict behind."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from gate import Gate
from lab import PATIENCE, need, sh

USE_3_MB_OF_STACK = """int main(void) {
    volatile char bytes[3 << 20];
    for (int i = sizeof bytes - 1; i >= 0; i -= 1024)
        bytes[i] = 0;
}"""

# Like sccache or gradle: the first client starts a server, which reads files for all of them.
CLIENT_THAT_STARTS_A_SERVER = """
import fcntl, os, socket, sys, time

def serve(listener):
    os.setsid()
    for descriptor in 1, 2:
        os.close(descriptor)
    listener.settimeout(2)
    while True:
        with listener.accept()[0] as client:
            try:
                client.send(open(client.recv(100), "rb").read())
            except OSError as error:
                client.send(str(error).encode())

server = socket.socket(socket.AF_UNIX)
with open(sys.argv[0]) as lock:
    fcntl.flock(lock, fcntl.LOCK_EX)
    if server.connect_ex("../run/socket"):
        if os.path.exists("../run/socket"):
            os.unlink("../run/socket")
        listener = socket.socket(socket.AF_UNIX)
        listener.bind("../run/socket")
        listener.listen()
        if not os.fork():
            serve(listener)
        server.connect("../run/socket")
    fcntl.flock(lock, fcntl.LOCK_UN)
server.send(sys.argv[1].encode())
print(server.recv(100).decode(), end="")
# Time for others to use this run's server.
time.sleep(0.1)
"""


def start_check(lab):
    words = lab.words("check", "--json", lab.corpus)
    return subprocess.Popen(words, env=lab.env, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize(
    "subject",
    [
        '{child} && cat "$1"',
        'if {child}; then cat "$1"; else echo failed; fi',
        """sh -c '{child} || exit 1' 2>/dev/null && cat "$1" """,
    ],
    ids=["fails", "exits 0", "grandchild"],
)
def test_a_child_killed_from_outside(lab, subject, ending):
    lab.write("a.t", "one\n")
    with Gate(lab) as gate:
        lab.text_drivers('cat "$1"', subject.format(child=gate.wait))
        check = start_check(lab)
        gate.wait_for(1)
        os.kill(gate.waiting()[0], ending)
    check.communicate(timeout=PATIENCE)
    assert lab.status() == "agree"


@pytest.mark.parametrize(
    "death",
    [
        "sleep 600 & kill -KILL $!; wait",
        "sh -c 'kill -TERM $$'",
        "ulimit -c 0; sh -c 'kill -SEGV $$'",
        "yes | head -n1 >/dev/null",
    ],
)
def test_a_child_that_dies_in_every_run_is_part_of_the_result(lab, death):
    lab.write("a.t", "one\n")
    lab.text_drivers('cat "$1"', f'{death}; cat "$1"')
    assert lab.status() == lab.status() == "agree"
    assert lab.runs().count("subject a.t") <= 2
    assert lab.status() == "agree" and lab.runs() == []


@pytest.mark.parametrize("folder", ["$TMPDIR", "../disk"])
def test_a_disk_that_was_full_only_until_the_side_cleaned_up(lab, folder):
    disk = lab.root / "disk"
    disk.mkdir()
    if sh('mount -t tmpfs -o size=16m none "$1"', disk).returncode:
        pytest.skip("can't mount a small file system here")
    if folder == "$TMPDIR":
        lab.env["TMPDIR"] = str(disk)
    lab.write("a.t", "one\n")
    lab.text_drivers(
        'cat "$1"',
        f"""trap 'rm "{folder}/big"' EXIT; head -c 6M /dev/zero >"{folder}/big" && cat "$1" """,
    )

    ballast = lab.write("../disk/ballast", bytes(13 << 20))
    assert lab.status() != "agree"
    ballast.unlink()
    assert lab.status() == "agree"


@pytest.mark.parametrize(
    "low, high, demand",
    [
        ("--stack=1000000:", "--stack=8000000:", "../tools/deep"),
        ("--nofile=100:100", "--nofile=1000:1000", "bash -c 'exec 500</dev/null'"),
        ("--fsize=1000000:", "--fsize=8000000:", 'truncate -s 2M "$TMPDIR/f"'),
    ],
    ids=["stack", "nofile", "fsize"],
)
def test_a_resource_limit_that_has_been_lifted(lab, low, high, demand):
    need("prlimit")
    if subprocess.run(["prlimit", high, "true"], capture_output=True).returncode:
        pytest.skip(f"the hard limit here is below {high}")
    lab.c_program("deep", USE_3_MB_OF_STACK)
    lab.write("a.t", "one\n")
    lab.text_drivers('cat "$1"', f'{demand} || exit 1; cat "$1"')

    # Twice, as a failure that repeats is no less due to the limit.
    for _ in range(2):
        assert lab.status(prefix=["prlimit", "--core=0", low]) != "agree"
    assert lab.status(prefix=["prlimit", "--core=0", high]) == "agree"


@pytest.mark.parametrize("jobs", ["-j1", "-j4"])
def test_a_server_that_another_run_started(lab, jobs):
    (lab.root / "run").mkdir()
    client = lab.write("../tools/client.py", CLIENT_THAT_STARTS_A_SERVER)
    lab.text_drivers('cat "$1"', f'{sys.executable} -IS {client} "../data/$1"')
    names = ["a.t", "b.t", "c.t"]
    for name in names:
        lab.write(name, name)
        lab.write(f"../data/{name}", name)

    lab.check(jobs)
    assert lab.statuses("-j1") == dict.fromkeys(names, "agree")
    for name in names:
        lab.write(f"../data/{name}", "edited")
        assert lab.status("-j1", name) == "differ"


def test_time_spent_stopped_does_not_count_against_the_timeout(lab):
    timeout = 2
    lab.write("a.t", "one\n")
    with Gate(lab) as gate:
        lab.text_drivers('cat "$1"', f'{gate.wait}; cat "$1"', f"timeout = {timeout}")
        check = start_check(lab)
        gate.wait_for(1)
        check.send_signal(signal.SIGSTOP)
    time.sleep(timeout + 0.2)
    check.send_signal(signal.SIGCONT)

    assert json.loads(check.communicate(timeout=PATIENCE)[0])["status"] == "agree"
    assert lab.status() == "agree"


def test_a_lowered_timeout_applies_to_cached_runs(lab):
    lab.write("a.t", "1")
    lab.driver("subject", 'sleep 0.4; cat "$1"')
    lab.configure("timeout = 600")
    assert lab.status() == "agree"
    lab.runs()

    lab.configure("timeout = 300")
    assert lab.status() == "agree" and lab.runs() == []
    lab.configure("timeout = 0.2")
    assert lab.status() == "error"
    lab.configure("timeout = 600")
    assert lab.status() == "agree"


def test_rerun_replaces_what_was_stored_for_the_chosen_fixtures(lab):
    lab.write("a.t", "one\n")
    lab.write("b.t", "one\n")
    with Gate(lab) as gate:
        lab.text_drivers('cat "$1"', f'{gate.is_open} && cat "$1"')
        assert lab.statuses() == {"a.t": "differ", "b.t": "differ"}
        gate.open()
        lab.runs()
        assert lab.statuses() == {"a.t": "differ", "b.t": "differ"} and lab.runs() == []

        assert lab.statuses("--rerun", "a.t") == {"a.t": "agree"}
        assert lab.runs() == ["oracle a.t", "subject a.t"]
        assert lab.statuses() == {"a.t": "agree", "b.t": "differ"} and lab.runs() == []

        assert lab.statuses("--rerun") == {"a.t": "agree", "b.t": "agree"}
        assert lab.runs() == ["oracle a.t", "oracle b.t", "subject a.t", "subject b.t"]

        # Back to a result that the cache has held before.
        gate.close()
        assert lab.statuses("--rerun", "b.t") == {"b.t": "differ"}
        lab.runs()
        assert lab.statuses() == {"a.t": "agree", "b.t": "differ"} and lab.runs() == []
