"""Fixtures that are targets of Cargo packages, in both drivers."""

import json
import os
import shutil
import subprocess

import pytest
from oracle_support import Oracle, brief

DERIVE = """
use proc_macro::TokenStream;
#[proc_macro_derive(Answer)]
pub fn answer(_: TokenStream) -> TokenStream {
    "impl S { pub fn answer() -> u8 { 42 } }".parse().unwrap()
}
"""

BUILD_SCRIPT = """
fn main() {
    let number = std::fs::read_to_string("number.txt").unwrap();
    let path = std::env::var("OUT_DIR").unwrap() + "/made.rs";
    std::fs::write(path, format!("pub const MADE: u8 = {number};")).unwrap();
    println!("cargo::rustc-check-cfg=cfg(scripted)");
    println!("cargo::rustc-cfg=scripted");
    println!("cargo::rustc-env=WORD=hello");
}
"""

SCRIPTED = """
include!(concat!(env!("OUT_DIR"), "/made.rs"));
#[cfg(scripted)] pub const WORD: &str = env!("WORD");
"""

FEATURES = '[features]\ndefault = ["a"]\na = []\nb = []\nc = ["b"]\n'
GATED = "".join(f'#[cfg(feature = "{name}")] pub fn {name}() {{}}\n' for name in "abc")


@pytest.fixture
def oracle(build, tmp_path):
    return Oracle(build, tmp_path)


@pytest.fixture(params=["verdictfs-rustc", "sprig"])
def driver(build, tmp_path, request):
    return Oracle(build, tmp_path, request.param)


def package(place, folder, source, more=""):
    name = folder.split("/")[-1].lstrip(".")
    head = f'[package]\nname = "{name}"\nversion = "1.2.3"\nedition = "2021"\n'
    place.write(f"{folder}/Cargo.toml", head + more)
    return place.write(f"{folder}/src/lib.rs", source)


def needs(name, folder=None):
    return f'[dependencies]\n{name} = {{ path = "../{folder or name}" }}\n'


def names(run):
    return [body.get("name") for item in run.items for body in item.values()]


def edit_keeping_times(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], "a"),
        (["--no-default-features"], ""),
        (["--features", "b"], "ab"),
        (["--no-default-features", "--features=c", "--features=a,b"], "abc"),
        (["--all-features"], "abc"),
    ],
)
def test_features_are_those_that_cargo_turns_on(driver, flags, expected):
    package(driver, "p", GATED, FEATURES)
    assert names(driver.run(*flags, "p/src/lib.rs")) == list(expected)


def test_both_drivers_give_a_package_its_name_and_crate_type(build, oracle):
    package(oracle, "my-lib", "pub fn main(x: u8) -> &'static str { module_path!() }")
    items = oracle.run("my-lib/src/lib.rs").items
    assert "my_lib" in brief(items)
    assert Oracle(build, oracle.folder, "sprig").run("my-lib/src/lib.rs").items == items


@pytest.mark.parametrize("entry", ["src/main.rs", "src/bin/b.rs", "examples/e/main.rs", "odd/o.rs"])
def test_each_kind_of_target_sees_the_library_and_the_variables(oracle, entry):
    package(oracle, "p", "pub fn f(_: &str) {}", '[[bin]]\nname = "o"\npath = "odd/o.rs"\n')
    oracle.write("p/odd/o.rs", "fn main() {}")
    oracle.write(f"p/{entry}", 'fn main() { p::f(env!("CARGO_PKG_VERSION")) }')
    assert "1.2.3" in json.dumps(oracle.run(f"p/{entry}").items)


def test_a_definition_is_named_by_the_crate_that_has_it(build, oracle):
    package(oracle, "deep", "pub struct S; impl S { pub fn one(&self) -> u8 { 1 } }")
    package(oracle, "middle", "pub use deep::S;", needs("deep"))
    renamed = '[dependencies]\nm = { package = "middle", path = "../middle" }\n'
    package(oracle, "p", "pub fn f(s: m::S) -> u8 { s.one() }", renamed)
    assert '"deep"' in json.dumps(oracle.run("p/src/lib.rs").items)

    sprig = Oracle(build, oracle.folder, "sprig").run("p/src/lib.rs")
    assert sprig.items == oracle.run("p/src/lib.rs").items


def test_build_code_runs_only_with_the_flag(driver):
    package(driver, "p", "")
    driver.write("p/build.rs", 'fn main() { std::fs::write("ran", "").unwrap() }')
    package(driver, "derive", DERIVE, "[lib]\nproc-macro = true\n")
    package(driver, "q", "", needs("derive"))
    package(driver, "r", "", needs("p"))
    for name, what in [("p", "build script"), ("q", "procedural macros"), ("r", "build script")]:
        run = driver.run(f"{name}/src/lib.rs")
        assert run.status == 77
        assert what in run.stderr and "--run-build-code" in run.stderr
    assert not (driver.folder / "p/ran").exists()


@pytest.mark.parametrize("more", ["", 'println!("cargo::rerun-if-changed=number.txt");'])
def test_a_build_script_gives_files_cfgs_and_variables(oracle, more):
    package(oracle, "p", SCRIPTED)
    oracle.write("p/build.rs", BUILD_SCRIPT.replace("fn main() {", "fn main() {" + more))
    number = oracle.write("p/number.txt", "17")
    said = brief(oracle.run("--run-build-code", "p/src/lib.rs").items)
    assert "17" in said and "hello" in said

    edit_keeping_times(number, "18")
    assert "18" in brief(oracle.run("--run-build-code", "p/src/lib.rs").items)
    edit_keeping_times(oracle.folder / "p/build.rs", BUILD_SCRIPT.replace("hello", "howdy"))
    assert "howdy" in brief(oracle.run("--run-build-code", "p/src/lib.rs").items)


def test_a_derive_runs_and_nothing_is_written_in_the_tree(oracle):
    oracle.write("w/Cargo.toml", '[workspace]\nmembers = ["p", "derive"]\nresolver = "2"\n')
    macro = package(oracle, "w/derive", DERIVE, "[lib]\nproc-macro = true\n")
    package(oracle, "w/p", "#[derive(derive::Answer)] pub struct S;", needs("derive"))
    before = sorted((oracle.folder / "w").rglob("*"))
    assert "42" in brief(oracle.run("--run-build-code", "w/p/src/lib.rs").items)

    edit_keeping_times(macro, DERIVE.replace("42", "43"))
    assert "43" in brief(oracle.run("--run-build-code", "w/p/src/lib.rs").items)
    assert "root" in oracle.run("w/derive/src/lib.rs").value
    assert sorted((oracle.folder / "w").rglob("*")) == before


def test_an_edit_to_a_file_that_a_macro_reads_for_a_dependency_shows(oracle):
    reader = """
        #[proc_macro] pub fn read(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
            let path = std::env::var("CARGO_MANIFEST_DIR").unwrap() + "/type.txt";
            std::fs::read_to_string(path).unwrap().parse().unwrap()
        }"""
    package(oracle, "m", reader, "[lib]\nproc-macro = true\n")
    package(oracle, "d", "pub fn make() -> m::read!() { 1 }", needs("m"))
    entry = package(oracle, "p", "pub fn f() { d::make(); }", needs("d"))
    for name in "u16", "i64":
        oracle.write("d/type.txt", name)
        assert f'"primitive": "{name}"'.encode() in oracle.run("--run-build-code", entry).stdout


def test_an_outdated_lock_file_stays_as_it_is(oracle):
    package(oracle, "p", "")
    lock = oracle.write("p/Cargo.lock", "version = 3\n")
    assert oracle.run("p/src/lib.rs").items == []
    assert lock.read_text() == "version = 3\n"


@pytest.mark.parametrize("more", [needs("gone"), '[dependencies]\nverdictfs-gone = "1"\n'])
def test_a_missing_dependency_is_a_skip(driver, more):
    package(driver, "p", "", more)
    run = driver.run("p/src/lib.rs")
    assert run.status == 77
    assert "cargo fetch" in run.stderr and "gone" in run.stderr


def test_a_broken_dependency_is_a_skip_and_a_broken_target_a_result(oracle):
    package(oracle, "d", "pub fn f() -> u8 { true }")
    package(oracle, "p", "", needs("d"))
    run = oracle.run("p/src/lib.rs")
    assert run.status == 77 and "mismatched types" in run.stderr
    assert [error["file"] for error in oracle.run("d/src/lib.rs").value["errors"]] == ["lib.rs"]


def test_a_vendored_source_comes_from_the_users_config_and_may_be_edited(oracle):
    source = '[source.crates-io]\nreplace-with = "v"\n[source.v]\ndirectory = "vendor"\n'
    oracle.write("home/config.toml", source)
    oracle.write("vendor/d/.cargo-checksum.json", '{"files": {}}')
    library = package(oracle, "vendor/d", "pub fn f() {}")
    package(oracle, "p", "pub use d::f;", '[dependencies]\nd = "1"\n')
    home = oracle.folder / "home"
    assert "root" in oracle.run("p/src/lib.rs", CARGO_HOME=str(home)).value

    library.write_text("pub fn g() {}")
    assert "errors" in oracle.run("p/src/lib.rs", CARGO_HOME=str(home)).value
    assert [path.name for path in home.iterdir()] == ["config.toml"]


def spy(oracle, tool):
    """A script in tools/ that logs each command line, with cargo's variables, and runs the tool."""
    sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
    real = shutil.which(tool, path=f"{sysroot}/bin") or shutil.which(tool)
    log = oracle.folder / f"{tool}.log"
    script = oracle.write(
        f"tools/{tool}",
        "#!/usr/bin/python3\nimport json, os, sys\n"
        f"with open({str(log)!r}, 'a') as log:\n"
        "    print(json.dumps([sys.argv[1:], dict(os.environ)]), file=log)\n"
        f"os.execv({real!r}, [{real!r}, *sys.argv[1:]])\n",
    )
    script.chmod(0o755)
    log.write_text("")
    return script, lambda: [json.loads(line) for line in log.read_text().splitlines()]


def test_a_file_that_is_no_target_costs_no_run_of_cargo(oracle):
    rustc, _ = spy(oracle, "rustc")
    _, cargo_runs = spy(oracle, "cargo")
    package(oracle, "p", "", FEATURES)
    oracle.write("p/tests/ui/a.rs", GATED)
    assert oracle.run("--rustc", rustc, "p/tests/ui/a.rs").items == []
    assert cargo_runs() == []

    assert oracle.run("--rustc", rustc, "p/src/lib.rs").items == []
    assert cargo_runs() and all("--offline" in argv for argv, _ in cargo_runs())


def test_a_dependency_is_built_once_for_all_members(oracle):
    rustc, rustc_runs = spy(oracle, "rustc")
    oracle.write("Cargo.toml", '[workspace]\nmembers = ["a", "b", "d"]\nresolver = "2"\n')
    package(oracle, "d", "")
    package(oracle, "a", "", needs("d"))
    package(oracle, "b", "", needs("d"))
    for name in "adba":
        assert oracle.run("--rustc", rustc, f"{name}/src/lib.rs").items == []
    assert sum("d/src/lib.rs" in argv for argv, _ in rustc_runs()) == 1


def description(argv, variables):
    """What a rustc command says of its crate, apart from where files are and its hashes."""
    words = iter(argv)
    flags = set()
    for word in words:
        if word in ("-C", "-L"):
            word += next(words)
        elif word.startswith("--") and "=" not in word:
            word += "=" + next(words)
        flags.add(word.rsplit("=", 1)[0] if word.startswith("--extern") else word)
    places = ("--out-dir", "--emit", "--json", "-Cextra-filename", "-Cincremental", "-L")
    places += ("-Cmetadata",)
    kept = {flag for flag in flags if flag.startswith("-") and not flag.startswith(places)}
    ours = ("CARGO_PKG_", "CARGO_CRATE_", "CARGO_MANIFEST_", "CARGO_PRIMARY_", "WORD")
    return kept, {name: value for name, value in variables.items() if name.startswith(ours)}


def test_the_oracle_runs_the_command_that_cargo_check_runs(oracle):
    rustc, rustc_runs = spy(oracle, "rustc")
    package(oracle, "d", "")
    lints = '[lints.rust]\nunsafe_code = "forbid"\n[profile.dev]\npanic = "abort"\n'
    package(oracle, "p", SCRIPTED + GATED, FEATURES + needs("d") + lints)
    oracle.write("p/build.rs", BUILD_SCRIPT)
    oracle.write("p/number.txt", "1")
    assert oracle.run("--rustc", rustc, "--run-build-code", "--features=c", "p/src/lib.rs").items
    ours = next(run for run in rustc_runs() if "-Zunpretty=thir-flat" in run[0])

    check = ["cargo", "check", "--offline", "--features=c"]
    variables = {**os.environ, "RUSTC": str(rustc)}
    subprocess.run(check, cwd=oracle.folder / "p", env=variables, check=True, timeout=120)
    theirs = rustc_runs()[-1]
    assert {'--cfg=feature="b"', "--cfg=scripted", "--extern=d"} <= description(*theirs)[0]
    dump_flags = {flag for flag in description(*ours)[0] if flag.startswith(("-Z", "-o"))}
    assert description(*ours)[0] - dump_flags == description(*theirs)[0]
    assert description(*ours)[1] == description(*theirs)[1]


def test_results_are_stored_and_an_edit_shows_at_the_next_check(lab):
    lab.write("Cargo.toml", '[workspace]\nmembers = ["a", "b", "d"]\nresolver = "2"\n')
    library = package(lab, "d", "pub fn f() {}")
    package(lab, "a", '#[cfg(not(feature = "a"))] pub use d::f;', needs("d"))
    package(lab, "b", "pub use d::f;", needs("d"))
    lab.configure("entries = src/lib.rs", oracle="format = text", subject="format = text")
    lab.driver("oracle", """verdictfs-rustc "$1" | grep -c '^  "root"'""")
    lab.driver("subject", "echo 1")
    assert lab.statuses("-j2") == {"a": "agree", "b": "agree", "d": "agree"}
    lab.runs()
    assert lab.statuses("-j2") == {"a": "agree", "b": "agree", "d": "agree"}
    assert lab.runs() == []

    edit_keeping_times(library, "pub fn g() {}")
    assert lab.statuses("-j2") == {"a": "differ", "b": "differ", "d": "agree"}
    package(lab, "a", '#[cfg(not(feature = "a"))] pub use d::f;', needs("d") + FEATURES)
    assert lab.statuses("-j2") == {"a": "agree", "b": "differ", "d": "agree"}
