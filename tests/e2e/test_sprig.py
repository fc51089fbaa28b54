"""sprig beside the real oracle: on the fixtures, on variations of them, and on small programs."""

import json
import random
import re
import subprocess

import pytest


@pytest.fixture
def sides(build):
    """Gives the oracle's text and sprig's for one entry."""

    def run(entry):
        return [
            subprocess.run([build / driver, entry], capture_output=True, check=True).stdout.decode()
            for driver in ("verdictfs-rustc", "sprig")
        ]

    return run


def assert_agree(texts, compiles):
    oracle, sprig = texts
    assert sprig == oracle
    assert '"unsupported"' not in sprig
    assert list(json.loads(sprig)) == ["root" if compiles else "errors"]


def test_fixtures_agree_outside_the_differences_folder(repo, sides):
    folder = repo / "fixtures/rust"
    roots = [*folder.glob("*/src/lib.rs"), *folder.glob("*/src/main.rs")]
    valid, invalid = [*folder.glob("basics/*.rs"), *roots], list(folder.glob("errors/*.rs"))
    assert len(valid) >= 8 and len(invalid) >= 3
    for entry in valid + invalid:
        assert_agree(sides(entry), compiles=entry in valid)


def test_a_conflict_between_borrows_is_a_real_difference(repo, sides):
    oracle, sprig = sides(repo / "fixtures/rust/differences/borrow_conflict.rs")
    assert [error["line"] for error in json.loads(oracle)["errors"]] == [15]
    assert "root" in json.loads(sprig) and '"unsupported"' not in sprig


INTEGERS = [sign + bits for sign in "iu" for bits in ("8", "16", "32", "64", "128", "size")]
NUMBERS = [(name, ["7", "0x1F", "1_0", "0b11", f"9{name}"]) for name in INTEGERS] + [
    ("f32", ["1.5", "2e3", "3f32", "-0.25"]),
    ("f64", ["1_0.0", "4.", "1E-2f64"]),
    ("i16", ["-32768"]),
    ("u8", ["b'a'", "255"]),
]
OTHERS = [
    ("bool", ["true", "false"]),
    ("char", ["'x'", r"'\n'", "'é'", r"'\u{1F600}'"]),
    ("()", ["()"]),
    ("&'static str", ['"plain"', r'"a\t\"b\0"', 'r#"raw"\\"#', '""']),
    ("&'static u16", ["&5"]),
    ("&'static &'static bool", ["&&true"]),
    ("Inner", ["Inner { depth: 1 }"]),
    ("&'static Inner", ["&Inner { depth: 2 }"]),
]
NAMES = """identity add left right value x y origin get_x point define_getter get_value use_getter
wrap unwrap wrapper Point Wrapper""".split()


def vary(text, kind, literals, names, rng):
    """Changes the type, the literals, the names and the order of the items."""
    text = re.sub(r"//.*", "", text)
    text = re.sub(r"\b(0|42)\b", lambda _: rng.choice(literals), text)
    # `add` keeps to numbers.
    text = re.sub(r"fn add.*", lambda m: m[0].replace("u32", "NUMBER"), text)
    text = re.sub(r"\bu32\b", kind.replace("Inner", "crate::Inner"), text)
    text = text.replace("NUMBER", rng.choice(NUMBERS)[0])
    text = re.sub(r"(?<!['\\])\b\w+\b", lambda m: names.get(m[0], m[0]), text)
    items = text.strip().split("\n\n")
    rng.shuffle(items)
    items.sort(key=lambda item: not item.startswith("macro_rules"))
    return "\n\n".join(items) + "\n"


@pytest.mark.parametrize("seed", range(len(OTHERS) + 4))
def test_the_first_three_fixtures_agree_when_varied(repo, sides, tmp_path, seed):
    rng = random.Random(seed)
    kind, literals = OTHERS[seed] if seed < len(OTHERS) else rng.choice(NUMBERS)
    names = {name: rng.choice(["n", "N_", "ü", "r#r"]) + str(i) for i, name in enumerate(NAMES)}
    entries = ["basics/hello.rs", "basics/macro_rules.rs", "cross-module/src/lib.rs"]
    for name in [*entries, "cross-module/src/types.rs"]:
        text = vary((repo / "fixtures/rust" / name).read_text(), kind, literals, names, rng)
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "pub struct Inner { depth: u8 }\n" * (name in entries))
    for name in entries:
        assert_agree(sides(tmp_path / name), compiles=True)


VALID = {
    "references": """
        struct S<'a> { r: &'a mut u8, s: &'a &'a S<'a> }
        fn id<'a>(a: &'a mut u8) -> &'a mut u8 { a }
        fn read(a: &u8) -> u8 { *a }
        fn f(s: &mut S, p: &&mut u8) -> u8 {
            *id(id(s.r)) = 1;
            let raw: *const u8 = &mut 1;
            let either = if raw == raw { &mut 1 } else { &2 };
            let shared: &u8 = { &mut *s.r };
            read(p) + read(s.s.r) + read(&&&2) + read(&*s.r)
        }""",
    "operators": """
        fn f(a: &u32, b: u32, s: &str, mut c: i8) -> bool {
            c <<= b; c %= 3; c ^= &1;
            let sum = a + b * a - &1 + !a;
            let late = 1 << 2;
            let wide: u64 = late;
            a == &sum || s < "z" && () == () && 1.0 > -2.0 && 'a' != 'b'
        }""",
    "never": """
        fn stop() -> ! { loop {} }
        fn f(a: u8) -> u8 { return a; }
        fn g(c: bool) -> u8 { let x = if c { stop() } else { 1 }; let y: u8 = stop(); x }
        fn h() { let unit = return; stop() }
        fn k() -> u8 { 'a: loop { while true { 'b: { if false { continue 'a } break 'b }
            break 'a 1; } } }
        """,
    "macros": """
        macro_rules! make { ($($v:vis $n:ident: $t:ty = $e:expr;)*) =>
            { $($v fn $n() -> $t { $e * 2 })* } }
        macro_rules! count { () => { 0 }; ($h:tt $($t:tt)*) => { 1 + count!($($t)*) } }
        macro_rules! shadow { ($x:ident) => { let x = 1u8; let $x = x; } }
        make! { pub a: u8 = 1 + 2; b: i64 = -5; }
        #[cfg(all(unix, not(unix)))] fn f() { nothing }
        fn f(x: bool) -> bool { shadow!(y); let n: usize = count!(a (b c) ,); x }""",
    "patterns": """
        enum E { A, B(u8, bool), C { c: char } }
        const TOP: u8 = 9;
        fn f(e: &mut E, (a, _): (i8, &str)) -> u8 {
            if let E::C { c } = e { *c = 'x'; }
            let E::B(.., flag) = *e else { return 0 };
            match (a, "s") { (-128..=-1, "t") => (), (0.., _) | (..0, _) => () }
            match &*e { E::B(TOP, _) => 1,
                &E::B(n @ 0..=3, true) | &E::B(n, _) if n > 0 => n, _ => 2 }
        }""",
    "traits": """
        trait Shape { type Unit; const SIDES: u8; fn area(&self) -> Self::Unit;
            fn sides() -> u8 { Self::SIDES } }
        struct Square<T = u8>(T);
        type Tile = Square;
        impl Shape for Tile { type Unit = u8; const SIDES: u8 = 4;
            fn area(&self) -> u8 { self.0 * self.0 } }
        impl<T> Square<T> { fn new(side: T) -> Self { Self(side) }
            fn get(&mut self) -> &mut T { &mut self.0 } }
        fn total<S>(s: &S) -> S::Unit where S: Shape { s.area() }
        fn f() -> u8 { let mut s = Square::new(2); *s.get() += 1;
            total(&s) + <Tile as Shape>::sides() }""",
    "sequences": """
        fn first<const N: usize>(a: &[u8; N]) -> &[u8] { let n = N; a }
        fn f() -> u16 {
            let mut grid = [[0; 2]; 3];
            grid[1][0] = first(b"ab")[0];
            let call: fn(&[u8; 2]) -> &[u8] = first;
            let pair = (call(&grid[0]), 1.5 as i32);
            match pair.0 { [] => 0, [one] => *one as u16, [_, rest @ .., _] => rest[0] as u16 }
        }""",
    "constants": """
        const SIDE: usize = 2 * 3;
        #[repr(u8)] enum Level { Low = 1, High = 1 + 2 }
        struct Flag<const ON: bool, const N: i8>;
        fn f(flag: Flag<true, -1>) -> [u8; SIDE + 1] { [Level::High as u8; 7] }""",
    "objects": """
        trait Base { fn id(&self) -> u8; }
        trait Derived<T>: Base { fn set(&mut self, value: T); }
        impl Base for u8 { fn id(&self) -> u8 { *self } }
        fn any(base: &impl Base) -> &dyn Base { base.id(); base }
        fn f(object: &mut dyn Derived<bool>) -> &dyn Base { object.set(true); any(&1).id();
            object }""",
}

# Each line has errors of its own, so that one run shows many kinds.
INVALID = {
    "names": """
        mod m { fn hidden() {} pub struct T { a: u8 } struct Secret; }
        use m::Missing;
        use m::Secret;
        struct S { a: Nope, b: &u8, c: &'a u8 }
        fn a(t: m::T) { m::hidden(); m::gone(); nowhere::f(); t.a; Missing(1); let x: m; }
        fn b(x: u8, x: u8) { { let y = 1; } y; fn inner() -> u8 { x } }
        fn c(a: &u8, b: &u8) -> &u8 { S(1); a }
        macro_rules! leak { () => { z } }
        fn d() -> u8 { let z = 1; leak!() }""",
    "mismatches": """
        fn two(a: u8, b: bool) {}
        struct S { a: u8 }
        macro_rules! yes { () => { true } }
        fn a() { let x: u32 = true; let y: bool = x; let z: u8 = (1.0); }
        fn b() { two(1); two(true, 1); two(1, 1); two(yes!(), true); 1(); }
        fn c(s: S) -> u8 { S { a: 1, a: 2 }; S { b: 1 }; S {}; s.b; s.a.b; *s.a; }
        fn d(r: &u8) -> &mut u8 { r }
        fn e(c: bool) -> u8 { if 1 { 1 } else { true } }
        fn f() { match () { () => 1 } }
        fn h(c: bool) { let x = if c { 1 } else { true }; let y = if c { 1 } else { 2; }; }
        fn i(n: u8) { let x = match n { 0 => 'a', _ => { 1 } }; let y = [1, 'a']; }
        const A: [(); 0.1] = [()];
        fn g() -> u8 { return; }""",
    "operators": """
        struct P;
        fn a(a: u32, b: u8) { a + b; }
        fn b(a: f32, b: bool) { a * 1; b + b; -b; !a; a && b; }
        fn c(a: u32) { a == true; -a; 1 == 1.5; P == P; 1 = 2; }
        fn d() { let a = -1; let b: u32 = a; }""",
    "rules": """
        enum E { A, B(bool) }
        unsafe fn risky() {}
        fn plain() {}
        fn a(e: &E, n: u8) { match e { E::A | E::B(true) => () }
            match n { 0 | 1..=254 => () } let 1 = n; }
        fn b(p: *const u8) { risky(); *p; }
        const C: () = plain();""",
    "late": """
        mod m { pub struct T { a: u8 } }
        fn f() { m::T { a: 1 }; let x: u8 = 256; let y: i8 = -128; let z: i8 = -129; }""",
}


@pytest.mark.parametrize("name", VALID)
def test_valid_programs_agree(sides, tmp_path, name):
    (tmp_path / "p.rs").write_text(VALID[name])
    assert_agree(sides(tmp_path / "p.rs"), compiles=True)


@pytest.mark.parametrize("name", INVALID)
def test_errors_are_at_the_spans_of_rustc(sides, tmp_path, name):
    (tmp_path / "p.rs").write_text(INVALID[name])
    assert_agree(sides(tmp_path / "p.rs"), compiles=False)


def test_an_error_in_a_module_file_names_that_file(sides, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "lib.rs").write_text("mod inner;")
    (tmp_path / "inner/mod.rs").write_bytes("\ufeff/* é */ fn f() {\r\n  'é'; nope }".encode())
    texts = sides(tmp_path / "lib.rs")
    assert_agree(texts, compiles=False)
    assert json.loads(texts[1])["errors"][0]["file"] == "inner/mod.rs"
