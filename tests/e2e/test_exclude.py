"""[exclude] means what .gitignore means."""

import json
import os
import random
import subprocess

import pytest

FOLDERS = ["a", "b", "ab", "a.t", "é"]
FILES = ["a.t", "b.t", "ab.t", "1.t", "A.t", "a b.t", "!a.t", "#a.t", "a=b.t", "].t", "-.t", "é.t"]
PARTS = [
    *FOLDERS,
    *["*", "*", "**", "**", "***", "?", "??", "a*", "*b", "*.t", "?.t", "??.t", "**.t", "b.t"],
    *["[ab]", "[!a]", "[^a].t", "[a-c].t", "[]a].t", "[a-].t", "[a/b]", "[a", "[=a]*", "[\\]].t"],
    *["[[:digit:]].t", "[![:lower:]].t", "[[:upper:]1].t", "[[:nope:]].t"],
    *["\\a", "\\*", "\\!a.t", "\\#a.t", "a\\=b.t", "a b.t", "a\\ b.t", "a\\/b.t", "a\\ "],
]


def excluded(lab, lines, suite=""):
    lab.configure(suite, more="[exclude]\n" + "".join(f"{line}\n" for line in lines))
    return {path for path, status in lab.statuses().items() if status == "skip"}


def random_glob(chance):
    parts = chance.choices(PARTS, k=chance.choice([1, 1, 1, 2, 2, 3, 4]))
    start = chance.choice(["", "", "!"]) + chance.choice(["", "", "", "/"])
    return start + "/".join(parts) + chance.choice(["", "", "", "/"])


def test_random_globs_exclude_what_git_ignores(lab):
    chance = random.Random(7)
    paths = set()
    for depth in chance.choices(range(4), k=80):
        paths.add("/".join([*chance.choices(FOLDERS, k=depth), chance.choice(FILES)]))
    paths = {path for path in paths if not any(other.startswith(path + "/") for other in paths)}
    for path in paths:
        lab.write(path, "1")
    git = ["git", "-C", lab.corpus, "-c", "core.excludesFile=/dev/null"]
    subprocess.run([*git, "init", "-q", "--template="], check=True)

    outcomes = set()
    for _ in range(int(os.environ.get("VERDICTFS_FUZZ_ROUNDS", 150))):
        globs = [random_glob(chance) for _ in range(chance.randint(1, 6))]
        lab.write(".gitignore", "".join(f"{glob}\n" for glob in globs))
        answer = subprocess.run(
            [*git, "check-ignore", "-z", "--stdin"],
            input="\0".join(paths),
            capture_output=True,
            text=True,
        )
        assert answer.returncode in (0, 1), answer.stderr
        ignored = frozenset(answer.stdout.split("\0")[:-1])
        assert excluded(lab, [f"{glob} = why" for glob in globs]) == ignored, globs
        outcomes.add(ignored)
    assert len(outcomes) > 20


@pytest.mark.parametrize(
    "lines, skipped",
    [
        (["slow/* = why", "!slow/keep.t"], {"slow/a.t", "slow/crate"}),
        (["slow/ = why", "!slow/keep.t"], {"slow/a.t", "slow/crate", "slow/keep.t"}),
        (["slow/** = why", "!crate/"], {"slow/a.t", "slow/keep.t"}),
        (["a.t/ = why", "a.t/** = why"], set()),
        (["crate/ = why"], {"slow/crate"}),
        (["slow/crate/** = why"], {"slow/crate"}),
        (["./a.t = why"], {"a.t"}),
        (["x[1].t = why"], {"x[1].t"}),
        (["./ = why", "!*.t"], {"slow/a.t", "slow/crate", "slow/keep.t"}),
    ],
)
def test_folders_as_fixtures_and_what_git_has_no_word_for(lab, lines, skipped):
    for path in "a.t", "x[1].t", "slow/a.t", "slow/keep.t", "slow/crate/main.t":
        lab.write(path, "1")
    assert excluded(lab, lines, "entries = main.t") == skipped


def test_a_line_may_take_back_one_variant_and_a_class_names_none(lab):
    lab.write("1.t", "1")
    lab.write("a:b.t", "1")
    lines = ["[[:digit:]].t = why", "!1.t:x", "a\\:b.t:x = why"]
    assert excluded(lab, lines, "variants = x y") == {"1.t/y", "a:b.t/x"}


def test_the_last_line_that_fits_gives_the_reason(lab):
    lab.write("a.t", "1")
    excluded(lab, ["*.t = first", "a.t = second"])
    assert json.loads(lab.check("--json").stdout)["reason"] == "excluded: second"
