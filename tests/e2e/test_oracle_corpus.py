"""verdictfs-rustc on the Rust project's test programs. Nobody has written their models down, so these
tests check what must hold of any model, and compare error spans with rustc's own."""

import json
import random
import re
import subprocess

from oracle_support import Oracle

UNIT = "unit"
NEVER = {"primitive": "!"}
BOOL = {"primitive": "bool"}
FIXED_TYPES = {
    "assign": UNIT,
    "while": UNIT,
    "for": UNIT,
    "let_cond": BOOL,
    "break": NEVER,
    "continue": NEVER,
    "return": NEVER,
}


def sample(folder, count):
    return random.Random(1).sample(sorted(folder.rglob("*.rs")), count)


def nodes(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, (dict, list)):
        for child in value.values() if isinstance(value, dict) else value:
            yield from nodes(child)


def tagged(value, *kinds):
    for node in nodes(value):
        if len(node) == 1:
            ((kind, body),) = node.items()
            if kind in kinds and isinstance(body, dict):
                yield kind, body


def type_of(expr):
    """None where the node doesn't say."""
    ((kind, body),) = expr.items()
    return FIXED_TYPES.get(kind) or body.get("ty")


def agreements(kind, node):
    """Pairs of types that must be equal."""
    if kind == "ref" and "expr" in node:
        yield node["ty"], {
            "ref": {
                "mutable": node["mutable"],
                "ty": type_of(node["expr"]) or node["ty"]["ref"]["ty"],
            }
        }
    if kind == "deref" and "ref" in (type_of(node["expr"]) or {}):
        yield node["ty"], type_of(node["expr"])["ref"]["ty"]
    if kind == "never_to_any":
        yield NEVER, type_of(node["expr"])
    if kind == "let" and node["init"]:
        yield node["ty"], type_of(node["init"])
    if kind == "assign":
        yield type_of(node["lhs"]), type_of(node["rhs"])
    if kind == "if":
        yield BOOL, type_of(node["cond"])
    if kind == "match":
        yield from ((type_of(node["expr"]), pattern_type(arm["pattern"])) for arm in node["arms"])
    if kind == "deref_pat":
        yield node["ty"]["ref"]["ty"], pattern_type(node["pattern"])
    if kind == "array_lit":
        yield from ((node["ty"]["array"]["ty"], type_of(each)) for each in node["elements"])


def pattern_type(pattern):
    body = {} if pattern == "wildcard" else next(iter(pattern.values()))
    return None if "by_ref" in body else body.get("ty")


def check_model(root):
    defs = [node for node in nodes(root) if "local" in node.get("def", {})]
    assert [node["def"]["local"] for node in defs] == list(range(len(defs)))

    kinds = "ref deref never_to_any let assign if match deref_pat array_lit".split()
    for kind, node in tagged(root, *kinds):
        for one, other in agreements(kind, node):
            assert None in (one, other) or one == other, kind

    for _, call in tagged(root, "call"):
        callee = defs[call["target"]["local"]] if "local" in call["target"] else {}
        if "params" in callee and not callee.get("variadic"):
            assert len(call["args"]) == len(callee["params"])
            declared = len(callee.get("generics", [])) + len(list(tagged(callee["params"], "impl")))
            assert len(call.get("method_type_args", [])) == declared


def test_the_model_of_an_accepted_program_is_consistent(build, tmp_path, rust_ui):
    programs = sample(rust_ui / "accept", 50)
    runs = [Oracle(build, tmp_path).run("--edition", "2015", path) for path in programs]
    whole = [run.value for run in runs if "root" in run.value and "partial" not in run.notes]
    assert len(whole) >= 48
    for value in whole:
        check_model(value["root"])


def plain_error_spans(path, scratch):
    edition = re.search(r"^//@ *edition: *(\d+)", path.read_text(), re.MULTILINE)
    command = ["rustc", "--emit=metadata", "--error-format=json", "--crate-name=fixture"]
    command += ["--out-dir", scratch, "--edition", edition[1] if edition else "2015", path.name]
    stderr = subprocess.run(command, cwd=path.parent, capture_output=True, check=False).stderr
    errors = [said for said in map(json.loads, stderr.splitlines()) if said["level"] == "error"]
    keys = ("file_name", "line_start", "column_start", "line_end", "column_end")
    spans = [span for error in errors for span in error["spans"] if span["is_primary"]]
    if b"E0601" in stderr or any(span["file_name"].startswith("/") for span in spans):
        return None
    return sorted([span[key] for key in keys] for span in spans)


def test_a_rejected_program_has_the_spans_of_plain_rustc(build, tmp_path, rust_ui):
    compared = 0
    for path in sample(rust_ui / "reject", 25):
        errors = Oracle(build, tmp_path).run("--edition", "2015", path).value["errors"]
        expected = plain_error_spans(path, tmp_path)
        if expected is not None:
            assert [list(span.values()) for span in errors] == expected, path
            compared += 1
    assert compared >= 20
