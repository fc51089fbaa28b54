"""Test files as the Rust project writes them, Cargo's editions and --signatures, in both drivers."""

import json
import shutil

import pytest
from oracle_support import brief, names

KEYWORD_SINCE_2018 = "fn async() {}\n"


@pytest.mark.parametrize(
    ("line", "compiles"),
    [
        ("//@ edition: 2015", True),
        ("  //@edition:2015..2021", True),
        ("//@ edition: ..2021", True),
        ("//@ edition: 2018..", False),
        ("//@ compile-flags: --edition 2015", True),
        ("// //@ edition: 2015", False),
    ],
)
def test_an_edition_is_a_year_or_the_start_of_a_range(oracle, line, compiles):
    assert ("root" in oracle.on(f"{line}\n{KEYWORD_SINCE_2018}").value) == compiles


def test_revisions_are_keys_in_order_with_spans_to_match(driver):
    run = driver.on(
        "//@ revisions: Two-b one\n//@ revisions: bad\n//@[one, bad] compile-flags: --cfg more\n"
        "#[cfg(two_b)] fn two() {}\n#[cfg(more)] fn more() {}\n#[cfg(bad)] fn f() -> u8 { true }\n"
    )
    revisions = run.value["revisions"]
    assert list(revisions) == ["Two-b", "one", "bad"]
    assert names(revisions["Two-b"]["root"]["items"]) == ["two"]
    assert names(revisions["one"]["root"]["items"]) == ["more"]
    assert [error["line"] for error in revisions["bad"]["errors"]] == [6]
    assert run.notes["spans"]['.revisions["Two-b"].root.items[0]'].startswith("a.rs:4:")
    assert run.notes["spans"][".revisions.bad.errors[0]"] == "a.rs:6:28"
    assert "partial" not in run.notes


def test_a_revision_that_is_skipped_is_a_placeholder_unless_all_are(driver):
    source = "//@ revisions: old new\n//@[new] compile-flags: -Znext-solver\n"
    run = driver.on(source)
    assert run.value["revisions"]["old"]["root"]["items"] == []
    assert "-Znext-solver" in run.value["revisions"]["new"]["root"]["unsupported"]
    assert run.notes["partial"]
    assert driver.on(source + "//@[old] only-windows\n").status == 77


@pytest.mark.parametrize(
    "directive",
    [
        "ignore-linux not here",
        "ignore-test",
        "ignore-backends: llvm",
        "ignore-the-unheard-of",
        "only-windows",
        "only-nightly",
        "needs-sanitizer-address",
        "frobnicate: yes",
        "edition: future",
        "revisions: a a",
        "proc-macro: m.rs",
        "aux-crate: priv:m=m.rs",
        "rustc-env: RUSTC_ICE=.",
        "rustc-env: LD_DEBUG_OUTPUT=log",
        "rustc-env: A={{src-base}}",
        "compile-flags: --test",
        "compile-flags: --cfg",
        "compile-flags: -o out",
        "compile-flags: --out-dir=.",
        "compile-flags: -O --emit=dep-info=out",
        "compile-flags: -C incremental=out",
        "compile-flags: -Zdump-mir-dir=out",
        "compile-flags: @flags",
    ],
)
def test_what_is_not_honoured_is_the_same_skip_in_both_drivers(oracle, sprig, directive):
    ours, theirs = (each.on(f"//@ {directive}\nfn main() {{}}\n") for each in (oracle, sprig))
    assert (ours.status, ours.stdout) == (77, b"")
    assert directive in ours.stderr
    assert (theirs.status, theirs.stderr) == (77, ours.stderr)


def test_directives_that_hold_or_concern_only_running_change_nothing(driver):
    lines = "run-pass|ignore-windows why|ignore-wasm32-bare|ignore-backends: gcc|only-linux|"
    lines += 'needs-unwind|normalize-stderr: "{{" -> ""|exec-env: A=b|compile-flags: -g -C lto|'
    header = "".join(f"//@ {line}\n" for line in lines.split("|"))
    assert driver.on(header + "fn f() {}").items == driver.on("fn f() {}").items


def test_flags_reach_rustc(oracle):
    source = '#[cfg(all(k = "a b", not(debug_assertions)))] fn f() {}\n'
    flags = "//@ compile-flags: --cfg 'k=\"a b\"' -C opt-level=2\n"
    assert names(oracle.on(flags + source).items) == ["f"]
    assert oracle.on(flags + "//@ compile-flags: -D dead-code\n" + source).value["errors"]
    assert "errors" in oracle.on("//@ compile-flags: --crate-type=bin\n").value


def test_the_value_of_a_flag_is_never_a_file_of_flags(oracle):
    oracle.write("flags", "unused\n--emit=dep-info=written\n")
    assert oracle.on("//@ compile-flags: -A @flags -Csave-temps\nfn main() {}").status == 0
    assert sorted(path.name for path in oracle.folder.iterdir()) == ["a.rs", "flags", "notes.json"]


def test_variables_reach_rustc(oracle):
    source = '//@ rustc-env:GREETING=a=b c\nconst S: &str = env!("GREETING");\n'
    assert "a=b c" in json.dumps(oracle.on(source).items)
    unset = '//@ unset-rustc-env:GREETING\nconst S: &str = env!("GREETING");\n'
    assert oracle.on(unset, GREETING="x").value["errors"]


def test_sprig_names_a_flag_that_needs_a_whole_compiler(sprig):
    run = sprig.on("//@ compile-flags: --check-cfg=cfg(a)\nfn f() {}")
    assert run.value == {"root": {"unsupported": "rustc's flag --check-cfg=cfg(a)"}}


def test_auxiliary_crates_are_built_with_their_own_directives(oracle):
    oracle.write("t/auxiliary/in-ner.rs", "//@ edition: 2015\npub fn make() {} pub fn async() {}")
    oracle.write(
        "t/auxiliary/outer.rs",
        "//@ aux-build: in-ner.rs\nextern crate in_ner;\npub use in_ner::make;",
    )
    oracle.write("t/a.rs", "//@ aux-crate: other=outer.rs\nfn f() { other::make() }")
    run = oracle.run("t/a.rs")
    assert '"krate": "in_ner"' in json.dumps(run.items)
    assert {"t/auxiliary/in-ner.rs", "t/auxiliary/outer.rs"} <= set(run.notes["inputs"])
    assert len(list((oracle.folder / "t").rglob("*"))) == 4


def test_an_edit_to_an_auxiliary_type_is_not_hidden_by_the_memo(oracle):
    for module in "first", "second":
        oracle.write("auxiliary/b.rs", f"mod {module} {{ pub struct S; }} pub use {module}::S;")
        run = oracle.on("//@ aux-build: b.rs\nextern crate b;\nfn f(s: b::S) { let t = s; }")
        assert json.dumps(run.items).count(f'"{module}"') == 2


def test_an_error_in_an_auxiliary_macro_has_a_relative_path(oracle):
    oracle.write("t/auxiliary/b.rs", "#[macro_export] macro_rules! m { () => { 1 + true } }")
    oracle.write("t/a.rs", "//@ aux-build: b.rs\nextern crate b;\nfn f() { b::m!(); }")
    assert [error["file"] for error in oracle.run("t/a.rs").value["errors"]] == ["auxiliary/b.rs"]


@pytest.mark.parametrize("source", [None, "fn", "//@ aux-build: b.rs\nextern crate b;"])
def test_an_auxiliary_crate_that_is_missing_broken_or_circular_is_a_skip(oracle, source):
    if source:
        oracle.write("auxiliary/b.rs", source)
    run = oracle.on("//@ aux-build: b.rs\n")
    assert run.status == 77
    assert "//@ aux-build: b.rs" in run.stderr


@pytest.mark.parametrize(
    ("manifest", "compiles"),
    [
        ('[package]\nname = "p"\n[package.metadata]\nedition = "2021"\n', True),
        ("\ufeff[ package ] # p\r\nname='p'\r\nedition='2018' # new\r\n", False),
        ('[package]\nname = "p"\ndescription = """\nedition = "2021"\n[x]\n"""\nedition = "2015"\n', True),
        ('[package]\nname = "p"\nedition.workspace = true\n', True),
        ('package = { name = "p", edition = { workspace = true } }\n', True),
        ('[package]\nname = "p"\nedition.workspace = true\n[workspace.package]\nedition = "2018"\n', False),
    ],
)
def test_a_package_has_the_edition_that_cargo_gives_it(oracle, manifest, compiles):
    oracle.write("Cargo.toml", '[workspace]\nmembers = ["crates/p"]\npackage.edition = "2015"\n')
    oracle.write("crates/p/Cargo.toml", manifest)
    oracle.write("crates/p/src/lib.rs", KEYWORD_SINCE_2018)
    assert ("root" in oracle.run("crates/p/src/lib.rs").value) == compiles


def test_an_edition_that_no_workspace_gives_is_trouble(driver):
    driver.write("Cargo.toml", "[workspace]\n")
    driver.write("p/Cargo.toml", '[package]\nname = "p"\nedition.workspace = true\n')
    driver.write("p/src/lib.rs", "")
    run = driver.run("p/src/lib.rs")
    assert run.status == 2
    assert "p/Cargo.toml" in run.stderr and "workspace.package.edition" in run.stderr


def test_directives_are_read_through_a_bom_and_crlf(driver):
    source = "//@ revisions: a b\n//@[a] edition: 2015\n#[cfg(a)] fn f() {}\n"
    assert driver.on("\ufeff" + source.replace("\n", "\r\n")).value == driver.on(source).value


def test_signatures_do_not_depend_on_bodies(oracle, sprig):
    source = "fn f(a: u8) -> S {{ {} S }}\nstruct S;\nconst C: u8 = {};\nstatic Z: u8 = {};\n"
    plain = oracle.on(source.format("", 1, 2), "--signatures")
    assert "body" not in brief(plain.value["root"]["items"])
    for each in oracle, sprig:
        run = each.on(source.format("struct Inner; let b = || a;", 3, 4), "--signatures")
        assert run.stdout == plain.stdout
        assert run.notes["partial"] == ["bodies"]


def test_our_fixtures_mount_as_they_are(lab, repo):
    shutil.rmtree(lab.corpus)
    shutil.copytree(repo / "fixtures/rust/directives", lab.corpus)
    mnt = lab.mount()
    expected = dict(revisions="agree", edition="agree", only_windows="skip", aux_build="agree")
    found = {name: (mnt / f"{name}.rs/.verdict/status").read_text().strip() for name in expected}
    assert found == expected
    assert "unsupported" not in (mnt / "aux_build.rs/oracle.json").read_text()
