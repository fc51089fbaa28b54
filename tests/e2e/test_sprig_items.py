"""sprig beside the real oracle on items: how signatures print, and the faults that they can have."""

import json
import subprocess

import pytest

SIGNATURES = {
    "library types": """
        use std::{collections::HashMap, fmt, io};
        pub struct Table<K, V = String>(HashMap<K, Vec<V>>, Option<Box<[u8]>>);
        pub fn read(from: &mut dyn io::Read) -> io::Result<fmt::Result> { loop {} }
        extern "C" { fn printf(format: *const u8, ...) -> i32; }
        pub type Printer = unsafe extern "C" fn(*const u8, ...) -> i32;
    """,
    "bounds": """
        pub fn apply<F: Fn(u8, &str), G, T: ?Sized>(f: F, g: G, t: &T) -> G::Output
        where G: FnOnce() -> u8 { g() }
        pub fn all(each: impl Iterator<Item = impl Copy>) -> impl Iterator<Item: Send> { 0..1 }
        pub async fn later(job: Box<dyn Send + FnMut(u8) -> u8 + Sync>) -> u8 { 1 }
        pub fn sum<T: Iterator + std::ops::Add<T::Item>>(a: T) -> T::Output { loop {} }
        pub trait Lend { type Item<'a, T>: Sized where T: 'a; fn get() -> Self::Item<'static, u8>; }
        impl Lend for u8 { type Item<'a, T> = &'a T where T: 'a; fn get() -> &'static u8 { &1 } }
    """,
    "consts": """
        const BITS: usize = 1 << 3;
        pub struct Grid<const N: usize, const WRAP: bool = true>([u8; N]);
        pub trait Shape { fn grid() -> Grid<8>; }
        impl Shape for u8 { fn grid() -> Grid<{ BITS | 8 }, { BITS > 2 }> { loop {} } }
        impl Shape for i8 { fn grid() -> Grid<{ (i32::MAX as i64 + i32::MIN as i64 + 9) as usize }> { loop {} } }
        pub fn bytes(a: [u8; std::mem::size_of::<u32>()], b: [u8; u8::MAX as usize]) {}
    """,
    "derives": """
        #[derive(Clone, Copy, std::fmt::Debug)]
        #[derive(PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
        pub enum Slot<T> { #[default] Empty, Full(T) }
        pub struct Plain;
        pub struct Needs<T: Default>(T);
        pub fn needs(_: Needs<Slot<Plain>>) {}
    """,
}

FAULTS = {
    "arguments and associated types": """
        fn a(_: Vec, _: Option<u8, u8>) {}
        fn b<T: Iterator>(_: T::Missing) {}
        fn c(_: u8::Item) {}
        fn d(_: &dyn Iterator) {}
        struct E(impl Copy);
    """,
    "bounds": """
        struct Needs<T: Copy>(T);
        struct Holder(Option<Needs<String>>, str, u8);
        struct Plain;
        #[derive(Clone)]
        struct Cloned { inner: Plain }
        impl Eq for Plain {}
        static SHARED: std::cell::Cell<u8> = std::cell::Cell::new(1);
    """,
    "impls against their traits": """
        trait Shape { type Unit: Copy; fn area(&self, scale: u8); fn sides<T>(); }
        impl Shape for u8 { type Unit = String; fn area(&self, scale: i8) {} fn sides<T: Copy>() {} }
        impl<T> Shape for Vec<T> where T: Copy, { fn volume() {} }
    """,
    "coherence": """
        trait Mark {}
        impl<T> Mark for Option<T> {}
        impl Mark for Option<u8> {}
        impl Default for Vec<u8> { fn default() -> Self { loop {} } }
        impl String {}
        unsafe trait Risky {}
        impl Risky for u8 {}
    """,
    "declarations": """
        struct Unused<'a, T>;
        pub struct Chain { next: Option<Chain> }
        enum Twice { A = 1, B = 0, C }
    """,
}


@pytest.fixture
def agreed(build, tmp_path):
    """Gives the value that both sides print for a library with that source."""

    def run(source, *flags):
        entry = tmp_path / "lib.rs"
        entry.write_text(source)
        oracle, sprig = (
            subprocess.run(
                [build / driver, *flags, entry], capture_output=True, check=True
            ).stdout.decode()
            for driver in ("verdictfs-rustc", "sprig")
        )
        assert sprig == oracle
        assert '"unsupported"' not in sprig
        return json.loads(sprig)

    return run


@pytest.mark.parametrize("name", SIGNATURES)
def test_signatures_agree(agreed, name):
    assert "root" in agreed(SIGNATURES[name], "--signatures")


@pytest.mark.parametrize("name", FAULTS)
def test_the_faults_of_items_are_at_the_spans_of_rustc(agreed, name):
    assert len(agreed(FAULTS[name])["errors"]) >= 3


def test_a_doubt_inside_a_body_leaves_the_signatures_whole(agreed):
    source = 'pub fn outer() { extern "efiapi" fn inner() {} }'
    assert "root" in agreed(source, "--signatures")
