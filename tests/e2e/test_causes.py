"""Failures grouped by what would fix them."""

import json
import random
import re

import pytest
from lab import sh


def causes(text):
    rows = re.findall(r"^ *(\d+) +(\d+)  (.*)\n +smallest: ([^,\n]*)", text, re.M)
    return [(int(fixes), int(fixtures), cause, example) for fixes, fixtures, cause, example in rows]


def write_pairs(lab, pairs):
    lab.driver("oracle", 'head -n 1 "$1"')
    lab.driver("subject", 'tail -n 1 "$1"')
    for name, sides in pairs.items():
        lab.write(name, "\n".join(map(json.dumps, sides)))


def function(name, number, ty="u8"):
    call = {"call": {"target": {"local": number + 1}}}
    return {"fn": {"def": {"local": number}, "name": name, "ty": {"primitive": ty}, "body": call}}


def test_causes_rank_by_what_a_fix_would_turn_to_agree(lab):
    write_pairs(
        lab,
        {
            "long.t": (function("a" * 50, 1), function("a" * 50, 1, "i8")),
            "d/short.t": (function("b", 2), function("b", 2, "i16")),
            "both.t": (function("c", 3), function("x", 3, "i8")),
            "both2.t": ([function("c", 3), 1], [function("y", 3)]),
            "both3.t": ([function("c", 3), None], [function("z", 3), "s"]),
            "both4.t": ([function("c", 3), 1], [function("z", 3)]),
        },
    )
    found = causes(lab.check().stdout)
    assert found[:2] == [
        (2, 3, "at primitive, the values differ", "d/short.t"),
        (0, 4, "at fn.name, the values differ", "both.t"),
    ]
    mnt = lab.mount()
    assert causes((mnt / ".verdict/causes").read_text()) == found
    assert causes((mnt / "d/.verdict/causes").read_text()) == [
        (1, 1, "a primitive is `u8` for the oracle and `i16` for the subject", "d/short.t")
    ]


@pytest.mark.parametrize("count", [100, 2000])
def test_one_inserted_item_is_one_difference(lab, count):
    names = [f"f{n}" for n in range(count)]
    sides = [
        [function(name, n) for n, name in enumerate(side)]
        for side in (names, names[:5] + ["new"] + names[5:])
    ]
    write_pairs(lab, {"a.t": [{"items": items} for items in sides]})
    hidden = lab.mount() / "a.t/.verdict"
    assert (
        (hidden / "quickfix")
        .read_text()
        .endswith(":1:1: differ: at items, the oracle has nothing and the subject `fn`\n")
    )
    assert len((hidden / "quickfix").read_text().splitlines()) == 1
    assert len(json.loads((hidden / "diff.json").read_text())["differences"]) > count / 2


def test_crashes_group_by_their_place(lab):
    lab.driver(
        "subject",
        """echo "warning at $1:1:1" >&2
        echo "thread 'main' panicked at src/check.rs:$(cat "$1"):5:" >&2; echo "no type for $1" >&2; exit 101""",
    )
    for name, line in ("a.t", "10"), ("b.t", "10"), ("c.t", "77"):
        lab.write(name, line)
    assert [row[:3] for row in causes(lab.check().stdout)] == [
        (2, 2, "the subject exited with status 101 at src/check.rs:10"),
        (1, 1, "the subject exited with status 101 at src/check.rs:77"),
    ]


def test_placeholders_group_by_what_is_left_out(lab):
    hole = {"unsupported": "loops"}
    write_pairs(
        lab,
        {
            "a.t": ([{"while": 1}], [hole]),
            "b.t": ({"x": {"for": 2}}, {"x": hole}),
            "c.t": (hole, hole),
        },
    )
    lab.driver("subject", """echo '{"partial": ["loops"]}' >"$VERDICTFS_NOTES"; tail -n 1 "$1" """)
    assert [row[:3] for row in causes(lab.check().stdout)] == [
        (3, 3, "the subject left out: loops")
    ]


PLANTED = {
    "at literal.value, the values differ": 'if .literal.kind? == "int" then .literal.value += "0" else . end',
    "only the oracle has `deref` around a node": "if .deref.expr? then .deref.expr else . end",
    "at call.args, the order differs": "if .call.args? then .call.args |= reverse else . end",
    "the oracle has `struct` where the subject has nothing": "if .items? then .items |= map(select(.struct | not)) else . end",
    "at let.ty, the subject has `unit`, whatever the oracle has": 'if .let.ty? then .let.ty = "unit" else . end',
}


@pytest.mark.once
def test_five_faults_planted_in_the_oracles_output_are_the_top_five(lab, rust_ui, request):
    names = sorted(str(path.relative_to(rust_ui)) for path in rust_ui.rglob("*.rs"))
    if request.config.getoption("--whole-corpus"):
        lab.watchdog.cancel()
    else:
        names = random.Random(1).sample([name for name in names if name.startswith("accept")], 80)
    for name in names:
        lab.write(name, (rust_ui / name).read_bytes())
    faults = " | ".join(
        f'(if type == "object" then {fault} else . end)' for fault in PLANTED.values()
    )
    lab.write("plant.jq", f"walk({faults})")
    oracle = "command = verdictfs-rustc --edition 2015 {entry}"
    lab.configure("files = *.rs", oracle, "command = true")
    mnt = lab.mount()
    sh(
        'cd "$1" && find . -name oracle.json -size +0 | xargs -d "\n" cp --parents -t "$2"',
        mnt,
        lab.tools,
        timeout=None,
    )
    lab.configure(
        "files = *.rs", oracle, f"command = jq -f plant.jq {lab.tools}/{{entry}}/oracle.json"
    )
    found = causes(lab.check(timeout=None).stdout)
    assert {cause for _, _, cause, _ in found[:5]} == set(PLANTED), found
