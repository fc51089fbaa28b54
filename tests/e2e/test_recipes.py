"""The recipes of docs/recipes.md, taken from the page and run with the real tools."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from lab import sh

PAGE = (Path(__file__).parents[2] / "docs/recipes.md").read_text()
NAMES = ["basics/hello.rs", "my tests/café au lait.rs"]
SOURCE = '{\n "a": 1,\n "b": "bug"\n}\n'


def recipes(heading):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^```\w+\n(.*?)^```$", section, re.M | re.S)


def need(tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")


@pytest.fixture
def project(lab):
    """Runs a script in a project whose first failing fixture differs at line 3, column 2."""
    lab.corpus = lab.root / "fixtures"
    notes = """printf '{"spans": {".b": "%s:3:2"}}' "$1" >"$VERDICTFS_NOTES" """
    lab.driver("oracle", f'{notes}\ncat "$1"')
    lab.configure(suite="files = *.rs")
    lab.write("agrees.rs", "1")
    lab.env.update(
        PATH=f"{lab.program.parent}:{lab.env['PATH']}",
        HOME=str(lab.root),
        XDG_CACHE_HOME=str(lab.root / "cache-home"),
        LC_ALL="C.UTF-8",
        SHELL="/bin/sh",
    )
    return lambda script, *words: sh(script, *words, cwd=lab.root, env=lab.env, input="")


VIM = "vim -Nu NONE -i NONE -n --not-a-term"
TELL_PLACE = "call writefile([expand('%:p'), line('.'), col('.'), len(getqflist())], 'place')"


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("recipe", recipes("Vim"), ids=["mount", "check"])
def test_vim_opens_at_the_line_that_differs(lab, project, name, recipe):
    need("vim")
    source = lab.write(name, SOURCE)
    if "mnt/" in recipe:
        lab.mount()
    project(recipe.strip().replace("vim", VIM, 1) + ' -c "$1" -c qa', TELL_PLACE)
    assert (lab.root / "place").read_text().splitlines() == [str(source), "3", "2", "1"]


@pytest.mark.parametrize("name", NAMES)
def test_emacs_goes_to_the_line_that_differs(lab, project, name):
    need("emacs")
    source = lab.write(name, SOURCE)
    visit = """(progn
      (while compilation-in-progress (accept-process-output nil 0.02))
      (next-error)
      (set-buffer (window-buffer))
      (princ (format "%s:%d:%d" buffer-file-name (line-number-at-pos) (1+ (current-column)))))"""
    done = project('emacs -Q --batch --eval "$1" --eval "$2"', recipes("Emacs")[0].strip(), visit)
    assert done.stdout == f"{source}:3:2", done.stderr


def test_the_vs_code_pattern_matches_each_failure_and_nothing_else(lab, project):
    sources = [lab.write(name, SOURCE) for name in NAMES]
    (task,) = json.loads(recipes("VS Code")[0])["tasks"]
    pattern = task["problemMatcher"]["pattern"]
    output = project('"$@"', task["command"], *task["args"]).stdout
    assert [
        match.group(pattern["file"], pattern["line"], pattern["column"])
        for match in re.finditer(pattern["regexp"], output, re.M)
    ] == [(str(source), "3", "2") for source in sources]


def test_delta_puts_the_sides_next_to_each_other(lab, project):
    need("delta")
    lab.write(NAMES[0], '{"b": "bug"}')
    lab.mount()
    shown = re.sub(r"\x1b\[[\d;]*[mK]", "", project(recipes("delta")[0]).stdout)
    assert re.search('"b": "bug".*"b": "BUG"', shown), shown


def test_jq_lists_differences_and_counts_statuses(lab, project):
    need("jq")
    for name in NAMES:
        lab.write(name, '{"a": 1, "b": "bug"}')
    lab.mount()
    paths, counts = (json.loads(project(recipe).stdout) for recipe in recipes("jq"))
    assert paths == [".b", "bug", "BUG"]
    assert counts == {"agree": 1, "differ": 2}


@pytest.mark.parametrize("blessed", [False, True])
def test_bisect_finds_the_fault_past_commits_that_do_not_build(lab, project, blessed):
    need("git")
    lab.write(NAMES[0], '"bug"')
    lab.write(".gitignore", "built\n")
    lab.configure(
        suite="files = *.rs",
        subject="command = sh built {entry}\nbuild = sh -c 'sh -n source && cp source built'",
    )
    project("git init -q; git config user.name test; git config user.email test@example.invalid")
    good, broken, bad = 'cat "$1"', "if", 'sed s/bug/BUG/ "$1"'
    for number, source in enumerate([good, good, broken, broken, broken, good, bad, bad]):
        lab.write("source", f"{source}\n# {number}\n")
        if blessed and source == bad:
            assert lab.run("bless", lab.corpus, "--accept-regressions").returncode == 0
        assert project(f"git add fixtures && git commit -qm 'step {number}'").returncode == 0
    project("git tag last-good HEAD~7")
    done = project(recipes("git bisect")[0])
    assert "the build of sage failed" in done.stderr
    assert re.search(r"is the first bad commit\n.*?\n    step 6\n", done.stdout, re.S), done.stdout


def test_the_ci_command_fails_only_on_a_change_and_leaves_its_reports(lab, project):
    (command,) = re.findall("- run: (.*)", recipes("CI")[0])
    (uploaded,) = re.findall("path: (.*)", recipes("CI")[0])
    lab.write(NAMES[0], SOURCE)
    assert project("verdictfs bless fixtures").returncode == 0
    assert project(command).returncode == 0
    shutil.rmtree(lab.root / uploaded)
    lab.write(NAMES[1], SOURCE)
    assert project(command).returncode == 1
    assert sorted(os.listdir(lab.root / uploaded)) == ["index.html", "junit.xml"]


def test_actionlint_accepts_the_ci_job():
    need("actionlint")
    done = sh("actionlint -", input=recipes("CI")[0])
    assert done.returncode == 0, done.stdout
