"""The mounted tree, and the promises that it keeps to ordinary tools."""

import json
import mmap
import os
import random
import subprocess

import pytest
from lab import is_mounted, sh

BIG = json.dumps(
    {"items": [{"n": n, "word": "bug" if n % 500 == 7 else "fine"} for n in range(8000)]}
)


def test_the_tree_has_a_directory_for_each_fixture(lab):
    lab.configure("files = *.t\nentries = src/main.t")
    for name in "a/one.t", "a/notes.txt", "crate/src/main.t", "crate/src/other.t":
        lab.write(name, "1")
    mnt = lab.mount()
    assert sorted(os.listdir(mnt)) == [".verdict", "a", "crate"]
    assert sorted(os.listdir(mnt / "a")) == [".verdict", "one.t"]
    assert {"summary", "summary.json", "failing"} <= set(os.listdir(mnt / "a/.verdict"))
    for fixture in "a/one.t", "crate":
        assert sorted(os.listdir(mnt / fixture)) == [".verdict", "diff", "oracle.json", "sage.json"]
        hidden = set(os.listdir(mnt / fixture / ".verdict"))
        assert {"status", "diff.json", "why", "oracle.stderr", "sage.stderr", "source"} <= hidden
        assert (mnt / fixture / ".verdict/source").resolve() == lab.corpus / fixture
    assert not (mnt / "crate/src").exists()
    with pytest.raises(OSError, match="Read-only"):
        (mnt / "a/one.t/diff").write_text("")


def test_only_what_is_read_runs(lab):
    for n in range(8):
        lab.write(f"{n}.t", "1")
    mnt = lab.mount()
    assert (
        sh('ls -R "$1" && find "$1" -name diff && ls -l "$1" && echo "$1"/*/*', mnt).returncode == 0
    )
    assert lab.runs() == []
    assert (mnt / "3.t/oracle.json").read_text() == "1\n"
    assert lab.runs() == ["oracle 3.t"]
    assert (mnt / "3.t/diff").read_text() == ""
    assert lab.runs() == ["subject 3.t"]


def test_eight_readers_and_a_remount_run_nothing_twice(lab):
    lab.write("a.t", '"bug"')
    lab.driver("oracle", 'sleep 0.3; cat "$1"')
    mnt = lab.mount()
    readers = [
        subprocess.Popen(["cat", mnt / "a.t/diff"], stdout=subprocess.PIPE) for _ in range(8)
    ]
    diffs = {reader.communicate()[0] for reader in readers}
    assert diffs == {b'--- oracle.json\n+++ sage.json\n@@ -1,1 +1,1 @@ .\n-"bug"\n+"BUG"\n'}
    lab.unmount(mnt)
    assert {(lab.mount() / "a.t/diff").read_bytes()} == diffs
    assert lab.runs() == ["oracle a.t", "subject a.t"]


def test_fixtures_come_and_go_at_once(lab):
    mnt = lab.mount()
    assert not (mnt / "new/a.t").exists()
    lab.write("new/a.t", "1")
    assert (mnt / "new/a.t/oracle.json").read_text() == "1\n"
    (lab.corpus / "new").rename(lab.corpus / "moved")
    assert not (mnt / "new").exists()
    assert (mnt / "moved/a.t/.verdict/status").read_text() == "agree\n"
    (lab.corpus / "moved/a.t").unlink()
    assert not (mnt / "moved/a.t/diff").exists()
    assert os.listdir(mnt / "moved") == [".verdict"]


def test_a_change_of_config_or_tool_shows_at_once_and_reruns_one_side(lab):
    lab.write("a.t", '"bug"')
    mnt = lab.mount()
    assert (mnt / "a.t/.verdict/status").read_text() == "differ\n"
    lab.runs()
    lab.driver("subject", 'cat "$1"')
    assert (mnt / "a.t/.verdict/status").read_text() == "agree\n"
    lab.configure(subject="name = mine")
    assert (mnt / "a.t/mine.json").read_text() == '"bug"\n'
    assert not (mnt / "a.t/sage.json").exists()
    assert lab.runs() == ["subject a.t"]
    lab.configure(subject="comand = typo")
    assert "did you mean 'command'?" in (mnt / "a.t/diff").read_text()


@pytest.mark.parametrize("is_warm", [False, True])
def test_an_open_file_keeps_its_contents(lab, is_warm):
    lab.write("a.t", BIG)
    path = lab.mount() / "a.t/oracle.json"
    if is_warm:
        path.stat()
    fd = os.open(path, os.O_RDONLY)
    lab.write("a.t", "2")
    assert path.read_text() == "2\n"
    with os.fdopen(fd) as held:
        assert json.load(held) == json.loads(BIG)


def test_mtime_changes_only_with_the_contents(lab):
    lab.write("a.t", "[1]")
    mnt = lab.mount()
    first = (mnt / "a.t/oracle.json").stat().st_mtime_ns
    lab.write("a.t", "[ 1 ]")
    assert (mnt / "a.t/oracle.json").stat().st_mtime_ns == first
    lab.unmount(mnt)
    assert (lab.mount() / "a.t/oracle.json").stat().st_mtime_ns == first
    lab.write("a.t", "[2]")
    assert (mnt / "a.t/oracle.json").stat().st_mtime_ns > first


@pytest.mark.parametrize(
    "script, expected",
    [
        ("jq '.items | length' a.t/sage.json", "8000"),
        ("grep -rh '^+.*BUG' . | wc -l", "16"),
        ("cp -r . ../copy && jq '.items[-1].n' ../copy/a.t/oracle.json", "7999"),
        ("tar -cf ../t . && tar -xOf ../t ./a.t/oracle.json | jq '.items[-1].n'", "7999"),
        ("find . -name diff -size +0", "./a.t/diff"),
        ("find . -name diff -empty", "./b.t/diff"),
        ("test -s a.t/diff && ! test -s b.t/diff && echo yes", "yes"),
        ("tail -c 8 a.t/oracle.json | tr -d ' \n'", "}]}"),
        (
            "vim -d -u NONE -i NONE -n -es a.t/oracle.json a.t/sage.json"
            """ '+windo call writefile([line("$")], "../n", "a")' '+qa!'; sort -u ../n""",
            "32004",
        ),
    ],
)
def test_tools_see_whole_files_on_the_first_read(lab, script, expected):
    lab.write("a.t", BIG)
    lab.write("b.t", "1")
    done = sh(script, cwd=lab.mount())
    assert (done.stdout.strip(), done.stderr) == (expected, "")


def test_mmap_sees_the_whole_file_also_after_an_edit(lab):
    lab.write("a.t", BIG)
    path = lab.mount() / "a.t/oracle.json"
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as pages:
        lab.write("a.t", "1")
        assert path.read_text() == "1\n"
        assert json.loads(pages[:]) == json.loads(BIG)


def random_value(chance, depth):
    if depth == 0 or chance.random() < 0.2:
        return chance.choice([1, 2, None, "é", "a\nb"])
    if chance.random() < 0.5:
        return [random_value(chance, depth - 1) for _ in range(chance.randrange(5))]
    return {
        key: random_value(chance, depth - 1) for key in ["a", "b c", "d"] if chance.random() < 0.8
    }


def test_patch_turns_one_side_into_the_other_and_jq_finds_each_path(lab):
    chance = random.Random(1)
    lab.driver("oracle", 'head -n 1 "$1"')
    lab.driver("subject", 'tail -n 1 "$1"')
    for n in range(25):
        common = [random_value(chance, 3) for _ in range(8)]
        sides = [
            [random_value(chance, 3) if chance.random() < 0.2 else v for v in common] + [s]
            for s in "ab"
        ]
        lab.write(f"{n}.t", "\n".join(map(json.dumps, sides)))
    mnt = lab.mount()
    for n in range(25):
        fixture = mnt / f"{n}.t"
        patched = sh(
            'patch -s --fuzz=0 -o "$1" oracle.json diff >&2 && cat "$1"',
            lab.root / "out",
            cwd=fixture,
        )
        assert patched.stdout == (fixture / "sage.json").read_text()
        differences = json.loads((fixture / ".verdict/diff.json").read_text())["differences"]
        paths = ",".join(difference["path"] for difference in differences)
        for side, name in ("oracle", "oracle.json"), ("subject", "sage.json"):
            found = json.loads(sh('jq -c "[$1]" "$2"', paths, fixture / name).stdout)
            assert found == [difference.get(side) for difference in differences]


def test_a_folder_sums_up_what_is_below_it(lab):
    for name, content in ("x/a.t", "1"), ("x/y/b.t", '"bug"'), ("x/c.t", "oops"), ("d.t", '"bug"'):
        lab.write(name, content)
    hidden = lab.mount() / "x/.verdict"
    summary = (hidden / "summary").read_text()
    assert "3 fixtures: 1 agree, 0 partial, 1 differ, 0 skip, 1 error" in summary
    assert f"sage: {lab.tools}/subject {{entry}}" in summary
    assert (hidden / "failing").read_text() == "x/c.t\nx/y/b.t\n"
    lab.write("x/c.t", "2")
    assert json.loads((hidden / "summary.json").read_text())["agree"] == 2


def test_mount_returns_when_ready_and_any_unmount_ends_it(lab):
    lab.need_fuse()
    lab.write("a.t", "1")
    mnt = lab.root / "my mnt"
    for ending in [lab.program, "unmount"], ["fusermount3", "-u"]:
        assert lab.run("mount", "corpus", "my mnt", "-o", "noatime", cwd=lab.root).returncode == 0
        assert (mnt / "a.t/.verdict/status").read_text() == "agree\n"
        assert "mounted there already" in lab.run("mount", lab.corpus, mnt).stderr
        subprocess.run([*ending, mnt], check=True, timeout=60)
        assert not is_mounted(mnt)
    assert "not mounted" in lab.run("unmount", mnt).stderr


def test_mount_refuses_what_cannot_work(lab):
    lab.need_fuse()
    for words, complaint in [
        ((lab.root / "nowhere", lab.root / "mnt"), "nowhere: No such file"),
        ((lab.corpus, lab.corpus), "would hide the corpus"),
        ((lab.corpus, lab.root / "mnt", "-o", "nonsense"), "nonsense"),
    ]:
        done = lab.run("mount", *words)
        assert done.returncode == 2 and complaint in done.stderr


def test_without_fuse_mount_says_what_to_do_and_check_works(lab):
    hide_fuse = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        'touch "$0" && mount -B /dev/null "$0" && mount -t tmpfs none /dev && touch /dev/null'
        ' && mount -B "$0" /dev/null && exec "$@"',
        lab.root / "null",
    ]
    if subprocess.run([*hide_fuse, "true"], capture_output=True).returncode:
        pytest.skip("mount namespaces are not available here")
    lab.write("a.t", "1")
    done = lab.run("mount", lab.corpus, lab.root / "mnt", prefix=hide_fuse)
    assert (
        done.returncode == 2 and "modprobe fuse" in done.stderr and "verdictfs check" in done.stderr
    )
    assert lab.statuses(prefix=hide_fuse) == {"a.t": "agree"}
