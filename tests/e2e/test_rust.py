"""The whole job: rustc against sprig, through a mount."""

import json
import random
import shutil

import pytest

THE_THREE = ["basics/hello.rs", "basics/macro_rules.rs", "cross-module"]


def use_our_fixtures(lab, repo):
    shutil.rmtree(lab.corpus)
    shutil.copytree(repo / "fixtures/rust", lab.corpus)


def test_our_fixtures_show_agreement_a_difference_and_a_compile_error(lab, repo):
    use_our_fixtures(lab, repo)
    mnt = lab.mount()
    for name in THE_THREE:
        assert (mnt / name / "diff").read_text() == ""
        assert (mnt / name / ".verdict/status").read_text() == "agree\n"
    rejected = mnt / "differences/borrow_conflict.rs"
    assert (rejected / ".verdict/status").read_text() == "differ\n"
    assert json.loads((rejected / "oracle.json").read_text())["errors"]
    assert "E0502" in (rejected / ".verdict/oracle.stderr").read_text()


def test_an_edit_to_a_fixture_or_its_module_shows_in_the_next_read(lab):
    (lab.corpus / "verdictfs.ini").unlink()
    lab.write("crate/src/lib.rs", "pub mod m;")
    mnt = lab.mount()
    for name in "first", "other":
        lab.write("crate/src/m.rs", f"pub fn {name}() {{}}")
        lab.write("a.rs", f"pub fn {name}() {{}}")
        for file in "crate/oracle.json", "crate/sage.json", "a.rs/oracle.json", "a.rs/sage.json":
            assert f'"name": "{name}"' in (mnt / file).read_text()


@pytest.mark.once
def test_the_reference_corpus_has_one_status_in_mount_and_check_and_no_error(lab, rust_ui, request):
    names = sorted(str(path.relative_to(rust_ui)) for path in rust_ui.rglob("*.rs"))
    if request.config.getoption("--whole-corpus"):
        lab.watchdog.cancel()
    else:
        names = random.Random(1).sample(names, 60)
    for name in [*names, "verdictfs.ini"]:
        lab.write(name, (rust_ui / name).read_bytes())
    mnt = lab.mount()
    (mnt / ".verdict/summary").stat()
    mounted = {name: (mnt / name / ".verdict/status").read_text().strip() for name in names}
    assert mounted == lab.statuses("--cache", lab.root / "fresh", timeout=None)
    assert [name for name in names if mounted[name] == "error"] == []
