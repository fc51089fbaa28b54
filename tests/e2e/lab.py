"""A corpus, two counting drivers, a cache and real mounts, all in one temporary folder."""

import json
import os
import shutil
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest

PATIENCE = int(os.environ.get("VERDICTFS_PATIENCE", 60))


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


def is_mounted(path):
    spelled = str(path).replace(" ", "\\040")
    return any(
        line.split()[4] == spelled for line in Path("/proc/self/mountinfo").read_text().splitlines()
    )


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def sh(script, *words, timeout=PATIENCE, **options):
    return subprocess.run(
        ["bash", "-c", script, "-", *words],
        capture_output=True,
        text=True,
        timeout=timeout,
        **options,
    )


def cat(path):
    """Gives up on a mount that hangs."""
    return sh('cat "$1"', path, check=True).stdout


def need(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")


class Lab:
    """Fixtures are *.t files of JSON. The oracle prints them; the subject turns "bug" into "BUG"."""

    # Root ignores permissions, unless it gives up the right to.
    without_privileges = (
        ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    )

    def __init__(self, build, root):
        self.program = build / "verdictfs"
        self.root = root
        self.corpus = root / "corpus"
        self.tools = root / "tools"
        self.cache = root / "cache"
        self.log = root / "log" / "runs"
        self.env = dict(os.environ, TMPDIR=str(root / "tmp"))
        self.daemons = {}
        self.complaints = root / "log" / "daemons"
        for folder in self.corpus, self.tools, self.log.parent, root / "tmp":
            folder.mkdir()
        self.log.touch()
        self.driver("oracle", 'cat "$1"')
        self.driver("subject", 'sed s/bug/BUG/g "$1"')
        self.configure()
        # A reader that hangs on a mount is freed only by the end of the daemon.
        self.watchdog = threading.Timer(4 * PATIENCE, self.kill_daemons)
        self.watchdog.start()

    def write(self, name, content):
        path = self.corpus / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def script(self, name, body):
        path = self.tools / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(path.name + ".new")
        draft.write_text(f"#!/bin/sh\n{body}\n")
        draft.chmod(0o755)
        draft.rename(path)
        return path

    def c_program(self, name, source):
        need("cc")
        path = self.tools / name
        words = ["cc", "-D_GNU_SOURCE", "-xc", "-", "-o", path]
        subprocess.run(words, input=source, text=True, check=True)
        return path

    def driver(self, side, body):
        return self.script(side, f'printf "%s\\0" "{side} $1" >>"{self.log}"\n{body}')

    def text_drivers(self, oracle, subject, suite=""):
        self.configure(suite, oracle="format = text", subject="format = text")
        self.driver("oracle", oracle)
        self.driver("subject", subject)

    def configure(self, suite="", oracle="", subject="", more="", folder=""):
        text = "[suite]\n" + ("" if "files" in suite else "files = *.t\n") + f"{suite}\n"
        for side, lines in ("oracle", oracle), ("subject", subject):
            has_source = "command" in lines or "snapshot" in lines or "shell =" in lines
            text += f"[{side}]\n" + (
                "" if has_source else f"command = {self.tools / side} {{entry}}\n"
            )
            text += f"{lines}\n"
        self.write(os.path.join(folder, "verdictfs.ini"), text + more)

    def runs(self):
        """What has run since the last call."""
        runs = os.fsdecode(self.log.read_bytes()).split("\0")[:-1]
        self.log.write_bytes(b"")
        return sorted(runs)

    def words(self, command, *arguments):
        cache = [] if "--cache" in arguments else ["--cache", self.cache]
        return [self.program, command, *cache, *arguments]

    def run(self, command, *arguments, prefix=(), **options):
        options.setdefault("env", self.env)
        done = subprocess.run(
            [*prefix, *self.words(command, *arguments)],
            capture_output=True,
            text=True,
            errors="surrogateescape",
            timeout=options.pop("timeout", PATIENCE),
            **options,
        )
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        return done

    def check(self, *arguments, **options):
        return self.run("check", self.corpus, *arguments, **options)

    def rows(self, *arguments, **options):
        """What `check --json` prints, less the times, which vary."""
        done = self.check("--json", *arguments, **options)
        assert done.stdout, done.stderr
        rows = [json.loads(line) for line in done.stdout.split("\n")[:-1]]
        return [{key: row[key] for key in row if key != "seconds"} for row in rows]

    def statuses(self, *arguments, **options):
        return {
            "/".join(filter(None, [row["fixture"], row.get("variant")])): row["status"]
            for row in self.rows(*arguments, **options)
        }

    def status(self, *arguments, **options):
        """Of the only fixture."""
        (status,) = self.statuses(*arguments, **options).values()
        return status

    def need_fuse(self):
        if not os.access("/dev/fuse", os.R_OK | os.W_OK):
            pytest.skip("FUSE is not available here")

    def mount(self, *arguments, at=None):
        self.need_fuse()
        at = at or self.root / "mnt"
        with self.complaints.open("a") as complaints:
            words = self.words("mount", "-f", *arguments, self.corpus, at)
            daemon = self.daemons[at] = subprocess.Popen(words, env=self.env, stderr=complaints)
        wait_until(lambda: daemon.poll() is not None or self.answers(at))
        assert daemon.poll() is None, self.complaints.read_text()
        return at

    @staticmethod
    def answers(at):
        # The other order could find a dead mount listed, and then the bare folder answering.
        try:
            return os.statvfs(at) and is_mounted(at)
        except OSError:
            return False

    def unmount(self, at):
        done = self.run("unmount", at)
        assert done.returncode == 0, done.stderr
        assert self.daemons.pop(at).wait(PATIENCE) == 0, self.complaints.read_text()

    def kill(self, at):
        daemon = self.daemons.pop(at)
        daemon.kill()
        daemon.wait()

    def kill_daemons(self):
        for at, daemon in list(self.daemons.items()):
            daemon.kill()
            subprocess.run(["umount", "-fc", at], capture_output=True)

    def close(self):
        for daemon in self.daemons.values():
            daemon.send_signal(signal.SIGTERM)
        endings = [daemon.wait() for daemon in self.daemons.values()]
        self.watchdog.cancel()
        for line in reversed(Path("/proc/self/mountinfo").read_text().splitlines()):
            point = line.split()[4].replace("\\040", " ")
            if point.startswith(f"{self.root}/"):
                sh('fusermount3 -uz "$1" || umount -l "$1"', point)
        assert not any(endings), self.complaints.read_text()
