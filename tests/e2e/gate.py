"""Holds a side's process until the test lets it go on. It is a lock, so no input changes."""

import contextlib
import fcntl
import os
from pathlib import Path

from lab import need, wait_until


class Gate:
    """Starts closed. Leaving the `with` opens it, so no process waits there after the test."""

    def __init__(self, lab, name="gate"):
        need("flock")
        path = lab.tools / name
        path.touch()
        self.file = path.open()
        self.words = ["flock", "-s", str(path), "true"]
        # Shell commands: one waits until the gate is open, and one fails if it is closed.
        self.wait = " ".join(self.words)
        self.is_open = f"flock -n -s {path} true"

    def __enter__(self):
        self.close()
        return self

    def __exit__(self, *_):
        self.file.close()

    def close(self):
        fcntl.flock(self.file, fcntl.LOCK_EX)

    def open(self):
        fcntl.flock(self.file, fcntl.LOCK_UN)

    def waiting(self):
        """The ids of the processes that wait here."""
        command_line = os.fsencode("\0".join(self.words) + "\0")
        pids = []
        for path in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (path / "cmdline").read_bytes() == command_line:
                    pids.append(int(path.name))
        return pids

    def wait_for(self, count):
        wait_until(lambda: len(self.waiting()) >= count)
