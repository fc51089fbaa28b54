"""verdictfs-rustc as a command: flags, files, errors, toolchains and its memo."""

import shutil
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
    oracle.write("p/Cargo.toml", '[package]\nedition = "2015"\n')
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


def test_a_compiler_that_crashes_gives_a_placeholder(oracle):
    run = oracle.on("", "--rustc", str(script(oracle, "crashing", "exit 101")))
    assert "crashes" in brief(run.value["root"])
    assert run.notes["partial"]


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
    assert all(flag in run.stdout for flag in (b"--edition", b"--crate-type", b"--rustc"))
