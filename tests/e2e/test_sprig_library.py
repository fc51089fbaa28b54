"""How sprig makes, keeps and renews its snapshot of the library, and resolves names into it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

NAMES = """
#![no_std]
extern crate alloc;
extern crate std;
use core::cmp::Ordering::{self, *};
use alloc::collections::btree_map::{self, BTreeMap};
use std::{fmt::Write as _, io::prelude::*, u8, vec};
pub fn order(a: u8) -> Ordering { if a == u8::MAX { Less } else { u8::max(a, 1).cmp(&a) } }
pub fn entry(map: &mut BTreeMap<u8, ()>) -> btree_map::Entry<'_, u8, ()> { map.entry(1) }
pub fn write(text: &mut alloc::string::String, file: &mut std::fs::File) -> bool {
    text.write_char('a').is_ok() && file.flush().is_ok()
}
pub fn first<I: Iterator<Item: Default>>() -> vec::Vec<I::Item> { vec![I::Item::default()] }
"""

REJECTED = {
    "missing": "use std::collections::Nothing; fn main() {}",
    "not in the prelude": "fn main() { let _: HashMap<u8, u8>; }",
    "private": "fn main() { let _: std::collections::hash::map::HashMap<u8, u8>; }",
    "crate that is not linked": "fn main() { let _: alloc::string::String; }",
    "no prelude": "#[no_implicit_prelude] mod m { type T = Option<u8>; } fn main() {}",
    "defined twice": "struct A { x: u8 }\nenum A { B }\nfn main() {}",
    "imported twice": "use std::fmt::Result;\nuse std::io::Result;\nfn main() {}",
    "method twice": "struct S; impl S { fn a() {} fn a(&self) {} } fn main() {}",
    "unbound": "fn main() { match Some(1) { Some(_y) | None => {} } }",
    "hidden lifetime": "struct A<'a>(&'a u8); impl A {} fn main() {}",
    "no lifetime in a bound": "fn f<T: Into<&u8>>() {} fn main() {}",
    "parameter twice": "fn f<T, T>() {} fn main() {}",
    "variant as a type": "fn f(_: Option::None) {} fn main() {}",
    "variant with fields": "enum E { A { x: u8 } } fn main() { let _ = E::A; }",
    "variable in a constant": "fn main() { let n = 1; const C: u8 = n; }",
    "binding of a static": "static S: u8 = 0; fn main() { let S = 1; }",
    "not in the trait": "fn f<T: Iterator>(_: <T as Iterator>::Thing) {} fn main() {}",
    "ambiguous": "mod a { pub fn f() {} } mod b { pub fn f() {} } use {a::*, b::*}; fn main() { f() }",
}


def run(build, driver, entry, **variables):
    command = [build / driver, entry]
    env = dict(os.environ, **{name: str(value) for name, value in variables.items()})
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=100)


def agreed_value(build, entry):
    ours, theirs = run(build, "sprig", entry), run(build, "verdictfs-rustc", entry)
    assert (ours.returncode, theirs.returncode) == (0, 0), ours.stderr + theirs.stderr
    assert ours.stdout == theirs.stdout
    assert '"unsupported"' not in ours.stdout
    return json.loads(ours.stdout)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_names_lead_into_the_library(build, tmp_path):
    assert "root" in agreed_value(build, write(tmp_path / "names.rs", NAMES))


@pytest.mark.parametrize("case", REJECTED)
def test_a_bad_name_is_reported_where_rustc_reports_it(build, tmp_path, case):
    assert agreed_value(build, write(tmp_path / "bad.rs", REJECTED[case]))["errors"]


def test_auxiliary_crates_are_read_like_the_library(build, tmp_path):
    write(
        tmp_path / "auxiliary/base-units.rs",
        """//@ edition: 2015
        pub mod inner { #[derive(Clone, Copy, PartialEq)] pub struct Metres(pub u32); }
        pub use inner::Metres;
        pub trait Length { fn length(&self) -> ::Metres { Metres(0) } }
        """,
    )
    write(
        tmp_path / "auxiliary/routes.rs",
        """//@ aux-build: base-units.rs
        pub extern crate base_units as units;
        pub struct Route<T>(pub Vec<T>);
        impl<T> units::Length for Route<T> {}
        impl<T> From<T> for Route<T> { fn from(stop: T) -> Self { Route(vec![stop]) } }
        """,
    )
    entry = write(
        tmp_path / "main.rs",
        """//@ aux-crate: ways=routes.rs
        //@ aux-build: base-units.rs
        extern crate base_units;
        use base_units::{Length, Metres};
        fn main() { let _ = ways::Route::from('a').length() == Metres(1); }
        """,
    )
    assert "root" in agreed_value(build, entry)


def test_an_auxiliary_crate_that_is_broken_gives_a_placeholder(build, tmp_path):
    write(tmp_path / "auxiliary/bad.rs", "pub fn f() -> u8 { true }")
    done = run(build, "sprig", write(tmp_path / "main.rs", "//@ aux-build: bad.rs\nfn main() {}"))
    assert "bad.rs doesn't compile" in json.loads(done.stdout)["root"]["unsupported"]


class SmallLibrary:
    """A library of one type, whose snapshot takes a moment to make."""

    def __init__(self, build, folder):
        self.build, self.source, self.memo = build, folder / "the library", folder / "memo"
        self.entry = write(folder / "main.rs", "pub type Found = core::Thing;")
        for crate in "alloc", "std":
            self.write(crate, "")
        self.define("First")

    def write(self, crate, text):
        write(self.source / crate / "src/lib.rs", "#![feature(no_core)] #![no_core]\n" + text)

    def define(self, name):
        self.write("core", f"pub struct {name}; pub use {name} as Thing;")

    def describe(self):
        done = run(
            self.build, "sprig", self.entry, RUST_SRC_PATH=self.source, VERDICTFS_MEMO=self.memo
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def snapshot(self):
        (path,) = [path for path in self.memo.glob("sprig-*") if path.suffix != ".lock"]
        return path


@pytest.fixture
def small(build, tmp_path):
    return SmallLibrary(build, tmp_path)


def test_the_snapshot_is_kept_until_the_source_changes(small):
    assert '"First"' in small.describe()
    made = small.snapshot().stat().st_ino
    assert '"First"' in small.describe()
    assert small.snapshot().stat().st_ino == made
    small.define("Second")
    assert '"Second"' in small.describe()


DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[:-1],
    "table": lambda data: data[:40] + b"\xff" + data[41:],
    "frame": lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_snapshot_is_made_anew(small, damage):
    expected = small.describe()
    size = small.snapshot().stat().st_size
    damaged = DAMAGE[damage](small.snapshot().read_bytes())
    small.snapshot().write_bytes(damaged)
    assert small.describe() == expected
    assert small.snapshot().read_bytes() != damaged
    assert small.snapshot().stat().st_size > size / 2


def test_it_works_where_no_snapshot_can_be_kept(small):
    small.memo.write_text("a file where the folder should be")
    assert '"First"' in small.describe()


def test_a_toolchain_without_source_is_a_skip_that_names_the_package(build, tmp_path):
    (tmp_path / "lib/rustlib").mkdir(parents=True)
    (tmp_path / "bin").mkdir()
    shutil.copy(Path(shutil.which("true")), tmp_path / "bin/rustc")
    entry = write(tmp_path / "main.rs", "fn main() {}")
    done = run(build, "sprig", entry, PATH=tmp_path / "bin", RUST_SRC_PATH="")
    assert done.returncode == 77
    assert "rust-src" in done.stderr
