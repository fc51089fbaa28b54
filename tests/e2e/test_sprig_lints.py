"""sprig beside the real oracle on denied lints. Each program has faults and near misses."""

import json
import os
import subprocess

import pytest

# The lint, how many spans rustc reports, and the program.
FAULTS = [
    ("dead_code", 8, """
        fn unused() { fn inner() {} }
        fn _spared() {}
        #[allow(dead_code)] fn allowed() { helper() }
        fn helper() {}
        struct Never;
        #[allow(dead_code)] trait Spared {} struct ForSpared; impl Spared for ForSpared {}
        #[derive(Clone, Debug)] struct Half { read: u8, unread: u8 }
        #[derive(PartialEq)] struct Compared(u8);
        enum Choice { Made(u8), Matched }
        trait Job { fn done(&self) {} fn undone(&self) {} }
        impl Job for Half { fn undone(&self) { only_from_undone() } }
        fn only_from_undone() {}
        mod hidden { pub struct Shown(pub u8); pub fn lost() {} }
        pub fn entry() -> hidden::Shown {
            let half = Half { read: 1, unread: 2 };
            half.done();
            match Choice::Made(half.read) { Choice::Made(_) | Choice::Matched => {} }
            hidden::Shown((Compared(1) == Compared(2)) as u8)
        }
    """),
    ("missing_docs", 6, """
        //! The crate.
        pub fn bare(a: u8) {}
        /// Has docs.
        pub struct Point { pub x: u8, y: u8 }
        impl Point { pub fn get(&self) -> u8 { self.y } fn private(&self) {} }
        pub enum Kind { One(u8) }
        #[doc(hidden)] pub mod hidden { pub fn f() {} }
        mod private { pub fn lost() {} pub trait Exported: Sized {} }
        pub use private::Exported;
    """),
    ("unsafe_code", 4, """
        pub unsafe trait Marker {}
        unsafe impl Marker for u8 {}
        pub unsafe fn raw() {}
        pub fn call() { unsafe { raw() } }
        #[allow(unsafe_code)] pub fn allowed() { unsafe { raw() } }
    """),
    ("non_camel_case_types", 3, """
        pub struct lower; pub struct X86_64; #[repr(C)] pub struct for_c(u8);
        pub enum Kind<t> { Two_Words(t) }
    """),
    ("non_snake_case", 4, """
        pub fn Upper<'Long>(Given: &'Long u8, _fine_: u8) {}
        pub struct S { pub Field: u8 }
        pub fn take(S { Field }: S) {}
        extern "C" { pub fn ForC(Named: u8); }
    """),
    ("non_upper_case_globals", 3, """
        pub const lower: u8 = 1; pub static Mixed: u8 = 1; pub const FINE_1: u8 = 1;
        pub struct S<const n: usize>;
    """),
    ("unused_imports", 3, """
        use std::{cell::Cell, rc::Rc as Shared, fmt::Write, io::Read, mem::offset_of};
        use std::cmp::Ordering::*;
        pub use std::mem::swap;
        pub fn f(_: Cell<u8>, s: &mut String) { s.write_char('x').ok(); offset_of!((u8,), 0); }
    """),
    ("unused_macros", 1, """
        macro_rules! called { () => {} } macro_rules! uncalled { () => {} }
        macro_rules! _spared { () => {} } called!();
    """),
    ("unused_must_use", 4, """
        #[must_use] fn value() -> u8 { 1 }
        fn plain() -> u8 { 1 }
        pub fn f(a: u8) { value(); plain(); "1".parse::<u8>(); a + 1; (0..a).map(|n| n); _ = value(); }
    """),
    ("unused_unsafe", 1, "pub fn f(p: *const u8) -> u8 { unsafe { 1 }; unsafe { *p } }"),
    ("unused_labels", 1, "pub fn f() { 'a: loop { 'b: loop { '_c: loop { break 'a; } } } }"),
    ("unused_parens", 4, "pub fn f(a: u8) -> u8 { let b = (a + 1) * 2; if (b > 1) { f((b)); } b }"),
    ("unused_braces", 2, "pub fn f(a: u8) -> u8 { let b = { a }; f({ b }) }"),
    ("path_statements", 1, "pub fn f(a: u8) { a; }"),
    ("redundant_semicolons", 1, "pub fn f() { let _a = 1;;; }"),
    ("unused_allocation", 1, "pub fn f() -> usize { Box::new([1u8]).len() }"),
    ("unreachable_pub", 1, """
        mod m { pub fn lost() {} pub fn found() -> Given { Given } pub struct Given; }
        pub use m::found;
    """),
]  # fmt: skip

RULED_OUT = [
    ("improper_ctypes", '#[repr(C)] pub struct P(%s); extern "C" { pub fn f(p: *mut P); }', "u8", "char"),
    ("improper_ctypes_definitions", 'pub extern "C" fn f(_: %s) {}', "Option<&u8>", "&str"),
    ("keyword_idents", "pub fn %s() {}", "r#gen", "gen"),
    ("single_use_lifetimes", "pub fn f<'a>(a: &'a u8) -> %s { loop {} }", "&'a u8", "u8"),
    ("unused_attributes", "#[allow(%s)] pub fn f() {}", "dead_code", ""),
    ("unused_doc_comments", "pub fn f() { /** Text. */ %s }", "fn _g() {}", "let _a = 1;"),
]  # fmt: skip


@pytest.fixture
def drive(build, tmp_path):
    """Gives a driver's value for a library, and what its notes say that it left out."""

    def run(driver, source, *flags):
        entry, notes = tmp_path / "lib.rs", tmp_path / "notes"
        entry.write_text(source)
        notes.write_text("")
        variables = dict(os.environ, VERDICTFS_NOTES=str(notes))
        words = [build / driver, *flags, entry]
        done = subprocess.run(words, capture_output=True, check=True, env=variables)
        return json.loads(done.stdout), json.loads(notes.read_text() or "{}").get("partial")

    return run


@pytest.mark.parametrize("lint, count, source", FAULTS, ids=[row[0] for row in FAULTS])
def test_a_denied_lint_is_an_error_at_the_spans_of_rustc(drive, lint, count, source):
    source = f"#![deny({lint})]\n{source}"
    oracle, _ = drive("verdictfs-rustc", source)
    assert drive("sprig", source) == (oracle, None)
    assert len(oracle["errors"]) == count


@pytest.mark.parametrize("lint, source, fine, faulty", RULED_OUT, ids=[row[0] for row in RULED_OUT])
def test_a_lint_is_ruled_out_only_where_rustc_has_none(drive, lint, source, fine, faulty):
    source = f"#![deny({lint})]\n{source}"
    assert drive("sprig", source % fine) == (drive("verdictfs-rustc", source % fine)[0], None)
    assert "errors" in drive("verdictfs-rustc", source % faulty)[0]
    assert drive("sprig", source % faulty)[1] == ["denied lints"]


def test_the_innermost_level_counts_and_a_cap_lowers_all(drive):
    source = """#![deny(nonstandard_style, clippy::all)]
        #[allow(non_snake_case)] pub mod m { pub fn Spared() {} #[forbid(bad_style)] pub fn Not() {} }
        #[allow(overflowing_literals)] pub const WRAPPED: u8 = 256;"""
    value, left_out = drive("sprig", source)
    assert value == drive("verdictfs-rustc", source)[0] and len(value["errors"]) == 1
    value, left_out = drive("sprig", source, "--cap-lints", "warn")
    assert "root" in value and not left_out


@pytest.mark.parametrize(
    "source",
    [
        "#![deny(warnings)]",
        "#![deny(trivial_casts)]",
        "#![forbid(dead_code)] #[allow(dead_code)] pub fn f() {}",
    ],
)
def test_what_sprig_cannot_judge_is_partial(drive, source):
    value, left_out = drive("sprig", source)
    assert "root" in value and left_out == ["denied lints"]
