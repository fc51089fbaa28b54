"""sprig beside the real oracle on the standard macros, closures and the library's syntax."""

import json
import subprocess

import pytest

MACROS = r"""
use std::fmt::Write;
use std::mem::offset_of;
struct Pair { left: u8, right: (u16, u32) }
thread_local!(static DEPTH: u8 = 1; static WIDTH: u16 = const { 2 });
fn never(n: u8) -> u8 {
    match n {
        0 => panic!(),
        1 => panic!("plain"),
        2 => unreachable!("at {}", n),
        3 => todo!("later"),
        _ => unimplemented!(),
    }
}
fn main() {
    let (x, w, mut text) = (1.5, 8, String::new());
    println!();
    println!("{{{0:+e}}} {x:>w$.*?} {:#06x} {name:é^4}", 2, 255, name = "n");
    eprint!(concat!("a", 1, -2.5, true, 'c', "{}"), line!() + column!());
    writeln!(text, "{}", stringify!(a + b(c, 1))).unwrap();
    writeln!(&mut text).unwrap();
    assert!(cfg!(unix), "{}", module_path!());
    assert_ne!(never(9), 2, "in {}", file!());
    debug_assert_eq!(text, "",);
    let slices: Vec<&[u8]> = vec![&[1], b"ab"];
    let zeros = vec![0u8; offset_of!(Pair, right.1)];
    let _ = (dbg!(w), dbg!(1, 'a'), std::ptr::addr_of!(x));
    let _ = matches!(zeros.first(), Some(&(n @ (1 | u8::MAX))) if n as usize > slices.len());
}
"""

CAPTURES = """
struct Point { x: i32, name: String }
struct Guard { name: String }
impl Drop for Guard { fn drop(&mut self) {} }
fn once<R>(f: impl FnOnce() -> R) -> R { f() }
fn parts(p: &mut Point, q: &Point, pair: (String, String), guard: Guard, list: [u8; 2]) {
    let mut bump = || { p.name.push('a'); p.x += q.x };
    bump();
    let second = || { let (_, b) = pair; b };
    second();
    once(move || guard.name.len() + list[0] as usize);
}
fn reborrows(text: &str, low: &u8, high: &u8) -> bool {
    let keep = || { let kept: &str = text; kept };
    let below = || low < high;
    keep().is_empty() && below()
}
fn main() {
    let (mut count, step, boxed) = (0, Some(2), Box::new((1, 2)));
    let mut nested = |by: i32| {
        let mut inner = || if let Some(n) = step { count += n * by + boxed.1 };
        inner()
    };
    nested(1);
    let plain: fn(u8, (u8, u8)) -> u8 = |_, (a, b)| { if a > b { return a; } b };
    let shown = || println!("{count} {}", plain(1, (2, 3)));
    shown();
}
"""

SUGAR = """
async fn double(n: u8) -> Option<u8> { n.checked_mul(2) }
async fn both(n: u8) -> Option<u8> {
    let later = async move { double(n).await };
    Some(later.await? + async { n }.await)
}
const WORD: &str = "word";
fn main() {
    let (mut a, mut b);
    (a, _, [b, ..]) = (1, 2, [3, 4]);
    'rows: for (i, row) in [[1, 2]].iter().enumerate() {
        for cell in &row[..=i] {
            if *cell > a { continue 'rows; }
            (a, b) = (b, const { 1 + 1 });
        }
    }
    let _ = (.., 1.., ..2, both(1), c"hi");
    match ("a", &b"b"[..]) { (WORD, b"b") => {} _ => {} }
    match 1u8 { 0 => {} 1..=u8::MAX => {} }
    let Ok(_) = Ok::<u8, std::convert::Infallible>(1);
}
"""

IMPORTED = """
fn early() -> u8 { exported!() + crate::exported!() }
mod inner {
    #[macro_export]
    macro_rules! exported { () => { 1 } }
    macro_rules! private { () => { $crate::exported!() } }
    pub(crate) use private as shared;
}
use inner::shared;
fn main() { std::assert_eq!(shared!(), inner::shared!() + early()); }
"""

OLD = """
fn parse(text: &str) -> Result<u8, Box<dyn std::error::Error>> { Ok(try!(text.parse::<u8>())) }
fn main() { assert!(parse("1").is_ok(), "{}"); panic!(4) }
"""


def run(build, driver, tmp_path, edition, source):
    entry = tmp_path / "main.rs"
    entry.write_text(source)
    command = [build / driver, "--edition", edition, entry]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize(
    "edition, source",
    [
        pytest.param("2018", MACROS, id="macros-2018"),
        pytest.param("2021", MACROS, id="macros-2021"),
        pytest.param("2018", CAPTURES, id="whole-captures"),
        pytest.param("2021", CAPTURES, id="precise-captures"),
        pytest.param("2021", SUGAR, id="sugar"),
        pytest.param("2021", IMPORTED, id="imported-macros"),
        pytest.param("2015", OLD, id="try-macro"),
    ],
)
def test_a_program_agrees(build, tmp_path, edition, source):
    sprig = run(build, "sprig", tmp_path, edition, source)
    assert sprig == run(build, "verdictfs-rustc", tmp_path, edition, source)
    assert "root" in json.loads(sprig) and '"unsupported"' not in sprig


def test_a_fault_in_a_format_call_whose_span_is_not_known_is_a_placeholder(build, tmp_path):
    sprig = run(build, "sprig", tmp_path, "2021", 'fn main() { print!("{a=}"); }')
    assert '"unsupported": "macro `print!`"' in sprig


def test_wrong_patterns_jumps_and_operands_are_blamed_where_rustc_blames_them(build, tmp_path):
    bodies = [
        "let (a, b) = 1u8; a + b;",
        "let &x = 1u8;",
        "let Some(a, b) = Some(1) else { return };",
        "struct S { a: u8, b: u8 } let S { a } = S { a: 1, b: 2 };",
        "let [a, b] = [1, 2, 3];",
        "loop { let f = || { continue; }; }",
        'struct S; println!("{} {}", 1, S);',
        'struct S; let s = S; println!("a {s}");',
        "assert_eq!(1u8, 2u16);",
        "Some(1)?;",
    ]
    source = "".join(f"fn f{i}() {{ {body} }}\n" for i, body in enumerate(bodies))
    sprig = run(build, "sprig", tmp_path, "2021", source)
    assert sprig == run(build, "verdictfs-rustc", tmp_path, "2021", source)
    lines = {error["line"] for error in json.loads(sprig)["errors"]}
    assert lines == set(range(1, len(bodies) + 1))


def test_files_and_other_crates_macros_are_expanded(build, tmp_path):
    (tmp_path / "auxiliary").mkdir()
    (tmp_path / "auxiliary/tools.rs").write_text(
        "pub fn one() -> u8 { 1 } #[macro_export] macro_rules! two { () => { $crate::one() + 1 } }"
    )
    (tmp_path / "sum.rs").write_text("two!() + tools::two!()")
    (tmp_path / "text").write_bytes("\ufeffé\r\n".encode())
    source = """//@ aux-build: tools.rs
#[macro_use] extern crate tools;
fn main() { let _ = (include!("sum.rs"), include_str!("text"), include_bytes!("text")); }
"""
    sprig = run(build, "sprig", tmp_path, "2021", source)
    assert sprig == run(build, "verdictfs-rustc", tmp_path, "2021", source)
    assert "root" in json.loads(sprig) and '"unsupported"' not in sprig


@pytest.mark.parametrize("folder", ["std", "language"])
def test_the_everyday_fixtures_agree(build, repo, folder):
    entries = sorted((repo / "fixtures/rust" / folder).glob("*.rs"))
    assert entries
    for entry in entries:
        oracle, sprig = (
            subprocess.run([build / driver, entry], capture_output=True, check=True).stdout
            for driver in ("verdictfs-rustc", "sprig")
        )
        assert sprig == oracle and b'"unsupported"' not in sprig, entry.name
