"""What sprig does with programs that it can't handle: it says so, and ends."""

import json
import re
import subprocess

import pytest


@pytest.fixture
def sprig(build, tmp_path):
    def run(source, *flags):
        (tmp_path / "p.rs").write_bytes(source if isinstance(source, bytes) else source.encode())
        command = [build / "sprig", *flags, tmp_path / "p.rs"]
        return subprocess.run(command, capture_output=True, text=True, timeout=60)

    return run


def placeholders(result):
    assert result.returncode == 0, result.stderr
    return re.findall(r'"unsupported": "(.*)"', result.stdout)


DOUBLING = "".join(f"let a{i + 1} = (a{i}, a{i});" for i in range(60))
CASES = {
    "macro `core::arch::asm!`": 'fn f() { unsafe { core::arch::asm!("nop") } }',
    "source that is not UTF-8": b"fn f() {} \xff",
    "module that includes itself": '#[path = "p.rs"] mod again;',
    "types that hold each other": "struct A(B); struct B(A);",
    "const that sprig can't evaluate": "struct S([u8; 1.5 as usize]);",
    "supertrait limit": "trait T0 { type X; } fn f<A: T80>(a: A::X) {}"
    + "".join(f"trait T{i + 1}: T{i} {{}}" for i in range(80)),
    "nesting limit": "fn f() {" + "(" * 100_000 + ")" * 100_000 + "}",
    "macro recursion limit": '#![recursion_limit = "9999"] macro_rules! m { () => { m!(); } } m!();',
    "expansion limit": "macro_rules! m { ($($t:tt)*) => { m!($($t)* $($t)*); } } m!(a);",
    "inference limit": "fn f(a0: u8) {" + DOUBLING + "}",
}


@pytest.mark.parametrize("construct", CASES)
def test_a_placeholder_names_the_construct(sprig, construct):
    assert construct in placeholders(sprig(CASES[construct]))


UNHANDLED = "macro `core::arch::asm!`"


def test_an_unhandled_body_leaves_the_other_items_whole(sprig):
    first, second = json.loads(sprig(CASES[UNHANDLED] + "fn b() {}").stdout)["root"]["items"]
    assert first["fn"]["body"] == {"unsupported": UNHANDLED}
    assert "block" in second["fn"]["body"]


def test_a_list_of_errors_says_when_it_may_be_incomplete(sprig):
    errors = json.loads(sprig("fn b() { nope }" + CASES[UNHANDLED]).stdout)["errors"]
    assert errors[0]["column"] == 10
    assert errors[1:] == [{"unsupported": UNHANDLED}]


def test_the_edition_flag_is_only_a_default(sprig):
    assert not placeholders(sprig("fn async() {}", "--edition", "2015"))
    assert "not a keyword" in sprig("//@ edition: 2018\nfn async() {}", "--edition", "2015").stderr


def test_a_binary_needs_a_main(sprig):
    assert not placeholders(sprig("fn f() {}", "--crate-type", "lib"))
    assert placeholders(sprig("fn f() {}", "--crate-type", "bin"))


def test_a_bad_flag_is_named(sprig):
    result = sprig("", "--crate-type", "exe")
    assert result.returncode == 2 and "'exe'" in result.stderr


def test_a_sample_of_the_corpus_gives_json_and_no_false_error(build, rust_ui):
    for entry in sorted(rust_ui.rglob("*.rs"))[::25]:
        command = [build / "sprig", "--edition", "2015", entry]
        result = subprocess.run(command, capture_output=True, check=True, timeout=60)
        value = json.loads(result.stdout)
        if entry.is_relative_to(rust_ui / "accept") and "fn main" in entry.read_text():
            assert "root" in value, entry
