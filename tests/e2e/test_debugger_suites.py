"""verdictfs-debugger on what real suites hold: compiletest's form, expressions, C++, record 2."""

import json
import shutil
import subprocess

import pytest
from test_debugger import BOTH, DEEP, bless, configure, drive, ran, values, variables

pytestmark = pytest.mark.once


def shown(seen):
    return {key: record["value"]["value"] for key, record in seen.items()}


SCRIPTED = """//@ revisions: one two elsewhere
//@ [elsewhere] only-windows
//@ aux-build: helper.rs
//@ compile-flags: -g
//@ min-gdb-version: 8.1
//@ min-lldb-version: 1800
//@ gdb-command: run
//@ gdb-command: print/x n
//@ gdb-command: continue
//@ gdb-command: info args
//@ [two] gdb-command: whatis n
//@ gdb-command: continue
//@ lldb-command: run
//@ lldb-command: v --format x n
//@ lldb-command: continue
//@ lldb-command: fr v
//@ lldb-command: continue
#![feature(never_type)]
extern crate helper;
fn stop() {}
fn show(n: u8) {
    stop(); // #break
}
fn main() {
    let async = if cfg!(one) { 17 } else { 18 };
    show(async);
    show(helper::five());
}
"""


@BOTH
def test_a_compiletest_test_follows_its_commands_in_each_revision(lab, drive, debugger):
    lab.write("my tests/auxiliary/helper.rs", "pub fn five() -> u8 { 5 }\n")
    source = "\ufeff" + SCRIPTED.replace("\n", "\r\n")
    done = ran(drive("my tests/t.rs", source, "--compiletest", "--variant", debugger))
    assert done.returncode == 0, done.stderr

    revisions = json.loads(done.stdout)["revisions"]
    assert list(revisions) == ["one", "two"]
    for name, printed in ("one", "0x11"), ("two", "0x12"):
        seen, output = revisions[name]["variables"], revisions[name]["output"]
        assert list(seen) == ["n", "n#2"] and seen["n"]["type"]["size"] == 1
        assert seen["n"]["printed"][0].endswith(printed)
        assert seen["n#2"]["value"]["value"] in ("5", "'\\x05'")
        assert output["run"] == ["stopped in t::show at t.rs:22"]
        assert output["continue#2"] == ["exited with status 0"]
    if debugger == "gdb":
        assert revisions["two"]["output"]["whatis n"] == ["type = u8"]
        assert "whatis n" not in revisions["one"]["output"]


@pytest.mark.parametrize(
    "debugger, directive, reason",
    [
        ("gdb", "ignore-gdb", "ignored here"),
        ("gdb", "only-cdb", "only-cdb"),
        ("gdb", "min-gdb-version: 99.1", "the debugger is older"),
        ("gdb", "ignore-gdb-version: 7.0 - 99.0", "ignored here"),
        ("gdb", "min-gdb-version: new", "it names no version"),
        ("gdb", "gdb-comand: run", "unknown directive"),
        ("lldb", "min-lldb-version: 9900", "the debugger is older"),
        ("lldb", "min-llvm-lldb-version: 99.1.0", "the debugger is older"),
        ("lldb", "ignore-gdb", "it has no '//@ lldb-command:'"),
    ],
)
def test_a_test_that_does_not_apply_is_a_skip(drive, debugger, directive, reason):
    source = f"//@ {directive}\n//@ gdb-command: run\nfn main() {{}}\n"
    done = drive("t.rs", source, "--compiletest", "--variant", debugger)
    if "t.rs" not in done.stderr:
        ran(done)
    assert done.returncode == 77 and reason in done.stderr, done.stderr


PRINTS_A_VEC = """//@ compile-flags: -g
//@ gdb-command: run
//@ gdb-command: print numbers
//@ gdb-command: print count
//@ lldb-command: run
//@ lldb-command: v numbers
//@ lldb-command: v count
fn stop() {}
fn main() {
    let numbers = vec![1, 2];
    let count = std::env::args().count();
    stop(); // #break
}
"""


@BOTH
def test_an_edited_printer_and_optimization_each_name_the_variable(lab, debugger):
    lab.write("t.rs", PRINTS_A_VEC)
    configure(lab, debugger, "--compiletest")
    bless(lab)

    sysroot = subprocess.check_output(["rustc", "--print=sysroot"], text=True).strip()
    printers = shutil.copytree(f"{sysroot}/lib/rustlib/etc", lab.root / "printers")
    providers = printers / f"{debugger}_providers.py"
    providers.write_text(providers.read_text().replace("size=", "length="))
    configure(lab, debugger, f"--compiletest --printers {printers}")
    differences = lab.mount() / f"t.rs/{debugger}-nonwindows/.verdict/diff.json"

    def differing_paths():
        assert set(lab.statuses().values()) == {"differ"}
        return [row["path"] for row in json.loads(differences.read_text())["differences"]]

    paths = differing_paths()
    assert ".variables.numbers.value.summary" in paths
    assert all(path.startswith(".variables.numbers") for path in paths)

    configure(lab, debugger, "--compiletest --flag=-O")
    assert any(path.startswith(".variables.count") for path in differing_paths())


def test_gdb_records_displays_and_returned_values_across_crates(lab, drive):
    lab.write("auxiliary/dep.rs", "//@ compile-flags: -g\npub fn twice(n: i32) -> i32 { n * 2 }\n")
    commands = "break dep::twice", "run", "display n", "continue", "finish"
    source = "//@ edition: 2021\n//@ aux-crate: other=dep.rs\n//@ compile-flags: -g\n"
    source += "".join(f"//@ gdb-command: {command}\n" for command in commands)
    source += "fn main() { other::twice(other::twice(3)); }\n"

    done = drive("t.rs", source, "--compiletest")
    assert shown(variables(done)) == {"finish": "12"}
    output = json.loads(done.stdout)["output"]
    assert output["continue"] == ["stopped in dep::twice at dep.rs:2", "1: n = 6"]
    assert output["break dep::twice"][0].startswith("Breakpoint 1 at <address>: file")


def test_a_test_can_turn_the_printers_off(drive):
    source = "//@ disable-gdb-pretty-printers\n" + PRINTS_A_VEC
    seen = variables(drive("t.rs", source, "--compiletest"))
    assert list(seen["numbers"]["value"]["children"]) == ["buf", "len"]


@BOTH
def test_inspect_takes_expressions_and_paths_and_every_stop(drive, debugger):
    source = """mod m { pub static LIMIT: i32 = 5; }
        struct P { x: i32 }
        fn stop() {}
        fn show<T>(item: T) {
            stop(); //@ inspect-each: item
        }
        fn main() {
            let (p, t, v) = (P { x: m::LIMIT + 1 }, (7, 8), vec![9, 10]);
            let r = &p;
            let n = &t.0;
            stop(); //@ inspect: m::LIMIT crate::m::LIMIT p.x r.x *n t.1 v[1] (p.x + 10)
            show(1); show(2); show(true);
        }
    """
    assert shown(variables(drive("t.rs", source, "--variant", debugger))) == {
        **{"item@1": "1", "item@2": "2", "item@3": "true"},
        **{"m::LIMIT": "5", "crate::m::LIMIT": "5", "p.x": "6", "r.x": "6"},
        **{"*n": "7", "t.1": "8", "v[1]": "10", "(p.x + 10)": "16"},
    }


@BOTH
@pytest.mark.parametrize(
    "source",
    [
        "fn unused(x: u8) {\n drop(x); //@ inspect: x\n}\n"
        "fn other(x: u8) {\n drop(x);\n}\nfn main() { other(1) }\n",
        "fn main() { let x = 1; fn unused(x: [u8; 2]) {\n drop(x); //@ inspect: x\n}\n"
        " drop(x);\n}\n",
    ],
    ids=["next", "enclosing"],
)
def test_inspect_never_slides_into_another_function(drive, debugger, source):
    done = ran(drive("t.rs", source, "--variant", debugger))
    assert done.returncode == 2 and "t.rs:2: the program ended without" in done.stderr


@BOTH
def test_record_2_has_reached_types_sorted_maps_and_cut_values(lab, drive, debugger):
    source = """use std::collections::{HashMap, HashSet};
        #[repr(C)] struct Inner { a: u8, b: u32 }
        fn stop() {}
        fn main() {
            let boxed = Box::new(Inner { a: 1, b: 2 });
            let empty: Vec<Inner> = Vec::new();
            let map: HashMap<i32, i32> = (0..12).map(|n| (n, 100 - n)).collect();
            let set: HashSet<i32> = (0..12).collect();
            let inside = Some(set.clone());
            let (borrowed, unit) = (&map, ());
            let fat: &dyn std::fmt::Debug = &5;
            let huge = vec![7; 1_000_000];
            stop(); //@ inspect: boxed empty map set inside borrowed unit fat huge
        }
    """
    options = "--record", "2", "--variant", debugger
    notes = lab.root / "notes"
    seen = variables(drive("t.rs", source, *options, VERDICTFS_NOTES=str(notes)))
    assert "partial" not in json.loads(notes.read_text())
    for name in "boxed", "empty":
        assert seen[name]["reached_types"]["fixture::Inner"]["fields"]["b"]["offset"] == 4
    assert values(seen["set"]) == [str(n) for n in range(12)]
    assert values(seen["huge"]) == ["7"] * 200 + ["more than 10000 children"]
    assert seen == variables(drive("t.rs", source, *options))


def test_record_2_cuts_a_deep_value_short(drive):
    source = DEEP.replace("inspect: list", "inspect: list[0]")
    done = ran(drive("t.c", source, "--record", "2"))
    assert done.returncode == 0 and done.stdout.count("nested more than 500 deep") == 1


@BOTH
def test_an_unreadable_value_is_partial_unless_it_is_allowed(lab, debugger):
    source = "int main(void) {\n int *wild = (int *)0x10000;\n return 0; //@ inspect: wild\n}\n"
    lab.write("t.c", source)
    configure(lab, debugger, "--record 2")
    bless(lab)
    assert set(lab.statuses().values()) == {"partial"}
    assert "couldn't read 'wild'" in lab.run("explain", lab.corpus).stdout

    configure(lab, debugger, "--record 2 --allow-unreadable")
    bless(lab)
    assert set(lab.statuses().values()) == {"agree"}


@BOTH
def test_cpp_is_shown_with_its_librarys_printers(drive, debugger):
    source = """#include <string>
        #include <vector>
        struct Base { int id = 3; virtual ~Base() {} };
        struct Node : Base { Node &self = *this; static Node shared; };
        Node Node::shared;
        int main() {
            std::vector<int> numbers = {4, 5};
            std::string text = "hello";
            Node node;
            return 0; //@ inspect: numbers text node
        }
    """
    seen = variables(drive("t.cpp", source, "--variant", debugger))
    assert values(seen["numbers"]) == ["4", "5"] and seen["numbers"]["providers"]["synthetic"]
    assert "hello" in seen["text"]["value"]["summary"]
    assert seen["node"]["type"]["fields"]["Base"]["fields"]["id"]["offset"] == 8
    assert "0x" not in json.dumps(seen) and "<cut>" not in json.dumps(seen)
