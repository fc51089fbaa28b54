"""verdictfs-debugger, under real GDB and LLDB."""

import json
import os
import re
import shutil
import signal
import subprocess

import pytest
from lab import PATIENCE, is_alive, wait_until

BOTH = pytest.mark.parametrize("debugger", ["gdb", "lldb"])
ONE_VARIABLE = "int main(void) {\n    int x = 1;\n    return x; //@ inspect: x\n}\n"


@pytest.fixture
def drive(lab, build):
    def run(name, source, *options, **variables):
        lab.write(name, source)
        done = subprocess.run(
            [build / "verdictfs-debugger", *options, name],
            cwd=lab.corpus,
            env=dict(lab.env, **variables),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        assert not list((lab.root / "tmp").iterdir())
        return done

    return run


def ran(done):
    if done.returncode == 77:
        pytest.skip(done.stderr.strip())
    return done


def variables(done):
    assert ran(done).returncode == 0, done.stderr
    return json.loads(done.stdout)["variables"]


def values(record):
    return [child["value"] for child in record["value"]["children"].values()]


def configure(lab, debugger, options=""):
    lab.configure(
        suite=f"files = *.rs *.c\nvariants = {debugger}-nonwindows",
        oracle="snapshot = expected/{fixture}.{variant}.json",
        subject=f"command = verdictfs-debugger --variant {{variant}} {options} {{entry}}",
    )


def bless(lab):
    done = lab.run("bless", lab.corpus)
    if not (lab.corpus / "expected").exists():
        assert set(lab.statuses().values()) == {"skip"}, done.stdout + done.stderr
        pytest.skip("the debugger or the compiler is absent or too old")
    assert done.returncode == 0, done.stdout + done.stderr


def diff_in_mount(lab, fixture, debugger):
    """The diff, and the paths that differ."""
    folder = lab.mount() / fixture / f"{debugger}-nonwindows"
    rows = json.loads((folder / ".verdict/diff.json").read_text())
    return (folder / "diff").read_text(), [row["path"] for row in rows["differences"]]


FAULTY = """
struct Sized { rest: [u8; <2|3>] }
#[repr(align(<2|4>))]
struct Aligned([u8; 4]);
#[repr(C)]
struct Moved { <a: u8, b: u8|b: u8, a: u8> }
struct Renamed { <old|new>: u8 }
struct Generic<T>(T);
struct <Before|After>;
fn stop() {}
fn main() {
    let size = Sized { rest: Default::default() };
    let alignment = Aligned([0; 4]);
    let offset = Moved { a: 1, b: 1 };
    let field = Renamed { <old|new>: 1 };
    let generic = Generic(<1_u32|1_i32>);
    let name = Generic((1_u8, <Before|After>));
    let value = <1|2>;
    let summary = String::from("<one|two>");
    let child = vec![1, <2|3>];
    let twin = vec![Some(1)];
    stop(); //@ inspect: size alignment offset field generic name value summary child twin
}
"""


@pytest.mark.once
@BOTH
def test_a_planted_fault_of_each_kind_names_its_variable_and_property(lab, debugger):
    def plant(which):
        lab.write("t.rs", re.sub(r"<([^<>|]+)\|([^<>|]+)>", which, FAULTY))

    configure(lab, debugger)
    plant(r"\1")
    bless(lab)
    assert lab.statuses() == {f"t.rs/{debugger}-nonwindows": "agree"}

    notes = lab.corpus / f"expected/t.rs.{debugger}-nonwindows.notes.json"
    older = json.loads(notes.read_text())
    assert debugger in older["meta"]["debugger"] and older["meta"]["python"].startswith("3.")
    older["meta"]["debugger"] = "an older debugger"
    notes.write_text(json.dumps(older))
    assert lab.statuses() == {f"t.rs/{debugger}-nonwindows": "agree"}

    plant(r"\2")
    diff, paths = diff_in_mount(lab, "t.rs", debugger)
    for path in [
        "size.type.size",
        "alignment.type.alignment",
        "offset.type.fields",
        "field.type.fields.old",
        "generic.type.generic_arguments",
        "name.type.name",
        "value.value.value",
        "summary.value.summary",
        'child.value.children["[1]"].value',
    ]:
        assert any(each.startswith(f".variables.{path}") for each in paths), (path, paths)
    assert not any(each.startswith(".variables.twin") for each in paths)
    assert ".variables.size.type" in diff and "t.rs:22:13" in diff
    assert "an older debugger" in diff


@pytest.mark.once
@pytest.mark.parametrize(
    "debugger, command",
    [("gdb", "disable pretty-printer .* rust;StdVec$"), ("lldb", "type category disable Rust")],
)
def test_turning_a_printer_off_is_a_difference(lab, drive, debugger, command):
    source = "fn main() {\n    let v = vec![1];\n    drop(v); //@ inspect: v\n}\n"
    done = drive("t.rs", source, "--variant", debugger)
    assert variables(done)["v"]["providers"]["synthetic"]
    lab.write(f"expected/t.rs.{debugger}-nonwindows.json", done.stdout)
    configure(lab, debugger, f"--command '{command}'")
    diff, paths = diff_in_mount(lab, "t.rs", debugger)
    assert paths[:2] == [".variables.v.providers.summary", ".variables.v.providers.synthetic"]
    assert '+        "synthetic": null' in diff


@pytest.mark.once
@BOTH
@pytest.mark.parametrize("folder", ["fixtures/debuginfo", "tests/formats/debugger-1"])
def test_the_committed_snapshots_hold(lab, drive, repo, folder, debugger):
    corpus, variant = repo / folder, f"{debugger}-nonwindows"
    notes = lab.root / "notes"
    variables(drive("t.c", ONE_VARIABLE, "--variant", variant, VERDICTFS_NOTES=str(notes)))
    ours = json.loads(notes.read_text())["meta"]
    if not shutil.which("rustc"):
        pytest.skip("rustc is not installed")
    rustc = subprocess.run(["rustc", "-V"], capture_output=True, text=True).stdout.strip()
    for each in corpus.glob(f"expected/*.{variant}.notes.json"):
        theirs = json.loads(each.read_text())["meta"]
        if theirs not in (ours, dict(ours, compiler=rustc)):
            pytest.skip(f"the snapshots are from {', '.join(theirs.values())}")
    done = lab.run("check", corpus, "--variant", variant)
    assert done.returncode == 0 and "3 agree" in done.stdout, done.stdout


@BOTH
def test_the_snapshots_show_rusts_types_as_their_sources_have_them(repo, debugger):
    seen = {}
    for name in "collections", "enums":
        path = repo / f"fixtures/debuginfo/expected/{name}.rs.{debugger}-nonwindows.json"
        seen.update(json.loads(path.read_text())["variables"])
    assert values(seen["numbers"]) == ["10", "20", "30"]
    assert "StdVec" in seen["numbers"]["providers"]["synthetic"]
    assert "café" in seen["name"]["value"]["summary"]
    assert "StdHashMap" in seen["ages"]["providers"]["synthetic"]
    assert "41" in " ".join(values(seen["ages"]))
    assert seen["some"]["type"]["generic_arguments"] == ["i32"]
    assert seen["count"]["providers"]["summary"] is None
    for name, text in ("some", "Some(5)"), ("none", "None"), ("circle", "Circle(9)"):
        assert (seen[name]["value"]["value"] or seen[name]["value"]["summary"]).endswith(text)


@pytest.mark.parametrize("debugger", ["gdb", pytest.param("lldb", marks=pytest.mark.once)])
def test_a_c_file_as_people_save_it_shows_no_address(drive, debugger):
    source = """\ufeff//@ compile-flags: -DSTART=5
        #include <signal.h>
        struct node { unsigned low : 3, high : 9; struct node *next; };
        int total = START;
        int main(void) {
            signal(SIGUSR1, SIG_IGN);
            raise(SIGUSR1);
            struct node ring = {1, 2, &ring};
            unsigned long numbers[] = {(unsigned long)&ring, 12345678901234};
            const char *text = "0x7fffffff", *wild = (char *)0x10000;
            //@ inspect: ring, numbers, text, wild
            total++; //@ inspect: total
            return 0; //@ inspect: total
        }
    """
    seen = variables(
        drive("my tests/café's.c", source.replace("\n", "\r\n"), "--variant", debugger)
    )
    assert list(seen) == ["ring", "numbers", "text", "wild", "total", "total#2"]
    assert seen["ring"]["type"]["fields"]["high"]["bits"] == {"first": 3, "width": 9}
    assert seen["ring"]["type"]["fields"]["next"]["offset"] == 8
    assert seen["ring"]["providers"] == {"summary": None, "synthetic": None}
    assert values(seen["ring"]) == ["1", "2", "<address>"]
    assert values(seen["numbers"]) == ["<address>", "12345678901234"]
    assert values(seen["wild"]) == ["<unreadable>"]
    assert json.dumps(seen).count("0x") == json.dumps(seen).count("0x7fffffff") == 1
    assert [seen[key]["value"]["value"] for key in ("total", "total#2")] == ["5", "6"]


@pytest.mark.once
def test_a_printer_that_fails_is_recorded(lab, drive):
    lab.write(
        "printer.py",
        "class Broken:\n"
        "    def to_string(self): raise KeyError('length')\n"
        "gdb.pretty_printers.append(lambda value: Broken())\n",
    )
    seen = variables(drive("t.c", ONE_VARIABLE, "--command", "source printer.py"))["x"]
    assert seen["providers"] == {"summary": "__main__.Broken", "synthetic": None}
    assert seen["value"]["value"] == "<error: KeyError: 'length'>"


DEEP = """struct node { struct node *next; } list[600];
int main(void) {
    for (int i = 0; i < 599; i++) list[i].next = &list[i + 1];
    return 0; //@ inspect: list
}
"""


@pytest.mark.parametrize(
    "source, options, complaint",
    [
        ("//@ inspect x\n", [], "t.c:1: a colon must follow"),
        ("\n//@ inspect:\n", [], "t.c:2: 'inspect' names no variable"),
        ("nonsense //@ inspect: x\n", [], "t.c doesn't compile"),
        (ONE_VARIABLE, ["--variant", "gdb-nonwindos"], "did you mean 'nonwindows'?"),
        (ONE_VARIABLE, ["--variant", "cdb"], "neither gdb nor lldb"),
        (ONE_VARIABLE, ["--command", "nonsense"], "gdb refused 'nonsense'"),
        (ONE_VARIABLE.replace(": x", ": y"), [], "t.c:3: 'y' is no variable here"),
        (ONE_VARIABLE.replace("1;", "1; if (x) return 0;"), [], "t.c:3: the program ended without"),
        (DEEP, [], "t.c:4: 'list' is nested more than 500 deep"),
    ],
    ids=range(9),
)
def test_what_must_not_be_blessed_is_an_error(drive, source, options, complaint):
    done = ran(drive("t.c", source, *options))
    assert (done.returncode, done.stdout) == (2, "") and complaint in done.stderr, done.stderr


@pytest.mark.once
def test_a_huge_array_is_refused(drive):
    source = ONE_VARIABLE.replace("x = 1", "x[200000]").replace("return x", "return 0")
    done = ran(drive("t.c", source, "--variant", "lldb"))
    assert done.returncode == 2 and "'x' has more than 100000" in done.stderr


def test_what_cannot_run_here_is_a_skip_with_one_line(lab, drive):
    def reason(variant, source=ONE_VARIABLE):
        done = drive("t.c", source, "--variant", variant, PATH=str(lab.tools))
        assert done.returncode == 77 and done.stderr.count("\n") == 1, done.stderr
        return done.stderr

    assert "not windows_msvc" in reason("lldb-windows_msvc")
    assert "gdb is not installed" in reason("gdb-nonwindows")
    lab.script("lldb", "echo lldb version 14.0.6")
    assert "release 14, and 19 or later" in reason("lldb")
    lab.script("lldb-16", "exit 1")
    assert "release 16, and 19 or later" in reason("lldb")
    lab.script("lldb-21", "exit 1")
    assert "cc is not installed" in reason("lldb")
    assert "no '//@ inspect: NAME' directive" in reason("lldb", "//@ run-pass\n")


@pytest.mark.parametrize("debugger", ["gdb", pytest.param("lldb", marks=pytest.mark.once)])
def test_the_program_and_its_children_end_with_the_side(lab, build, debugger):
    ids = lab.root / "ids"
    source = f"""#include <stdio.h>
        #include <unistd.h>
        int main(void) {{
            int parent = getpid();
            if (!fork()) {{
                setsid();
                FILE *ids = fopen("{ids}", "w");
                fprintf(ids, "%d %d", parent, getpid());
                fclose(ids);
            }}
            sleep({2 * PATIENCE});
            return 0; //@ inspect: parent
        }}
    """
    words = [build / "verdictfs-debugger", "--variant", debugger, lab.write("t.c", source)]
    side = subprocess.Popen(words, env=lab.env, start_new_session=True)
    wait_until(lambda: side.poll() is not None or ids.exists() and ids.read_text())
    if side.poll() == 77:
        pytest.skip(f"{debugger} or cc is absent or too old")
    started = ids.read_text().split()
    assert len(started) == 2 and all(map(is_alive, started))
    os.killpg(side.pid, signal.SIGKILL)
    side.wait()
    wait_until(lambda: not any(map(is_alive, started)))


def test_init_writes_the_template(lab, build):
    folder = lab.root / "new"
    folder.mkdir()
    (folder / "t.c").write_text("int main(void) {}\n")
    subprocess.run([build / "verdictfs", "init", "--template", "debugger", folder], check=True)
    lab.corpus = folder
    assert set(lab.statuses()) == {"t.c/gdb-nonwindows", "t.c/lldb-nonwindows"}
