"""Kills, damage and sharing: the cache gives the right answer or computes it again."""

import json
import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from lab import PATIENCE, is_alive, sh, wait_until


def populate(lab, count):
    expected = {}
    for n in range(count):
        lab.write(
            f"{n:03}.t",
            json.dumps([n, "bug" if n % 3 == 0 else "fine", random.Random(n).randbytes(300).hex()]),
        )
        expected[f"{n:03}.t"] = "differ" if n % 3 == 0 else "agree"
    return expected


def assert_all_right(lab, expected, *arguments):
    mnt = lab.mount(*arguments)
    for name, status in expected.items():
        assert json.loads((mnt / name / "oracle.json").read_text()) == json.loads(
            (lab.corpus / name).read_text()
        )
        assert (mnt / name / ".verdict/status").read_text() == status + "\n"
    lab.unmount(mnt)


def stats(lab, *arguments):
    return json.loads(lab.run("cache", "--json", *arguments).stdout)


def test_check_killed_at_any_moment_loses_only_what_was_running(lab):
    expected = populate(lab, 60)
    chance = random.Random(1)
    for _ in range(12):
        check = subprocess.Popen(
            lab.words("check", "-j2", lab.corpus), env=lab.env, stdout=subprocess.DEVNULL
        )
        time.sleep(chance.uniform(0, 0.08))
        check.kill()
        check.wait()
    lab.write("last.t", "1")
    assert lab.statuses() == {**expected, "last.t": "agree"}
    assert len(lab.runs()) <= 2 * 61 + 2 * 12
    assert os.listdir(lab.root / "tmp") == []
    assert_all_right(lab, expected)


def test_ctrl_c_ends_check_and_its_sides(lab):
    lab.write("a.t", "1")
    lab.driver("oracle", f"sleep 600 & echo $! >{lab.log}.pid; wait")
    check = subprocess.Popen(
        lab.words("check", lab.corpus),
        env=lab.env,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    pid = lab.log.with_suffix(".pid")
    wait_until(lambda: pid.exists() and pid.read_text())
    check.send_signal(signal.SIGINT)
    assert check.wait(PATIENCE) == -signal.SIGINT
    wait_until(lambda: not is_alive(pid.read_text().strip()))
    assert os.listdir(lab.root / "tmp") == []


def test_the_next_mount_recovers_a_dead_one(lab):
    lab.write("a.t", "1")
    mnt = lab.mount()
    (mnt / "a.t/diff").stat()
    lab.kill(mnt)
    with pytest.raises(OSError, match="not connected"):
        (mnt / "a.t/diff").stat()
    assert (lab.mount() / "a.t/.verdict/status").read_text() == "agree\n"
    assert len(lab.runs()) == 2
    lab.kill(mnt)
    assert lab.run("unmount", mnt).returncode == 0 and os.listdir(mnt) == []


@pytest.mark.parametrize("damage", ["flip", "truncate", "zero", "delete"])
@pytest.mark.parametrize("suffix", [".pack", ".idx"])
def test_a_damaged_cache_recomputes_and_verify_tells(lab, damage, suffix):
    expected = populate(lab, 10)
    lab.check()
    assert lab.run("cache", "--verify").returncode == 0
    (path,) = lab.cache.rglob(f"*{suffix}")
    data = bytearray(path.read_bytes())
    if damage == "flip":
        for at in random.Random(1).sample(range(len(data)), 12):
            data[at] ^= 4
    path.write_bytes(
        {"truncate": data[: len(data) // 2 | 1], "zero": bytes(len(data))}.get(damage, data)
    )
    if damage == "delete":
        path.unlink()
    assert lab.statuses() == expected
    assert_all_right(lab, expected)
    assert lab.run("cache", "--verify").returncode == (
        0 if (damage, suffix) == ("delete", ".idx") else 1
    )
    assert stats(lab, "--verify")["damaged"] == 0
    assert_all_right(lab, expected)


def test_a_cache_deleted_under_a_mount_is_made_again(lab):
    lab.write("a.t", "1")
    mnt = lab.mount()
    (mnt / "a.t/diff").stat()
    sh('rm -r "$1"', lab.cache)
    assert [(mnt / "a.t" / name).read_text() for name in ("oracle.json", "sage.json")] == [
        "1\n",
        "1\n",
    ]
    lab.runs()
    assert lab.statuses() == {"a.t": "agree"} and lab.runs() == []


def test_a_read_only_cache_still_serves(lab):
    expected = populate(lab, 4)
    lab.check("000.t")
    lab.runs()
    sh('chmod -R a-w "$1"', lab.cache)
    done = lab.check(prefix=lab.without_privileges)
    sh('chmod -R u+w "$1"', lab.cache)
    assert "4 fixtures: 2 agree, 0 partial, 2 differ" in done.stdout and "not stored" in done.stderr
    assert len(lab.runs()) == 2 * (len(expected) - 1)


def test_a_full_cache_gives_the_right_answers(lab):
    expected = populate(lab, 60)
    lab.cache.mkdir()
    if sh('mount -t tmpfs -o size=32k none "$1"', lab.cache).returncode:
        pytest.skip("can't mount a small file system here")
    assert "No space left" in lab.check().stderr
    assert lab.statuses() == expected
    assert_all_right(lab, expected)
    assert stats(lab, "--trim", "8K")["bytes"] <= 8192


def test_mounts_and_checks_on_one_cache_run_each_side_once(lab):
    expected = populate(lab, 20)
    mounts = [lab.mount(at=lab.root / name) for name in ("one", "two")]
    commands = [["cat", mnt / ".verdict/summary"] for mnt in mounts] + [
        lab.words("check", lab.corpus)
    ] * 2
    for process in [
        subprocess.Popen(words, env=lab.env, stdout=subprocess.PIPE, text=True)
        for words in commands
    ]:
        assert "20 fixtures: 13 agree, 0 partial, 7 differ" in process.communicate()[0]
    assert lab.runs() == sorted(
        f"{side} {name}" for side in ("oracle", "subject") for name in expected
    )


def test_trimming_keeps_what_was_used_last_and_a_mount_goes_on(lab):
    expected = populate(lab, 30)
    mnt = lab.mount(at=lab.root / "live")
    lab.check()
    (mnt / "000.t/diff").stat()
    lab.write("new.t", "1")
    lab.check("new.t")
    before = stats(lab)
    assert (before["results"], before["misses"]) == (62, 62)
    after = stats(lab, "--trim", str(before["bytes"] // 2))
    assert after["bytes"] <= before["bytes"] // 2 and after["results"] > 0
    lab.runs()
    lab.check("new.t")
    assert lab.runs() == [] and stats(lab)["hits"] >= before["hits"] + 2
    for name in expected:
        assert json.loads((mnt / name / "oracle.json").read_text())[0] == int(name[:3])


def test_the_cache_keeps_to_its_limit_and_merges_its_packs(lab):
    for n in range(40):
        lab.write("a.t", str(n))
        lab.check()
    assert len(list(lab.cache.rglob("*.pack"))) <= 33 and stats(lab)["results"] == 80
    expected = populate(lab, 100)
    lab.configure("cache_limit = 40K")
    assert lab.statuses() == {**expected, "a.t": "agree"}
    assert stats(lab)["bytes"] <= 40 << 10


def test_the_cache_is_private_unless_it_is_opened(lab):
    lab.write("a.t", "1")
    lab.check(umask=0)
    assert {path.stat().st_mode & 0o77 for path in [lab.cache, *lab.cache.rglob("*")]} == {0}
    sh('chmod -R g+rwX "$1"', lab.cache)
    lab.write("a.t", "2")
    lab.check(umask=0o77)
    assert {path.stat().st_mode & 0o77 for path in lab.cache.rglob("*.pack")} == {0o60}


def test_a_cache_of_format_1_opens_whole(lab, repo):
    shutil.copytree(repo / "tests/formats/cache-1", lab.cache)
    found = stats(lab, "--verify")
    assert (found["results"], found["damaged"]) == (4, 0)
