"""One fixture, several back ends."""

import os

import pytest


@pytest.fixture
def forked(lab):
    lab.write("d/a.t", '"x"')
    lab.write("crate/main.t", '"y"')
    lab.driver("subject", 'case $2 in gone) exit 77;; bad) echo 0;; *) cat "$1";; esac')
    return lab


def configure(lab, variants, oracle="", more=""):
    subject = f"command = {lab.tools}/subject {{entry}} {{variant}}"
    lab.configure(f"entries = main.t\nvariants = {variants}", oracle, subject, more)


def test_each_variant_has_its_own_verdict_and_they_share_a_side(forked):
    configure(forked, "good bad", more="[exclude]\ncrate:bad = needs a library\n")
    mnt = forked.mount()
    assert sorted(os.listdir(mnt / "d/a.t")) == [".verdict", "bad", "good"]
    assert (mnt / ".verdict/failing").read_text() == "d/a.t/bad\n"
    assert "2 fixtures: 1 agree" in (mnt / "d/a.t/.verdict/summary").read_text()
    assert (mnt / "crate/good/sage.json").read_text() == '"y"\n'
    assert "needs a library" in (mnt / "crate/bad/diff").read_text()
    assert forked.runs().count("oracle d/a.t") == 1
    (row,) = forked.rows("d/a.t/bad")
    assert row == {"fixture": "d/a.t", "variant": "bad", "status": "differ"}
    assert list(forked.statuses("--variant", "good")) == ["crate/good", "d/a.t/good"]
    assert forked.run("check", forked.corpus / "d/a.t/good").returncode == 0


def test_no_skips_fails_on_a_missing_tool_but_not_on_an_exclusion(forked):
    configure(forked, "good gone")
    assert (forked.check().returncode, forked.check("--no-skips").returncode) == (0, 1)
    configure(forked, "good gone", more="[exclude]\n*:gone = no such toolchain\n")
    assert forked.check("--no-skips").returncode == 0
    configure(forked, "good gone", more="[exclude]\n*:goon = no such toolchain\n")
    assert "unknown variant 'goon'; did you mean 'good'?" in forked.check().stderr


def test_blessing_one_variant_names_the_others_and_leaves_them(forked):
    configure(forked, "good bad gone", "snapshot = expected")
    done = forked.run("bless", forked.corpus, "--variant", "good")
    assert "left alone, and perhaps out of date now: bad, gone" in done.stdout
    assert sorted(path.name for path in forked.corpus.rglob("*.json")) == [
        "a.t.good.json",
        "crate.good.json",
    ]
    assert "out of date now: gone\n" in forked.run("bless", forked.corpus).stdout
    done = forked.check()
    assert done.returncode == 0 and "orphan" not in done.stdout, done.stdout
