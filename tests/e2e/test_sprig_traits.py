"""sprig beside the real oracle on traits: method lookup, operators, coercions and failed bounds."""

import json
import subprocess

import pytest

METHODS = """
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
struct Node { name: String, children: RefCell<Vec<Rc<Node>>> }
fn size(node: &Rc<Node>) -> usize {
    node.name.len() + node.children.borrow().iter().map(size).sum::<usize>()
}
fn main() {
    let shared = Arc::new(Mutex::new(HashMap::<String, u8>::new()));
    *shared.lock().unwrap().entry("a".into()).or_default() += 1;
    std::thread::spawn(move || shared.lock().unwrap().len());
    let mut numbers = [2.5f64, 1.0];
    numbers[1..].reverse();
    numbers.sort_by(|a, b| a.total_cmp(b));
    let odd: HashSet<_> = [1u8, 2].iter().filter(|n| *n % 2 == 1).collect();
    let _ = (&odd & &odd, std::ptr::null_mut::<u8>().is_null());
}
"""

OPERATORS = """
use std::ops::{Add, AddAssign, Deref, DerefMut, Index, IndexMut, Neg};
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Cents(i64);
impl Add<i64> for Cents { type Output = Cents; fn add(self, n: i64) -> Cents { Cents(self.0 + n) } }
impl AddAssign for Cents { fn add_assign(&mut self, other: Cents) { *self = *self + other.0 } }
impl Neg for Cents { type Output = Cents; fn neg(self) -> Cents { Cents(-self.0) } }
struct Till(Vec<Cents>);
impl Deref for Till { type Target = [Cents]; fn deref(&self) -> &[Cents] { &self.0 } }
impl DerefMut for Till { fn deref_mut(&mut self) -> &mut [Cents] { &mut self.0 } }
impl Index<char> for Till { type Output = Cents; fn index(&self, _: char) -> &Cents { &self.0[0] } }
impl IndexMut<char> for Till { fn index_mut(&mut self, _: char) -> &mut Cents { &mut (**self)[0] } }
fn main() {
    let mut till = Till(vec![Cents(1)]);
    till['a'] += -Cents(2) + 3;
    till.swap(0, 0);
    let _ = till['a'] < Cents(0) && String::new() + "a" == "a" && &1 << 2u8 != 4u64;
}
"""

COERCIONS = """
use std::fmt::Debug;
use std::rc::Rc;
trait Digits: Iterator<Item = u8> + Debug {}
struct Tail<T: ?Sized>(u8, T);
fn upcast(digits: &dyn Digits) -> &dyn Debug { digits }
fn twice<'a>(f: impl Fn(u8) -> u8 + 'a, g: &'a mut dyn FnMut(u8)) -> Box<dyn FnOnce() + 'a> {
    Box::new(move || g(f(f(1))))
}
fn main() {
    let _: Rc<dyn Debug + Send> = Rc::new(1);
    let _: &Tail<[u8]> = &Tail(0, [1, 2]);
    let _: &str = &Box::new(String::new());
    let _: fn(u8) -> u8 = |n| n + 1;
    let _ = [u8::wrapping_add, u8::saturating_add];
    let _ = (&[1u8, 2] as *const u8, &mut [1u8] as *mut [u8; 1] as *const [u8]);
}
"""

OPAQUE_TYPES = """
trait Source { fn items(&self) -> impl Iterator<Item = u8>; }
impl Source for str { fn items(&self) -> impl Iterator<Item = u8> { self.bytes() } }
fn adder(n: u8) -> impl Fn(u8) -> u8 + Copy { move |m| m + n }
fn total<I: IntoIterator>(all: I) -> u32 where I::Item: Into<u32> {
    all.into_iter().map(Into::into).sum()
}
fn main() { total("a".items().map(adder(1))); }
"""

LONG_CHAIN = "fn main() { let _ = (0..9u8)" + ".map(|n| n + 1).filter(|n| *n > 0)" * 9 + "; }"

FAULTS = """
use std::fmt::Display;
struct Plain;
mod inner { pub struct Shy; impl Shy { fn hidden(&self) {} } }
fn show<T: Display>(_: T) {}
fn both<T: Display>(_: T, _: T) {}
fn make<T: Default>() {}
fn at_the_argument() { show(Plain); }
fn at_the_callee() { both(Plain, Plain); }
fn at_the_type_argument() { make::<Plain>(); }
fn at_the_method(mut all: Vec<f64>) { all.sort(); }
fn at_the_index(all: &[u8], i: i32) -> u8 { all[i + 1] }
fn at_the_coercion() { let _: &dyn Display = &Plain; }
fn at_the_opaque_type() -> impl Display { Plain }
fn no_method() { Plain.clone(); }
fn no_function() { Plain::new(); }
fn private_method() { inner::Shy.hidden(); }
fn no_operator() { let _ = Plain + Plain; }
fn mixed_numbers(a: usize, b: i32) -> bool { a * b > 2 }
fn negative_unsigned() { let _: u32 = -1; }
fn no_cast() { let _ = "a" as u8; }
fn main() {}
"""


@pytest.fixture
def agreed(build, tmp_path):
    """Gives the model of a program, once both drivers have printed the same one."""

    def run(program):
        entry = tmp_path / "program.rs"
        entry.write_text(program)
        oracle, sprig = (
            subprocess.run([build / driver, entry], capture_output=True, check=True).stdout
            for driver in ("verdictfs-rustc", "sprig")
        )
        assert b'"unsupported"' not in sprig
        assert sprig == oracle
        return json.loads(sprig)

    return run


@pytest.mark.parametrize(
    "program",
    [METHODS, OPERATORS, COERCIONS, OPAQUE_TYPES, LONG_CHAIN],
    ids=["methods", "operators", "coercions", "opaque types", "long chain"],
)
def test_a_valid_program_agrees(agreed, program):
    assert "root" in agreed(program)


def test_each_fault_is_reported_where_rustc_reports_it(agreed):
    assert {error["line"] for error in agreed(FAULTS)["errors"]} == set(range(8, 22))
