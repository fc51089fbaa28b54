"""The model changes when a program's meaning does, and only then.

VERDICTFS_TEST_MUTANTS is how many compiling mutants of the reference programs to try."""

import os
import random
import re
import subprocess

import pytest
from oracle_support import Oracle

TOKEN = re.compile(
    r"""(?P<ignored>//[^\n]*|/\*.*?\*/|\#!?\[[^\]]*\]|->|=>|::|\bextern\s*"[^"]*")
      | (?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])')
      | (?P<number>(?<![\w.])\d[\d_]*(?![\dxob]))
      | (?P<word>'?\w+)
      | (?P<operator>(?<=\s)(?:[-+*/%^&|<>=!]=?|&&|\|\||<<=?|>>=?)(?=\s)|\.\.=?)""",
    re.VERBOSE | re.DOTALL,
)
OPERATORS = ["+ - * / %", "& | ^", "<< >>", "== != < <= > >=", "&& ||", "= += -= *=", ".. ..="]
TYPES = ["u8 u16 u32 u64 usize i8 i16 i32 i64 isize", "f32 f64", "bool char String"]
ATTRIBUTE = re.compile(r"#!?\[[^\]]*\]")
# Changes that reach the expansion and still mean the same.
SAME_MEANING = (
    "issue-87414-query-cycle.rs:8:",  # inside an array's length, which keeps its value
    "method-self-arg-trait.rs:65: Bar to Foo",  # one method, by its trait or by its type
    "future-prelude-collision-imported.rs:48:",  # an import that nothing uses
)


def others(token, families):
    return [
        t for family in families if token in family.split() for t in family.split() if t != token
    ]


def mutations(source):
    """By sort, each (start, end, replacements)."""
    declared = sorted(set(re.findall(r"\b(?:struct|enum|union|trait) (\w+)", source)))
    found = {}
    for match in TOKEN.finditer(source):
        token = match.group()
        sort, choices = "literal", others(token, ["true false"])
        if match.lastgroup == "text":
            choices = [token[:-1] + 'z"'] if token[0] == '"' else ["'y'" if "z" in token else "'z'"]
        elif match.lastgroup == "number":
            choices = [str(int(token.replace("_", "")) + 1)]
        elif match.lastgroup == "operator":
            sort, choices = "operator", others(token, OPERATORS)
        elif not choices:
            sort, choices = "type", others(token, [*TYPES, " ".join(declared)])
        if choices:
            found.setdefault(sort, []).append((*match.span(), choices))
    return found


def without_macro_definitions(text):
    while start := re.search(r"macro_rules! *\w+\s*", text):
        depth = 0
        for bracket in re.finditer(r"[][(){}]", TOKEN.sub(blank, text[start.end() :])):
            depth += 1 if bracket[0] in "([{" else -1
            if depth == 0:
                break
        text = text[: start.start()] + text[start.end() + bracket.end() :]
    return text


def blank(token):
    return " " * len(token[0])


def expansion(oracle, source):
    """rustc's own word on whether a change reaches the program: one in an unused macro doesn't."""
    oracle.write("a.rs", source)
    edition = re.search(r"^//@ *edition: *(\d{4})", source, re.MULTILINE)
    done = subprocess.run(
        ["rustc", "-Zunpretty=expanded", "--edition", edition[1] if edition else "2015", "a.rs"],
        cwd=oracle.folder,
        env={**os.environ, "RUSTC_BOOTSTRAP": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    return "".join(ATTRIBUTE.sub("", without_macro_definitions(done.stdout)).split())


def whole_model(oracle, source):
    run = oracle.on(source, "--edition", "2015")
    whole = run.status == 0 and "root" in run.value and "partial" not in run.notes
    return run.stdout if whole else None


def mutants(oracle, programs, chance):
    """Those that compile: where the change is, what it is, both texts and both models."""
    for path in programs:
        source = path.read_text()
        sites = mutations(source)
        model = sites and whole_model(oracle, source)
        for sort in sorted(sites) if model else ():
            for start, end, choices in chance.sample(sites[sort], min(2, len(sites[sort]))):
                choice = chance.choice(choices)
                mutant = source[:start] + choice + source[end:]
                if changed := whole_model(oracle, mutant):
                    line = source.count("\n", 0, start) + 1
                    yield f"{path}:{line}: {source[start:end]} to {choice}", source, mutant, changed != model


@pytest.fixture(scope="module")
def oracle(build, tmp_path_factory):
    return Oracle(build, tmp_path_factory.mktemp("oracle"))


def test_a_changed_literal_operator_or_type_changes_the_model(oracle, rust_ui):
    wanted = int(os.environ.get("VERDICTFS_TEST_MUTANTS", "12"))
    chance = random.Random(1)
    programs = sorted((rust_ui / "accept").rglob("*.rs"))
    chance.shuffle(programs)
    seen, unseen = 0, []
    for _, (change, source, mutant, differs) in zip(
        range(wanted), mutants(oracle, programs, chance)
    ):
        seen += differs
        if differs or any(place in change for place in SAME_MEANING):
            continue
        if expansion(oracle, source) != expansion(oracle, mutant):
            unseen.append(change)
    print(f"of {wanted} mutants, {seen} change the model and {len(unseen)} others the expansion")
    assert not unseen
    assert seen > wanted // 2


PRELUDE = """
#[derive(Clone, Copy)] struct P { x: u8, y: u8 }
#[derive(Clone, Copy)] enum E { A(u8), B(u8) }
const K: u8 = 1; const L: u8 = 2;
fn one() {} fn two() {} fn id<X>(x: X) -> X { x }
fn some() -> impl Sized {} fn other() -> impl Sized {} async fn later() {} async fn soon() {}
trait A { type O; type Q; fn m(&self) {} } trait B { fn m(&self) {} }
impl A for u8 { type O = u8; type Q = u8; } impl B for u8 {}
"""
FUNCTION = """pub async unsafe fn f<X, Y, const N: usize, const M: usize>(
    mut a: u8, mut b: u8, c: bool, mut p: P, e: E, o: Option<u8>, r: &&u8) -> Option<u8> { %s; None }"""

# For each kind of node, a program with «one text¦another» that changes such a node.
ITEMS = {
    "mod": "mod «m¦n» {}",
    "fn": "«const¦» fn f() {}",
    "struct": "#[derive(«Debug¦Default»)] struct S;",
    "union": "#[repr(«C¦packed»)] union U { a: u8 }",
    "enum": "enum F { V«¦()» }",
    "trait": "«unsafe¦» trait T {}",
    "impl": "struct S; impl «B for¦» S {}",
    "type_alias": "type T = «P¦E»;",
    "const": "const C: u8 = «K¦L»;",
    "static": "static «mut¦» S: u8 = 1;",
    "extern": 'extern "«C¦system»" {}',
    "type_param": "fn f<X: «A¦B»>() {}",
    "const_param": "struct S<const N: u8 = «1¦2»>;",
    "primitive": "type T = «u8¦i8»;",
    "tuple": "type T = (u8, «u8¦»);",
    "ptr": "type T = *«const¦mut» u8;",
    "slice": "type T = [«P¦E»];",
    "array": "type T = [«P¦E»; 1];",
    "def": "type T = «Vec¦Box»<u8>;",
    "param": "type T<X, Y> = (X, Y, «X¦Y»);",
    "fn_ptr": "type T = «unsafe¦» fn();",
    "dyn": "type T = dyn B «+ Send¦»;",
    "alias": "fn f<X: A>(x: X::«O¦Q») {}",
    "const_value": "type T = [u8; «1¦2»];",
    "const_expr": "type T = [u8; 2 «+¦*» 2];",
}
STATEMENTS = {
    "let": "let «mut¦» v = 1",
    "let_pattern": "let Some(_) = o else { «loop {}¦return o» }",
    "expr": "«a¦b»",
    "item": "struct «S¦T»",
    "local": "let a = «1; let a = a¦1; let z = a»; a",
    "literal": "1«u8¦i8»",
    "const_arg": "«N¦M»",
    "path": "«K¦L»",
    "call": "id::<«u8¦u16»>(1)",
    "static_trait": "«A¦B»::m(&a)",
    "external": "a.«wrapping¦saturating»_add(1)",
    "call_value": "let v = [one, two][0]; let w = v; «v¦w»()",
    "fn_def": "id(«one¦two»)",
    "coroutine": "let (v, w) = (async {}, async {}); id(«v¦w»)",
    "struct_lit": "P { «x¦y»: 1, ..p }",
    "field": "p.«x¦y»",
    "tuple_field": "(a, b).«0¦1»",
    "tuple_lit": "(«a, b¦b, a»)",
    "array_lit": "[«a, b¦b, a»]",
    "repeat": "[a; «1¦2»]",
    "block": "«unsafe¦const» {}",
    "deref": "let v: &«&¦»u8 = r",
    "ref": "&«mut¦» a",
    "raw_ref": "&raw «const¦mut» a",
    "never_to_any": "id::<«u8¦P»>(return o)",
    "coerce": "let v: &«[u8]¦[u8; 1]» = &[a]",
    "cast": "a as «i8¦char»",
    "binary_op": "c «&&¦||» c",
    "assign": "«a¦b» = 1",
    "if": "if c {} «else {}¦»",
    "let_cond": "if let «Some(_)¦None» = o {}",
    "match": "match a { 1 «if c¦» => {} _ => {} }",
    "loop": "loop { «break¦continue» }",
    "while": "while «c¦!c» {}",
    "for": "for _ in «¦&»o {}",
    "break": "'x: loop { loop { break «'x¦» } }",
    "continue": "'x: loop { loop { continue «'x¦» } }",
    "return": "return «o¦None»",
    "closure": "«move¦» || a",
    "async": "async «move¦» { a }",
    "try": "«o¦Some(a)»?",
    "await": "«later¦soon»().await",
    "range": "a..«=¦»b",
    "format_args": 'print!("«x¦y»")',
    "hole": 'print!("{a:«x¦?»}")',
    "macro": "assert_«eq¦ne»!(a, b)",
    "binding": "let («ref¦ref mut» v,) = (a,)",
    "range_pat": "matches!(a, 1..«=¦»5)",
    "struct_pat": "if let E::«A¦B»(_) = e {}",
    "tuple_pat": "let («v, ..¦.., v») = (a, b)",
    "slice_pat": "let [«v, ..¦.., v»] = [a, b]",
    "deref_pat": "let &«&¦»v = r",
    "or_pat": "if let «1 | 2¦2 | 1» = a {}",
}
CHANGES = {**ITEMS, **{kind: FUNCTION % text for kind, text in STATEMENTS.items()}}


def side(text, number):
    return re.sub("«(.*?)¦(.*?)»", rf"\{number}", text)


def of_kind(value, kind):
    if isinstance(value, dict) and list(value) == [kind]:
        yield value
    if isinstance(value, (dict, list)):
        for child in value.values() if isinstance(value, dict) else value:
            yield from of_kind(child, kind)


@pytest.fixture(scope="module")
def both_sides(oracle):
    """Two runs for all. A row has as many Defs on each side, so it renumbers no other."""
    modules = [f"mod m{n} {{ use super::*; {text}\n}}" for n, text in enumerate(CHANGES.values())]
    sources = [side(PRELUDE + "\n".join(modules), number) for number in (1, 2)]
    return dict(zip(CHANGES, zip(*[oracle.on(s).items[-len(CHANGES) :] for s in sources])))


@pytest.mark.parametrize("kind", CHANGES)
def test_one_change_shows_in_its_kind_of_node(both_sides, kind):
    assert len({module["mod"]["def"]["local"] for module in both_sides[kind]}) == 1
    before, after = (list(of_kind(module, kind)) for module in both_sides[kind])
    assert before != after


# Each is a whole program, since a feature holds for all of a crate.
UNSTABLE_CHANGES = {
    "trait_alias": "#![feature(trait_alias)] trait T = «Send¦Sync»;",
    "asm": 'fn f() { unsafe { core::arch::asm!("«nop¦»") } }',
    "global_asm": 'core::arch::global_asm!("«nop¦»");',
    "pattern_type": "#![feature(pattern_types, pattern_type_macro)] "
    "type T = std::pat::pattern_type!(u8 is 1..=«8¦9»);",
    "become": "#![feature(explicit_tail_calls)] fn f(a: u8) -> u8 { become f(«1¦2») }",
    "yield": "#![feature(coroutines, stmt_expr_attributes)] "
    "fn f() { let _c = #[coroutine] || { yield «1¦2» }; }",
    "const_tree": "#![feature(adt_const_params)] fn g<const N: [u8; 1]>() {} "
    "fn f() { g::<{ [«1¦2»] }>() }",
    "const_ref": "#![feature(generic_const_exprs)] "
    "fn g<const N: usize>() -> [u8; N + 1] { loop {} } "
    "fn h<const N: usize>() -> [u8; N + 2] { loop {} } "
    "fn f<const N: usize>() where [u8; N + 1]:, [u8; N + 2]: { «g¦h»::<N>(); }",
}


@pytest.mark.parametrize("kind", UNSTABLE_CHANGES)
def test_one_change_shows_in_its_kind_of_unstable_node(oracle, kind):
    program = UNSTABLE_CHANGES[kind] + " fn main() {}"
    runs = [oracle.on(side(program, number), "--compiletest", "--edition=2021") for number in (1, 2)]
    before, after = (list(of_kind(run.value, kind)) for run in runs)
    assert before and after and before != after


def test_every_kind_of_node_has_a_change(repo):
    table = (repo / "src/rustref/kinds.c").read_text()
    tags = set(re.findall(r'RR_FORM_(?:TAGGED|VALUE),\s*"(\w+)"', table))
    assert {*CHANGES, *UNSTABLE_CHANGES} == tags - {"unsupported"}


@pytest.mark.parametrize("name", ["calculator", "futures", "word_count", "workers"])
def test_comments_layout_and_lifetime_names_change_nothing(oracle, repo, name):
    source = (repo / f"fixtures/rust/language/{name}.rs").read_text()
    source += "fn pick<'a, 'b: 'a>(x: &'b u8) -> &'a u8 { 'label: loop { break 'label x } }"

    def dress(token):
        if token[0] in ("'a", "'b", "'label"):
            return token[0] + "2"
        return f"\r\n\t/* é */ {token[0]} // why\n" if token.lastgroup == "operator" else token[0]

    dressed = TOKEN.sub(dress, source)
    assert dressed.count("// why") > 3 and "'a2" in dressed
    assert oracle.on(source).items == oracle.on(dressed).items


# Each «change» is on a line of its own.
LINES = """\
mod other;
fn first<
    X: «Copy¦Clone»,
>(
    a: «u8¦i8»,
) {
}
trait T {
    fn declared<X>()
        -> «bool¦char»
    where
        X: «Send¦Sync»;
}
fn second(text: &str, c: bool, n: u8) -> usize {
    println!(
        "«x¦y» {}",
        «1¦2»,
    );
    let Some((
        _,
        «3¦4»,
    )) = Some((n, n)) else {
        «panic¦unreachable»!("no")
    };
    let both = c
        «&&¦||» c;
    «assert_eq¦assert_ne»!(n, n);
    match n {
        «5¦6» => {}
        _ => {
            «print¦eprint»!("z")
        }
    }
    text
        .«trim_start¦trim_end»()
        .len()
}
"""
OTHER_LINES = """\
pub struct S {
    a: u8,
    «b¦c»: u8,
}
pub enum E {
    A,
    «B¦C»,
}
"""


def test_a_hunk_names_the_line_of_the_change(lab, build, oracle):
    files = {"lib.rs": LINES, "other.rs": OTHER_LINES}
    expected = {
        (name, str(number))
        for name, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        if "«" in line
    }
    for name, text in files.items():
        lab.write(f"a crate/src/{name}", side(text, 1))
        oracle.write(f"planted/{name}", side(text, 2))
    planted = oracle.run("planted/lib.rs")
    assert planted.items
    (lab.tools / "planted.json").write_bytes(planted.stdout)
    lab.script("subject", f'cat "{lab.tools}/planted.json"')
    lab.write("verdictfs.ini", f"[subject]\ncommand = {lab.tools}/subject {{entry}}\n")
    done = lab.check("--verbose")
    named = re.findall(r"^ *@@ .* a crate/src/(\w+\.rs):(\d+):\d+", done.stdout, re.MULTILINE)
    assert set(named) == expected, done.stdout
