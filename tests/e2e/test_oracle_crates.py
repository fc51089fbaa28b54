"""What real crates have and small programs don't: other crates' macros, and size."""

import json
import platform

import pytest
from oracle_support import Oracle, brief
from test_oracle_cargo import BUILD_SCRIPT, SCRIPTED, needs, package

MACROS = """
use proc_macro::TokenStream;

#[proc_macro_derive(Named)]
pub fn named(item: TokenStream) -> TokenStream {
    let name = item.into_iter().nth(2).unwrap();
    let method = format!("fn name(&self) -> String {{ format!(\\"a {{}}\\", \\"{name}\\") }}");
    format!("const _: () = {{ impl Named for {name} {{ {method} }} }};").parse().unwrap()
}

#[proc_macro_attribute]
pub fn twin(_: TokenStream, mut item: TokenStream) -> TokenStream {
    item.extend("pub fn twin() { println!(\\"twin\\") }".parse::<TokenStream>());
    item
}

#[proc_macro]
pub fn layouts(_: TokenStream) -> TokenStream {
    "#[repr(C)] pub struct A(u8); #[repr(u8)] pub enum B { X }".parse().unwrap()
}

#[proc_macro]
pub fn bytes(_: TokenStream) -> TokenStream {
    "vec![7u8]".parse().unwrap()
}
"""

HELPERS = """
pub trait Named { fn name(&self) -> String; }
#[macro_export] macro_rules! ensure { ($c:expr) => { $crate::check!($c, "failed {}", 1) } }
#[macro_export] macro_rules! check { ($($t:tt)*) => { assert!($($t)*) } }
"""

APP = """
use helpers::Named;
#[derive(Clone, macros::Named)] pub struct S;
#[macros::twin] pub fn f(x: bool) -> Vec<u8> { helpers::ensure!(x); macros::bytes!() }
macros::layouts!();
"""

# Logs how many rows of the table each AST dump gets to see.
ROW_COUNTER = """#!/bin/sh
case "$*" in *ast-tree*a.rs) grep -c "'!'" data/mod.rs >>'{log}';; esac
exec rustc "$@"
"""


@pytest.fixture
def oracle(build, tmp_path):
    return Oracle(build, tmp_path)


def nodes(value, kind):
    """The nodes of that kind, at any depth."""
    if isinstance(value, dict):
        own = [value[kind]] if kind in value else []
        return own + nodes(list(value.values()), kind)
    if isinstance(value, list):
        return [node for item in value for node in nodes(item, kind)]
    return []


def test_a_workspace_with_a_dependency_a_build_script_and_a_derive(oracle):
    oracle.write("Cargo.toml", '[workspace]\nmembers = ["app"]\nresolver = "2"\n')
    package(oracle, "macros", MACROS, "[lib]\nproc-macro = true\n")
    package(oracle, "helpers", HELPERS + SCRIPTED)
    oracle.write("helpers/build.rs", BUILD_SCRIPT)
    oracle.write("helpers/number.txt", "17")
    package(oracle, "app", APP, needs("helpers") + 'macros = { path = "../macros" }\n')

    macros, helpers, app = (
        oracle.run("--run-build-code", f"{name}/src/lib.rs").items
        for name in ("macros", "helpers", "app")
    )
    assert [body["name"] for item in macros[:3] for body in item.values()] == ["named", "twin", "layouts"]
    assert "17" in brief(helpers)

    assert brief(app[0]["struct"]["derives"]) == "Clone"
    assert [call["name"] for call in nodes(app, "macro")] == ["format", "assert", "vec", "println"]
    assert nodes(app, "repr") == [["C"], ["u8"]]
    assert "failed " in json.dumps(app)


def test_a_type_is_found_through_an_extern_crate_item(oracle):
    package(oracle, "d", "pub mod m { pub struct S; pub fn make() -> S { S } }")
    source = "const _: () = { extern crate d as _d; fn f() { let _s = _d::m::make(); } };"
    package(oracle, "p", source, needs("d"))
    externals = nodes(oracle.run("p/src/lib.rs").items, "external")
    assert {brief({"external": target}) for target in externals} == {"S", "make"}


def test_an_opaque_type_names_the_method_of_a_dependency(oracle):
    package(oracle, "d", "pub struct S; impl S { pub fn shown(&self) -> impl ToString { 1 } }")
    package(oracle, "p", "pub fn f(s: d::S) -> String { s.shown().to_string() }", needs("d"))
    aliases = nodes(oracle.run("p/src/lib.rs").items, "alias")
    assert {brief(alias["target"]) for alias in aliases} == {"S::shown"}


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the macro exists only on x86")
def test_a_detected_feature_is_named(oracle):
    source = 'fn f() -> bool { is_x86_feature_detected!("sse4.1") }'
    (call,) = nodes(oracle.on(source).items, "macro")
    assert (call["name"], call["args"]) == ("is_x86_feature_detected", ["sse4_1"])


def test_items_with_one_span_each_have_their_own_repr(oracle):
    source = """
        macro_rules! layouts { ($($name:ident $hint:ident)*) => { $(#[repr($hint)] enum $name { X })* } }
        layouts!(A u8 r#type i16);
    """
    assert nodes(oracle.on(source).items, "repr") == [["u8"], ["i16"]]


@pytest.mark.parametrize("gap", ["", " \n", "/**/", "\u2028"])
def test_a_stable_feature_is_refused_however_it_is_spaced(oracle, gap):
    run = oracle.on(f'#![cfg_attr(feature = "a", no_std)]\n#![feature{gap}(rust1)]')
    assert [error["line"] for error in run.value["errors"]] == [2]


def test_tables_are_left_out_of_the_ast_dump_and_nothing_changes(oracle):
    rows = "('é', '!'),\r\n" * 2000
    table = f"\ufeffpub const T: &[(char, char)] = &[{rows}('é', '#')]; #[repr(C)] pub struct S(u8);"
    oracle.write("data/mod.rs", table + ' pub fn g() { print!("{:>3}", 1) }')
    oracle.write("data/plain.rs", "")
    source = 'fn main() { println!("é{}", 2) }\nmod data; #[path = "data/plain.rs"] mod plain;\n'
    script = oracle.write("tools/rustc", ROW_COUNTER.format(log=oracle.folder / "rows"))
    script.chmod(0o755)

    abridged = oracle.on(source + "const _: u32 = line!();", "--rustc", str(script))
    assert (oracle.folder / "rows").read_text() == "0\n"
    assert nodes(abridged.items, "repr") == [["C"]]

    # An `include!` makes the driver dump the program as it is.
    oracle.write("line.rs", "2u32")
    whole = oracle.on(source + 'const _: u32 = include!("line.rs");')
    assert abridged.items[:-1] == whole.items[:-1]
    assert (oracle.folder / "data/mod.rs").read_bytes().startswith(table.encode())
