"""What the first release stored: tests/formats/release-1 is a corpus as its `bless` left it."""

import json
import shutil

import pytest


@pytest.fixture
def stored(lab, repo):
    shutil.rmtree(lab.corpus)
    shutil.copytree(repo / "tests/formats/release-1/corpus", lab.corpus)
    shutil.copytree(repo / "tests/formats/release-1/cache", lab.cache)
    return lab


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_its_cache_opens_whole(stored):
    found = json.loads(stored.run("cache", "--verify", "--json", stored.corpus).stdout)
    assert (found["results"], found["damaged"]) == (17, 0)


def test_check_passes_on_its_known_failures_and_snapshots(stored):
    done = stored.check("--json")
    assert done.returncode == 0, done.stdout + done.stderr
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    known = {row["fixture"]: row["status"] for row in rows if row.get("ratchet") == "known"}
    assert known == {
        "known/both.t": "partial",
        "known/crash.t": "error",
        "known/differ.t": "differ",
        "known/noted.t": "differ",
        "known/placeholder.t": "differ",
        "known/signal.t": "error",
    }
    snapshots = [row["status"] for row in rows if row["fixture"].startswith("snapshots/")]
    assert snapshots == ["agree"] * 3


def test_its_fingerprints_still_tell_one_crash_from_another(stored):
    script = stored.corpus / "known/subject.sh"
    script.write_text(script.read_text().replace("src/lower.rs", "src/parse.rs"))
    assert stored.check("known/crash.t").returncode == 1


def test_bless_rewrites_none_of_its_snapshots(stored):
    before = contents(stored.corpus / "snapshots")
    assert stored.run("bless", stored.corpus).returncode == 0
    assert contents(stored.corpus / "snapshots") == before
