"""verdictfs-rustc as a command: flags, files, errors, toolchains and its memo."""

import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from oracle_support import Oracle, brief

PROGRAM = 'fn main() { let v = Vec::<u8>::new(); println!("{:?}", v == [1]); }\n'
KEYWORD_SINCE_2018 = "fn async() {}\n"


@pytest.fixture
def oracle(build, tmp_path):
    return Oracle(build, tmp_path)


@pytest.fixture(scope="module")
def real_rustc():
    sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
    return Path(sysroot, "bin/rustc")


def script(oracle, name, body):
    path = oracle.write(name, f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def spans(run):
    return [tuple(span.values()) for span in run.value["errors"]]


def test_errors_are_sorted_spans_in_characters(oracle):
    oracle.write("p/src/main.rs", 'mod a;\nfn main() { let é: u8 = "é"; }\n')
    oracle.write("p/src/a.rs", "fn f() -> u8 { true }\n")
    run = oracle.run(oracle.folder / "p/src/main.rs")
    assert spans(run) == [("a.rs", 1, 16, 1, 20), ("main.rs", 2, 25, 2, 28)]
    assert "mismatched types" in run.stderr
    assert str(oracle.folder) not in run.stderr


def test_a_borrow_error_is_an_error(oracle):
    assert spans(oracle.on("fn f(s: String) { drop(s); drop(s); }")) == [("a.rs", 1, 33, 1, 34)]


def test_an_error_in_a_library_macro_is_at_its_call(oracle):
    run = oracle.on("struct S;\nfn f() { assert_eq!(S, S); }")
    assert set(spans(run)) == {("a.rs", 2, 10, 2, 26)}
    assert " /" not in run.stderr


@pytest.mark.parametrize("feature", ["never_type", "rust1"])
def test_a_feature_attribute_gets_the_answer_of_plain_rustc(oracle, feature):
    run = oracle.on(f"#![feature({feature})]\nfn main() {{}}")
    plain = subprocess.run(["rustc", "--emit=metadata", "a.rs"], cwd=oracle.folder, check=False)
    assert ("errors" in run.value) == (plain.returncode != 0)


def test_the_flag_gives_only_the_default_edition(oracle):
    assert "errors" in oracle.on(KEYWORD_SINCE_2018).value
    assert "root" in oracle.on(KEYWORD_SINCE_2018, "--edition", "2015").value
    assert "errors" in oracle.on("//@ edition:2018\n" + KEYWORD_SINCE_2018, "--edition=2015").value
    oracle.write("p/Cargo.toml", '[package]\nname = "p"\nedition = "2015"\n')
    oracle.write("p/src/lib.rs", KEYWORD_SINCE_2018)
    assert "root" in oracle.run("--edition=2021", "p/src/lib.rs").value


def test_a_program_needs_main_only_if_it_is_said_to_be_a_binary(oracle):
    assert oracle.on("").items == []
    assert "errors" in oracle.on("fn f() {}", "--crate-type", "bin").value


@pytest.mark.parametrize(
    "name", ["a b.rs", "a.b.rs", "-o.rs", "@x.rs", "é: 1:2 (#3){.rs", "no-suffix"]
)
def test_the_name_of_the_entry_changes_nothing(oracle, name):
    oracle.write(f"odd dir/{name}", PROGRAM)
    assert oracle.run(f"odd dir/{name}").items == oracle.on(PROGRAM).items
    oracle.write(f"odd dir/{name}", "fn main() { 1 }")
    assert spans(oracle.run(f"odd dir/{name}")) == [(name, 1, 13, 1, 14)]


def test_a_bom_a_shebang_and_crlf_change_nothing(oracle):
    source = 'fn f() -> &\'static str {\n"a\nb"\n}\n'
    saved = "\ufeff#!/usr/bin/env run\r\n" + source.replace("\n", "\r\n")
    assert oracle.on(saved).items == oracle.on(source).items


def test_notes_give_positions_and_the_version(oracle):
    oracle.write("p/lib.rs", "mod m;\n")
    oracle.write("p/m.rs", "\nfn f() {}\n")
    notes = oracle.run("p/lib.rs").notes
    assert notes["spans"][".root.items[0].mod.items[0]"] == "p/m.rs:2:1"
    assert notes["meta"]["rustc"] == subprocess.check_output(["rustc", "-V"], text=True).split()[1]


def test_notes_give_the_position_of_each_error(oracle):
    notes = oracle.on("\nfn f() -> u8 { true }\nfn g() -> u8 { () }\n").notes
    assert [notes["spans"][path] for path in (".errors", ".errors[0]", ".errors[1]")] == [
        "a.rs:2:16",
        "a.rs:2:16",
        "a.rs:3:16",
    ]


def test_notes_list_the_compiler_and_the_sources(oracle, real_rustc):
    oracle.write("p/src/lib.rs", '#[path = "../../m.rs"] mod m;')
    oracle.write("m.rs", "fn f() {}")
    oracle.write("p/Cargo.toml", '[package]\nname = "p"\n')
    inputs = oracle.run("--rustc", real_rustc, "p/src/lib.rs").notes["inputs"]
    paths = {(oracle.folder / path).resolve() for path in inputs}
    assert {real_rustc.resolve(), oracle.folder / "m.rs", oracle.folder / "p/Cargo.toml"} <= paths
    assert any(path.name.startswith("librustc_driver-") and path.exists() for path in paths)


def test_nothing_is_left_beside_the_fixture_or_in_tmpdir(oracle):
    (oracle.folder / "tmp").mkdir()
    assert oracle.on(PROGRAM, TMPDIR=str(oracle.folder / "tmp")).items
    assert sorted(path.name for path in oracle.folder.rglob("*")) == ["a.rs", "notes.json", "tmp"]


def test_the_memo_changes_no_result_when_it_is_new_damaged_or_unwritable(oracle):
    memo = oracle.folder / "memo"
    expected = oracle.on(PROGRAM, VERDICTFS_MEMO=str(memo)).items
    (file,) = memo.iterdir()
    assert "alloc::vec::Vec" in file.read_text()
    assert oracle.on(PROGRAM, VERDICTFS_MEMO=str(memo)).items == expected
    file.write_text(file.read_text().replace("alloc::vec::Vec", "alloc::vec::Bad"))
    assert oracle.on(PROGRAM, VERDICTFS_MEMO=str(memo)).items == expected
    assert oracle.on(PROGRAM, VERDICTFS_MEMO=str(file / "below")).items == expected


def test_a_plain_program_costs_two_runs_of_rustc(oracle, real_rustc):
    log = oracle.folder / "log"
    wrapper = script(oracle, "counting", f'echo "$1" >> "{log}"; exec "{real_rustc}" "$@"')
    assert oracle.on("fn f(a: u8) -> u8 { a + 1 }", "--rustc", str(wrapper)).items
    assert [word for word in log.read_text().split() if word != "--version"] == ["--crate-name"] * 2


def test_a_change_of_rustups_default_is_seen(oracle, real_rustc):
    script(oracle, "bin/rustup", "exit 9")
    (oracle.folder / "bin/rustc").symlink_to("rustup")
    script(oracle, "home/toolchains/good/bin/rustc", f'exec "{real_rustc}" "$@"')
    script(oracle, "home/toolchains/bad/bin/rustc", "exit 7")
    for name, status in [("good", 0), ("bad", 2)]:
        oracle.write("home/settings.toml", f'default_toolchain = "{name}"\n\n[overrides]\n')
        run = oracle.on(
            "", "--rustc", "bin/rustc", RUSTUP_HOME=str(oracle.folder / "home"), RUSTUP_TOOLCHAIN=""
        )
        assert run.status == status, run.stderr
        assert status or str(oracle.folder / "home/settings.toml") in run.notes["inputs"]


def wrapped(oracle, real_rustc, cases):
    """rustc, but for the `case` branches, which see all its arguments."""
    return str(script(oracle, "wrapped", f'case "$*" in {cases};; esac; exec "{real_rustc}" "$@"'))


def test_a_compiler_that_crashes_on_the_program_gives_a_placeholder(oracle, real_rustc):
    run = oracle.on("", "--rustc", wrapped(oracle, real_rustc, "*a.rs) exit 101"))
    assert "crashes" in brief(run.value["root"])
    assert run.notes["partial"]


@pytest.mark.parametrize("fault", ["exit 101", "kill -ABRT $$", 'set -- --sysroot=. "$@"'])
def test_a_compiler_that_compiles_nothing_is_trouble(oracle, real_rustc, fault):
    rustc = wrapped(oracle, real_rustc, f"*.rs) ulimit -c 0; {fault}")
    run = oracle.on(PROGRAM, "--rustc", rustc)
    assert (run.status, run.stdout) == (2, b"")
    assert "can't compile an empty program" in run.stderr


@pytest.mark.parametrize("name", ["KILL", "TERM"])
def test_the_driver_dies_of_the_signal_that_ends_rustc(oracle, real_rustc, name):
    (oracle.folder / "tmp").mkdir()
    rustc = wrapped(oracle, real_rustc, f"*hir-tree*) kill -{name} $$")
    run = oracle.on(PROGRAM, "--rustc", rustc, TMPDIR=str(oracle.folder / "tmp"))
    assert (run.status, run.stdout) == (-signal.Signals[f"SIG{name}"], b"")
    assert list((oracle.folder / "tmp").iterdir()) == []


@pytest.mark.parametrize(("version", "count"), [("1.90.1", 0), ("1.9.0", 1), ("1.90.0-beta.2", 1)])
def test_an_untested_release_gets_one_warning(oracle, real_rustc, version, count):
    rustc = wrapped(oracle, real_rustc, f"--version) echo rustc {version}; exit")
    run = oracle.on("//@ revisions: a b\n", "--rustc", rustc)
    assert list(run.value["revisions"]) == ["a", "b"]
    assert run.stderr.count(f"rustc {version} is untested") == count


def test_a_test_that_is_marked_as_failing_costs_one_run_and_the_mark_decides_nothing(
    oracle, real_rustc
):
    rustc = wrapped(oracle, real_rustc, "*a.rs) echo run >> log")
    assert spans(oracle.on("fn main() { 1 } //~ ERROR mismatched", "--rustc", rustc))
    assert (oracle.folder / "log").read_text() == "run\n"
    assert oracle.on("fn main() {} //~ ERROR mismatched").items


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--rustc", "/no/rustc", "a.rs"], "/no/rustc: no such program; install Rust"),
        (["--rustc", shutil.which("false"), "a.rs"], "exited with status 1"),
        (["missing.rs"], "missing.rs"),
        (["--edition", "2000", "a.rs"], "unknown edition '2000'"),
        (["--crate-type", "nonsense", "a.rs"], "unknown crate type 'nonsense'"),
        ([], "name a Rust file"),
    ],
)
def test_trouble_is_exit_2_with_its_cause(oracle, args, message):
    oracle.write("a.rs", "fn main() {}")
    run = oracle.run(*args)
    assert (run.status, run.stdout) == (2, b"")
    assert message in run.stderr


def test_help_names_every_flag(oracle):
    run = oracle.run("--help")
    assert run.status == 0
    flags = "--edition --crate-type --rustc --signatures --sage".split()
    assert all(flag.encode() in run.stdout for flag in flags)
