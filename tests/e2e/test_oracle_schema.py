"""What the Rust drivers print, against docs/model.schema.json."""

import copy
import json
import random
import re
import subprocess

import pytest
from jsonschema import Draft202012Validator
from oracle_support import Oracle


@pytest.fixture(scope="module")
def validator(repo):
    schema = json.loads((repo / "docs/model.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


@pytest.fixture(scope="module")
def oracle(build, tmp_path_factory):
    return Oracle(build, tmp_path_factory.mktemp("oracle"))


def faults(validator, value):
    return [f"{e.json_path}: {e.message[:200]}" for e in validator.iter_errors(value)]


def test_the_schema_has_every_kind_of_node(validator, repo):
    table = (repo / "src/rustref/kinds.c").read_text()
    tags = set(re.findall(r'RR_FORM_(?:TAGGED|VALUE),\s*"(\w+)"', table))
    choices = [d for d in validator.schema["$defs"].values() if d.get("maxProperties") == 1]
    assert {tag for choice in choices for tag in choice["properties"]} == tags


def test_our_fixtures_are_valid_and_have_no_placeholder(validator, oracle, repo):
    folder = repo / "fixtures/rust"
    entries = [*folder.glob("*/*.rs"), *folder.glob("*/src/lib.rs"), *folder.glob("*/src/main.rs")]
    entries.remove(folder / "directives/only_windows.rs")  # a skip, which prints nothing
    assert len(entries) >= 15
    for entry in entries:
        run = oracle.run(entry)
        assert faults(validator, run.value) == [], entry
        assert "partial" not in run.notes, entry
        assert "root" in run.value or entry.parent.name != "language", run.stderr


def test_sprig_is_valid_with_its_placeholders(validator, build, repo, tmp_path):
    (tmp_path / "a.rs").write_text('fn main() { unsafe { std::arch::asm!("nop") } }')
    entries = [tmp_path / "a.rs", *sorted(repo.glob("fixtures/rust/language/*.rs"))]
    texts = [subprocess.check_output([build / "sprig", entry]) for entry in entries]
    assert any(b'"unsupported"' in text for text in texts)
    assert [faults(validator, json.loads(text)) for text in texts] == [[]] * len(entries)


def test_the_reference_programs_are_valid(validator, oracle, rust_ui, request):
    for folder, count in ("accept", 16), ("reject", 4):
        programs = sorted((rust_ui / folder).rglob("*.rs"))
        if not request.config.getoption("--whole-corpus"):
            programs = random.Random(2).sample(programs, count)
        for path in programs:
            run = oracle.run("--edition", "2015", path)
            assert not run.stdout or faults(validator, run.value) == [], path


def test_revisions_are_valid(validator, oracle):
    value = oracle.on('//@ revisions: z a\n#[cfg(a)] const K: u8 = "";\nfn main() {}').value
    assert [(name, *result) for name, result in value["revisions"].items()] == [
        ("z", "root"),
        ("a", "errors"),
    ]
    assert faults(validator, value) == []


def test_signatures_are_valid(validator, oracle):
    run = oracle.on("const K: u8 = 1; static S: u8 = 2; fn f((a,): (u8,)) {}", "--signatures")
    assert b'"body"' not in run.stdout and run.notes["partial"] == ["bodies"]
    assert faults(validator, run.value) == []


def containers(value):
    if isinstance(value, (dict, list)):
        yield value
        for child in value.values() if isinstance(value, dict) else value:
            yield from containers(child)


def test_a_stray_member_or_a_wrong_value_is_rejected_anywhere(validator, oracle):
    model = oracle.on("fn f<T: Copy>(a: &T) { let (b, _) = (*a, 1); }").value
    assert validator.is_valid(model)
    for node in list(containers(model)):
        whole = copy.copy(node)
        for key in [*node, "stray"] if isinstance(node, dict) else range(len(node)):
            node[key] = -1
            assert not validator.is_valid(model), (key, whole)
            node.pop(key) if key == "stray" else node.__setitem__(key, whole[key])
    assert validator.is_valid(model)


UNIT_BLOCK = {"stmts": [], "tail": None, "ty": "unit"}
SPAN = {"file": "a.rs", "line": 1, "column": 1, "end_line": 1, "end_column": 2}


def program(body):
    item = {"const": {"def": {"local": 1}, "name": "K", "ty": "unit", "body": body}}
    return {"root": {"def": {"local": 0}, "name": "", "items": [item]}}


FAULTS = {
    "nothing": {},
    "a model and errors": {**program({"block": UNIT_BLOCK}), "errors": []},
    "line 0": {"errors": [{**SPAN, "line": 0}]},
    "no revision": {"revisions": {}},
    "nested revisions": {"revisions": {"a": {"revisions": {"b": {"errors": [SPAN]}}}}},
    "no kind": program({}),
    "two kinds": program({"block": UNIT_BLOCK, "continue": {}}),
    "a missing member": program({"block": {"stmts": [], "ty": "unit"}}),
    "a false flag that should be left out": program({"block": {"unsafe": False, **UNIT_BLOCK}}),
    "a 0 that should be left out": program({"continue": {"depth": 0}}),
    "a type for an expression": program({"primitive": "u8"}),
    "a pattern for a type": program({"block": {**UNIT_BLOCK, "ty": "wildcard"}}),
    "an unknown primitive": program({"block": {**UNIT_BLOCK, "ty": {"primitive": "int"}}}),
    "a number with no type": program({"literal": {"kind": "int", "value": "1"}}),
    "a placeholder that names nothing": program({"unsupported": ""}),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_rejected(validator, fault):
    assert validator.is_valid(program({"block": UNIT_BLOCK}))
    assert validator.is_valid({"revisions": {"a": {"errors": [SPAN]}}})
    assert not validator.is_valid(FAULTS[fault])
