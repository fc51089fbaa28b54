"""What a cause says of each kind of fault, and which causes are new."""

import json

import pytest

SIDE = """jq -c '.%s.notes' "$1" >"$VERDICTFS_NOTES"; jq '.%s.value' "$1" """


@pytest.fixture
def write(lab):
    """Writes a fixture that holds each side's value, with the labels of its errors."""
    for side in "oracle", "subject":
        lab.driver(side, SIDE % (side, side))

    def with_notes(name, value):
        labels = {f".errors[{n}]": code for n, code in enumerate(value.get("errors", []))}
        if labels:
            value = {"errors": [{"file": name, "line": int(code[1:])} for code in value["errors"]]}
        return {"value": value, "notes": {"labels": labels, "spans": {".root": f"{name}:1:1"}}}

    def write(name, oracle, subject):
        sides = {"oracle": with_notes(name, oracle), "subject": with_notes(name, subject)}
        lab.write(name, json.dumps(sides))

    return write


def program(*body):
    items = [{"fn": {"def": {"local": n}, "name": name}} for n, name in enumerate("fgh")]
    return {"root": {"items": items, "body": list(body)}}


def literal(ty):
    return {"literal": {"value": "1", "ty": {"primitive": ty}}}


def call(target, **more):
    return {"call": {"target": target, **more, "args": []}}


def path(*names):
    return {"external": {"krate": "core", "segments": [{"kind": "x", "name": n} for n in names]}}


def errors(*codes):
    return {"errors": codes}


def read_causes(mnt):
    return json.loads((mnt / ".verdict/causes.json").read_text())


def counted(mnt):
    return [(cause["text"], len(cause["fixtures"])) for cause in read_causes(mnt)]


def test_a_cause_holds_its_values_where_they_are_few(lab, write):
    for n in range(4):
        write(f"int{n}.t", program(literal("i32")), program(literal("i64")))
    for n in range(3):
        write(f"float{n}.t", program(literal("f64")), program(literal("f32")))
    mnt = lab.mount()
    assert counted(mnt) == [
        ("a primitive is `i32` for the oracle and `i64` for the subject", 4),
        ("a primitive is `f64` for the oracle and `f32` for the subject", 3),
    ]
    assert read_causes(mnt)[0]["subject"] == {"value": "i64"}


def test_errors_are_told_apart_by_their_labels(lab, write):
    write("a.t", errors("E0382"), program())
    write("b.t", errors("E0308", "E0382"), errors("E0308"))
    write("c.t", errors("E0499"), program())
    write("d.t", program(), errors("E0277"))
    write("e.t", errors("E0308"), errors("E0277", "E0308"))
    write("f.t", errors("E0599"), errors("E0277"))
    assert counted(lab.mount()) == [
        ("the subject reports an error (E0277) where the oracle has none", 3),
        ("the oracle reports an error (E0382) where the subject has none", 2),
        ("the oracle reports an error (E0499) where the subject has none", 1),
    ]


def test_calls_of_the_wrong_function_are_one_cause_with_names(lab, write):
    dispatch = {"trait": {"self": {"local": 0}, "args": []}}
    write("a.t", program(call({"local": 1})), program(call({"local": 2}, dispatch=dispatch)))
    write("b.t", program(call(path("Vec", "len"))), program(call(path("Iterator", "count"))))
    write("c.t", program(call(path("Vec", "len"))), program(call({"local": 0})))
    (cause,) = read_causes(lab.mount())
    assert cause["text"] == (
        "call.target refers to something else, such as `g` for the oracle and `h` for the subject"
    )
    assert cause["fixes"] == 3 and "dispatch" in cause["with"][0]


def test_a_wrapper_is_named_with_its_kind(lab, write):
    write("a.t", program({"coerce": {"kind": "unsize", "e": literal("u8")}}), program(literal("u8")))
    assert counted(lab.mount()) == [("only the oracle has `coerce` (`unsize`) around a node", 1)]


def test_new_causes_come_first_until_they_are_blessed(lab, write):
    for n in range(4):
        write(f"known{n}.t", errors("E0382"), program())
    assert lab.run("bless", lab.corpus).returncode == 0
    mnt = lab.mount()
    (known,) = read_causes(mnt)
    assert "ratchet" not in known

    write("one_more.t", errors("E0382"), program())
    for n in range(2):
        write(f"new{n}.t", program(literal("i32")), program(literal("i64")))
    new, grown = read_causes(mnt)
    assert (new["ratchet"], new["unexpected"]) == ("new", 2)
    assert (grown["ratchet"], grown["unexpected"]) == ("grown", 1)
    assert (grown["name"], grown["example"]) == (known["name"], "one_more.t")
    assert (mnt / ".verdict/by-cause" / f"01-{new['name']}").is_dir()
    for text in lab.check().stdout, (mnt / ".verdict/causes").read_text():
        assert text.index("new: a primitive is `i32`") < text.index("1 more: the oracle reports")

    assert lab.run("bless", lab.corpus, "--accept-regressions").returncode == 0
    assert [(cause["name"], "ratchet" in cause) for cause in read_causes(mnt)] == [
        (known["name"], False),
        (new["name"], False),
    ]


def test_the_cause_of_a_known_failure_that_only_changed_is_not_called_new(lab, write):
    write("a.t", errors("E0382"), program())
    assert lab.run("bless", lab.corpus).returncode == 0

    write("a.t", errors("E0382"), program(literal("i64")))
    assert "1 changed: the oracle reports an error (E0382)" in lab.check().stdout
