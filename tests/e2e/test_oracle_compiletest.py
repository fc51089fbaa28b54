"""--compiletest, --cfg, --cap-lints, labels, and the directives and features of tests/ui."""

import json
import shutil
import subprocess

import pytest
from jsonschema import Draft202012Validator
from oracle_support import brief, names

MAIN = "fn main() {}\n"
NEVER_TYPE = "#![feature(never_type)]\nfn stop() -> Option<!> { None }\n" + MAIN
FAILS_WHEN_BUILT = """//@ build-fail
fn touch<const N: usize>() { const { assert!(N > 0) } }
fn main() { touch::<0>(); }
"""


def error_lines(run):
    return [error["line"] for error in run.value["errors"]]


def test_the_edition_is_2015_unless_one_is_named(driver):
    source = "fn async() {}\n" + MAIN
    assert names(driver.on(source, "--compiletest").items) == ["async", "main"]
    assert b'"async"' not in driver.on(source, "--compiletest", "--edition=2018").stdout


def test_features_are_allowed(oracle, sprig):
    assert oracle.on(NEVER_TYPE).notes["labels"] == {".errors[0]": "E0554"}
    assert names(oracle.on(NEVER_TYPE, "--compiletest").items) == ["stop", "main"]
    assert sprig.on(NEVER_TYPE, "--compiletest").notes["partial"]


def test_a_nightly_rustc_allows_features_with_no_flag(oracle):
    listed = shutil.which("rustup") and subprocess.check_output(["rustup", "toolchain", "list"])
    if b"nightly-x" not in (listed or b""):
        pytest.skip("no nightly toolchain")
    assert names(oracle.on(NEVER_TYPE, RUSTUP_TOOLCHAIN="nightly").items) == ["stop", "main"]


def test_unused_code_is_allowed_unless_the_test_is_run(oracle):
    source = "#![deny(warnings)]\nfn idle() {}\n" + MAIN
    assert oracle.on(source, "--compiletest").items
    assert error_lines(oracle.on("//@ run-pass\n" + source, "--compiletest")) == [3]


def test_only_the_revisions_are_expected_cfgs(oracle):
    source = "//@ revisions: a\n#![deny(unexpected_cfgs)]\n#[cfg(a)] fn f() {}\n#[cfg(b)] fn g() {}\n"
    errors = oracle.on(source + MAIN, "--compiletest").value["revisions"]["a"]["errors"]
    assert [error["line"] for error in errors] == [4]


def test_a_missing_main_is_an_error(oracle, sprig):
    assert oracle.on("fn f() {}", "--compiletest").notes["labels"] == {".errors[0]": "E0601"}
    assert sprig.on("fn f() {}", "--compiletest").notes["partial"]


def test_an_unstable_flag_reaches_rustc(oracle, sprig):
    source = "//@ compile-flags: -Z crate-attr=deny(dead_code) -Zvalidate-mir\nfn idle() {}\n" + MAIN
    assert error_lines(oracle.on(source, "--compiletest")) == [2]
    assert sprig.on(source, "--compiletest").notes["partial"]


@pytest.mark.parametrize(
    "flags",
    [
        "-Zdump-mir=all",
        "-Zself-profile",
        "-Zcodegen-backend=x.so",
        "--emit=obj=out",
        "--target=i686-unknown-linux-gnu",
    ],
)
def test_a_flag_that_needs_a_file_is_still_a_skip(driver, flags):
    run = driver.on(f"//@ compile-flags: {flags}\n{MAIN}", "--compiletest")
    assert run.status == 77
    assert flags in run.stderr


def test_a_test_harness_shows_the_tests_alone(oracle):
    source = "//@ compile-flags: --test\n#[test] fn t() {}\n#[cfg(test)] fn helper() {}\n"
    assert names(oracle.on(source, "--compiletest").items) == ["t", "helper"]


def test_a_program_with_no_library_may_have_another_target(oracle):
    source = """//@ compile-flags: --target riscv32i-unknown-none-elf --crate-type=lib
        #![feature(no_core)]
        #![no_core]
        #[cfg(target_arch = "riscv32")] mod small {}"""
    assert names(oracle.on(source, "--compiletest").items) == ["small"]


def test_the_channel_is_nightly(driver):
    assert driver.on("//@ only-nightly\n//@ ignore-stable\n" + MAIN, "--compiletest").items
    assert driver.on("//@ only-stable\n" + MAIN, "--compiletest").status == 77


def test_build_fail_finds_the_errors_of_a_full_build(oracle, sprig):
    run = oracle.on(FAILS_WHEN_BUILT)
    assert (error_lines(run), run.notes["labels"]) == ([2], {".errors[0]": "E0080"})
    assert sorted(path.name for path in oracle.folder.iterdir()) == ["a.rs", "notes.json"]
    assert sprig.on("//@ build-fail\n" + MAIN).notes["partial"] == ["errors of a full build"]


def test_a_full_build_has_the_code_of_its_auxiliaries(oracle):
    oracle.write("auxiliary/b.rs", "pub fn touch<const N: usize>() { const { assert!(N > 0) } }")
    run = oracle.on("//@ build-fail\n//@ aux-crate: b=b.rs\nfn main() { b::touch::<0>() }")
    assert run.notes["labels"] == {".errors[0]": "E0080"}


def test_an_auxiliary_may_use_one_that_is_named_before_it(driver):
    driver.write("auxiliary/first.rs", "pub fn f() {}")
    driver.write("auxiliary/second.rs", "extern crate first;\npub use first::f;")
    source = "//@ aux-build: first.rs\n//@ aux-build: second.rs\nextern crate second;\n"
    run = driver.on(source + "fn main() { second::f() }", "--compiletest")
    assert '"krate": "first"' in json.dumps(run.items)


def test_a_procedural_macro_runs_only_when_it_is_let(oracle, sprig):
    oracle.write(
        "auxiliary/my-macros.rs",
        """use proc_macro::TokenStream;
        #[proc_macro_attribute]
        pub fn keep(_: TokenStream, item: TokenStream) -> TokenStream { println!("{item} ("); item }""",
    )
    source = "//@ proc-macro: my-macros.rs\n#[my_macros::keep] fn kept() {}\n" + MAIN
    refused = oracle.on(source)
    assert refused.status == 77
    assert "--run-build-code" in refused.stderr
    assert names(oracle.on(source, "--run-build-code").items) == ["kept", "main"]
    assert sprig.on(source, "--run-build-code").notes["partial"]


def test_a_crate_may_name_itself(oracle, sprig):
    attribute = 'crate_name = "own"'
    source = f"#![{attribute}]\nconst PATH: &str = module_path!();\n"
    assert '"value": "own"' in json.dumps(oracle.on(source).items)
    assert sprig.on(source).notes["partial"]
    assert oracle.on(f"#![{attribute}]\n{MAIN}", "--sage").status == 0


@pytest.mark.parametrize(
    "directive", ["revisions a b", "compile-flags --cfg a", "aux-build b.rs", "check-pas"]
)
def test_a_directive_that_is_misspelt_or_lacks_its_colon_is_a_skip(driver, directive):
    run = driver.on(f"//@ {directive}\n{MAIN}")
    assert run.status == 77
    assert f"//@ {directive}" in run.stderr


def test_cfg_sets_names_and_values(oracle, sprig):
    source = '#[cfg(a)] fn a() {}\n#[cfg(k = "v")] fn v() {}\n'
    assert names(oracle.on(source, "--cfg", "a", "--cfg", 'k="v"').items) == ["a", "v"]
    assert names(sprig.on("#[cfg(a)] fn a() {}", "--cfg", "a").items) == ["a"]
    assert names(sprig.on(source, "--cfg", 'k="v"').items) == ["v"]


def test_lints_can_be_capped(oracle, sprig):
    source = "#![deny(dead_code)]\nfn idle() {}\n"
    assert oracle.on(source).notes["labels"] == {".errors[0]": "dead_code"}
    assert oracle.on(source, "--cap-lints=warn").items == sprig.on(source, "--cap-lints=warn").items

    run = oracle.on(source, "--cap-lints=none")
    assert run.status == 2
    assert "'none'" in run.stderr


def test_a_denied_lint_that_sprig_lacks_leaves_its_text_whole_but_partial(oracle, sprig):
    source = "#![deny(trivial_casts)]\npub fn one() -> u8 { 1 }\n"
    run = sprig.on(source)
    assert run.stdout == oracle.on(source).stdout
    assert run.notes["partial"] == ["denied lints"]
    assert sprig.on(source + "fn f() { nope }").value["errors"][1] == {"unsupported": "denied lints"}


def test_labels_follow_the_order_of_the_errors(oracle):
    run = oracle.on("//@ revisions: r\nfn f() -> u8 { true }\nfn g() { missing }\n")
    assert run.notes["labels"] == {
        ".revisions.r.errors[0]": "E0308",
        ".revisions.r.errors[1]": "E0425",
    }


UNSTABLE = {
    "decl_macro": ("macro m($e:expr) { [$e] } macro i($n:ident) { fn $n() { m!(2u8); } } i!(made);", "name=made", "elements=[2u8]"),
    "adt_const_params, unsized_const_params": (
        "struct S<const X: (u8, bool)>; fn f() { let s = S::<{ (7, true) }>; }",
        "ty=#1<const_tree(elements=[const_value(7), const_value(true)])>",
    ),
    "f16": ("fn f(a: f16) { let b = a; }", "name=b index=1 ty=f16"),
    "box_patterns": ("fn f(b: Box<u8>) { let box x = b; }", "name=x index=1 ty=u8"),
    "deref_patterns": ("fn f(b: &Vec<u8>) { if let deref!([x]) = b {} if let [y] = b {} }", "(pattern=deref_pat(pattern=deref_pat(pattern=slice_pat(prefix=[binding(name=x", "(pattern=deref_pat(pattern=deref_pat(pattern=slice_pat(prefix=[binding(name=y"),
    "inherent_associated_types": (
        "struct S; impl S { type A = u8; } fn f(a: S::A) {}",
        "ty=alias(kind=associated target=#3 type_args=[#1])",
    ),
    "gen_blocks": (
        "gen fn f(a: u8) -> u8 { yield a } fn g() { let _ = gen { yield 1u8 }; }",
        "gen=true params=[{name=a ty=u8}] return_ty=u8",
        "yield(value=a.0)",
        "closure(coroutine=gen",
    ),
    "extern_types": ('unsafe extern "C" { type A; } fn f(a: &A) { let b = a; }', "name=b index=1 ty=&#1"),
    "generic_const_exprs": (
        "fn f<const N: usize>(a: [u8; N + 1], b: [u8; N + 2]) { let c = b; }",
        "len=const_ref(kind=anonymous target=#1 index=1 type_args=[N/0])",
    ),
    "min_generic_const_args": (
        "trait A { type const N: usize; } fn f<T: A>(_: [u8; <T as A>::N]) {}",
        "len=const_ref(kind=named target=#2 type_args=[T/0])",
    ),
    "min_generic_const_args, adt_const_params": (
        "#[derive(PartialEq, Eq, std::marker::ConstParamTy)] struct W<T>(T); struct I<const N: i8>;"
        "fn g<const X: W<u8>>(a: I<-3>) {} fn f() { g::<{ W::<u8>(7) }>(I) }",
        "name=a ty=#2<const_value(-3)>",
        "const_tree(elements=[const_value(7)])",
    ),
    "fn_delegation": (
        "fn g(a: u8) -> bool { true } reuse g as h;",
        "name=h params=[{name=arg0 ty=u8}] return_ty=bool",
        "#1(arg0.0)",
    ),
    "return_type_notation": (
        "trait A { type m; fn m() -> impl Sized; } fn f<T: A<m(..): Send, m: Sync>>() where T::m(..): Copy {}",
        "bindings=[{target=#3 bounds=[{target=Send}]}, {target=#2 bounds=[{target=Sync}]}]",
        "ty=alias(kind=associated target=#3 type_args=[T/0])",
    ),
    "pattern_types, pattern_type_macro": (
        "use std::pat::pattern_type as p; fn f(a: p!(i8 is -9..=-3 | 7..=127), b: p!(*const u8 is !null)) { let (c, d) = (a, b); }",
        "name=c index=2 ty=pattern_type(alternatives=[{start=const_value(-9) end=const_value(-3)}, start(const_value=7)])",
        "{start=const_value(7) end=const_value(127)}",
        "name=d index=3 ty=pattern_type(",
    ),
    "postfix_match": ("fn f(a: u8) { a.match { _ => {} } }", "match(expr=a.0"),
    "concat_bytes": ("fn f() { concat_bytes!(b'a', b\"bc\"); }", "expr(616263)"),
    "auto_traits, negative_impls": ("auto trait A {} impl !A for u8 {}", "auto=true", "negative=true"),
    "negative_bounds": ("fn f<T: !Copy>() {}", "negative=true"),
    "const_trait_impl": (
        "const trait C {} impl const C for u8 {} const fn f<T: [const] C, U: const C>() {}",
        "name=C const=true",
        "impl(def=#2 const=true",
        "const=maybe",
        "const=always",
    ),
    "specialization": (
        "trait D { fn d(); } default impl<T> D for T { default fn d() {} }",
        "default=true trait=",
        "name=d default=true",
    ),
    "trait_alias": ("trait Both = Copy + Send;", "trait_alias(", "Send"),
    "generic_const_items": ("const K<T: Copy>: u8 = 1;", "name=K generics=[type_param(name=T"),
    "default_field_values": ("struct S { x: u8 = 7 }", "default=7u8"),
    "explicit_tail_calls": ("fn f() { become f() }", "become(value=#1())"),
    "coroutines, stmt_expr_attributes": (
        "fn f() { let _ = #[coroutine] static |x: u8| { yield x; true }; }",
        "coroutine=static params=[{name=x ty=u8}] return_ty=bool",
        "yield(value=x.0)",
    ),
}


@pytest.mark.parametrize("features", UNSTABLE)
def test_an_unstable_construct_shows_in_the_model(oracle, repo, features):
    source, *expected = UNSTABLE[features]
    run = oracle.on(f"#![feature({features})]\n{source}\n{MAIN}", "--compiletest", "--edition=2024")
    assert "partial" not in run.notes
    for text in expected:
        assert text in brief(run.items)
    Draft202012Validator(json.loads((repo / "docs/model.schema.json").read_text())).validate(run.value)


@pytest.mark.parametrize(
    ("source", "placeholder"),
    [
        ("fn g<T: Copy>(a: T) {} reuse g as h;", "delegation to a generic function"),
        ("trait A { fn g(&self) {} } reuse A::g;", "delegation to a generic function"),
        ("async fn g() {} reuse g as h;", "delegation to an `async fn`"),
    ],
)
def test_a_delegation_whose_signature_no_dump_has_is_a_placeholder(oracle, source, placeholder):
    run = oracle.on(f"#![feature(fn_delegation)] {source} {MAIN}", "--compiletest", "--edition=2024")
    assert placeholder in run.notes["partial"]


def test_an_item_from_another_built_in_attribute_is_a_placeholder(oracle):
    run = oracle.on("#![feature(extern_item_impls)] #[eii(hook)] fn f() {}" + MAIN, "--compiletest")
    assert "item from the macro eii" in run.notes["partial"]


def test_a_global_allocator_is_only_its_static(oracle):
    run = oracle.on("#[global_allocator] static A: std::alloc::System = std::alloc::System;" + MAIN)
    assert names(run.items) == ["A", "main"]
    assert "partial" not in run.notes


def test_a_type_of_a_renamed_crate_has_the_crates_own_name(oracle):
    oracle.write("auxiliary/shapes.rs", "pub struct Dot;")
    run = oracle.on(
        "//@ aux-build: shapes.rs\nextern crate shapes as s;\nfn main() { let d = s::Dot; }",
        "--compiletest",
    )
    let = run.items[0]["fn"]["body"]["block"]["stmts"][0]["let"]
    assert let["ty"]["def"]["target"]["external"]["krate"] == "shapes"


def test_an_async_gen_block_is_not_taken_for_an_async_one(oracle):
    source = "#![feature(gen_blocks)]\nfn main() { let _ = async gen { yield 1 }; }"
    run = oracle.on(source, "--compiletest", "--edition=2024")
    assert run.notes["partial"] == ["`async gen` block"]


def test_inline_assembly_has_its_template_and_operands(oracle, repo):
    run = oracle.on("""static S: u8 = 0;
        fn f(mut x: u64, mut y: u64) { unsafe { std::arch::asm!(
            "/* {0:x} {1} {2} {3} {4} {5} {6} */", inout(reg) x, in(reg) 2u64, lateout(reg) y,
            inlateout(reg) 3u64 => _, const 4, sym f, sym S, options(nostack, nomem)) } }""")
    text = brief(run.items)
    assert "pieces=[/* , hole(index=0 spec=x),  , hole(index=1)," in text
    assert "{kind=inout class=reg place=x.0}, {kind=in class=reg value=2u64}" in text
    assert "{kind=lateout class=reg place=y.1}, {kind=inlateout class=reg value=3u64}" in text
    assert "{kind=const value=4i32}, {kind=sym value=#2}, {kind=sym target=#1}" in text
    assert "options=nomem|nostack" in text
    Draft202012Validator(json.loads((repo / "docs/model.schema.json").read_text())).validate(run.value)


def test_the_help_fits_a_screen(driver):
    lines = driver.run("--help").stdout.decode().splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
