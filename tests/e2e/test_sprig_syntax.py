"""sprig beside the real oracle on syntax errors, AST validation, feature gates and attributes."""

import json
import subprocess

import pytest

# Each line has a fault of its own, after which rustc goes on.
LITERALS = r"""
const A: &str = "\q and \x80";
const B: char = 'ab';
const C: &str = "\u{d800} \u{12";
const D: &[u8] = b"é";
const E: u8 = 0b102;
const F: u8 = 0x;
const G: u8 = 1u7;
const H: u128 = 340282366920938463463374607431768211456;
const I: u8 = 1；
"""

BODIES = """
fn a() { let x = 1 let y = 2; }
fn b() { let _ = ; }
fn c() { drop(1 +); }
fn d() { let _: u8 = "later errors are found too"; }
fn e(x: u8) { match x { 0 => () 1 => (), _ => () } }
fn f(x: u8) -> bool { 1 < x < 3 }
fn g(x: bool) -> bool { x and x }
fn h() { for i 0..3 { drop(i) } }
fn i() { let match = 1; }
fn j() { let _ = std:mem::size_of::<u8>(); }
fn k() { let mut (a, b) = (1, 2); }
fn l() { let _ = 1..=; }
fn m(x: u8) { if x == 1 return; }
fn n() { let Some(_) = if true { Some(1) } else { None } else { return }; }
fn o(x: &u8) { match x { &0..=9 => (), _ => () } }
fn p(x: i8) -> bool { x<-1 }
fn q(x: u8) { println!("{}" x); }
fn s() { struct S { a: u8, b: u8 } let _ = S { a: 1 b: 2 }; }
"""

ITEMS = """
fn a(): u8 { 1 }
fn b(x: *u8) {}
unsafe const fn c() {}
struct D { a: u8 b: u8 }
struct E {};
trait F { struct Inner; }
const G = 1;
const mut H: u8 = 1;
fn i() { #![allow(unused)] let _ = 1; #![allow(unused)] let _ = 2; }
"""

VALIDATION = """
fn a();
trait B { pub fn b(); }
trait C { const fn c(); }
enum D { pub V }
extern "C" { fn e((a, b): (u8, u8)); }
trait F { fn f(mut x: u8); }
static G: u8;
type H: Copy = u8;
fn i(_: impl Into<impl Copy>) {}
fn j(&self) {}
macro_rules! k { () => { 1; } } fn l() -> u8 { k!() }
"""

GATES = """
trait A { type T = u8; }
auto trait B {}
fn d(_: Option<!>) {}
fn e() { let _ = #[allow(unused)] 1; }
#[optimize(size)] fn f() {}
#[cfg(overflow_checks)] fn g() {}
use std::iter::Step;
fn h(_: impl std::iter::TrustedLen) {}
fn i() { [1].iter().intersperse(&0); }
"""

ATTRIBUTES = """
#[inline] struct A;
#[inline(sometimes)] fn b() {}
#[repr(u8)] struct C(u8);
#[repr(align(3))] struct D(u8);
#[repr(fast)] struct E(u8);
#[derive(Clone)] fn f() {}
#[must_use(why)] fn g() {}
#[allow(level = "high")] fn h() {}
#[unsafe(cold)] fn i() {}
#[cfg(a::b)] fn j() {}
#[cfg(some(unix))] fn k() {}
#[deprecated(since)] fn l() {}
#[link(kind = "static")] extern "C" {}
#[inline = "yes"] fn m() {}
fn n(#[cold] _: u8) {}
"""

# rustc stops at these.
FATAL = {
    "unclosed delimiter": "fn main() {\n    if true {\n}\n",
    "mismatched delimiter": "fn main() { drop((1); }",
    "stray delimiter": "fn main() {}}",
    "unterminated string": 'fn main() { "text; }\n',
    "unterminated raw string": 'fn main() { r#"text"; }',
    "unterminated comment": "fn main() {} /* /* */",
    "no item": "let x = 1;\nfn f() -> u8 { missing }",
    "operands without a comma": "fn f() -> u8 { assert_eq!(1 1); }",
    "no keyword": "pub main() {}",
    "merge conflict": "<<<<<<< ours\nfn a() {}\n=======\nfn b() {}\n>>>>>>> theirs\n",
}

NEAR_MISSES = r"""
#![allow(ill_formed_attribute_input, semicolon_in_expressions_from_macros)]
#[cfg(false)] fn removed() { let box x = try { 1u7 }; }
#[cfg(false)] trait Removed { pub const fn f(); type T = !; }
#[inline = "allowed"] fn never() -> ! { loop {} }
#[repr(C, align(8))] #[deprecated(since = "1.0.0", note = "no")] struct Old(u8);
#[cfg(all(not(a), any(b = "c", unix,),))] #[unsafe(no_mangle)] fn exported() {}
fn nested(_: impl Iterator<Item = impl Copy>) {}
macro_rules! one { () => { 1; } }
macro_rules! items { () => { fn a() {} fn b() {} } }
macro_rules! statement { ($e:expr) => { $e; } }
macro_rules! pair { ($a:tt and $b:expr) => { ($a, $b) } }
fn main() {
    let (and, or, var, auto) = pair!(1i8 and 2).0.to_four();
    let Some(_) = (if and < or { Some(var) } else { Some(auto) }) else { return };
    let _ = (((1, 2),).0. 1, '\'', '/', "\u{1_F600}\
        ", b'\xff', 1e1_f32, and < -1, one!());
    let _ = [#[allow(unused)] 1];
    match &or { &(0..=9) => {} _ => {} }
    statement! { items! {} }
}
trait Four { fn to_four(self) -> (i8, i8, i8, i8); }
impl Four for i8 { fn to_four(self) -> (i8, i8, i8, i8) { (self, self, self, self) } }
"""


@pytest.fixture
def run(build, tmp_path):
    def run(driver, program):
        entry = tmp_path / "program.rs"
        entry.write_text(program)
        done = subprocess.run([build / driver, entry], capture_output=True, check=True)
        return json.loads(done.stdout)

    return run


@pytest.mark.parametrize(
    "program",
    [LITERALS, BODIES, ITEMS, VALIDATION, GATES, ATTRIBUTES],
    ids=["literals", "bodies", "items", "validation", "gates", "attributes"],
)
def test_each_line_has_the_errors_that_rustc_gives_it(run, program):
    expected = run("verdictfs-rustc", program)
    assert {error["line"] for error in expected["errors"]} == set(range(2, program.count("\n") + 1))
    assert run("sprig", program) == expected


@pytest.mark.parametrize("fault", FATAL)
def test_nothing_is_reported_after_a_fatal_error(run, fault):
    expected = run("verdictfs-rustc", FATAL[fault])
    assert expected["errors"]
    assert run("sprig", FATAL[fault]) == expected


def test_what_only_looks_like_an_error_is_valid(run):
    expected = run("verdictfs-rustc", NEAR_MISSES)
    assert "root" in expected
    assert run("sprig", NEAR_MISSES) == expected


@pytest.mark.parametrize(
    "program",
    ["#![feature(never_type)]\nfn f(_: !) {}", "fn f(): u8 { 1 }\nfn g() { yield }"],
    ids=["feature", "unknown recovery"],
)
def test_the_errors_end_with_a_placeholder_where_rustc_may_find_more(run, program):
    first, last = run("sprig", program)["errors"]
    assert first == run("verdictfs-rustc", program)["errors"][0]
    assert "unsupported" in last
