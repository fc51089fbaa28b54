"""Every way in which an input can change shows in the next read of a live mount."""

import json
import mmap
import os
import shutil
import subprocess

import pytest
from lab import sh


def value(mnt, fixture="a.t"):
    return json.loads((mnt / fixture / "oracle.json").read_text())


def compile_c(output, source, *flags):
    subprocess.run(
        ["gcc", "-xc", "-", "-xnone", "-o", output, *flags], input=source, text=True, check=True
    )


@pytest.mark.parametrize("name", ["a.t", "shared.txt"])
def test_edits_that_keep_size_and_mtime_or_share_a_clock_tick(lab, name):
    lab.write("a.t", "100")
    lab.driver("oracle", f"cat {name}")
    path = lab.write(name, "100")
    times = path.stat()
    mnt = lab.mount()
    for number in range(100, 140):
        path.write_text("999")
        path.write_text(str(number))
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
        assert value(mnt) == number


@pytest.mark.parametrize("name", ["a.t", "shared.txt"])
def test_edits_through_a_hard_link_or_mmap(lab, name):
    lab.write("a.t", "1")
    lab.driver("oracle", f"cat {name}")
    os.link(lab.write(name, "1"), lab.root / "twin")
    mnt = lab.mount()
    assert value(mnt) == 1
    (lab.root / "twin").write_text("2")
    assert value(mnt) == 2
    with (lab.corpus / name).open("r+b") as file, mmap.mmap(file.fileno(), 0) as pages:
        pages[0] = ord("3")
    assert value(mnt) == 3


@pytest.mark.parametrize("name", ["a.t", "shared.txt"])
def test_an_edit_during_a_run_that_is_then_undone(lab, name):
    gate = lab.log.parent
    for fifo in "started", "go", "read", "done":
        os.mkfifo(gate / fifo)
    lab.write("a.t", "1")
    lab.write(name, "1")
    lab.driver(
        "oracle",
        f"""cat {name} >/dev/null
        if mkdir {gate}/once 2>/dev/null; then
            echo >{gate}/started; cat {gate}/go >/dev/null; cat {name}; echo >{gate}/read; cat {gate}/done >/dev/null
        else cat {name}; fi""",
    )
    mnt = lab.mount()
    reader = subprocess.Popen(["cat", mnt / "a.t/oracle.json"], stdout=subprocess.PIPE)
    for wait, content, release in ("started", "2", "go"), ("read", "1", "done"):
        (gate / wait).read_text()
        lab.write(name, content)
        (gate / release).write_text("")
    assert reader.communicate()[0] == b"1\n"
    assert value(mnt) == 1


def test_a_side_that_changes_its_own_source_is_an_error(lab):
    lab.write("a.t", "1")
    lab.driver("oracle", 'echo >>"$1"; echo 1')
    assert "each time a.t changed under it" in lab.check().stdout


@pytest.mark.parametrize(
    "command",
    [
        "cat ../outside/x",
        "cd ../outside && cat x",
        'cat "$(realpath ../outside)/x"',
        "cat ../link/x",
        "cd ../link && cat x",
        "find ../outside -type f -exec cat {} +",
        "cat ../link/*",
        "cat /proc/self/cwd/../outside/x",
        'ln -s "$PWD/../outside" "$TMPDIR/l" && cat "$TMPDIR/l/x"',
        'ln -s "$PWD/../link/x" "$TMPDIR/a" && ln -s a "$TMPDIR/b" && cat "$TMPDIR/b"',
        "ln -sf ../outside/x mine && cat mine",
    ],
)
def test_a_file_outside_the_fixture_however_it_is_reached(lab, command):
    lab.write("a.t", "")
    lab.write("../outside/x", "1")
    lab.write("../other/x", "3")
    (lab.root / "link").symlink_to("outside")
    lab.driver("oracle", command)
    mnt = lab.mount()
    assert value(mnt) == 1
    lab.write("../outside/x", "2")
    assert value(mnt) == 2
    if "link" in command:
        (lab.root / "link").unlink()
    else:
        (lab.root / "outside").rename(lab.root / "old")
    sh("ln -s other link || mv other outside", cwd=lab.root)
    assert value(mnt) == 3
    assert len(lab.runs()) == 3


def test_a_file_that_was_missed_and_a_folder_that_was_listed(lab):
    lab.write("a.t", "")
    lab.write("late/h", "1")
    lab.driver(
        "oracle", 'echo "[$(cat early/deep/h 2>/dev/null || cat late/h), $(ls late | wc -l)]"'
    )
    mnt = lab.mount()
    assert value(mnt) == [1, 1]
    lab.write("early/deep/h", "2")
    assert value(mnt) == [2, 1]
    assert "oracle: ran, because early/deep/h appeared" in (mnt / "a.t/.verdict/why").read_text()
    lab.write("late/more", "")
    assert value(mnt) == [2, 2]


def test_a_program_earlier_on_the_path(lab):
    lab.write("a.t", "")
    lab.env["PATH"] = f"{lab.tools}/first:{lab.tools}/second:{lab.env['PATH']}"
    lab.script("second/tool", "echo 2")
    lab.configure(oracle="command = tool", subject="command = sh -c tool")
    mnt = lab.mount()
    assert [(mnt / "a.t" / name).read_text() for name in ("oracle.json", "sage.json")] == [
        "2\n",
        "2\n",
    ]
    lab.script("first/tool", "echo 1")
    assert [(mnt / "a.t" / name).read_text() for name in ("oracle.json", "sage.json")] == [
        "1\n",
        "1\n",
    ]


@pytest.mark.parametrize("way", ["link", "wrapper", "interpreter", "library", "static"])
def test_a_rebuild_of_what_the_tool_leads_to(lab, way):
    def rebuild(number):
        source = f'#include <stdio.h>\nint main(void) {{ puts("{number}"); }}'
        if way == "library":
            compile_c(lab.tools / "libreal.so", source.replace("main", "work"), "-shared", "-fPIC")
        else:
            compile_c(lab.tools / "real", source, *(["-static"] if way == "static" else []))

    lab.write("a.t", "")
    rebuild(1)
    tool = lab.tools / "oracle"
    if way == "link":
        tool.unlink()
        tool.symlink_to("real")
    elif way == "interpreter":
        tool.write_text(f"#!{lab.tools}/real\n")
    elif way == "library":
        compile_c(
            tool,
            "int work(void); int main(void) { work(); }",
            f"-L{lab.tools}",
            "-lreal",
            "-Wl,-rpath,$ORIGIN",
        )
    else:
        lab.driver("oracle", f"exec {lab.tools}/real")
    mnt = lab.mount()
    assert value(mnt) == 1
    rebuild(2)
    assert value(mnt) == 2


def test_the_failure_of_a_tool_that_is_being_written_is_not_kept(lab):
    lab.write("a.t", "1")
    lab.driver("oracle", f"exec {lab.tools}/real")
    compile_c(lab.tools / "real", '#include <stdio.h>\nint main(void) { puts("1"); }')
    with (lab.tools / "real").open("r+b"):
        assert lab.statuses() == {"a.t": "error"}
    assert lab.statuses() == {"a.t": "agree"}


def rust_corpus(lab):
    (lab.corpus / "verdictfs.ini").unlink()
    return lab.mount()


def test_rust_files_outside_the_fixture(lab):
    lab.write(
        "a.rs", '#[path = "../m.rs"] pub mod m;\npub const S: &str = include_str!("../s.txt");'
    )
    lab.write("b.rs", "pub mod late;")
    mnt = rust_corpus(lab)
    for word in "first", "other":
        lab.write("../m.rs", f"pub fn {word}() {{}}")
        lab.write("../s.txt", "unchanged")
        assert f'"{word}"' in (mnt / "a.rs/oracle.json").read_text()
    lab.write("../s.txt", "included")
    assert "included" in (mnt / "a.rs/oracle.json").read_text()
    assert "errors" in value(mnt, "b.rs")
    lab.write("late/mod.rs", "")
    assert "errors" not in value(mnt, "b.rs")


def test_a_change_of_rustup_toolchain(lab):
    if not shutil.which("rustup"):
        pytest.skip("rustup is not installed")
    real = sh("rustc --print sysroot").stdout.strip()
    lab.script("broken/bin/rustc", "echo this is the other toolchain >&2; exit 101")
    (lab.tools / "broken/lib").mkdir()
    lab.env["RUSTUP_HOME"] = str(lab.root / "rustup")
    lab.env.pop("RUSTUP_TOOLCHAIN", None)
    setup = (
        'rustup toolchain link good "$1" && rustup toolchain link bad "$2" && rustup default good'
    )
    assert sh(setup, real, lab.tools / "broken", env=lab.env).returncode == 0
    lab.write("a.rs", "pub fn f() {}")
    mnt = rust_corpus(lab)
    good = value(mnt, "a.rs")
    assert good["root"]["items"]
    sh("rustup default bad", env=lab.env)
    assert value(mnt, "a.rs") != good
    for file, channel in ("../rust-toolchain.toml", "good"), ("rust-toolchain.toml", "bad"):
        lab.write(file, f'[toolchain]\nchannel = "{channel}"\n')
        assert (value(mnt, "a.rs") == good) == (channel == "good")


def test_saving_by_rename_and_switching_branches_run_only_what_is_new(lab):
    git = "git -c user.name=test -c user.email=test@example.invalid"
    lab.write("d/a.t", "1")
    lab.write("d/b.t", "1")
    assert (
        sh(
            f"""git init -qb one && git add . && {git} commit -qm one &&
        git checkout -qb two && echo 2 >d/a.t && {git} commit -qam two""",
            cwd=lab.corpus,
        ).returncode
        == 0
    )
    mnt = lab.mount()
    for branch, expected in [("one", 1), ("two", 2)] * 2:
        sh('git checkout -q "$1" && cp -r d new && rm -r d && mv new d', branch, cwd=lab.corpus)
        assert [value(mnt, "d/a.t"), value(mnt, "d/b.t")] == [expected, 1]
    lab.write("d/.a.t.swp", "1").rename(lab.corpus / "d/a.t")
    assert value(mnt, "d/a.t") == 1
    assert lab.runs() == ["oracle d/a.t", "oracle d/a.t", "oracle d/b.t"]


def test_a_moved_corpus_runs_nothing_and_follows_its_own_files(lab):
    lab.write("a.t", "")
    lab.write("shared.txt", "1")
    lab.driver("oracle", 'cat "$PWD/shared.txt"')
    lab.driver("subject", "echo 1")
    assert lab.statuses() == {"a.t": "agree"}
    lab.runs()
    lab.corpus = shutil.copytree(lab.corpus, lab.root / "else/where")
    assert lab.statuses() == {"a.t": "agree"} and lab.runs() == []
    lab.write("shared.txt", "2")
    assert lab.statuses() == {"a.t": "differ"}


def test_a_copied_corpus_is_not_mistaken_for_the_original(lab):
    lab.write("a.t", "")
    original = lab.write("shared.txt", "1")
    lab.write("../beside.txt", "1")
    lab.driver("oracle", f"cat {original}")
    lab.driver("subject", 'cat "$(realpath ..)/beside.txt"')
    assert lab.statuses() == {"a.t": "agree"}
    lab.corpus = shutil.copytree(lab.corpus, lab.root / "else/where")
    lab.write("../beside.txt", "2")
    assert lab.statuses() == {"a.t": "differ"}
    original.write_text("2")
    assert lab.statuses() == {"a.t": "agree"}


def test_output_that_spells_the_corpus_is_not_reused_elsewhere(lab):
    lab.write("a.t", "")
    lab.driver("oracle", 'echo "\\"$PWD\\""')
    lab.check()
    lab.corpus = lab.corpus.rename(lab.root / "moved")
    assert value(lab.mount()) == str(lab.corpus)


def test_a_build_tools_variables_change_nothing(lab):
    lab.write("a.rs", "pub fn f() -> u8 { let unused = 1; 2 }")
    files = ["oracle.json", "sage.json", ".verdict/oracle.stderr"]
    clean = rust_corpus(lab)
    lab.env.update(
        MAKEFLAGS="-j8 --jobserver-auth=8,9",
        CARGO_MAKEFLAGS="--jobserver-auth=8,9",
        LC_ALL="tr_TR.UTF-8",
        RUSTFLAGS="-Dwarnings",
        RUSTC_LOG="info",
        CLICOLOR_FORCE="1",
        TERM="xterm-256color",
    )
    noisy = lab.mount("--cache", lab.root / "fresh", at=lab.root / "noisy")
    assert [(noisy / "a.rs" / f).read_bytes() for f in files] == [
        (clean / "a.rs" / f).read_bytes() for f in files
    ]


def test_why_tells_what_ran_and_what_made_it(lab):
    lab.write("a.t", "1")
    lab.write("shared.txt", "1")
    lab.driver("subject", "cat shared.txt")

    def headlines():
        return [
            line
            for line in lab.run("why", lab.corpus, "a.t").stdout.splitlines()[1:]
            if line[0] != " "
        ]

    assert headlines() == [
        "oracle: ran, because it had no result yet",
        "sage: ran, because it had no result yet",
    ]
    lab.write("shared.txt", "2")
    oracle, subject = headlines()
    assert (
        oracle.startswith("oracle: cached") and subject == "sage: ran, because shared.txt changed"
    )
    lab.write("a.t", "2")
    assert headlines()[0] == "oracle: ran, because a.t changed"
    lab.driver("oracle", "echo 2")
    assert headlines()[0] == f"oracle: ran, because the program {lab.tools}/oracle changed"
    listed = (lab.mount() / "a.t/.verdict/why").read_text()
    assert "    shared.txt\n" in listed and "libc.so" in listed and str(lab.log) not in listed


FORBID_SECCOMP = """#include <errno.h>
#include <seccomp.h>
#include <unistd.h>
int main(int argc, char **argv) {
    scmp_filter_ctx rules = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(rules, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(seccomp), 0);
    return seccomp_load(rules) || execv(argv[1], argv + 1);
}"""


def test_where_observing_is_forbidden_declared_inputs_count_and_we_say_so(lab):
    compile_c(lab.tools / "sandbox", FORBID_SECCOMP, "-lseccomp")
    sandbox = {"prefix": [lab.tools / "sandbox"]}
    lab.write("a.t", "")
    lab.write("declared", "1")
    lab.write("noted", "1")
    lab.driver("oracle", "cat declared")
    lab.driver("subject", """cat noted; echo '{"inputs": ["noted"]}' >"$VERDICTFS_NOTES" """)
    lab.configure(oracle="inputs = declared")
    assert "only declared inputs count" in lab.check(**sandbox).stderr
    assert "could not be observed" in lab.run("why", lab.corpus, **sandbox).stdout
    assert len(lab.runs()) == 2
    for name, status in ("declared", "differ"), ("noted", "agree"):
        lab.write(name, "2")
        assert lab.statuses(**sandbox) == {"a.t": status} and len(lab.runs()) == 1
    assert lab.check().stderr == "" and len(lab.runs()) == 2


def test_a_shell_that_starts_many_children_is_not_disturbed(lab):
    lab.write("a.t", "300")
    lab.driver(
        "oracle", "for i in $(seq 300); do (exit) & test -e a.t && test -d . && echo; done | wc -l"
    )
    assert lab.statuses() == {"a.t": "agree"}


@pytest.mark.parametrize("ending", ["exit 77", "kill -KILL $$", "kill -TERM $$", "no-such-tool"])
def test_what_says_nothing_of_the_fixture_is_not_stored(lab, ending):
    lab.write("a.t", "1")
    lab.driver("oracle", ending)
    lab.check()
    lab.check()
    assert lab.runs() == ["oracle a.t", "oracle a.t", "subject a.t"]


def test_a_mount_remembers_a_time_out_until_an_input_changes(lab):
    lab.write("a.t", "1")
    lab.write("delay", "600")
    lab.configure("timeout = 1")
    lab.driver("oracle", "sleep $(cat delay); echo 1")
    mnt = lab.mount()
    assert [value(mnt)["verdictfs"]["status"] for _ in range(3)] == ["error"] * 3
    assert lab.runs() == ["oracle a.t"]
    lab.check()
    assert "oracle a.t" in lab.runs()
    lab.write("delay", "0")
    assert value(mnt) == 1


def test_a_sides_own_temporary_files_are_no_inputs_however_it_spells_them(lab):
    lab.write("a.t", "1")
    lab.driver("oracle", 'mkdir "$TMPDIR/d"; echo 1 >"$TMPDIR/x"; cd "$TMPDIR/d"; cat ../x')
    assert lab.statuses() == lab.statuses() == {"a.t": "agree"}
    assert len(lab.runs()) == 2
