"""verdictfs-rustc --sage: each rule of Sage's format, on a program that shows it."""

import json
import subprocess

import pytest
from oracle_support import Oracle, brief


@pytest.fixture
def oracle(build, tmp_path):
    return Oracle(build, tmp_path)


def short(node):
    """As `brief`, for trees that hold the unknown Def or a path of one segment."""

    def spell(value):
        if isinstance(value, list):
            return [spell(each) for each in value]
        if not isinstance(value, dict):
            return value
        if "external" in value:
            return "::".join(each["name"] for each in value["external"]["segments"][-2:]) or "?"
        return {key: spell(each) for key, each in value.items()}

    return brief(spell(node))


def path(external):
    body = external["external"]
    return " ".join([body["krate"]] + [f"{s['kind']}:{s['name']}" for s in body["segments"]])


def named(run):
    bodies = (body for item in run.value["root"]["items"] for body in item.values())
    return {body["name"]: body for body in bodies}


def stmts(function):
    body = function["body"]
    return (body["never_to_any"]["expr"] if "never_to_any" in body else body)["block"]["stmts"]


def lines(function):
    return [short(each.get("expr", each)) for each in stmts(function)]


def outline(items):
    words = []
    for item in items:
        ((kind, body),) = item.items()
        inner = body.get("items") or [{"variant": each} for each in body.get("variants", [])]
        words.append(f"{kind} {body['name']}#{body['def']['local']}")
        words[-1] += f" [{outline(inner)}]" if inner else ""
    return ", ".join(words)


@pytest.mark.parametrize("name", ["db_drop_guard", "parse_next"])
def test_prints_sages_snapshots_byte_for_byte(oracle, shared, name):
    run = oracle.run("--sage", shared / f"sage/fixtures/mini_redis/{name}.rs")
    assert run.stdout == (shared / f"sage/snapshots/{name}.json").read_bytes()
    assert "partial" not in run.notes


def test_layout_escapes_and_order_of_keys(oracle):
    run = oracle.on(r'fn f() { let s = "\"\\\x08\x0c\n\r\t\x1f/é"; }', "--sage")
    text = {"ref": {"mutable": False, "ty": {"primitive": "str"}}}
    literal = {"literal": {"kind": "str", "value": '"\\\b\f\n\r\t\x1f/é'}}
    let = {"let": {"name": "s", "index": 0, "ty": text, "init": literal}}
    body = {"block": {"stmts": [let], "tail": None, "ty": "unit"}}
    fn = {"def": {"local": 1}, "name": "f", "params": [], "return_ty": "unit", "body": body}
    whole = {"root": {"def": {"local": 0}, "name": "", "items": [{"fn": fn}]}}
    assert run.stdout.decode() == json.dumps(whole, indent=2, ensure_ascii=False) + "\n"
    assert "partial" not in run.notes


def test_items_their_order_and_their_numbers(oracle):
    run = oracle.on(
        """
        use std::fmt; const K: u8 = 1; static Z: u8 = 1; union U { a: u8 }
        extern "C" { fn foreign(); }
        #[derive(Clone, PartialEq)] pub struct r#try<'a>(&'a u8, bool);
        type Alias = u8;
        trait Tr { type A; type B; fn default_body() {} }
        macro_rules! make { () => { fn made(&self) {} } }
        impl r#try<'_> { fn first() { struct InImpl; } make!(); }
        mod m { enum E { A(u8), B { x: u8 } } fn outer() { fn inner() { struct Deep; } } }
        impl Tr for u8 { type A = u8; type B = u8; fn default_body() {} }
        """,
        "--sage",
    )
    assert outline(run.items) == (
        "struct try#1, fn first#5, fn made#6, struct InImpl#7, mod m#8 [enum E#9 [variant A#10, "
        "variant B#11], fn outer#12, fn inner#13, struct Deep#14], fn default_body#15"
    )
    items = named(run)
    assert list(items["try"]) == ["def", "name", "fields"]
    assert short(items["try"]["fields"]) == "{name=0 ty=&u8}, {name=1 ty=bool}"
    assert short(items["made"]["params"]) == "{name=self ty=&#1}"
    assert [v["fields"] for v in items["m"]["items"][0]["enum"]["variants"]] == [[], []]
    assert stmts(items["first"]) == []


def test_what_has_no_number_is_named_by_its_defining_path(oracle):
    source = """
        mod m { pub trait Tr<X> { fn go(&self) {} } impl Tr<bool> for u8 {}
                extern "C" { pub fn foreign(); } }
        use m::Tr;
        const K: fn() = || (); static Z: fn() = || ();
        unsafe fn f(x: u8) { x.go(); m::foreign(); K(); Z(); Some(x).is_some(); Some(x); }
    """
    run = oracle.run("--sage", oracle.write("my-crate.rs", source))
    calls = [each["expr"]["call"] for each in stmts(named(run)["f"])]
    assert [path(call["target"]) for call in calls] == [
        "my_crate mod:m trait:Tr fn:go",
        "my_crate mod:m fn:foreign",
        "my_crate const:K",
        "my_crate static:Z",
        "core mod:option fn:is_some",
        "core mod:option enum:Option variant:Some",
    ]
    dispatch = calls[0]["dispatch"]["static_trait"]
    assert short(dispatch) == "{self_ty=u8 trait_target=m::Tr trait_type_args=[bool]}"


def test_fields_expand_aliases_and_defaults_but_keep_projections(oracle):
    run = oracle.on(
        """
        struct P<A, B = (A, char), const N: usize = 3>(Option<(A, B)>);
        type Pair<T> = P<T>;
        trait Tr { type A; } impl Tr for u8 { type A = bool; }
        struct S<'a> { a: Pair<u8>, b: Vec<()>, c: std::io::Result<&'a mut str>,
            d: <u8 as Tr>::A, e: std::ffi::c_ushort, f: std::ops::ControlFlow<f32>,
            g: Option<Box<Self>> }
        fn f(d: <u8 as Tr>::A, a: Pair<u8>) -> impl Copy { d }
        fn g(a: Pair<u8>) { f(true, a); }
        """,
        "--sage",
    )
    items = named(run)
    assert [short(field["ty"]) for field in items["S"]["fields"]] == [
        "#1<u8, tuple(u8, char)>",
        "vec::Vec<unit, alloc::Global>",
        "result::Result<&mut str, error::Error>",
        "alias(kind=associated target=#3 type_args=[u8])",
        "u16",
        "control_flow::ControlFlow<f32, unit>",
        "option::Option<boxed::Box<#4, alloc::Global>>",
    ]
    assert short(items["f"]["params"]) == "{name=d ty=bool}, {name=a ty=#1<u8, tuple(u8, char)>}"
    assert short(items["f"]["return_ty"]) == "bool"
    assert short(stmts(items["g"])[0]["expr"]["call"]["ty"]) == "alias(kind=opaque target=f)"


def test_locals_count_single_bindings_only(oracle):
    run = oracle.on(
        """
        fn f(_: u8, mut a: u8, p: &(u8, u8), o: Option<u8>) {
            let b = { let c = (a); c };
            let ref d = b;
            let (x, _) = p;
            let e @ _: u8;
            let Some(y) = o else { loop {} };
            x; y; 'l: { unsafe { d } };
        }
        fn g(z: u8) -> u8 { z }
        """,
        "--sage",
    )
    f, g = (item["fn"] for item in run.items)
    assert [param["name"] for param in f["params"]] == ["_", "a", "p", "o"]
    assert lines(f) == [
        "let(name=b index=3 ty=u8 init=block(stmts=[let(name=c index=4 ty=u8 init=a.0)] tail=c.4))",
        "let(name=d index=5 ty=&u8 init=b.3)",
        "let(name=_ index=0 ty=tuple(u8, u8) init=p.1)",
        "let(name=e index=6 ty=u8 init=null)",
        "let(name=_ index=0 ty=option::Option<u8> init=o.2)",
        "x.0",
        "y.0",
        "block(stmts=[] tail=block(stmts=[] tail=d.5))",
    ]
    assert short(g["body"]["block"]["tail"]) == "z.0"


def test_literals(oracle):
    source = r"""fn f() { 0x1_0u8; b'a'; 1f64; 1_0.5e1; true; '\n'; r"a\b"; b"x"; c"x"; }"""
    run = oracle.on(source, "--sage")
    assert [tuple(each["expr"]["literal"].values()) for each in stmts(named(run)["f"])] == [
        ("int", "16"),
        ("int", "97"),
        ("float", "1"),
        ("float", "10.5e1"),
        ("bool", "true"),
        ("char", "\n"),
        ("str", "a\\b"),
        ("str", "<bytestr>"),
        ("str", "<cstr>"),
    ]


def test_calls_operators_and_adjustments(oracle):
    run = oracle.on(
        """
        #[derive(PartialEq)] struct S { a: u8, b: u8 }
        struct Unit;
        impl S { fn get(&self) {} fn by<T>(&mut self, _: &u8) {} }
        enum E { V { x: u8 } }
        type A = S;
        fn f(s: &mut S, t: S, x: u8, r: &mut u8, c: std::rc::Rc<u8>, v: Vec<u8>) {
            u8::clone(&x); size_of::<u8>(); None::<u8>; Unit; Vec::<u8>::new();
            s.get(); s.by::<char>(r); v.len(); s.b;
            x + 1; x << 1i8; x < 2; t == t; true && false || true;
            *c; &mut *r; S { b: 1, ..t }; A { b: 1, a: 2 }; E::V { x };
        }
        """,
        "--sage",
    )
    f = run.items[-1]["fn"]
    assert lines(f) == [
        "Clone::clone(&x.2)",
        "mem::size_of()",
        "Option::None()",
        "#2()",
        "vec::new()",
        "#3(&*s.0)",
        "#4::<char>(&mut *s.0, r.3)",
        "vec::len<u8, alloc::Global>(&v.5)",
        "field(expr=*s.0 field={owner=#1 index=1})",
        "Add::add<u8, u8>(x.2, 1)",
        "Shl::shl<u8, i8>(x.2, 1)",
        "PartialOrd::lt<u8, u8>(&x.2, &2)",
        "PartialEq::eq<#1, #1>(&t.1, &t.1)",
        "binary_op(op=or lhs=binary_op(op=and lhs=true rhs=false) rhs=true)",
        "*c.4",
        "&mut *r.3",
        "struct_lit(target=#1 fields=[{name=b value=1}])",
        "struct_lit(target=#7 fields=[{name=b value=1}, {name=a value=2}])",
        "struct_lit(target=#6 fields=[{name=x value=x.2}])",
    ]
    calls = [each["expr"].get("call", {}) for each in stmts(f)]
    assert [i for i, call in enumerate(calls) if "dispatch" in call] == [9, 10, 11, 12]
    assert path(calls[9]["target"]) == "core mod:ops mod:arith trait:Add fn:add"


def test_never_to_any_is_shown_and_other_coercions_of_arguments_are_not(oracle):
    source = "fn g(_: &str, _: u8) {} fn f(s: &String) { g(s, loop {}); }"
    call = stmts(named(oracle.on(source, "--sage"))["f"])[0]["expr"]["call"]
    assert short(call["args"]) == "s.0, never_to_any(expr=?unsupported)"
    assert call["args"][1]["never_to_any"]["ty"] == {"primitive": "u8"}


def test_other_expressions_are_placeholders(oracle):
    others = (
        "if true {}; match x { _ => {} }; while false {}; for _ in [1] {}; o?; x = 1; x += 1; -1;"
        "!x; x as u16; v[0]; (); (1, 2); [1]; || 1; const { 1 }; async {}; return None;"
    )
    source = f"fn f(mut x: u8, o: Option<u8>, v: Vec<u8>) -> Option<u8> {{ {others} }}"
    run = oracle.on(source + " async fn g() { 1; }", "--sage")
    assert lines(named(run)["f"]) == ["?unsupported"] * others.count(";")
    assert short(named(run)["g"]["body"]) == "?unsupported"
    assert "expression If" in run.notes["partial"][0]


@pytest.mark.parametrize(
    "source, shown, why",
    [
        ("fn f<T>(_: T) {}", "ty=?type", "debug text"),
        ("struct S([u8; 2], *const u8, fn());", "{name=2 ty=?type}", "debug text"),
        ("fn f(x: u8) { &raw const x; }", "expr(&x.0)", "debug text"),
        ("fn f() { f; }", "expr(#1())", "debug text"),
        ("const K: u8 = 1; fn f() -> u8 { K }", "tail=?path.0", "a const"),
        ("fn f(t: (u8,)) -> u8 { t.0 }", "tail=?unsupported", "aborts"),
        ("fn f(s: String) -> usize { s.trim().len() }", "trim(&*?unsupported)", "aborts"),
        ("union U { a: u8 } fn f(_: U) {}", "ty=?}", "union"),
        ("struct S(); impl S { fn f() -> S { Self() } }", "tail=?()", "Self"),
        ("struct S {} impl S { fn f() -> S { Self {} } }", "target=? ", "Self"),
        ("fn f(g: fn(u8)) { g(1); }", "expr(?(1))", "callee"),
        ("struct S(<u8 as std::ops::Add>::Output);", "[u8, ?type]", "default argument"),
        ("fn f() -> ! { f() }", "return_ty=!", "from ! to !"),
    ],
)
def test_debug_text_and_aborts_are_noted_as_partial(oracle, source, shown, why):
    run = oracle.on(source, "--sage")
    assert shown in short(run.value["root"]["items"])
    assert any(why in gap for gap in run.notes["partial"])


def test_equal_placeholders_are_never_agreement(oracle, build):
    oracle.write("corpus/whole.rs", "fn f() {}")
    oracle.write("corpus/gap.rs", "fn f() { if true {} }")
    command = f"command = {build}/verdictfs-rustc --sage {{entry}}\n"
    oracle.write("corpus/verdictfs.ini", f"[oracle]\n{command}[subject]\n{command}")
    argv = [build / "verdictfs", "check", oracle.folder / "corpus"]
    said = subprocess.run(argv, capture_output=True, text=True, timeout=60, check=False).stdout
    assert "1 agree" in said and "1 partial" in said


def test_it_is_always_a_library_of_edition_2021(oracle):
    oracle.write("Cargo.toml", '[package]\nname = "p"\nedition = "2015"\n')
    oracle.write("src/m.rs", "\npub fn g() {}")
    oracle.write("src/main.rs", '//@ revisions: a b\nmod m;\nfn gen() {\n    c"x";\n}\n')
    run = oracle.run("--sage", "--edition", "2015", "--crate-type", "bin", "src/main.rs")
    assert outline(run.value["root"]["items"]) == "mod m#1 [fn g#2], fn gen#3"
    assert {"src/m.rs:2:1", "src/main.rs:3:1", "src/main.rs:4:5"} <= {*run.notes["spans"].values()}


@pytest.mark.parametrize(
    "source, why",
    [
        ("fn f() {} //# RUSTC OK", "annotations"),
        ("fn f() -> u8 { true }", "mismatched types"),
        ("fn f(s: String) { drop(s); drop(s); }", "moved value"),
    ],
)
def test_what_sage_has_no_output_for_is_a_skip(oracle, source, why):
    run = oracle.on(source, "--sage")
    assert (run.status, run.stdout) == (77, b"")
    assert why in run.stderr
