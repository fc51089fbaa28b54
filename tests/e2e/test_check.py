"""The command line."""

import subprocess

import pytest


def test_check_exits_as_diff_does(lab):
    assert "no fixture found" in lab.check().stderr and lab.check().returncode == 2
    lab.write("a.t", "1")
    assert lab.check().returncode == 0
    lab.write("b.t", '"bug"')
    done = lab.check()
    assert done.returncode == 1 and "differ  b.t" in done.stdout and 'sage:   "BUG"' in done.stdout
    assert '+"BUG"' in lab.check("-v").stdout
    assert "\033" not in done.stdout + done.stderr
    lab.driver("oracle", "exit 77")
    assert "every fixture was skipped" in lab.check().stderr and lab.check().returncode == 2


def test_a_broken_config_anywhere_is_trouble(lab):
    lab.write("a.t", "1")
    lab.write("sub/verdictfs.ini", "[suite]\ntimout = 3\n")
    done = lab.check()
    assert done.returncode == 2
    assert "sub/verdictfs.ini:2: unknown key 'timout'; did you mean 'timeout'?" in done.stderr


def test_paths_pick_fixtures(lab):
    lab.configure("files = *.t\nentries = main.t")
    for name in "a/1.t", "a/2.t", "b/3.t", "crate/main.t", "crate/other.t":
        lab.write(name, "1")
    assert list(lab.statuses("b", "a/2.t", "b/3.t")) == ["a/2.t", "b/3.t"]
    assert list(lab.statuses("corpus/a/", cwd=lab.root)) == ["a/1.t", "a/2.t"]
    assert list(lab.statuses("crate/other.t")) == ["crate"]
    assert list(lab.statuses("*/[13].t")) == ["a/1.t", "b/3.t"]
    for fixture in "a/1.t", "crate":
        assert lab.run("check", "-v", lab.corpus / fixture).stdout.startswith(
            f"agree   {fixture}\n"
        )
    done = lab.check("a", "typo.t")
    assert done.returncode == 2 and "typo.t: no such fixture" in done.stderr


@pytest.mark.parametrize(
    "words, complaint",
    [
        (["chek"], "did you mean 'check'?"),
        (["check"], "usage: verdictfs check CORPUS"),
        (["check", ".", "--jsno"], "unknown option '--jsno'"),
        (["check", ".", "-j0"], "--jobs takes a number"),
        (["check", ".", "-j"], "-j needs a value"),
    ],
)
def test_a_mistake_on_the_command_line_is_named(lab, words, complaint):
    done = lab.run(*words)
    assert done.returncode == 2 and complaint in done.stderr


def test_the_cache_is_the_option_then_the_key_then_the_users(lab):
    lab.write("a.t", "1")
    env = dict(lab.env, XDG_CACHE_HOME=str(lab.root / "xdg"))
    for suite, option, folder in [
        ("", [], "xdg/verdictfs"),
        ("cache = ../key", [], "key"),
        ("cache = ../key", ["--cache", "option"], "option"),
    ]:
        lab.configure(suite)
        subprocess.run(
            [lab.program, *option, "check", lab.corpus], env=env, cwd=lab.root, check=True
        )
        assert len(lab.runs()) == 2 and list((lab.root / folder).rglob("*.pack"))


def test_a_report_on_stdout_follows_what_was_printed(lab):
    lab.write("a.t", '"bug"')
    with (lab.root / "out").open("w") as out:
        subprocess.run(lab.words("check", lab.corpus, "--quickfix", "/dev/stdout"), stdout=out)
    lines = (lab.root / "out").read_text().splitlines()
    assert lines[0] == "differ  a.t" and lines[-1].startswith(f"{lab.corpus}/a.t:1:1: differ")
