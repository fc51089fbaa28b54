"""verdictfs-rustc gives the same bytes wherever it runs, and on each release that it knows."""

import json
import os
import shutil

import pytest
from lab import need, sh
from oracle_support import Oracle


def entries(folder):
    roots = [*folder.rglob("src/lib.rs"), *folder.rglob("src/main.rs")]
    files = [path for path in folder.rglob("*.rs") if "src" not in path.relative_to(folder).parts]
    assert len(roots) >= 2 and len(files) >= 10
    return sorted(roots + files)


@pytest.fixture(scope="module")
def expected(build, repo, tmp_path_factory):
    oracle = Oracle(build, tmp_path_factory.mktemp("here"))
    folder = repo / "fixtures/rust"
    runs = {path.relative_to(folder): oracle.run(path) for path in entries(folder)}
    assert {run.status for run in runs.values()} == {0, 77}
    return {name: (run.status, run.stdout) for name, run in runs.items()}


def differing(expected, run):
    runs = {name: run(name) for name in expected}
    return [str(name) for name, run in runs.items() if (run.status, run.stdout) != expected[name]]


def test_another_folder_gives_the_same_bytes(build, repo, tmp_path, expected):
    folder = shutil.copytree(repo / "fixtures/rust", tmp_path / "else where")
    assert differing(expected, Oracle(build, folder).run) == []


def test_other_releases_give_the_same_bytes(build, repo, tmp_path, expected):
    compilers = list(filter(None, os.environ.get("VERDICTFS_TEST_RUSTCS", "").split(":")))
    if not compilers:
        pytest.skip("VERDICTFS_TEST_RUSTCS names no other rustc")
    oracle, folder = Oracle(build, tmp_path), repo / "fixtures/rust"
    for rustc in compilers:
        for name in differing(expected, lambda name: oracle.run("--rustc", rustc, folder / name)):
            # The library changed here: from 1.96 on, AtomicUsize is an alias of Atomic<usize>.
            assert "AtomicUsize" in (folder / name).read_text(), (rustc, name)
            run = oracle.run("--rustc", rustc, folder / name)
            assert "root" in run.value and b'"unsupported"' not in run.stdout, (rustc, name)


def test_the_canary_is_what_a_tested_release_prints(build, repo, tmp_path):
    source = repo / "src/drivers/rustc/canary.rs"
    run = Oracle(build, tmp_path).run("--edition", "2021", source)
    assert run.value == json.loads(source.with_suffix(".json").read_text())


@pytest.mark.once
@pytest.mark.parametrize("flags", ["", "--sage"])
@pytest.mark.parametrize(
    "change, status", [("cat", "agree"), ("sed s/bounds:/limits:/", "partial")]
)
def test_an_unknown_release_whose_dumps_have_changed_gives_no_agreement(lab, flags, change, status):
    need("rustc")
    real = sh("rustc --print sysroot").stdout.strip() + "/bin/rustc"
    rustc = lab.script(
        "rustc",
        f"""case "$*" in
            --version) echo rustc 1.999.0 ;;
            *hir-tree*) {real} "$@" | {change} ;;
            *) exec {real} "$@" ;;
        esac""",
    )
    lab.write("a.rs", "pub fn f() {}")
    command = f"command = verdictfs-rustc {flags} --rustc {rustc} {{entry}}"
    lab.configure("files = *.rs", command, command)
    row = json.loads(lab.check("--json").stdout)
    assert row["status"] == status
    assert ("rustc 1.999.0 is untested" in row.get("reason", "")) == (status == "partial")


@pytest.mark.parametrize(
    "dump, field, source",
    [
        ("hir-tree", "asyncness", "pub fn f() {}"),
        ("hir-tree", "predicates", "pub fn f<T>() where T: Copy {}"),
        ("hir-tree", "mutbl", "pub fn f(_: &mut u8) {}"),
        ("hir-tree", "disr_expr", "pub enum E { A = 1 }"),
        ("hir-tree", "guard", "pub fn f(a: u8) { match a { _ if a > 1 => {} _ => {} } }"),
        ("thir-flat", "stmts", "pub fn f() { let _a = 1; }"),
    ],
)
def test_a_field_that_a_dump_lacks_is_a_placeholder(build, lab, tmp_path, dump, field, source):
    need("rustc")
    real = sh("rustc --print sysroot").stdout.strip() + "/bin/rustc"
    rustc = lab.script(
        "rustc",
        f"""case "$*" in
            *{dump}*) {real} "$@" | sed 's/ {field}: / renamed: /' ;;
            *) exec {real} "$@" ;;
        esac""",
    )
    run = Oracle(build, tmp_path).on(source, "--rustc", rustc)
    assert f"rustc gives no field `{field}`".encode() in run.stdout
    assert run.notes["partial"]
