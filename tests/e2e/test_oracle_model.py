"""What verdictfs-rustc prints for each construct. The expected values follow docs/model.md."""

import json

import pytest
from oracle_support import Oracle, brief

PRELUDE = """
struct P { x: u8, y: (u8, bool) }
struct T(u8);
enum E { A, B(u8), C { c: u8 } }
const K: u8 = 1;
static S: u8 = 2;
fn id<X>(x: X) -> X { x }
trait Tr { const N: u8; fn m<X>(&self, x: X); }
"""
# Their Defs: P #1, T #2, E #3 (A #4, B #5, C #6), K #7, S #8, id #9, Tr #10 (N #11, m #12).

# Parameters, an expression, and its model.
EXPRESSIONS = [
    ("", "0x1_f_u16", "31u16"),
    ("", "1_0.5e1f32", "10.5e1f32"),
    (
        "",
        r"""(b'a', '\n', "a\"\u{e9}", b"a\xff", c"a", true)""",
        'tuple_lit(elements=[97u8, \n, a"é, 61ff, 61, true])',
    ),
    ("", "-1", "Neg::neg<i32>(1i32)"),
    ("a: u8, b: u32", "a << b", "Shl::shl<u8, u32>(a.0, b.1)"),
    ("a: &u8", "a + 1", "Add::add<&u8, u8>(a.0, 1u8)"),
    ("a: u8", "a < 1", "PartialOrd::lt<u8, u8>(&a.0, &1u8)"),
    ("mut a: u8", "a %= 2", "RemAssign::rem_assign<u8, u8>(&mut a.0, 2u8)"),
    ("a: bool", "a || !a", "binary_op(op=or lhs=a.0 rhs=Not::not<bool>(a.0))"),
    ("p: &P", "p.y.1", "tuple_field(expr=field(expr=*p.0 field={owner=#1 index=1}) index=1)"),
    ("p: P", "P { x: K, ..p }", "struct_lit(target=#1 fields=[{name=x value=#7}] base=p.0)"),
    (
        "",
        "(T(S), E::A, Some(E::B))",
        "tuple_lit(elements=[#2(#8), #4, Option::Some<fn_def(target=#5)>(#5)])",
    ),
    ("", "E::C { c: 1 }", "struct_lit(target=#6 fields=[{name=c value=1u8}])"),
    ("", "id(1u8)", "#9::<u8>(1u8)"),
    ("f: fn(u8)", "f(1)", "call_value(callee=f.0 args=[1u8])"),
    (
        "f: &dyn Fn()",
        "f()",
        "Fn::call<dyn(bounds=[{target=Fn type_args=[unit] bindings=[{target=FnOnce::Output ty=unit}]}]), unit>(f.0, tuple_lit(elements=[]))",
    ),
    ("t: impl Tr, u: impl Tr", "u.m(t)", "#12<impl/1>::<impl/0>(&u.1, t.0)"),
    (
        "o: Option<u8>",
        "o.map(id)",
        "Option::map<u8>::<u8, fn_def(target=#9 method_type_args=[u8])>(o.0, #9::<u8>)",
    ),
    (
        "o: Option<&str>",
        "o.map(str::trim)",
        "Option::map<&str>::<&str, fn_def(target=str::trim)>(o.0, str::trim)",
    ),
    ("a: u16", "a.pow(u8::BITS)", "u16::pow(a.0, u8::BITS)"),
    ("s: &String", "s.trim()", "str::trim(Deref::deref<String>(s.0))"),
    ("v: &mut Vec<u8>", "v.push(1)", "Vec::push<u8>(&mut *v.0, 1u8)"),
    ("a: &[u8]", "a[0]", "*Index::index<slice(ty=u8), usize>(a.0, 0usize)"),
    (
        "a: &mut [u8]",
        "a[0] = 1",
        "assign(lhs=*IndexMut::index_mut<slice(ty=u8), usize>(&mut *a.0, 0usize) rhs=1u8)",
    ),
    ("v: Vec<u8>", "v[0]", "*Index::index<Vec<u8>, usize>(&v.0, 0usize)"),
    ("a: &u8, b: Box<u8>", "(&*a, *b)", "tuple_lit(elements=[&*a.0, *b.1])"),
    (
        "a: &[u8; 2]",
        "id::<&[u8]>(a)",
        "#9::<&slice(ty=u8)>(coerce(kind=unsize expr=a.0 ty=&slice(ty=u8)))",
    ),
    (
        "a: &dyn Send",
        "id([a; 2])",
        "#9::<array(ty=&dyn(bounds=[{target=Send}]) len=const_value(2))>(repeat(value=a.0))",
    ),
    ("a: u8", "a as char", "cast(expr=a.0 ty=char)"),
    ("", "std::cmp::Ordering::Less as i8", "cast(expr=Ordering::Less ty=i8)"),
    (
        "",
        "((0..1), (1..=2), ..)",
        "tuple_lit(elements=[range(start=0i32 end=1i32), range(start=1i32 end=2i32 inclusive=true), range()])",
    ),
    (
        "",
        "(std::ops::RangeTo { end: 1 })",
        "struct_lit(target=RangeTo fields=[{name=end value=1i32}])",
    ),
    (
        "a: bool",
        "if a { 1 } else { return }",
        "if(cond=a.0 then=block(stmts=[] tail=1i32) else=block(stmts=[] tail=never_to_any(expr=return())))",
    ),
    (
        "a: bool",
        "'a: while a { for _ in 0.. { continue 'a } }",
        "while(cond=a.0 body=block(stmts=[] tail=for(pattern=wildcard iter=range(start=0i32) body=block(stmts=[] tail=never_to_any(expr=continue(depth=1))))))",
    ),
    (
        "mut p: P",
        "|| p.x = 1",
        "closure(captures=[{mode=ref_mut place=field(expr=p.0 field={owner=#1 index=0})}] params=[] return_ty=unit body=assign(lhs=field(expr=p.0 field={owner=#1 index=0}) rhs=1u8))",
    ),
    (
        "",
        "|o: Option<u8>| -> Option<u8> { Some(o?) }",
        "closure(params=[{name=o ty=Option<u8>}] return_ty=Option<u8> body=block(stmts=[] tail=Option::Some<u8>(try(expr=o.0))))",
    ),
    (
        "f: std::future::Ready<u8>",
        "async move { f.await }",
        "async(move=true captures=[{mode=value place=f.0}] body=block(stmts=[] tail=await(expr=f.0)))",
    ),
    (
        "x: u8, w: usize",
        'format!("{{{x:*>+w$.*?}!", 2)',
        "macro(name=format args=[format_args(pieces=[{, hole(index=1 spec=*>+2$.0$?), !] args=[2usize, x.0, w.1])])",
    ),
    (
        "x: u8",
        'println!("{x}")',
        "macro(name=println args=[format_args(pieces=[hole(index=0), \n] args=[x.0])])",
    ),
    (
        "",
        "(vec![1usize; 2], vec![1usize, 2])",
        "tuple_lit(elements=[macro(name=vec repeat=true args=[1usize, 2usize]), macro(name=vec args=[1usize, 2usize])])",
    ),
    (
        "x: u8",
        'assert_eq!(dbg!(x), 1, "m")',
        "macro(name=assert_eq args=[macro(name=dbg args=[x.0]), 1u8, format_args(pieces=[m] args=[])])",
    ),
    (
        "x: u8",
        'id::<u8>(panic!("{}", x))',
        "#9::<u8>(never_to_any(expr=macro(name=panic args=[format_args(pieces=[hole(index=0)] args=[x.0])])))",
    ),
    ("", 'concat!("a", 1)', "a1"),
]

# A type, a pattern for it, and its model.
PATTERNS = [
    (
        "&Option<u8>",
        "Some(n)",
        "deref_pat(pattern=struct_pat(target=Option::Some fields=[{name=0 pattern=binding(name=n index=1 by_ref=ref ty=&u8)}]))",
    ),
    ("&u8", "&(mut n)", "deref_pat(pattern=binding(name=n index=1 mutable=true ty=u8))"),
    (
        "(u8, u8, i8)",
        "(K, .., -1)",
        "tuple_pat(fields=[{name=0 pattern=#7}, {name=2 pattern=-1i8}])",
    ),
    ("u8", "K..=u8::MAX", "range_pat(start=#7 end=u8::MAX inclusive=true)"),
    ("std::time::Duration", "std::time::Duration::ZERO", "Duration::ZERO"),
    ("&str", '"a"', "a"),
    ("&u8", "1", "deref_pat(pattern=1u8)"),
    ("[u8; 3]", "[1, .., _]", "slice_pat(prefix=[1u8] rest=wildcard suffix=[wildcard])"),
    (
        "E",
        "E::B(c) | E::C { c }",
        "or_pat(alternatives=[struct_pat(target=#5 fields=[{name=0 pattern=binding(name=c index=1 ty=u8)}]), struct_pat(target=#6 fields=[{name=c pattern=binding(name=c index=1 ty=u8)}])])",
    ),
]

# A program, and the model of its last item.
ITEMS = [
    (
        "#[derive(Clone)] #[repr(C, align(8))] #[derive(Debug)] struct A(u8);",
        "struct(def=#1 name=A derives=[Clone, Debug] repr=[C, align(8)] shape=tuple fields=[{name=0 ty=u8}])",
    ),
    (
        "enum A { r#if = 2 }",
        "enum(def=#1 name=A variants=[{def=#2 name=if shape=unit fields=[] discriminant=2isize}])",
    ),
    (
        "type A<'a, X> = &'a [X; 2]; type B<'a> = A<'a, u8>;",
        "type_alias(def=#2 name=B ty=alias(kind=named target=#1 type_args=[u8]))",
    ),
    (
        "struct A<X: ?Sized = u8, const N: usize = 1>(Box<X>) where X: 'static;",
        "struct(def=#1 name=A generics=[type_param(name=X bounds=[{target=Sized maybe=true}] default=u8), const_param(name=N ty=usize default=const_value(1))] shape=tuple fields=[{name=0 ty=Box<X/0>}])",
    ),
    (
        "trait A<X> { type O; } trait B<Y>: A<(Y,)> {} type C<Z: B<u8>> = Z::O;",
        "type_alias(def=#4 name=C generics=[type_param(name=Z bounds=[{target=#3 type_args=[u8]}])] ty=alias(kind=associated target=#2 type_args=[Z/0, tuple(u8)]))",
    ),
    (
        "struct A; impl Drop for A { fn drop(&mut self) {} }",
        "impl(def=#2 trait={target=Drop} self_ty=#1 items=[fn(def=#3 name=drop params=[{name=self ty=&mut #1}] return_ty=unit body=block(stmts=[] tail=null))])",
    ),
    (
        "async fn f((a, _): (u8, u8)) -> u8 { a }",
        "fn(def=#1 name=f async=true params=[{name=_ pattern=tuple_pat(fields=[{name=0 pattern=binding(name=a index=0 ty=u8)}, {name=1 pattern=wildcard}]) ty=tuple(u8, u8)}] return_ty=u8 body=block(stmts=[] tail=a.0))",
    ),
    (
        'extern "C" { fn f(a: u8, ...); }',
        "extern(abi=C items=[fn(def=#1 name=f unsafe=true variadic=true params=[{name=a ty=u8}] return_ty=unit)])",
    ),
    (
        "thread_local!(static A: u8 = 1);",
        "const(def=#1 name=A ty=LocalKey<u8> body=macro(name=thread_local args=[1u8]))",
    ),
    (
        "macro_rules! m { ($e:expr) => {{ let a = 1u8; $e }} } fn f(a: u8) -> u8 { m!(a) }",
        "fn(def=#1 name=f params=[{name=a ty=u8}] return_ty=u8 body=block(stmts=[] tail=block(stmts=[let(name=a index=1 ty=u8 init=1u8)] tail=a.0)))",
    ),
    (
        "struct A; fn f() { struct A; let b = (A, self::A); }",
        "fn(def=#2 name=f params=[] return_ty=unit body=block(stmts=[item(struct(def=#3 name=A shape=unit fields=[])), let(name=b index=0 ty=tuple(#3, #1) init=tuple_lit(elements=[#3, #1]))] tail=null))",
    ),
]


@pytest.fixture(scope="module")
def oracle(build, tmp_path_factory):
    return Oracle(build, tmp_path_factory.mktemp("oracle"))


def first_statements(oracle, functions):
    """One run for all: that of each function, by its text."""
    source = PRELUDE + "\n".join(f"fn f{n}{text}" for n, text in enumerate(functions))
    items = oracle.on(source).items[-len(functions) :]
    bodies = [item["fn"]["body"] for item in items]
    blocks = [body["never_to_any"]["expr"] if "never_to_any" in body else body for body in bodies]
    return [block["block"]["stmts"][0] for block in blocks]


@pytest.fixture(scope="module")
def expressions(oracle):
    return first_statements(
        oracle, [f"({params}) {{ {text}; }}" for params, text, _ in EXPRESSIONS]
    )


@pytest.fixture(scope="module")
def patterns(oracle):
    functions = [f"(v: {ty}) {{ if let {text} = v {{}}; }}" for ty, text, _ in PATTERNS]
    return first_statements(oracle, functions)


@pytest.mark.parametrize("row", range(len(EXPRESSIONS)), ids=[row[1] for row in EXPRESSIONS])
def test_an_expression(expressions, row):
    assert brief(expressions[row]["expr"]) == EXPRESSIONS[row][2]


@pytest.mark.parametrize("row", range(len(PATTERNS)), ids=[row[1] for row in PATTERNS])
def test_a_pattern(patterns, row):
    assert brief(patterns[row]["expr"]["if"]["cond"]["let_cond"]["pattern"]) == PATTERNS[row][2]


@pytest.mark.parametrize(("source", "model"), ITEMS, ids=[row[0] for row in ITEMS])
def test_an_item(oracle, source, model):
    assert brief(oracle.on(source).items[-1]) == model


def test_the_whole_text_of_a_small_program(oracle):
    u32 = {"primitive": "u32"}
    path = [("mod", "ops"), ("mod", "arith"), ("trait", "Add"), ("fn", "add")]
    segments = [{"kind": kind, "name": name} for kind, name in path]
    call = {
        "target": {"external": {"krate": "core", "segments": segments}},
        "dispatch": {
            "static_trait": {
                "self_ty": u32,
                "trait_target": {"external": {"krate": "core", "segments": segments[:-1]}},
                "trait_type_args": [u32],
            }
        },
        "owner_type_args": [u32, u32],
        "args": [
            {"local": {"name": "a", "index": 0}},
            {"literal": {"kind": "int", "value": "1", "ty": u32}},
        ],
        "ty": u32,
    }
    function = {
        "def": {"local": 1},
        "name": "next",
        "params": [{"name": "a", "ty": u32}],
        "return_ty": u32,
        "body": {"block": {"stmts": [], "tail": {"call": call}, "ty": u32}},
    }
    program = {"root": {"def": {"local": 0}, "name": "", "items": [{"fn": function}]}}
    run = oracle.on("pub fn next(a: u32) -> u32 { a + 1 }")
    assert run.stdout.decode() == json.dumps(program, indent=2) + "\n"


def test_docs_visibility_and_parentheses_change_nothing(oracle):
    plain = oracle.on("fn f<'a>(x: &'a u8) -> &'a u8 { x }")
    dressed = oracle.on(
        "/// Doc.\n#[inline]\npub fn f<'b>(\n  x: &'b u8, // why\n) -> &'b u8 {\n  (x)\n}"
    )
    assert plain.items == dressed.items


def test_a_dyn_closure_has_its_arguments_in_full(oracle):
    item = oracle.on(
        "fn f(a: &dyn Fn(std::collections::HashSet<u8>, &dyn Send, fn(&u8))) { let b = a; }"
    ).items[0]
    dyn = item["fn"]["body"]["block"]["stmts"][0]["let"]["ty"]["ref"]["ty"]["dyn"]
    assert brief(dyn["bounds"][0]["type_args"]) == (
        "tuple(HashSet<u8, RandomState>, &dyn(bounds=[{target=Send}]), fn_ptr(params=[&u8] return_ty=unit))"
    )


@pytest.mark.parametrize("inner", ["dyn Sync + std::error::Error + Send", "dyn Sync + Send"])
def test_a_dyn_in_a_dyn_is_as_it_is_alone(oracle, inner):
    source = f"fn f(a: Box<{inner}>, b: &dyn AsRef<(Box<{inner}>,)>) {{ let _c = (a, b); }}"
    statement = oracle.on(source).items[0]["fn"]["body"]["block"]["stmts"][0]
    alone, outer = statement["let"]["ty"]["tuple"]
    assert outer["ref"]["ty"]["dyn"]["bounds"][0]["type_args"] == [{"tuple": [alone]}]


def test_a_macro_that_serves_several_types_names_the_impl_of_each(oracle):
    items = oracle.on(
        "macro_rules! m { ($($f:ident $t:ty),*) => { $(fn $f(a: $t) -> $t { a.pow(2) })* } }"
        "m!(a u8, b i64);"
    ).items
    tails = [brief(item["fn"]["body"]["block"]["tail"]) for item in items]
    assert tails == ["u8::pow(a.0, 2u32)", "i64::pow(a.0, 2u32)"]


@pytest.mark.parametrize(
    ("source", "construct"),
    [
        (
            "trait T<A> { const N: u8 = 1; } impl T<()> for u8 {} fn f() { let u8::N = 1 else { return }; }",
            "associated const in a pattern",
        ),
        (
            "fn f(a: &dyn AsRef<std::collections::HashSet<u8>>) { let b = a; }",
            "default argument of HashSet in a dyn",
        ),
        ("fn f() { let a: [u8; { struct S; 1 }]; }", "item inside code that is not shown"),
        ("struct u8; fn f(x: u8) { let a = x; }", "primitive or the program's own type u8"),
    ],
)
def test_what_cannot_be_expressed_is_a_named_placeholder(oracle, source, construct):
    run = oracle.on(source)
    assert json.dumps({"unsupported": construct}) in json.dumps(run.value)
    assert run.notes["partial"] == [construct]
