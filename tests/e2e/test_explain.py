"""`explain`, as a command and as a mounted file, and the explanations that `check` prints."""

import os
import subprocess

import pytest

# Each "word" of a file is an item's value; the subject spells bug as BUG.
WORDS = r"""
import json, os, re, sys
side, entry = sys.argv[1:]
text = open(entry, encoding="utf-8-sig", errors="surrogateescape", newline="").read()
words, spans = [], {}
for number, line in enumerate(text.split("\n"), 1):
    for word in re.finditer("bug|flaw|fine", line):
        spans[f".words[{len(words)}]"] = f"{entry}:{number}:{word.start() + 1}"
        wrong = side == "subject" and word[0] != "fine"
        words.append({"spelling": word[0].upper() if wrong else word[0], "size": len(word[0])})
json.dump({"spans": spans}, open(os.environ["VERDICTFS_NOTES"], "w"))
print(json.dumps({"words": words, "language": "words"}))
"""

RENDERER = r"""
import json, sys
words = json.load(sys.stdin)["words"]
print(json.dumps({f"word {i}": "word {\n    say %s;\n}" % w["spelling"] for i, w in enumerate(words)}))
"""


def use_words(lab, renderer=False):
    (lab.tools / "words.py").write_text(WORDS)
    (lab.tools / "render.py").write_text(RENDERER)
    for side in "oracle", "subject":
        lab.driver(side, f'exec /usr/bin/python3 -IS {lab.tools}/words.py {side} "$1"')
    if renderer:
        lab.configure(f"render = /usr/bin/python3 -IS {lab.tools}/render.py")


def explain(lab, *paths):
    done = lab.run("explain", lab.corpus, *paths)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_shows_the_place_the_item_and_both_texts(lab):
    use_words(lab, renderer=True)
    lab.write("a.t", "fine\n  a bug here\n")
    lab.write("b.t", "bug\n")
    lab.write("c.t", "fine\n")
    lines = explain(lab).split("\n")
    assert lines[:6] == [
        "differ  a.t",
        "a.t:2:5, in word 1",
        "  2 |   a bug here",
        "    |     ^",
        "  oracle: say bug;",
        "  sage:   say BUG;",
    ]
    assert lines[6].startswith("cause: ") and lines[6].endswith(" (2 fixtures)")
    assert "agree   c.t" not in lines
    assert "agree: both sides" in explain(lab, "c.t")


def test_without_a_renderer_it_shows_the_json_values(lab):
    use_words(lab)
    lab.write("a.t", "bug bug\n")
    text = explain(lab)
    assert "a.t:1:1, at .words[0].spelling\n" in text
    assert '  oracle: "bug"\n  sage:   "BUG"\n' in text
    assert "... and 1 more difference;" in text


@pytest.mark.parametrize(
    "source, shown, indent",
    [
        (b"\t\tbug\tx\n", "        bug    x", 8),
        ("漢字 e\u0301 bug\n".encode(), "漢字 e\u0301 bug", 7),
        (b"\xef\xbb\xbfa bug\r\nb\r\n", "a bug", 2),
        (b"\x1b[2J\xff\0 bug", r"\x1b[2J\xff\x00 bug", 16),
        (b"x" * 100000 + b" bug " + b"y" * 100000, f"...{'x' * 27} bug {'y' * 39}...", 31),
    ],
    ids=["tabs", "wide", "bom-crlf", "control", "long"],
)
def test_the_caret_stands_under_the_place(lab, source, shown, indent):
    use_words(lab)
    lab.write("a.t", source)
    assert explain(lab).split("\n")[2:4] == [f"  1 | {shown}", f"    | {' ' * indent}^"]


def test_a_rejection_gives_the_message_of_that_side(lab):
    lab.write("a.t", "one\ntwo\n")
    lab.driver("oracle", """echo 'a.t:1:1: warning: hm' >&2; echo '{"root": {}}'""")
    lab.driver(
        "subject",
        """echo '{"spans": {".errors[0]": "a.t:2:1"}}' >"$VERDICTFS_NOTES"
        printf 'error: other\\n --> a.t:2:10\\nerror: no such two\\n --> a.t:2:1\\n' >&2
        echo '{"errors": [1]}'""",
    )
    text = explain(lab)
    assert "  2 | two\n" in text
    assert "  oracle: accepts the program\n  sage:   error: no such two\n" in text
    assert "stderr of sage:\n  | error: other\n" in text
    assert "warning" not in text


def test_a_failure_gives_its_stderr_and_a_skip_its_reason(lab):
    lab.write("crash.t", '\n"crash"\n')
    lab.write("skip.t", '"skip"')
    lab.driver(
        "subject",
        """grep -q skip "$1" && echo 'no skips yet' >&2 && exit 77
        printf '\\033[1mboom\\n' >&2; seq 100 >&2; exit 3""",
    )
    text = explain(lab, "crash.t")
    assert '  2 | "crash"\n' in text and "  sage:   exited with status 3" in text
    assert "  | \\x1b[1mboom\n" in text and "  ... 71 more lines\n" in text and "  | 100\n" in text
    assert "skip: sage: no skips yet\n" in explain(lab, "skip.t")


def test_output_is_shown_as_text(lab):
    lab.text_drivers('cat "$1"', 'sed s/bug/BUG/ "$1"')
    lab.write("a.t", 'same\nsay "bug" \\ é\n')
    text = explain(lab)
    assert 'a.t, in line 2 of stdout\n  oracle: say "bug" \\ é\n  sage:   say "BUG" \\ é\n' in text
    lab.driver("subject", 'sed s/bug/BUG/ "$1"; echo why >&2; exit 2')
    text = explain(lab)
    assert '  +say "BUG" \\ é\n' in text
    assert "  oracle: exit status 0\n  sage:   exit status 2\n" in text
    assert "stderr of sage:\n  | why\n" in text


@pytest.mark.parametrize("name", ["-a b'$(touch x){tmp}é.t", "new\nline.t"], ids=["odd", "newline"])
def test_the_commands_give_what_the_sides_gave(lab, name):
    lab.write(f"sub dir/{name}", "text\n")
    side = lab.script(
        "a=b/side",
        'echo {} >"$VERDICTFS_NOTES" && touch "${3#-o}" && cat "$2" && '
        'echo "$1 $SET $SECRET ${OTHER-unset} $(basename "$PWD")"',
    )
    lines = "command = %s %s {entry} -o{tmp}/out\nformat = text\nenv = SECRET SET=$x;y"
    lab.configure(oracle=lines % (side, "one"), subject=lines % (side, "two"), folder="sub dir")
    lab.env.update(SECRET="hidden", OTHER="set")

    commands = [line for line in explain(lab).split("\n") if line.startswith("  (cd ")]
    assert not any("hidden" in command for command in commands)
    outputs = [
        subprocess.check_output(["bash", "-c", command], env=lab.env, cwd=lab.root, text=True)
        for command in commands
    ]
    assert outputs == [f"text\n{word} $x;y hidden unset sub dir\n" for word in ("one", "two")]


def test_the_mounted_file_follows_an_edit_that_only_moves_lines(lab):
    use_words(lab, renderer=True)
    lab.write("a.t", "bug\n")
    file = lab.mount() / "a.t/.verdict/explain"
    assert os.listdir(file.parent).count("explain") == 1 and lab.runs() == []

    first = file.stat()
    assert first.st_size == len(file.read_bytes())
    assert file.read_text().startswith("a.t:1:1, in word 0\n  1 | bug\n")
    assert file.stat().st_mtime_ns == first.st_mtime_ns

    lab.write("a.t", "\n\n  bug // moved\n")
    assert file.stat().st_size == len(file.read_bytes())
    assert file.read_text().startswith("a.t:3:3, in word 0\n  3 |   bug // moved\n")


def test_the_first_screen_of_check_explains_the_top_new_cause(lab):
    lab.driver(
        "oracle",
        """echo '{"spans": {".": "'"$1"':1:2"}}' >"$VERDICTFS_NOTES"; cat "$1" """,
    )
    for i in range(60):
        lab.write(f"known{i}.t", '{"old": "bug", "n": 0}')
    assert lab.run("bless", lab.corpus).returncode == 0
    assert "cause: " not in lab.check().stdout

    for i in range(40):
        lab.write(f"new{i:02}.t", '{"fresh": "a bug", "n": 0}')
    done = lab.check()
    lines = done.stdout.split("\n")
    screen = "\n".join(lines[:24])
    assert done.returncode == 1
    assert '  1 | {"fresh": "a bug", "n": 0}\n    |  ^\n' in screen
    assert '  oracle: "a bug"\n  sage:   "a BUG"\n' in screen
    assert "(40 fixtures), new\n" in screen
    assert done.stdout.count("cause: ") == 1

    rows = [line for line in lines if line.startswith("differ ")]
    assert rows == [f"differ  new{i:02}.t: a new failure" for i in range(40)]
    assert lab.check("-v").stdout.count("+++ sage.json") == 100


def test_a_call_of_another_function_is_shown_at_the_call(lab):
    source = "fn f(s: &String) -> usize {\n    %s::len(s)\n}\n"
    lab.write("a.t", source % "String")
    (lab.tools / "other.rs").write_text(source % "str")
    lab.driver("oracle", 'cp "$1" "$TMPDIR/other.rs"; exec verdictfs-rustc "$TMPDIR/other.rs"')
    lab.driver("subject", f"exec verdictfs-rustc {lab.tools}/other.rs")
    lab.configure("render = verdictfs-rustc --render")
    lines = explain(lab).split("\n")
    cause = next(i for i, line in enumerate(lines) if line.startswith("cause: call.target"))
    assert lines[cause - 2].startswith("  oracle: String::len(")
    assert lines[cause - 1].startswith("  sage:   str::len(")
