"""The `ignore` key, and the configs that `init` writes for Cargo and for tests/ui."""

import pytest
from lab import cat, need, sh


@pytest.mark.parametrize(
    "ignore, left",
    [
        ("auxiliary/", {"a.t", "ui/b.t", "ui/auxiliary.t"}),
        ("/auxiliary/", {"a.t", "ui/b.t", "ui/auxiliary.t", "ui/auxiliary/d.t"}),
        ("*.t !b.t", {"ui/b.t"}),
        ("ui/ !b.t", {"a.t", "auxiliary/c.t"}),
    ],
)
def test_what_is_ignored_is_no_fixture(lab, ignore, left):
    for name in "a.t", "auxiliary/c.t", "ui/b.t", "ui/auxiliary.t", "ui/auxiliary/d.t":
        lab.write(name, "1")
    lab.configure(f"ignore = {ignore}")
    assert set(lab.statuses()) == left


def test_an_ignored_file_is_not_mounted_but_is_still_an_input(lab):
    lab.write("a.t", "1")
    lab.write("auxiliary/value.t", "1")
    lab.configure("ignore = auxiliary/", subject="command = cat auxiliary/value.t")
    mnt = lab.mount()
    assert sh("ls", cwd=mnt).stdout == "a.t\n"
    assert sh("ls auxiliary", cwd=mnt).returncode != 0
    assert cat(mnt / "a.t/.verdict/status") == "agree\n"
    lab.write("auxiliary/value.t", "2")
    assert cat(mnt / "a.t/.verdict/status") == "differ\n"


def package(name, more=""):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n{more}'


@pytest.mark.once
@pytest.mark.parametrize("has_root_package", [False, True])
def test_init_makes_each_member_of_a_workspace_a_fixture(lab, has_root_package):
    need("cargo")
    (lab.corpus / "verdictfs.ini").unlink()
    workspace = '[workspace]\nresolver = "2"\nmembers = ["crates/*"]\n'
    lab.write("Cargo.toml", workspace + (package("top") if has_root_package else ""))
    lab.write("src/lib.rs", "pub fn f() {}")
    lab.write("crates/plain/Cargo.toml", package("plain"))
    lab.write("crates/plain/src/main.rs", "fn main() {}")
    lab.write("crates/odd one/Cargo.toml", package("odd", '[lib]\npath = "odd.rs"\n'))
    lab.write("crates/odd one/odd.rs", "pub fn f() {}")
    lab.write("scripts/stray.rs", "fn main() {}")

    assert lab.run("init", lab.corpus).returncode == 0
    members = {"crates/plain", "crates/odd one/odd.rs"}
    assert set(lab.statuses()) == members | ({"src/lib.rs"} if has_root_package else set())
    assert not (lab.corpus / "Cargo.lock").exists()


def test_init_names_a_manifest_that_cargo_cannot_read(lab):
    need("cargo")
    (lab.corpus / "verdictfs.ini").unlink()
    lab.write("Cargo.toml", "[package")
    done = lab.run("init", lab.corpus)
    assert done.returncode == 2 and "Cargo.toml: cargo can't read it" in done.stderr
    assert not (lab.corpus / "verdictfs.ini").exists()


@pytest.mark.once
def test_the_compiletest_template_runs_a_test_with_its_auxiliary(lab):
    (lab.corpus / "verdictfs.ini").unlink()
    lab.write("ui/auxiliary/helper.rs", "pub fn f() {}")
    lab.write("ui/a.rs", "//@ aux-build:helper.rs\nextern crate helper;\nfn main() { helper::f() }")
    assert lab.run("init", "--template", "compiletest", lab.corpus).returncode == 0
    assert lab.statuses() == {"ui/a.rs": "agree"}


@pytest.mark.once
@pytest.mark.parametrize(
    "manifest, status",
    [
        ('[package]\nedition = "2015"\n', "agree"),
        ('[package]\nname = "p"\nedition = "2015"\n', "agree"),
        ('[package]\nname = "p"\nedition = "2015"\n[features]\ndefault = []\n', "partial"),
    ],
)
def test_a_package_that_cargo_rejects_still_has_its_edition(lab, manifest, status):
    (lab.corpus / "verdictfs.ini").unlink()
    lab.write("Cargo.toml", "[workspace]\nmembers = []\n")
    lab.write("p/Cargo.toml", manifest)
    lab.write("p/src/lib.rs", "pub fn async() {}")
    assert lab.statuses() == {"p": status}
    assert '"root"' in cat(lab.mount() / "p/oracle.json")
