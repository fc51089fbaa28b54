"""The `filter` key: each side's value goes through a command before the two are compared."""

import json
import re
import shutil
import xml.etree.ElementTree as ElementTree

import pytest
from lab import cat, need

MASK = "sed -E s/0x[0-9a-f]+/0x/g"


def counted(lab, body):
    """A filter whose runs are in `lab.runs()`."""
    return lab.driver("filter", body)


def with_notes(lab, value, notes, command, subject='sed s/bug/BUG/g "$1"'):
    """Both sides print the value and write the notes."""
    need("jq")
    lab.write("a.t", json.dumps(value))
    lab.write("notes", json.dumps(notes))
    lab.driver("oracle", 'cat notes >"$VERDICTFS_NOTES"; cat "$1"')
    lab.driver("subject", f'cat notes >"$VERDICTFS_NOTES"; {subject}')
    lab.configure(f"filter = {command}")


def test_json_is_compared_after_the_filter(lab):
    need("jq")
    lab.write("a.t", '{"b": 1, "a": 2}')
    lab.driver("subject", """echo '{"a": 2, "b": 1}'""")
    assert lab.status() == "differ"
    lab.configure("filter = jq -S .")
    assert lab.status() == "agree"
    lab.configure("filter = jq -c keys_unsorted")
    assert "sage is shown after the filter jq -c" in lab.run("explain", lab.corpus, "a.t").stdout


def test_each_captured_stream_is_filtered_and_the_rest_stays(lab):
    lab.write("a.t", "")
    script = r"printf 'at 0x{0}\0\377\r\n'; printf 0x{0} >&2; exit {1}"
    suite = f"capture = exit stdout stderr\nfilter = {MASK}"
    lab.text_drivers(script.format("1f", 3), script.format("2e", 3), suite)
    assert lab.status() == "agree"
    assert json.loads(cat(lab.mount() / "a.t/oracle.json")) == {
        "exit": 3,
        "stdout": ["at 0x\0\udcff\r\n"],
        "stderr": ["0x"],
    }
    lab.driver("subject", script.format("2e", 4))
    assert lab.status() == "differ"


def test_a_sides_own_filter_replaces_the_suites(lab):
    lab.write("a.t", '"bug"')
    lab.configure("filter = sed s/bug/x/", subject="filter = sed s/BUG/x/")
    assert lab.status() == "agree"
    assert "filter of oracle: sed s/bug/x/\nfilter of sage: sed s/BUG/x/\n" in lab.check().stdout
    lab.configure("filter = tr a-z A-Z", subject="filter =")
    assert lab.rows()[0]["filter"] == {"oracle": "tr a-z A-Z"}
    assert lab.status() == "agree"


def test_a_changed_filter_reruns_no_side_and_a_warm_check_runs_nothing(lab):
    lab.write("a.t", '"bug"')
    assert lab.status() == "differ"
    lab.runs()

    lab.configure(f"filter = {counted(lab, 'tr A-Z a-z')}")
    assert (lab.status(), lab.runs()) == ("agree", ["filter "] * 2)
    assert (lab.status(), lab.runs()) == ("agree", [])
    counted(lab, "cat")
    assert (lab.status(), lab.runs()) == ("differ", ["filter "] * 2)
    assert (lab.status(), lab.runs()) == ("differ", [])

    lab.check("--rerun")
    assert lab.runs() == ["filter ", "filter ", "oracle a.t", "subject a.t"]


def test_the_mount_follows_a_file_that_the_filter_reads(lab):
    lab.write("a.t", '"bug"')
    lab.write("a.t.sed", "")
    lab.configure("filter = sed -f {entry}.sed")
    diff = lab.mount() / "a.t/diff"
    assert '+"BUG"' in cat(diff)
    lab.write("a.t.sed", "s/BUG/bug/")
    assert cat(diff) == ""
    lab.write("a.t.sed", "s/BUG/other/")
    assert '+"other"' in cat(diff)


def test_a_damaged_cache_gives_the_same_diff(lab):
    lab.write("a.t", '["bug", "0x1"]')
    lab.configure(f"filter = {MASK}")
    expected = lab.rows()
    whole = lab.root / "whole"
    shutil.copytree(lab.cache, whole)

    files = [path for path in whole.rglob("*") if path.is_file() and path.stat().st_size > 0]
    for path in files:
        data = path.read_bytes()
        for at in range(0, len(data), len(data) // 8 + 1):
            shutil.rmtree(lab.cache)
            shutil.copytree(whole, lab.cache)
            damaged = data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]
            (lab.cache / path.relative_to(whole)).write_bytes(damaged)
            assert lab.rows() == expected
            assert '"BUG"' in lab.run("explain", lab.corpus).stdout


@pytest.mark.parametrize("form", ["json", "text"])
@pytest.mark.parametrize(
    "body, why",
    [
        ("cat; echo oops >&2; exit 3", "exited with status 3"),
        ("cat; echo oops >&2; exit 77", "exited with status 77"),
        ("cat; echo oops >&2; kill -ABRT $$", "was killed by signal 6"),
    ],
)
def test_a_filter_that_fails_is_an_error(lab, form, body, why):
    lab.write("a.t", "1")
    command = counted(lab, body)
    lab.configure(f"capture = signal\nfilter = {command}", f"format = {form}", f"format = {form}")
    for _ in "cold", "warm":
        (row,) = lab.rows()
        assert row["status"] == "error"
        assert f"oracle has a filter that failed: '{command}' {why}" in row["reason"]
    assert f"oracle's filter: {command}\n  | oops\n" in cat(lab.mount() / "a.t/diff")


@pytest.mark.parametrize(
    "command, why",
    [("true", "printed no JSON"), ("no-such-filter", "not found"), ("sleep 60", "out of time")],
)
def test_a_filter_that_gives_no_value_is_an_error(lab, command, why):
    lab.write("a.t", "1")
    lab.configure(f"filter = {command}\ntimeout = 1")
    (row,) = lab.rows()
    assert row["status"] == "error" and "filter that failed" in row["reason"]
    assert why in row["reason"]


def test_a_side_that_skips_or_fails_is_not_filtered(lab):
    lab.write("a.t", "1")
    lab.driver("oracle", "exit 77")
    lab.driver("subject", "exit 77")
    lab.configure(f"filter = {counted(lab, 'echo 1')}")
    assert (lab.status(), lab.runs()) == ("skip", ["oracle a.t", "subject a.t"])


@pytest.mark.parametrize(
    "names, command, status",
    [
        (["closure"], "jq .signature", "agree"),
        (["closure"], "jq .body", "partial"),
        (["closure"], "jq tojson", "partial"),
        (["closure"], "jq .body[]", "partial"),
        (["closure"], "sed s/closure/renamed/", "partial"),
        # Nothing shows where these are missing.
        (["closure", "bounds"], "jq .signature", "partial"),
        (True, "jq .signature", "partial"),
    ],
)
def test_only_a_placeholder_that_is_gone_makes_nothing_partial(lab, names, command, status):
    value = {"signature": "fn", "body": {"unsupported": "closure"}}
    with_notes(lab, value, {"partial": names}, command)
    assert [lab.status(), lab.status()] == [status, status]


def test_the_partial_key_looks_at_the_filtered_text(lab):
    lab.write("a.t", "a\nTODO\n")
    sides = "format = text", "format = text\npartial = TODO"
    lab.configure("filter = sed /a/d", *sides)
    assert lab.status() == "partial"
    lab.configure("filter = sed /TODO/d", *sides)
    assert lab.status() == "agree"


@pytest.mark.parametrize(
    "program, position",
    [
        (".", "a.t:2:1"),
        ("del(.items[].id)", "a.t:2:1"),
        ("del(.items[0])", "a.t:2:1"),
        (".items |= [.[1], .[0], .[2]]", "a.t:2:1"),
        ('.items |= [.[1] | .id = "changed"]', None),
        (".items[1].name", None),
    ],
)
def test_a_position_follows_its_value_or_is_left_out(lab, program, position):
    items = [{"id": 1, "name": "a"}, {"id": 2, "name": "bug"}, {"id": 3, "name": "c"}]
    spans = {f".items[{index}]": f"a.t:{index + 1}:1" for index in range(3)}
    with_notes(lab, {"items": items}, {"spans": spans}, f"jq '{program}'")
    headers = [line for line in cat(lab.mount() / "a.t/diff").split("\n") if line[:2] == "@@"]
    found = [word for word in headers[0].split() if "a.t:" in word]
    assert [word.strip("()") for word in found] == ([position] if position else [])


def test_every_summary_names_the_filter(lab):
    lab.write("a.t", "1")
    command = "sed 's/<&>/x/'"
    lab.configure(f"filter = {command}")
    junit, html = lab.root / "junit.xml", lab.root / "report.html"
    assert f"filter: {command}\n" in lab.check("--junit", junit, "--html", html).stdout
    assert lab.rows()[0]["filter"] == {"oracle": command, "subject": command}
    assert ElementTree.parse(junit).find(".//*[@name='subject.filter']").get("value") == command
    assert "s/&lt;&amp;&gt;/x/" in html.read_text()

    folder = lab.mount() / ".verdict"
    assert f"filter: {command}\n" in cat(folder / "summary")
    assert json.loads(cat(folder / "summary.json"))["configs"][0]["oracle"]["filter"] == command


def test_a_snapshot_is_stored_whole_and_filtered_when_it_is_read(lab):
    lab.write("a.t", "")
    lab.driver("subject", "echo at 0x$$")
    lab.configure(f"filter = {MASK}", "snapshot = out", "format = text")
    assert lab.run("bless", lab.corpus).returncode == 0
    snapshot = lab.corpus / "out/a.t.json"
    stored = snapshot.read_text()
    assert json.loads(stored)["stdout"][0].strip()[len("at 0x") :].isdigit()

    assert lab.status("--rerun") == "agree"
    assert lab.run("bless", lab.corpus).returncode == 0
    assert snapshot.read_text() == stored

    diff = lab.mount() / "a.t/diff"
    snapshot.write_text(stored.replace("at ", "by "))
    assert '-    "by 0x\\n"' in cat(diff)


def test_a_case_is_filtered_by_rules_of_its_own(lab):
    lab.write("a.t", "bug\ns/bug/BUG/\nbug\ns/x/y/\n")
    suite = "cases = '^(?<input>bug)\\n(?<rule>s/(?<name>\\w+).*)$'\nfilter = sed -f {case:rule}"
    lab.configure(suite, "format = text", "format = text")
    assert {row["case"]: row["status"] for row in lab.rows()} == {"bug": "agree", "x": "differ"}


RUST_PROGRAMS = {
    "same.rs": "struct S(u8);\nfn main() { let _s = S(1); }\n",
    "conflict.rs": "pub fn f(a: &mut u8) { let b = &mut *a; *a = 1; *b = 2; }",
    "body.rs": "fn main() { let _x = 1; /* WRONG */ }\n",
    "signature.rs": "fn f(_: u8 /* WIDER */) {}\nfn main() {}\n",
    "place.rs": "fn main() {\n/* LATER */ nothing(); }\n",
    "revisions.rs": "//@ revisions: a b\n#[cfg(b)] /* DROPPED */\nfn f(_: No) {}\nfn main() {}\n",
}
FAULTS = r"""
s|/\* WRONG \*/|let _y = 2;|
s|u8 /\* WIDER \*/|u16|
s|/\* LATER \*/|  &|
s|(b)] /\* DROPPED|(any())] /*|
"""


@pytest.mark.once
def test_the_manuals_recipe_gives_three_verdicts_from_one_run_of_rust(lab, repo):
    need("jq", "rustc")
    page = (repo / "docs/comparing.md").read_text()
    recipe = re.search(r"```ini\n(\[suite\]\nvariants.*?)```", page, re.S)[1]
    for name, source in RUST_PROGRAMS.items():
        lab.write(name, source)

    # The subject is sprig, on a program that is a little off.
    faults = lab.write("faults.sed", FAULTS)
    oracle = lab.driver("oracle", 'exec verdictfs-rustc "$1"')
    subject = lab.driver("subject", f'sed -f {faults} "$1" >$TMPDIR/$1; exec sprig $TMPDIR/$1')
    sides = f"[oracle]\ncommand = {oracle} {{entry}}\n[subject]\ncommand = {subject} {{entry}}\n"
    lab.write("verdictfs.ini", recipe + sides)

    statuses = lab.statuses()
    assert len(statuses) == 3 * len(RUST_PROGRAMS) and len(lab.runs()) == 2 * len(RUST_PROGRAMS)
    assert {path: status for path, status in statuses.items() if status != "agree"} == {
        "conflict.rs/acceptance": "differ",
        "conflict.rs/errors": "differ",
        "conflict.rs/signatures": "differ",
        "place.rs/errors": "differ",
        "place.rs/signatures": "differ",
        "revisions.rs/acceptance": "differ",
        "revisions.rs/errors": "differ",
        "revisions.rs/signatures": "differ",
        "signature.rs/signatures": "differ",
    }

    summary = lab.check().stdout
    assert all(f"{command}\n" in summary for command in re.findall("filter = (.*)", recipe))
    explanation = lab.run("explain", lab.corpus, "signature.rs/signatures").stdout
    assert "signature.rs:1:" in explanation and "fn f(_: u16)" in explanation


def test_a_failure_whose_address_varies_can_be_known(lab):
    lab.write("a.t", "")
    lab.text_drivers("echo a 0x$$", "echo b 0x$$", f"filter = {MASK}")
    assert lab.run("bless", lab.corpus).returncode == 0
    assert lab.check("--rerun").returncode == 0
