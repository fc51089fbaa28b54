"""The mount's folders whose names depend on verdicts: by-status, by-cause and items."""

import json
import os
import signal
import subprocess

import pytest
from gate import Gate
from lab import PATIENCE, cat, sh


def names(folder):
    return sorted(os.listdir(folder))


def by_status(folder):
    root = folder / ".verdict/by-status"
    return {status: names(root / status) for status in names(root) if names(root / status)}


def test_each_fixture_below_a_folder_is_under_its_status(lab):
    lab.write("good.t", "1")
    lab.write("a/b/bad.t", '"bug"')
    lab.write("a/broken.t", "{")
    mnt = lab.mount()
    assert names(mnt / ".verdict/by-status") == ["agree", "differ", "error", "partial", "skip"]
    assert lab.runs() == []

    assert by_status(mnt) == {"agree": ["good.t"], "differ": ["a:b:bad.t"], "error": ["a:broken.t"]}
    assert by_status(mnt / "a/b") == {"differ": ["bad.t"]}

    link = mnt / "a/.verdict/by-status/differ/b:bad.t"
    assert link.resolve() == mnt / "a/b/bad.t"
    assert link.lstat().st_size == len(os.readlink(link))


def test_a_variant_has_a_link_of_its_own(lab):
    lab.configure("variants = one two")
    lab.write("a.t", '"bug"')
    mnt = lab.mount()
    assert by_status(mnt) == {"differ": ["a.t:one", "a.t:two"]}
    assert (mnt / "a.t/.verdict/by-status/differ/two").resolve() == mnt / "a.t/two"


def test_a_link_comes_and_goes_with_an_edit_though_nobody_lists_the_folder(lab):
    lab.write("a.t", '"bug"')
    lab.write("b.t", "1")
    differ = lab.mount() / ".verdict/by-status/differ"
    assert [os.path.lexists(differ / name) for name in ("a.t", "b.t")] == [True, False]

    lab.write("a.t", "1")
    lab.write("b.t", '"bug"')
    assert [os.path.lexists(differ / name) for name in ("a.t", "b.t")] == [False, True]

    lab.configure(subject="command = cat {entry}")
    assert not (differ / "b.t").exists()


def test_any_path_gets_a_link_of_its_own_that_a_glob_finds(lab):
    lab.configure("files = *")
    long = "é" * 100
    paths = ["a/b", "a:b", "a%3Ab", "-rf", "cause", "x\ny\x1b[0m", "$(z) *", os.fsdecode(b"\xff")]
    paths += [f"{long}/{long}/1", f"{long}/{long}/2"]
    for path in paths:
        lab.write(path, '"bug"')
    mnt = lab.mount()

    (cause,) = (mnt / ".verdict/by-cause").iterdir()
    for folder in mnt / ".verdict/by-status/differ", cause:
        links = [path for path in folder.iterdir() if path.is_symlink()]
        assert {link.resolve() for link in links} == {mnt / path for path in paths}
        assert all(link.name.isprintable() and link.name[0] not in ".-" for link in links)
    assert sh("cat 01-*/*/diff | grep -c '^+.*BUG'", cwd=cause.parent).stdout == f"{len(paths)}\n"


def test_the_cause_that_fixes_most_comes_first_and_goes_when_it_is_fixed(lab):
    lab.write("a.t", '{"size": "bug", "id": 1}')
    lab.write("b.t", '{"name": "bug", "id": 1}')
    lab.write("c.t", '{"name": "bug", "id": 2}')
    causes = lab.mount() / ".verdict/by-cause"
    first, second = names(causes)
    assert (first[:3], second[:3]) == ("01-", "02-")
    assert names(causes / first) == ["b.t", "c.t", "cause"]
    assert "name" in cat(causes / first / "cause")

    lab.write("b.t", "1")
    lab.write("c.t", "1")
    assert not (causes / first).exists()
    assert names(causes) == ["01-" + second[3:]]


def test_reading_through_the_links_does_not_go_over_the_folder_again(lab):
    lab.driver("oracle", 'case $1 in skip*) exit 77;; esac; cat "$1"')
    lab.write("skip.t", "1")
    for n in range(20):
        lab.write(f"{n}.t", '"bug"')
    causes = lab.mount() / ".verdict/by-cause"
    (cause,) = causes.iterdir()
    lab.runs()

    # A skip is never stored, so each pass over the folder runs it.
    assert all("BUG" in cat(cause / f"{n}.t/diff") for n in range(20))
    assert lab.runs() == []


@pytest.mark.parametrize("folder", ["by-status/differ", "by-cause"])
def test_a_listing_that_waits_blocks_no_other_reader_and_can_be_interrupted(lab, folder):
    with Gate(lab) as gate:
        lab.driver("oracle", f'case $1 in slow*) {gate.wait};; esac; cat "$1"')
        lab.write("quick.t", '"bug"')
        mnt = lab.mount()
        (known,) = (mnt / ".verdict" / folder).iterdir()

        lab.write("slow.t", "1")
        listers = [subprocess.Popen(["ls", mnt / ".verdict" / folder]) for _ in range(2)]
        gate.wait_for(1)
        assert sh('ls .verdict quick.t && stat "$1"', known, cwd=mnt).returncode == 0

        for lister in reversed(listers):
            lister.send_signal(signal.SIGTERM)
            assert lister.wait(PATIENCE) == -signal.SIGTERM


def render_members(lab, prefix=""):
    """Each member of a result is an item."""
    program = f"import json, sys; print(json.dumps({{k: {prefix!r} + v for k, v in json.load(sys.stdin).items()}}))"
    return lab.script("render", f'exec /usr/bin/python3 -c "{program}"')


def test_each_item_has_a_folder_that_follows_the_source_and_the_renderer(lab):
    lab.configure(f"render = {render_members(lab)}")
    lab.write("a.t", json.dumps({"fn a::<T>": "fine", "x/../y": "bug", "": "odd"}))
    items = lab.mount() / "a.t/.verdict/items"
    assert len(names(items)) == 3
    assert cat(items / "fn a::<T>/status") == "agree\n"
    assert (items / "fn a::<T>/diff").stat().st_size == 0

    diff = items / "x%2F..%2Fy/diff"
    assert "-bug\n+BUG\n" in cat(diff)
    assert diff.stat().st_size == len(cat(diff))
    assert not (items / "fn a::<T>/other").exists()

    render_members(lab, "new ")
    assert "-new bug\n+new BUG\n" in cat(diff)

    lab.write("a.t", json.dumps({"fn a::<T>": "bug"}))
    assert not diff.parent.exists()
    assert cat(items / "fn a::<T>/status") == "differ\n"


def test_a_walk_of_the_whole_tree_enters_no_view(lab):
    lab.write("a.t", '"bug"')
    mnt = lab.mount()
    assert sh("find . -name diff", cwd=mnt).stdout.split() == ["./a.t/diff"]
    assert lab.runs() == []
    assert len(sh("find a.t/.verdict/items/ -name diff", cwd=mnt).stdout.splitlines()) == 1
