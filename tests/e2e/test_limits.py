"""Deep values, long lines, closed pipes, and machines that are set up in another way."""

import json
import os
import re
import shutil
import subprocess

import pytest
from lab import PATIENCE

DEPTH = 600

# The text before and after the next level, with @ where the sides differ; the path's step to that
# level; and the step to the @, if there is one.
NESTINGS = {
    "arrays": ("[", "]", "[0]", None),
    "objects": ('{"k":', "}", ".k", None),
    "arrays that differ at each level": ("[@,0,0,0,0,0,0,0,", "]", "[8]", "[0]"),
    "both, differing at each level": ('{"n":@,"a b":[', "]}", '["a b"][0]', ".n"),
}


def write_differing(lab, template, name="a.t"):
    lab.write(name, template.replace("@", '"bug"'))


@pytest.mark.parametrize("nesting", NESTINGS)
def test_each_view_finds_deep_differences(lab, nesting):
    before, after, step, side_step = NESTINGS[nesting]
    write_differing(lab, '{"top":' + before * DEPTH + "@" + after * DEPTH + "}")
    paths = [".top" + step * level + side_step for level in range(DEPTH) if side_step]
    paths.append(".top" + step * DEPTH)
    spans = {".top": "a.t:1:1", paths[-1]: "a.t:2:2"}
    notes = lab.write("notes", json.dumps({"spans": spans}))
    lab.driver("oracle", f'cat {notes} >"$VERDICTFS_NOTES"; cat "$1"')

    assert lab.check("--quickfix", lab.root / "places").returncode == 1
    places = re.findall(r"a\.t:(\d:\d)", (lab.root / "places").read_text())
    assert places == ["1:1" if side_step else "2:2"]

    fixture = lab.mount() / "a.t"
    differences = json.loads((fixture / ".verdict/diff.json").read_text())["differences"]
    assert [difference["path"] for difference in differences] == paths
    headers = re.findall(r"^@@ .* @@ (.*) a\.t:", (fixture / "diff").read_text(), re.M)
    assert headers[0] == paths[0] and set(headers) <= set(paths)
    if "0,0" in before:
        assert headers == paths


@pytest.mark.once
def test_a_difference_at_the_greatest_depth_is_found(lab):
    write_differing(lab, "[" * 10000 + "@" + "]" * 10000)
    done = lab.check()
    assert done.returncode == 1 and "the values differ" in done.stdout


@pytest.mark.parametrize("shift", range(3))
@pytest.mark.parametrize("command", ["check", "bless"])
def test_long_lines_are_cut_between_characters(lab, command, shift):
    long = "x" * shift + "€" * 5000 + "x" * shift
    lab.write("verdictfs.known", "")
    lab.write("key.t", '{"%s": "bug"}' % long)
    lab.write("error.t", long)
    lab.write("skip.t", long)
    lab.driver(
        "oracle",
        """case $1 in
        *key.t) cat "$1" ;;
        *skip.t) cat "$1" >&2; exit 77 ;;
        *) cat "$1" >&2; exit 1 ;;
        esac""",
    )

    shown = lab.run(command, lab.corpus).stdout.encode()
    assert max(map(len, shown.splitlines())) <= 1000
    assert re.search(r'€\[\.\.\. \d+ more bytes \.\.\.\]€+x*(": "BUG"| is `bug`)', shown.decode())
    assert f'"{long}": "BUG"' in lab.run(command, lab.corpus, "-v").stdout


def test_json_lines_are_never_cut(lab):
    name = "/".join(["d" * 200] * 6) + "/a.t"
    lab.write(name, "1")
    assert lab.statuses() == {name: "agree"}


def run_into(lab, output, arguments):
    return subprocess.run(
        [lab.program, *arguments.split()],
        stdout=output,
        stderr=subprocess.PIPE,
        text=True,
        cwd=lab.corpus,
        env=dict(lab.env, XDG_CACHE_HOME=str(lab.cache)),
        timeout=PATIENCE,
    )


PRINTING = [
    "--help",
    "--version",
    "check --help",
    "check .",
    "check . -v",
    "check . --json",
    "check . --json --status skip --junit /dev/stdout",
    "bless .",
    "watch .",
    "why .",
    "cache",
    "cache --json",
    "init ../new",
]


@pytest.fixture
def talkative(lab):
    write_differing(lab, "[" + "@," * 2000 + "@]")
    lab.write("../new/a.rs", "")
    return lab


@pytest.mark.parametrize("arguments", PRINTING)
def test_a_closed_pipe_ends_a_command_quietly(talkative, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        done = run_into(talkative, pipe, arguments)
    assert (done.returncode, done.stderr) == (2, "")


@pytest.mark.parametrize("arguments", PRINTING)
def test_a_full_disk_is_told_once(talkative, arguments):
    with open("/dev/full", "w") as full:
        done = run_into(talkative, full, arguments)
    assert done.returncode == 2
    assert done.stderr.endswith(": No space left on device\n") and done.stderr.count("\n") == 1


def test_an_idle_watch_ends_when_its_reader_does(lab):
    lab.write("a.t", "1")
    watch = subprocess.Popen(
        lab.words("watch", lab.corpus), stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=lab.env
    )
    try:
        assert watch.stdout.readline()
        watch.stdout.close()
        assert watch.wait(PATIENCE) == 2 and watch.stderr.read() == b""
    finally:
        watch.kill()


@pytest.mark.parametrize("cache_home", ["relative", "./relative", ""])
def test_a_cache_home_that_is_not_absolute_is_ignored(lab, cache_home):
    lab.write("a.t", "1")
    env = dict(lab.env, HOME=str(lab.root / "home"), XDG_CACHE_HOME=cache_home)
    subprocess.run([lab.program, "check", lab.corpus], cwd=lab.root, env=env, check=True)
    assert (lab.root / "home/.cache/verdictfs").is_dir()
    assert not (lab.root / "relative").exists()


@pytest.mark.once
def test_the_rust_drivers_ignore_a_relative_cache_home(lab, build):
    if not shutil.which("rustc"):
        pytest.skip("rustc is absent")
    lab.write("a.rs", "pub fn f() -> Option<u8> { None }")
    env = dict(lab.env, HOME=str(lab.root / "home"), XDG_CACHE_HOME="relative", VERDICTFS_MEMO="")
    env.setdefault("RUSTUP_HOME", os.path.expanduser("~/.rustup"))
    subprocess.run([build / "verdictfs-rustc", "a.rs"], cwd=lab.corpus, env=env, check=True)
    assert (lab.root / "home/.cache/verdictfs/memo").is_dir()
    assert not (lab.corpus / "relative").exists()


def run_x(repo, folder, command, programs):
    """Runs a copy of ./x where there is no package manager, and little but these programs."""
    (folder / "bin").mkdir()
    for program in "bash", "dirname", "readlink", *programs:
        (folder / "bin" / program).symlink_to(shutil.which(program))
    shutil.copy(repo / "x", folder)
    shutil.copytree(repo / "packaging", folder / "packaging")
    env = {"PATH": str(folder / "bin"), "PKG_CONFIG_LIBDIR": str(folder)}
    return subprocess.run([folder / "x", command], env=env, capture_output=True, text=True)


@pytest.mark.once
def test_x_names_all_that_is_missing_and_nothing_else(repo, tmp_path):
    for module in "glib-2.0", "msgpack", "libseccomp", "libxxhash":
        (tmp_path / f"{module}.pc").write_text("Name: a\nDescription: a\nVersion: 1\n")
    done = run_x(repo, tmp_path, "build", ["cc", "ninja", "pkg-config"])
    assert done.returncode == 1
    assert re.findall("needed to build: (.*)", done.stderr) == ["meson", "pkg-config:libzstd"]
    assert re.findall("needed to mount: (.*)", done.stderr) == ["pkg-config:fuse3", "fusermount3"]


@pytest.mark.once
def test_x_skips_the_newest_compilers_without_micromamba(repo, tmp_path):
    done = run_x(repo, tmp_path, "newest", [])
    assert done.returncode == 0 and "micromamba is not on PATH" in done.stdout
    assert done.stdout.endswith("\n0 passed, 0 failed, 1 skipped\n")
