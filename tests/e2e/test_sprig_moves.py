"""sprig's checks of moves, initialisation and mutability, beside the real oracle."""

import json
import subprocess

import pytest

PRELUDE = """#![allow(warnings)]
use std::collections::HashMap;
use std::rc::Rc;
struct Pair { a: String, b: String }
struct Guard { a: String }
impl Drop for Guard { fn drop(&mut self) {} }
enum Void {}
static NAME: String = String::new();
static COUNT: u8 = 0;
fn s() -> String { String::new() }
fn flip() -> bool { true }
fn gone() -> Void { loop {} }
fn by_fn(_: impl Fn()) {}
fn by_fn_mut(_: impl FnMut()) {}
fn main() {}
"""

VALID = """
let x = s(); if flip() { drop(x); } else { drop(x); }
let mut x = s(); loop { drop(x); x = s(); }
let x = s(); loop { if flip() { drop(x); break; } }
let x = s(); 'a: loop { loop { drop(x); break 'a; } }
let x = s(); 'a: { if flip() { drop(x); break 'a; } drop(x); }
for _ in 0..2 { let x = s(); drop(x); let y; y = 1; }
let p = Pair { a: s(), b: s() }; drop(p.a); drop(p.b);
let mut p = Pair { a: s(), b: s() }; drop(p.a); p.a = s(); drop(p);
let p = Pair { a: s(), b: s() }; let q = Pair { a: s(), ..p }; drop(p.a);
let mut b = Box::new(s()); drop(*b); *b = s(); drop(b);
let a = [s(), s(), s()]; let [x, ..] = a; let [_, rest @ ..] = a;
let x = s(); drop(x); let _ = x; match x { _ => {} }
let x = Some(s()); match x { Some(y) if y.is_empty() => drop(y), other => drop(other) }
let x = Some(s()); let Some(y) = x else { drop(x); return };
let x = Some(s()); if let Some(y) = x { } else { drop(x); }
let x: Result<String, String> = Ok(s()); let (Ok(y) | Err(y)) = x; drop(y);
let x; if flip() && { x = 1; true } { drop(x); }
let x; if !(flip() || { x = 1; false }) { drop(x); }
let x; match flip() { true => x = 1, false => panic!() } drop(x);
let x: u8; gone(); drop(x);
let x = 1; return; x = 2;
let x = s(); assert!(flip(), "{}", { drop(x); 1 }); drop(x);
let x = s(); assert_eq!(x, x); println!("{x}"); let _ = x == x; drop(x);
let r = &mut s(); r.push('a'); *r = s(); let mut f = || r.push('b'); f();
let mut n = 0u8; let p = &mut n as *mut u8; by_fn(|| unsafe { *p = 1 });
let mut x = s(); by_fn_mut(|| x.push('a')); by_fn_mut(move || x.push('a'));
let n = 1; let f = || n; let g = f; f(); g();
let (a, b); (a, b) = (s(), s()); drop((a, b));
let v = &mut vec![(1, 2)]; for (a, _) in v.iter_mut() { *a += 1; } v[0].1 = 3;
"""

INVALID = """
let x = 1; x = 2;
let x = s(); x = s();
let x; loop { x = 1; }
let x = 0; for n in [1] { x += n; }
let p = (1, 2); p.0 = 3;
let r = &(1, 2); r.0 = 3;
let x = s(); x.push('a');
let x = s(); x.push('a'); x.push('b');
let x = s(); x += "a";
let r = Rc::new(s()); r.push('a');
let r = Rc::new(1); *r = 2;
let mut m = HashMap::from([(1, 1)]); m[&1] = 2;
COUNT = 1;
let x = 1; let mut f = || x = 2;
let mut x = 1; let f = || x = 2; f();
let mut x = 1; by_fn(|| x = 2);
let x = 1; let r = &x; let mut f = || *r = 2;
let x = s(); let r = (&x, 1); let mut f = || *r.0 = s();
match 1 { mut n if { n = 2; true } => {} _ => {} }
let x = s(); drop(x); drop(x); drop(x);
let x = s(); drop(x); x.len(); x.len();
let x = s(); drop(x); if flip() { x.len(); } else { x.len(); }
let x = s(); loop { drop(x); }
let x = s(); while flip() { if flip() { continue; } drop(x); }
let x = s(); drop(x); println!("{x}");
let x = s(); drop(x); assert_eq!(x, "");
let x = s(); drop(x); dbg!(x);
let x = s(); let f = move || x.len(); let g = || x.len();
let x = s(); let f = async move { x }; let g = async move { x };
let x = s(); let f = || drop(x); f(); f();
let v = vec![1]; for _ in v {} for _ in v {}
let p = Pair { a: s(), b: s() }; drop(p.a); drop(p);
let mut p = Pair { a: s(), b: s() }; drop(p); p.a = s();
let x = Some(s()); loop { if let Some(y) = x {} }
let x = Some(s()); matches!(x, Some(y)); drop(x);
let a = [s(), s()]; let [x, _] = a; let [all @ ..] = a;
let r = &mut 1; let q = r; *r = 2;
let x: u8; drop(x); drop(x);
let x; if flip() { x = 1; } drop(x);
let x; while flip() { x = 1; } drop(x);
let x; if flip() || { x = 1; true } { drop(x); }
let p: (u8, u8); p.0 = 1;
let r = &s(); let x = *r;
let r = &Some(s()); r.unwrap();
let r = &Pair { a: s(), b: s() }; let Pair { a, b } = *r;
let (&a, &b) = (&s(), &s());
for &x in &[s()] {}
let v = vec![s()]; drop(v[0]);
let a = [s()]; let x = a[0];
let a = &[s()][..]; if let [x] = *a {}
let g = Guard { a: s() }; drop(g.a);
let Guard { a } = Guard { a: s() };
drop(NAME);
let x = s(); by_fn_mut(|| drop(x));
match Some(s()) { Some(x) if { drop(x); true } => {} _ => {} }
let x = s(); let f = || drop(x); by_fn_mut(f);
let mut x = 1; let f = || x = 2; by_fn(f);
"""


def program(bodies):
    """One function a line, after the prelude."""
    lines = bodies.strip().splitlines()
    return PRELUDE + "".join(f"fn case{n}() {{ {body} }}\n" for n, body in enumerate(lines))


def values(build, tmp_path, source, edition="2021"):
    entry = tmp_path / "cases.rs"
    entry.write_text(source)
    commands = [[build / side, "--edition", edition, entry] for side in ("verdictfs-rustc", "sprig")]
    return [json.loads(subprocess.run(c, capture_output=True, check=True).stdout) for c in commands]


def assert_each_is_rejected_alike(build, tmp_path, source, first_line, edition="2021"):
    oracle, sprig = values(build, tmp_path, source, edition)
    assert sprig == oracle

    blamed = {error["line"] for error in sprig["errors"]}
    assert blamed == set(range(first_line, source.count("\n") + 1))


@pytest.mark.parametrize("edition", ["2018", "2021"])
def test_near_misses_are_valid(build, tmp_path, edition):
    oracle, sprig = values(build, tmp_path, program(VALID), edition)
    assert "root" in oracle
    assert sprig == oracle


@pytest.mark.parametrize("edition", ["2018", "2021"])
def test_errors_have_rustcs_spans(build, tmp_path, edition):
    first_line = PRELUDE.count("\n") + 1
    assert_each_is_rejected_alike(build, tmp_path, program(INVALID), first_line, edition)


OTHER_ITEMS = """struct Plain(u8);
#[derive(PartialEq)] struct Derived(u8);
struct Manual(u8);
impl PartialEq for Manual { fn eq(&self, _: &Self) -> bool { true } }
#[derive(Clone, Copy)] #[repr(packed)] struct Packed { byte: u8, word: u32 }
#[repr(C, packed(4))] struct Loose { word: u32, long: u64 }
union Both { byte: u8, word: u32 }
use std::sync::atomic::Ordering::*;
trait Limit { const TOP: u8; }
impl Limit for Plain { const TOP: u8 = 9; }
impl Limit for u8 { const TOP: u8 = 7; }
const PLAIN: Option<Plain> = None;
const DERIVED: (Derived, &str) = (Derived(1), "");
const MANUAL: &Manual = &Manual(1);
const NO_MANUAL: Option<Manual> = None;
const EMPTY: String = String::new();
const LESS: std::cmp::Ordering = std::cmp::Ordering::Less;
const SECOND: std::time::Duration = std::time::Duration::ZERO;
fn main() {}
"""

OTHER_VALID = """fn a() { if let (DERIVED, NO_MANUAL, LESS, SECOND) = (DERIVED, None, LESS, SECOND) {} }
fn b(n: u8) { match n { Plain::TOP => {} <u8 as Limit>::TOP => {} _ => {} } }
fn c(mut p: Packed, l: Loose) { &p.byte; &raw const p.word; p.word == 1; p.word += 1; &l.word; }
unsafe fn d<T>(t: T, r: &T) -> (T, usize) { (t, std::mem::transmute(r)) }
unsafe fn e(n: u32) -> [u16; 2] { std::mem::transmute(n) }
const fn f<T, U: Copy>(t: T, _: U, _: &String) -> T { t }
fn h(n: isize, u: Both) { match n { ..0 | 0.. => {} } let Both { byte: _ } = u; }
const fn g<T>(t: T) -> ! { let _ = t; std::mem::forget(t); panic!() }
"""

OTHER_INVALID = """fn a() { if let PLAIN = None {} }
fn b() { if let MANUAL = MANUAL {} }
fn c() { match String::new() { EMPTY => {} } }
fn d(n: u8) { match n { <Plain as Limit>::TOP => {} 0..=8 => {} } }
fn e(p: Packed) { &p.word; }
fn f(p: Packed) { println!("{}", p.word); }
fn g(l: Loose) { l.long.clone(); }
unsafe fn h(n: u32) -> u8 { std::mem::transmute(n) }
unsafe fn i<T>(t: T) -> u8 { std::mem::transmute(t) }
const fn j<T>(t: T) {}
const fn k(_: String) {}
const fn l(p: *const u8) -> usize { p as usize }
fn m(n: u8) { match n { 5..=1 => {} _ => {} } }
fn n(n: u8) { match n { 5..5 => {} _ => {} } }
fn o(n: usize) { match n { 0..=usize::MAX => {} } }
fn p(o: std::sync::atomic::Ordering) { match o { Relaxed | Release | Acquire | AcqRel | SeqCst => {} } }
fn r(o: std::cmp::Ordering) { match o { Less => {} } }
fn q(u: Both) { let Both { byte } = u; }
"""


def test_consts_packed_fields_and_transmutes_that_are_valid(build, tmp_path):
    oracle, sprig = values(build, tmp_path, OTHER_ITEMS + OTHER_VALID)
    assert "root" in oracle and "unsupported" not in json.dumps(oracle)
    assert sprig == oracle


def test_consts_packed_fields_and_transmutes_that_are_not(build, tmp_path):
    first_line = OTHER_ITEMS.count("\n") + 1
    assert_each_is_rejected_alike(build, tmp_path, OTHER_ITEMS + OTHER_INVALID, first_line)


LINTED = """#![deny(unused_variables, unused_mut, unused_assignments, unreachable_code, unreachable_patterns)]
#![allow(dead_code)]
use std::sync::atomic::Ordering as O;
fn flip() -> bool { true }
fn main() {}
"""

LINT_FREE = """fn a(_p: u8, q: u8) { let _ = q; let mut n = 0; let mut f = || n += 1; f(); drop(n); }
fn b(o: Option<u8>) { match o { Some(n) if n > 1 => {} Some(_) => {} None => {} } }
fn c() -> u8 { let mut n = 0; while flip() { n += 1; } n }
fn d() -> u8 { let mut n = 0; if flip() { n = 1; } n }
fn e(s: &str, n: usize) { match (s, n) { ("a", _) | ("b", 0) => {} (_, 0..=usize::MAX) => {} _ => {} } }
fn f() -> u8 { loop { if flip() { break; } } 'a: { break 'a; } flip() || return 1; todo!() as u8 }
fn g(k: std::io::ErrorKind, v: &[u8]) { match v { [] | [_] => drop(k), [_, _, ..] => {} } }
fn i(o: O) { match o { O::Relaxed | O::Release | O::Acquire | O::AcqRel | O::SeqCst => {} _ => {} } }
fn j() { let mut n = 0; let mut f = move || { drop(n); n = 1; }; f(); }
fn h(mut p: (u8, u8), r: &mut u8) -> (u8, u8) { p.0 = 1; *r = 2; p }
"""

LINT_ERRORS = """fn a(p: u8) {}
fn b() { let (x, ref y) = (1, 2); }
fn c(r: Result<u8, u8>) { let (Ok(v) | Err(v)) = r; }
fn d() { let mut n = 0; n += 1; }
fn e() -> u8 { let mut n = 0; n = 1; n }
fn f(mut p: u8) -> u8 { p = 1; p }
fn g() -> u8 { let mut n = 0; n }
fn h(mut r: &mut u8) { let mut f = || *r = 1; f(); }
fn i() { return; flip(); flip(); }
fn j() { drop((return, 1)); }
fn k() { if flip() { return; } else { panic!(); } println!(); }
fn l(n: u8) { match n { 0..=9 => {} 5 => {} _ => {} } }
fn m(o: Option<u8>) { match o { Some(_) => {} None | Some(1) => {} _ => {} } }
"""


def test_denied_lints_about_bodies_pass_clean_code(build, tmp_path):
    oracle, sprig = values(build, tmp_path, LINTED + LINT_FREE)
    assert "root" in oracle
    assert sprig == oracle


def test_denied_lints_about_bodies_have_rustcs_spans(build, tmp_path):
    first_line = LINTED.count("\n") + 1
    assert_each_is_rejected_alike(build, tmp_path, LINTED + LINT_ERRORS, first_line)
