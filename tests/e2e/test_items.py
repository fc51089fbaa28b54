"""Renderers, each side's text, and the items of a fixture."""

import json

import pytest
from lab import cat, need

# Each member of the value is an item.
RENDER = "jq 'map_values(tojson)'"


def use_renderer(lab, body=RENDER, **sides):
    need("jq")
    lab.configure(f"render = {lab.tools / 'render'}", **sides)
    lab.driver("render", body)


def renders(lab):
    return sum(run.startswith("render") for run in lab.runs())


def test_a_sides_text_is_its_items_in_order(lab):
    use_renderer(lab)
    lab.write("a.t", '{"z": "bug", "a": [1]}')
    files = lab.mount() / "a.t/.verdict"

    assert cat(files / "oracle.txt") == '"bug"\n\n[1]\n'
    assert lab.runs() == ["oracle a.t", "render "]
    assert cat(files / "sage.txt") == '"BUG"\n\n[1]\n'
    assert (files / "sage.txt").stat().st_size == len('"BUG"\n\n[1]\n')


@pytest.mark.parametrize("body", [RENDER, RENDER + " /dev/stdin"])
def test_equal_results_are_rendered_once(lab, body):
    use_renderer(lab, body)
    lab.write("a.t", '{"f": 1}')
    lab.write("b.t", '{ "f":1 }')
    mount = lab.mount()

    for name in "a.t/.verdict/oracle.txt", "a.t/.verdict/sage.txt", "b.t/.verdict/sage.txt":
        assert cat(mount / name) == "1\n"
    assert renders(lab) == 1


def test_the_text_follows_the_fixture_the_renderer_and_what_that_reads(lab):
    prefix = lab.write("prefix", "old")
    use_renderer(lab, """jq --arg p "$(cat prefix)" 'map_values($p + tojson)'""")
    lab.write("a.t", '{"f": 1}')
    text = lab.mount() / "a.t/.verdict/oracle.txt"
    assert cat(text) == "old1\n"

    prefix.write_text("new")
    assert cat(text) == "new1\n"
    lab.write("a.t", '{"f": 2}')
    assert cat(text) == "new2\n"
    lab.driver("render", RENDER)
    assert cat(text) == "2\n"


def test_the_oracle_renders_both_sides_if_its_notes_say_so(lab):
    need("jq")
    offer = """echo '{"renders": true}' >"$VERDICTFS_NOTES" """
    lab.driver("oracle", f'[ "$1" = --render ] && exec {RENDER}\n{offer}\ncat "$1"')
    lab.write("a.t", '{"f": "bug"}')
    files = lab.mount() / "a.t/.verdict"
    assert cat(files / "sage.txt") == '"BUG"\n'

    lab.driver("oracle", 'cat "$1"')
    assert cat(files / "sage.txt") == cat(files / "../sage.json")


@pytest.mark.parametrize(
    "body, why",
    [
        ("echo broken >&2; exit 3", "exited with status 3: broken"),
        ("echo '[1]'", "printed no object of strings"),
        ("""echo '{"f": 1}'""", "printed no object of strings"),
        ("echo words", "printed no JSON"),
    ],
)
def test_a_renderer_that_fails_leaves_the_json_and_says_why(lab, body, why):
    use_renderer(lab, body)
    lab.write("a.t", '{"f": 1}')
    note, rest = cat(lab.mount() / "a.t/.verdict/oracle.txt").split("\n", 1)
    assert why in note and "render" in note
    assert json.loads(rest) == {"f": 1}


def test_a_text_side_is_shown_as_its_output(lab):
    lab.text_drivers(r"printf 'one\n\ttwo\n'", r"printf 'one\033[0m'; exit 3")
    lab.write("a.t", "")
    files = lab.mount() / "a.t/.verdict"
    assert cat(files / "oracle.txt") == "one\n\ttwo\n"
    assert cat(files / "sage.txt") == "one\\x1b[0m\n[no newline at the end]\n[exit status 3]\n"


def test_a_side_that_failed_has_its_reason_as_its_text(lab):
    use_renderer(lab)
    lab.driver("subject", "exit 3")
    lab.write("a.t", "{}")
    assert cat(lab.mount() / "a.t/.verdict/sage.txt") == "error: sage exited with status 3\n"


def leave_out_todo(lab):
    """The subject prints a placeholder for "todo", and gets "bug" wrong."""
    lab.driver(
        "subject",
        """if grep -q todo "$1"; then echo '{"partial": ["loops"]}' >"$VERDICTFS_NOTES"; fi
        sed 's/"todo"/{"unsupported": "loops"}/; s/bug/BUG/' "$1" """,
    )


def test_check_counts_the_items_that_agree_are_left_out_and_differ(lab):
    use_renderer(lab)
    leave_out_todo(lab)
    lab.write("a.t", '{"f": 1, "g": "todo", "h": "bug", "i": 2}')

    row = json.loads(lab.check("--json", "--items").stdout)
    assert (row["status"], row["items"]) == ("differ", {"agree": 2, "partial": 1, "differ": 1})
    assert "4 items: 2 agree, 1 partial, 1 differ\n" in lab.check("--items").stdout
    assert "items" not in json.loads(lab.check("--json").stdout)


def test_the_score_names_each_fixture_with_an_item_to_do_and_follows_an_edit(lab):
    use_renderer(lab)
    lab.write("good.t", '{"f": 1, "g": 2}')
    lab.write("bad.t", '{"f": "bug", "g": 2}')
    lab.write("broken.t", "{")
    score = lab.mount() / ".verdict/score"
    assert cat(score).splitlines() == [
        "bad.t: 2 items: 1 agree, 0 partial, 1 differ",
        "no items are counted for 1 fixture with a skip or an error",
        "4 items: 3 agree, 0 partial, 1 differ",
    ]

    lab.write("bad.t", '{"f": 1}')
    assert cat(score).endswith("3 items: 3 agree, 0 partial, 0 differ\n")
    assert score.stat().st_size == len(cat(score))


def test_the_summary_tells_not_done_from_wrong(lab):
    leave_out_todo(lab)
    lab.write("not-done.t", '{"g": "todo"}')
    lab.write("wrong.t", '{"h": "bug"}')
    lab.write("both.t", '{"g": "todo", "h": "bug"}')
    assert "not done: 1 of 3 `differ`" in lab.check().stdout
    assert json.loads(cat(lab.mount() / ".verdict/summary.json"))["not_done"] == 1
