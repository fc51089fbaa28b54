"""sprig's consts, hidden types and errors about bounds, beside the real oracle."""

import json
import subprocess

import pytest

PRELUDE = """#![allow(warnings)]
use std::collections::HashMap;
use std::fmt::Debug;
use std::future::Future;
use std::mem::{align_of, size_of};
use std::rc::Rc;
struct Plain;
struct Wrap<T: ?Sized> { inner: T }
struct Point { x: usize, y: usize }
enum Shape { Dot, Line(usize), Square { side: usize } }
trait Make { const ID: usize = 7; fn make() -> u8 { 0 } }
impl Make for u8 {}
impl Make for u16 { const ID: usize = 9; }
fn send(_: impl Send) {}
fn copy<T: Copy>(_: T) {}
fn main() {}
"""


def sides(build, tmp_path, cases):
    entry = tmp_path / "cases.rs"
    entry.write_text(PRELUDE + cases)
    runs = [[build / side, "--edition", "2021", entry] for side in ("verdictfs-rustc", "sprig")]
    return [json.loads(subprocess.run(r, capture_output=True, check=True).stdout) for r in runs]


CONSTS = """
const fn fib(n: usize) -> usize { if n < 2 { return n; } fib(n - 1) + fib(n - 2) }
const fn sum(mut rest: &[u8]) -> usize {
    let mut total = 0;
    while let [first, more @ ..] = rest { total += *first as usize; rest = more; }
    total
}
const fn area(shape: &Shape) -> usize {
    match shape {
        Shape::Dot | Shape::Line(0..=9) => 0,
        Shape::Line(n) if *n < 99 => 1,
        Shape::Line(_) => 2,
        Shape::Square { side } => side.pow(2),
    }
}
const fn squares<const N: usize>() -> [usize; N] {
    let (mut all, mut i) = ([0; N], 0);
    'fill: loop { loop { if i == N { break 'fill all; } all[i] = i * i; i += 1; continue 'fill; } }
}
impl Point { const fn shift(&mut self) { self.x += self.y; } }
const fn id<T: Make>() -> usize { T::ID }
const ORIGIN: Point = Point { x: 1, y: 2 };
const SHIFTED: Point = { let mut p = Point { y: 5, ..ORIGIN }; let old = (p.x,); p.shift(); p.y = old.0; p };
#[repr(i8)] enum Level { Low = -3, Middle, High = fib(5) as i8 }
#[repr(C)] struct Padded(u8, u32, u8);
#[repr(align(16))] struct Aligned(u8);
struct Flag<const B: bool>;
struct Big<const N: u128>;
struct Link(&'static Link);
static FIRST: Link = Link(&SECOND);
static SECOND: Link = Link(&FIRST);
static ITSELF: Link = Link(&ITSELF);
const UNREACHED: u8 = if size_of::<u8>() == 2 { panic!() } else { 255u8.wrapping_add(2) };
fn lengths() {
    let _ = ([0; fib(10)], [0; sum(b"ab")], [0; squares::<5>()[4]], [0; "héllo".len()]);
    let _ = ([0; area(&Shape::Square { side: 3 })], [0; area(&Shape::Line(10))]);
    let _ = ([0; SHIFTED.x * 10 + SHIFTED.y], [0; id::<u8>() * 10 + id::<u16>()]);
    let _ = ([0; (Level::High as i8 - Level::Middle as i8) as usize], [0; (-7i32 % 4 + 4) as usize]);
    let _ = ([0; size_of::<Padded>()], [0; size_of::<(u8, u32, u8)>()], [0; align_of::<Aligned>()]);
    let _ = ([0; size_of::<Option<&str>>()], [0; 40u8.leading_zeros() as usize], [0; (200u8 << 1) as usize]);
    let _ = (Flag::<{ u64::MAX > 1 && !matches!(3, 4..) }>, Big::<{ u128::MAX / 3 * 2 }>);
    let _ = [0; { let Some(n) = Some(3) else { panic!() }; n }];
}
"""

HIDDEN_TYPES = """
fn early() { send(numbers(1u8)); send(outer(1)); send(async { outer(2).await }); }
fn numbers<T: Copy>(t: T) -> impl Iterator<Item = T> { (0..3).map(move |_| t) }
async fn inner(text: &str) -> usize { { let local = Rc::new(1); } text.len() }
async fn outer(n: u8) -> usize { let text = format!("{n}"); inner(&text).await + inner("").await }
fn boxed() -> std::pin::Pin<Box<dyn Future<Output = usize> + Send>> { Box::pin(outer(3)) }
fn again(n: u8) -> impl Copy { if n > 0 { let _: (u8, u8) = again(0); } (n, n) }
"""

INFERENCE = """
fn a() { let mut v = Vec::new(); for i in 0..3 { v.push(i); } let _: u64 = v.iter().sum(); }
fn b() { let mut m = HashMap::new(); *m.entry("a").or_default() += 1u8; m.insert("b", 2u8); }
fn c() -> Result<u8, std::num::ParseIntError> { let n = "1".parse()?; Ok(n) }
fn d() { let mut last = None; loop { if let Some(n) = last { copy(n); } last = Some(1); } }
fn e() { let f = |x| x; f(1u8); let _: u8 = Default::default(); let _ = <u8 as Make>::make(); }
fn f(s: &str) { let ref r = *s; let _ = *s; let _: &Wrap<[u8]> = &Wrap { inner: [1, 2] }; }
trait Mine {} trait Other {} impl<T: Mine> Other for T {} impl Other for Vec<u8> {}
trait Show {} impl<T: Debug> Show for T {} impl Show for Plain {}
trait Receiver { fn a(self: Rc<Self>); fn b(self: std::pin::Pin<&mut Self>); fn c(self: &Box<Self>); }
"""


@pytest.mark.parametrize("cases", [CONSTS, HIDDEN_TYPES, INFERENCE], ids=["consts", "hidden", "inference"])
def test_valid_programs_agree(build, tmp_path, cases):
    oracle, sprig = sides(build, tmp_path, cases)
    assert "root" in oracle and "unsupported" not in json.dumps(oracle)
    assert sprig == oracle


FAILING_CONSTS = """const A: u8 = 200 + 100;
const B: u8 = [1, 2][fib(4)]; const fn fib(n: usize) -> usize { n }
const C: () = assert!(size_of::<u32>() == 8); const USES_C: () = C;
const D: u8 = 1 + half(3); const fn half(n: u8) -> u8 { if n % 2 == 1 { panic!("odd") } n / 2 }
static E: u8 = E;
enum F { X = 1 / (1 - 1) }
type G = [u8; 0 - 1]; fn g(_: G) {}
"""

BOUNDS = """fn a() { copy(String::new()); }
fn b() { copy::<String>(String::new()); }
fn c() { copy(Some(Plain)); }
fn d() { let _ = <Plain as Make>::ID; }
fn e() { let _ = u8::from(Plain); }
fn f(v: Vec<u8>) { let _: String = v.into_iter().collect(); }
fn g() { HashMap::new().insert(1.0f32, 2); }
fn h() { let r = Rc::new(1); std::thread::spawn(move || drop(r)); }
fn i() { let _ = [String::new(); 2]; }
fn j() -> impl Debug { Plain }
fn k() { send(shared()); } fn shared() -> impl Sized { Rc::new(1) }
fn l(s: &str) { let t = *s; }
fn m(_: [u8]) {}
fn n() -> dyn Debug { 1 }
fn o() { copy::<u8, u8>(1); }
fn p() -> Option<u8> { Some(1u8?) }
"""

ANNOTATIONS = """fn a() { let v = Vec::new(); }
fn b() { None; }
fn c() { let n = "1".parse().unwrap(); }
fn d(v: Vec<u8>) { v.iter().collect(); }
fn e() { let f = |x| x.len(); }
fn f() { Make::make(); }
fn g() { let x; }
fn h() { let r = Ok(1); }
trait Also { fn make() {} } impl Also for u16 {} fn i() { u16::make(); }
"""

ITEMS = """trait A {} impl<T: std::fmt::Display> A for T {} impl A for Vec<u8> {}
impl<T: Copy> Wrap<T> { fn twice() {} } impl Wrap<u8> { fn twice() {} }
trait B { fn f(&self); } impl B for u8 { fn f() {} }
trait C { fn f<T>(); } impl C for u8 { fn f() {} }
trait D { const N: u8; } impl D for u8 { fn N() {} }
trait E<T> {} impl E<str> for u8 {}
impl Plain { fn f(self: Point) {} }
fn f<T: Iterator<Element = u8>>() {}
trait G { type Of<T>; fn f() -> Self::Of; }
type H = u8<u8>;
"""


@pytest.mark.parametrize(
    "cases", [FAILING_CONSTS, BOUNDS, ANNOTATIONS, ITEMS], ids=["consts", "bounds", "annotations", "items"]
)
def test_each_line_is_rejected_at_rustcs_span(build, tmp_path, cases):
    oracle, sprig = sides(build, tmp_path, cases)
    assert sprig == oracle

    first = PRELUDE.count("\n") + 1
    assert {error["line"] for error in sprig["errors"]} == set(range(first, first + cases.count("\n")))


def test_nothing_is_checked_after_a_bound_whose_trait_is_not_found(build, tmp_path):
    cases = "fn f<T: Missing>(t: T) -> u8 { t.nothing(); true }\nenum Later { A = 1 }\n"
    oracle, sprig = sides(build, tmp_path, cases)
    assert sprig == oracle and len(sprig["errors"]) == 1


@pytest.mark.parametrize(
    "case, construct",
    [
        ("fn f() { [0; { let mut n = 0; loop { n ^= 1; } }]; }", "const that sprig can't evaluate"),
        ("const fn r() -> usize { r() } fn f() { [0; r()]; }", "const that sprig can't evaluate"),
        ("fn f() { [0; [1; 1 << 40][0]]; }", "const that sprig can't evaluate"),
        (
            "async fn w() {} async fn f() { let r = Rc::new(1); w().await; } fn g() { send(f()); }",
            "auto trait of a hidden type",
        ),
    ],
)
def test_what_sprig_cannot_tell_is_a_placeholder(build, tmp_path, case, construct):
    entry = tmp_path / "case.rs"
    entry.write_text(PRELUDE + case)
    command = [build / "sprig", "--edition", "2021", entry]
    text = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    assert f'"unsupported": "{construct}"' in text and "root" in json.loads(text)
