"""sprig beside the real oracle on expansion and name resolution, which are one fixed point."""

import json
import subprocess

import pytest

FIXED_POINT = r"""
use crate::made::inner::twice;
use later::*;
use std::clone::Clone as Debug;
use std::vec;

twice!(first, second);
crate::exported!(third);

macro_rules! make_module {
    () => {
        mod made {
            pub mod inner {
                macro_rules! twice { ($a:ident, $b:ident) => { fn $a() {} fn $b() {} }; }
                pub(crate) use twice;
            }
        }
    };
}
make_module!();

mod later {
    #[macro_export]
    macro_rules! exported { ($name:ident) => { fn $name() {} }; }
    macro_rules! seven { () => { 7u8 }; }
    pub(crate) use seven as number;
}

#[macro_use]
mod passed_on {
    macro_rules! value { () => { 1u8 }; }
    macro_rules! Clone { () => { "a macro that hides no derive" }; }
}
fn before() -> u8 { value!() }
macro_rules! value { () => { 'b' }; }
fn after() -> char {
    { macro_rules! value { () => { true }; } let _: bool = value!(); }
    value!()
}

#[derive(Debug, core::cmp::PartialEq)]
struct Renamed;
#[derive(Clone)]
struct Plain<T = u8, U = Vec<T>>(T, U);

macro_rules! documented {
    (/// A comment in a matcher matches nothing.
     $($t:ty),* ; $e:expr => $v:vis $n:ident) => { $v fn $n() -> ($($t,)*) { $e } };
}
documented!(u8, bool; (1, true) => pub pair);

macro_rules! nothing { () => {}; }
fn no_tail() { {} nothing!(); }
fn elided(_: fn(&u8) -> &u8, _: &dyn Fn(&str) -> &str) {}

fn main() {
    let copy = Renamed.clone();
    std::println!(concat!("{}", Clone!()), number!());
    let _ = (vec![copy == Renamed], first(), second(), third());
}
"""

NAMES = r"""
mod a { pub use nope::x; pub use crate::b::gone; }
mod b {}
mod absent;
mod stopped { compile_error!("stop"); fn f() { not_reported(); } }
use a::{gone, x};
struct S;
use S::field;
pub use b as public;
unknown!();
#[derive(Nothing)] struct D;
#[nothing] fn attributed() -> u8 { "still checked" }
struct Forward<A = B, B = ()>(A, B);
struct Typed<T, const N: T>(T);
impl<A, B> Forward<A, B> { const N: usize = 1; fn f() -> [u8; Self::N] { loop {} } }
type Pointer = fn() -> &u8;
fn sugar(_: impl Fn(&u8, &u8) -> &u8) {}
fn inline(a: u8) -> u8 { const { a } }
fn main() {
    absent::anything();
    let _ = (std::nope!(), nope::nope!(), Vec::new!());
    print!(concat!(missing!()));
}
"""

FORMATS = r"""
fn main() {
    print!("{");
    print!("\n\u{e9}}");
    print!(r#"{} {}"#, 1);
    print!("{0} {2}", 1);
    print!("", 1, named = 2);
    print!("{:y}", 1);
    print!(1);
    print!("{point.x}");
    print!("{pair.0}");
    print!(concat!("{}", "{}"));
    print!();
    print!("{a}", a = 1, a = 2);
    print!("{a}", a = 1, 2);
    print!("\x7Bunknown}");
    let _ = concat!(a, 1, b"c");
}
"""

DEFINITIONS = r"""
macro_rules! empty {}
macro_rules! apart { (a) => {} (b) => {} }
macro_rules! bare { () => b; a => {}; () => c; }
macro_rules! kinds { ($a) => {}; ($a:nope) => {}; ($a:tt $a:tt) => {}; }
macro_rules! nothing { ($($($a:tt)*)*) => {}; }
macro_rules! follows { ($e:expr $f:expr) => {}; ($t:ty + $($p:pat)|*) => {}; }
macro_rules! shallow { ($($a:tt)*) => { $a }; }
macro_rules! flat { ($a:tt) => { $($a)* }; }
macro_rules! uneven { ($($a:tt)*; $($b:ident)*) => { $($a $b)* }; }
fn main() { empty!(); shallow!(1); flat!(1); }
"""

NO_MATCH = r"""
macro_rules! m { (a $x:expr) => { 1 }; (a b c) => { 2 }; }
m!(b);
fn main() { let _: u8 = "never checked"; m!(a); m!(); }
"""

RECURSION = "macro_rules! r { () => { r!(); }; }\nr!();\nfn main() { missing(); }"


def run(build, driver, *arguments):
    done = subprocess.run([build / driver, *arguments], capture_output=True, check=True)
    return done.stdout.decode()


@pytest.mark.parametrize(
    "source, kind",
    [
        pytest.param(FIXED_POINT, "root", id="fixed-point"),
        pytest.param(NAMES, "errors", id="names"),
        pytest.param(FORMATS, "errors", id="formats"),
        pytest.param(DEFINITIONS, "errors", id="definitions"),
        pytest.param(NO_MATCH, "errors", id="no-match"),
        pytest.param(RECURSION, "errors", id="recursion"),
    ],
)
def test_a_program_agrees(build, tmp_path, source, kind):
    entry = tmp_path / "main.rs"
    entry.write_text(source)

    sprig = run(build, "sprig", "--edition=2021", entry)
    assert sprig == run(build, "verdictfs-rustc", "--edition=2021", entry)
    assert list(json.loads(sprig)) == [kind] and '"unsupported"' not in sprig


def test_a_module_in_an_included_file_is_beside_that_file(build, tmp_path):
    (tmp_path / "generated").mkdir()
    (tmp_path / "generated/items.rs").write_text("mod beside;")
    (tmp_path / "generated/beside.rs").write_text("pub fn f() {}")
    entry = tmp_path / "main.rs"
    entry.write_text('include!("generated/items.rs"); fn main() { beside::f() }')

    sprig = run(build, "sprig", entry)
    assert sprig == run(build, "verdictfs-rustc", entry) and "root" in json.loads(sprig)


def test_an_ambiguity_that_rustc_only_warns_of_is_no_error(build, tmp_path):
    entry = tmp_path / "main.rs"
    entry.write_text(
        "mod a { pub enum T {} } mod b { use crate::a::*; #[derive(Debug)] pub enum T {} }\n"
        "use crate::a::*; use crate::b::*; fn f(_: T) {} fn main() {}"
    )
    for driver in "sprig", "verdictfs-rustc":
        assert list(json.loads(run(build, driver, entry))) == ["root"]


OLD_CRATE = r"""
pub mod inner { pub fn one() -> u8 { 1 } }
pub trait Shape {}
#[macro_export] macro_rules! one { () => { $crate::inner::one() }; }
#[macro_export] macro_rules! helper { ($e:expr) => { $e + 1 }; }
#[macro_export(local_inner_macros)] macro_rules! two { () => { helper!(one!()) }; }
#[macro_export] macro_rules! either { ($a:pat | $b:pat) => { 1u8 }; }
#[macro_export] macro_rules! fail { ($message:expr) => { panic!($message) }; }
#[macro_export] macro_rules! object { ($name:ident) => { type $name = Box<$crate::Shape>; }; }
#[macro_export] macro_rules! import { () => { use std::mem::swap; }; }
"""

USER = r"""
#[macro_use(fail, object)]
extern crate old;
use old::two as renamed;
macro_rules! helper { ($e:expr) => { "not this one" }; }
object!(Boxed);
old::import!();
pub fn f(message: &'static str, _: Boxed) -> u8 {
    swap(&mut renamed!(), &mut old::either!(1 | 2));
    fail!(message)
}
"""

PROCEDURAL = r"""
use proc_macro::TokenStream;
#[proc_macro_derive(Build, attributes(build))]
pub fn derive(_: TokenStream) -> TokenStream {
    "pub struct Builder; impl Derived { pub fn new() {} }".parse().unwrap()
}
#[proc_macro_attribute]
pub fn replace(_: TokenStream, _: TokenStream) -> TokenStream {
    "pub fn replaced() -> u8 { 1 }".parse().unwrap()
}
#[proc_macro]
pub fn define(_: TokenStream) -> TokenStream { "pub fn defined() {}".parse().unwrap() }
"""

TOUCHED = r"""
use procedural::{define, Build};
#[derive(Build, Clone)]
#[build(all)]
pub struct Derived { #[build(skip)] pub field: u8 }
#[procedural::replace]
pub fn replaced(nonsense: Missing) -> bool { 1 }
define!();
pub fn user(_: Builder) -> u8 { defined(); Derived::new(); replaced() }
pub fn untouched(text: &str) -> Option<usize> { println!("{text}"); Some(text.to_string().len()) }
"""


def package(folder, name, edition, source, manifest=""):
    (folder / name / "src").mkdir(parents=True)
    head = f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "{edition}"\n'
    (folder / name / "Cargo.toml").write_text(head + manifest)
    (folder / name / "src/lib.rs").write_text(source)
    return folder / name / "src/lib.rs"


def test_the_macros_of_a_dependency_keep_their_crate_and_edition(build, tmp_path):
    package(tmp_path, "old", "2015", OLD_CRATE)
    entry = package(tmp_path, "user", "2021", USER, '[dependencies]\nold.path = "../old"\n')

    sprig = run(build, "sprig", "--run-build-code", entry)
    assert sprig == run(build, "verdictfs-rustc", "--run-build-code", entry)
    assert "root" in json.loads(sprig) and '"unsupported"' not in sprig


def test_a_procedural_macro_makes_a_placeholder_only_of_what_it_touches(build, tmp_path):
    package(tmp_path, "procedural", "2021", PROCEDURAL, "[lib]\nproc-macro = true\n")
    manifest = '[dependencies]\nprocedural.path = "../procedural"\n'
    entry = package(tmp_path, "user", "2021", TOUCHED, manifest)

    items = json.loads(run(build, "sprig", "--run-build-code", entry))["root"]["items"]
    functions = {item["fn"]["name"]: json.dumps(item) for item in items if "fn" in item}
    assert {"unsupported": "procedural macro"} in items
    assert list(functions) == ["user", "untouched"]
    assert '"unsupported"' in functions["user"]
    assert '"unsupported"' not in functions["untouched"]
