"""sprig on the members of a Cargo workspace, against the oracle."""

import os
from pathlib import Path

import pytest
from oracle_support import Oracle
from test_oracle_cargo import BUILD_SCRIPT, DERIVE, SCRIPTED, edit_keeping_times, needs, package

SHAPES = """
pub struct Unit;
impl Unit { pub fn size(&self) -> u64 { 2 } }

pub trait Shape { fn area(&self) -> u32; }
const _: () = { impl Shape for Unit { fn area(&self) -> u32 { 0 } } };

pub const fn words(bytes: usize) -> usize {
    let mut count = 0;
    while count * 8 < bytes { count += 1; }
    count
}
pub const WIDTH: usize = if cfg!(unix) { words(20) } else { 0 };
pub struct Row(pub [u8; words(9)]);

pub struct Pair { pub left: u8 }
#[allow(non_snake_case)]
pub fn Pair(left: u8) -> Pair { Pair { left } }

macro_rules! define { () => { #[macro_export] macro_rules! unit { () => { $crate::Unit } } } }
define!();
"""

FACADE = """
pub use shapes::*;
pub use derive::*;
pub trait Answer {}
"""

USER = """
use facade::{Answer, Shape};

pub fn sizes() -> (u64, u32) { (facade::Unit.size(), facade::unit!().area()) }
pub fn row(row: facade::Row) -> ([u8; 2], [u8; facade::WIDTH], [u8; facade::words(1)]) {
    (row.0, [0; 3], [0])
}
pub fn pair() -> facade::Pair { facade::Pair(1) }
pub fn answer(_: &dyn Answer) {}
pub fn id() -> impl Send { fn send(_: impl Send) {} send(std::any::TypeId::of::<u8>()) }

pub fn file(data: std::fs::Metadata) -> impl Send { data }

pub fn paths() -> usize { std::env::split_paths("a").count() }

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const SET: Option<&str> = option_env!("CARGO_PKG_NAME");
pub const UNSET: Option<&str> = option_env!("NO_SUCH_VARIABLE");

#[cfg(all(target_has_atomic = "ptr", not(target_env = "msvc")))] pub fn atomic() {}
#[cfg(debug_assertions)] pub fn never() {}

#[cfg(target_arch = "x86_64")]
pub mod vectors {
    use std::arch::x86_64::*;
    #[target_feature(enable = "sse2")]
    pub unsafe fn mask(bytes: __m128i) -> i32 { _mm_movemask_epi8(bytes) }
    pub unsafe fn shift(bytes: __m128i) -> __m128i { _mm_slli_si128(bytes, 4) }
    pub const WIDTH: [u8; size_of::<__m128i>()] = [0; 16];
    pub fn usable() -> bool { is_x86_feature_detected!("sse4.1") }
}

macro_rules! inner { (Box<$t:ty>) => { $t } }
pub type Bytes = inner!(Box<Vec<u8>>);
macro_rules! dotted { ($($part:tt).+) => { stringify!($($part).+) } }
pub const SPELLED: &str = stringify!($ a $ + b"x" b'y');
pub const DOTTED: &str = dotted!(a.b.0);
"""

USER_MANIFEST = """
[dependencies]
facade = { path = "../facade" }
[profile.dev]
debug-assertions = false
"""


@pytest.fixture
def oracle(build, tmp_path):
    return Oracle(build, tmp_path)


@pytest.fixture
def sprig(build, tmp_path):
    return Oracle(build, tmp_path, "sprig")


def test_a_workspace_agrees(oracle, sprig):
    package(oracle, "shapes", SHAPES)
    package(oracle, "derive", DERIVE, "[lib]\nproc-macro = true\n")
    package(oracle, "facade", FACADE, needs("shapes") + 'derive = { path = "../derive" }\n')
    package(oracle, "user", SCRIPTED + USER, USER_MANIFEST)
    oracle.write("user/build.rs", BUILD_SCRIPT)
    oracle.write("user/number.txt", "7")

    for member in "user", "derive":
        arguments = "--run-build-code", f"{member}/src/lib.rs"
        assert sprig.run(*arguments).items == oracle.run(*arguments).items


def test_two_versions_of_a_package_stay_apart(sprig):
    sprig.write("old/unit/Cargo.toml", '[package]\nname = "unit"\nversion = "0.1.0"\n')
    sprig.write("old/unit/src/lib.rs", "pub fn size() -> u8 { 1 }")
    package(sprig, "unit", "pub fn size() -> u64 { 1 }")
    both = needs("unit") + 'old = { package = "unit", path = "../old/unit" }\n'
    package(sprig, "p", "pub fn f() -> (u8, u64) { (old::size(), unit::size()) }", both)
    assert sprig.run("p/src/lib.rs").items


def test_a_dependency_is_read_once_and_again_when_it_changes(oracle, sprig):
    deep = package(oracle, "deep", "pub fn size() -> u8 { 1 }")
    package(oracle, "middle", "pub use deep::size;", needs("deep"))
    package(oracle, "p", "pub fn f() { let _ = middle::size(); }", needs("middle"))

    first = sprig.run("p/src/lib.rs").items
    memo = Path(os.environ["VERDICTFS_MEMO"])
    kept = {path: path.stat().st_ino for path in memo.glob("sprig-*") if not path.suffix}
    assert len(kept) >= 3
    assert sprig.run("p/src/lib.rs").items == first
    assert {path: path.stat().st_ino for path in kept} == kept
    assert first == oracle.run("p/src/lib.rs").items

    edit_keeping_times(deep, "pub fn size() -> i8 { 1 }")
    second = sprig.run("p/src/lib.rs").items
    assert second != first
    assert second == oracle.run("p/src/lib.rs").items


def test_an_unset_variable_is_an_error_where_rustc_has_it(oracle, sprig):
    source = 'const A: &str = env!("NO_SUCH_VARIABLE");'
    assert sprig.on(source).value["errors"] == oracle.on(source).value["errors"]
