"""verdictfs-rustc --render: the model as Rust, item by item."""

import copy
import json
import random
import subprocess

import pytest


@pytest.fixture
def render(build):
    def run(value):
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        done = subprocess.run(
            [build / "verdictfs-rustc", "--render"],
            input=text.encode(),
            capture_output=True,
            timeout=60,
            check=True,
        )
        return json.loads(done.stdout)

    return run


def render_each(render, programs):
    """In one process, as the revisions of one program."""
    items = [{} for _ in programs]
    for name, text in render({"revisions": dict(enumerate(programs))}).items():
        revision, name = name[1:].split("] ", 1)
        items[int(revision)][name] = text
    return items


@pytest.fixture
def canary(repo):
    return json.loads((repo / "src/drivers/rustc/canary.json").read_text())


def places(value):
    """Each (container, key) below the value."""
    if isinstance(value, (dict, list)):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def change_one_thing(value, rng):
    everywhere = list(places(value))
    holder, key = rng.choice(everywhere)
    old = holder[key]
    how = rng.randrange(6)
    if how == 0:
        del holder[key]
    elif how == 1:
        other, other_key = rng.choice(everywhere)
        holder[key] = copy.deepcopy(other[other_key])
    elif how == 2:
        holder[key] = rng.choice([None, True, False, 0, "", "unit", [], {}, [old], {"new": old}])
    elif isinstance(old, bool):
        holder[key] = not old
    elif isinstance(old, (int, str)):
        holder[key] = old + type(old)(1)
    elif isinstance(old, list):
        holder[key] = old[::-1] if how == 3 else old + copy.deepcopy(old[:1])
    elif isinstance(old, dict):
        holder[key] = dict(reversed(old.items())) if how == 3 else {**old, "extra": 1}


def renumbered(value, new_number):
    value = copy.deepcopy(value)
    for holder, key in places(value):
        if key == "local" and type(holder[key]) is int:
            holder[key] = new_number(holder[key])
    return value


def but_for_numbering(value):
    numbers = {}
    return json.dumps(renumbered(value, lambda old: numbers.setdefault(old, len(numbers))))


def test_a_program_reads_as_rust_with_its_types(oracle, render):
    run = oracle.on("""
        struct Point { xy: [u8; 2] }
        enum Step { Stop, Jump(i64) }
        mod m { pub fn first(bytes: &[u8]) -> u8 { fn inner() {} inner(); 1 } }
        impl Drop for Point { fn drop(&mut self) {} }
        fn second(p: &Point) -> u8 { let bytes: &[u8] = &p.xy; m::first(bytes) + 2 }
        fn main() { std::rc::Rc::new(Some("a")); }
    """)
    items = render(run.value)

    assert run.notes["renders"] is True
    assert list(items) == [
        "struct Point",
        "enum Step",
        "mod m",
        "fn m::first",
        "<impl Drop for Point>",
        "fn <Point as Drop>::drop",
        "fn second",
        "fn main",
    ]
    assert items["enum Step"] == "enum Step {\n    Stop,\n    Jump(i64),\n}\n"
    assert "    fn inner() {}\n    m::first::inner();\n" in items["fn m::first"]
    assert "    <u8 as Add<u8>>::add(m::first(bytes): u8, 2: u8): u8\n" in items["fn second"]
    assert "let bytes: &[u8] = coerce!(unsize, " in items["fn second"]
    assert "\n}\n// Rc = alloc::rc::struct Rc\n" in items["fn main"]


def test_a_rejected_program_is_one_item(oracle, render):
    items = render(oracle.on("fn main() { x; }").value)
    assert items == {"errors": 'errors {\n    "a.rs":1:13 to 1:14\n}\n'}


def test_sages_format_is_rendered(oracle, render):
    run = oracle.on(
        "struct P { x: u8 } enum E { A } impl P { fn get(&self) -> u8 { let y = 1; self.x } }",
        "--sage",
    )
    items = render(run.value)

    assert run.notes["renders"] is True
    assert list(items) == ["struct P", "enum E", "fn get"]
    assert items["fn get"] == (
        "fn get(self: &P) -> u8 {\n    let y: i32 = 1;\n    (*self: P).P::x: u8\n}: u8\n"
    )


def test_a_body_left_out_changes_no_other_item(oracle, render):
    rest = "struct P(u8); impl P { fn f() {} } fn main() { P(1); P::f(); early(); }"
    body = "struct P; impl P { fn f() {} } impl crate::P { fn g() {} }"
    whole = render(oracle.on(f"fn early() {{ {body} }} {rest}").value)
    partial = oracle.on(f"fn early() {{}} {rest}").value
    partial["root"]["items"][0]["fn"]["body"] = {"unsupported": "a body"}

    assert render(partial) == {**whole, "fn early": 'fn early() unsupported!("a body")\n'}


def test_every_node_of_our_fixtures_has_a_form(oracle, render, repo):
    entries = sorted((repo / "fixtures/rust/language").glob("*.rs"))[:4]
    assert entries
    for entry in entries:
        text = "".join(render(oracle.run(entry).value).values())
        for misfit in ["json!(", "missing!(", "needless!(", "not_a_list!(", "#[keys", "undeclared!"]:
            assert misfit not in text, entry


def test_renumbering_defs_changes_no_text(render, canary):
    numbers = random.Random(1).sample(range(1000), 1000)
    assert render(renumbered(canary, numbers.__getitem__)) == render(canary)


def test_models_that_differ_have_different_items(render, canary):
    rng = random.Random(2)
    programs = [canary]
    for _ in range(250):
        programs.append(copy.deepcopy(canary))
        change_one_thing(programs[-1], rng)

    seen = {}
    for program, items in zip(programs, render_each(render, programs)):
        model = but_for_numbering(program)
        assert seen.setdefault(json.dumps(items), model) == model
    assert len(seen) > 180


def test_a_change_in_a_body_changes_just_that_item(render, canary):
    rng = random.Random(3)
    programs = []
    while len(programs) < 100:
        program = copy.deepcopy(canary)
        change_one_thing(program["root"]["items"][-1]["fn"]["body"], rng)
        if json.dumps(program) != json.dumps(canary):
            programs.append(program)

    before = render(canary)
    for items in render_each(render, programs):
        assert [name for name in items if items[name] != before[name]] == ["fn walk"]


@pytest.mark.parametrize(
    "text",
    [
        "null",
        '"\\u0000\\ud800"',
        "{}",
        '{"root": 1, "root": [], "errors": {}, "": 0}',
        '{"revisions": {"a": 1, "a": {"root": {"items": [1, {}, {"fn": []}, {"impl": {}}]}}}}',
        '{"root": {"items": [{"fn": {"def": {"local": 1e999}, "name": 3, "params": {}}}]}}',
    ],
)
def test_any_json_has_an_item(render, text):
    items = render(text)
    assert items
    assert all(item.endswith("\n") for item in items.values())


@pytest.mark.parametrize(
    "opening, closing",
    [
        ("[", "]"),
        ('{"mod": {"def": {"local": NUMBER}, "name": "m", "items": [', "]}}"),
        ('{"fn": {"body": {"block": {"stmts": [{"item": ', "}]}}}}"),
        ('{"impl": {"def": {"local": NUMBER}, "self_ty": ', "}}"),
    ],
)
def test_deep_nesting_gives_text_of_linear_size(render, opening, closing):
    def size(depth):
        inner = "".join(opening.replace("NUMBER", str(n + 1)) for n in range(depth))
        inner += "0" + closing * depth
        return len(json.dumps(render('{"root": {"def": {"local": 0}, "items": [%s]}}' % inner)))

    assert size(1600) < 2.2 * size(800)


def test_what_is_not_json_is_refused(build):
    done = subprocess.run(
        [build / "verdictfs-rustc", "--render"], input=b"{", capture_output=True, check=False
    )
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"stdin is not JSON: line 1" in done.stderr
