"""What a side is given, and what its ending means."""

import json

import pytest

FAILURES = {
    "crashes": ("echo my last words >&2; kill -SEGV $$", "signal 11"),
    "exits": ("echo my last words >&2; echo 1; exit 3", "exited with status 3"),
    "hangs": ("echo my last words >&2; sleep 600", "ran out of time"),
    "prints prose": ("echo my last words >&2; echo hello", "printed no JSON"),
    "prints nothing": ("echo my last words >&2", "printed no JSON"),
    "writes bad notes": ('echo my last words >&2; echo 1; echo { >"$VERDICTFS_NOTES"', "notes"),
}


@pytest.mark.parametrize("sides", [["oracle"], ["subject"], ["oracle", "subject"]])
@pytest.mark.parametrize("failure", [*FAILURES, "is missing"])
def test_a_failure_names_its_side_and_cause(lab, failure, sides):
    lab.write("a.t", "1")
    lab.configure("timeout = 1" if failure == "hangs" else "")
    body, cause = FAILURES.get(failure, ("", "could not start"))
    for side in sides:
        lab.driver(side, body) if body else (lab.tools / side).unlink()
    fixture = lab.mount() / "a.t"
    diff = (fixture / "diff").read_text()
    headlines = [line for line in diff.splitlines() if line.startswith("error: ")]
    names = [side.replace("subject", "sage") for side in sides]
    assert [line.split()[1] for line in headlines] == names
    assert all(cause in line for line in headlines)
    assert diff.count("my last words") == (len(sides) if body else 0)
    assert (fixture / ".verdict/status").read_text() == "error\n"
    placeholder = json.loads((fixture / f"{names[0]}.json").read_text())["verdictfs"]
    assert placeholder["status"] == "error" and cause in placeholder["reason"]


def test_the_first_status_that_applies_wins(lab):
    lab.configure(subject="partial = ?todo", more="[exclude]\nslow/* = takes an hour\n")
    lab.driver("oracle", 'case $1 in *skip*) echo no tool >&2; exit 77;; esac; cat "$1"')
    lab.driver(
        "subject",
        """case $1 in *error*) exit 1;;
        *noted*) echo '{"partial": ["loops"], "new": 1}' >"$VERDICTFS_NOTES";; esac; sed s/bug/BUG/ "$1" """,
    )
    cases = {
        "error-skip.t": ("1", "error", "sage exited with status 1"),
        "skip.t": ('"bug"', "skip", "no tool"),
        "slow/a.t": ("1", "skip", "takes an hour"),
        "noted-differ.t": ('"bug"', "differ", '+"BUG"'),
        "noted.t": ("1", "partial", "sage left out: loops"),
        "marked.t": ('"?todo"', "partial", "?todo"),
        "plain.t": ("1", "agree", ""),
    }
    for name, (content, _, _) in cases.items():
        lab.write(name, content)
    mnt = lab.mount()
    for name, (_, status, words) in cases.items():
        diff = (mnt / name / "diff").read_text()
        assert (mnt / name / ".verdict/status").read_text() == status + "\n"
        assert words in diff and bool(diff) == (status != "agree")
    assert lab.statuses() == {name: status for name, (_, status, _) in cases.items()}
    assert not any("slow" in run for run in lab.runs())


@pytest.mark.parametrize(
    "oracle, subject, status",
    [
        ('{"a":[1,2]}', '{ "a" : [ 1,\t2 ] }\r', "agree"),
        ("1", "1.0", "differ"),
        ('{"a":1,"b":2}', '{"b":2,"a":1}', "differ"),
        ('"A"', '"\\u0041"', "differ"),
        ('{"a":1,"a":1}', '{"a":1}', "differ"),
    ],
)
def test_only_layout_is_ignored(lab, oracle, subject, status):
    lab.driver("oracle", 'head -n 1 "$1"')
    lab.driver("subject", 'tail -n 1 "$1"')
    lab.write("a.t", f"{oracle}\n{subject}")
    assert lab.statuses() == {"a.t": status}


def test_placeholders_are_whole_words_relative_to_the_config(lab):
    show = lab.script(
        "show", 'test -d "$1" && test "$1" = "$TMPDIR" && shift && printf "%s|" "$@" "$(cat)"'
    )
    command = (
        f"command = {show} {{tmp}} {{fixture}} --in={{entry}} {{files}} '{{x}} y'\nformat = text"
    )
    lab.configure("entries = main.t", command, command, folder="deep")
    for name in "main.t", "z {entry}.t", "sub/a.h":
        lab.write(f"deep/my crate/{name}", "")
    printed = json.loads((lab.mount() / "deep/my crate/oracle.json").read_text())
    words = "my crate|--in=my crate/main.t|my crate/sub/a.h|my crate/z {entry}.t|{x} y||"
    assert printed == {"exit": 0, "stdout": [words]}


def test_a_side_sees_only_the_variables_that_it_is_given(lab):
    lab.write("a.t", "")
    lab.configure(oracle="command = env\nformat = text\nenv = WANTED FIXED=2")
    lab.env.update(WANTED="1", SECRET="x")
    seen = json.loads((lab.mount() / "a.t/oracle.json").read_text())["stdout"]
    assert {"WANTED=1\n", "FIXED=2\n"} <= set(seen) and "SECRET=x\n" not in seen


def test_variables_and_declared_inputs_are_part_of_the_key(lab):
    lab.write("a.t", "1")
    lab.write("data/x.txt", "1")
    lab.configure(oracle="env = MODE", subject="inputs = data/*.txt")
    lab.check()
    lab.runs()
    lab.env.update(MODE="fast", OTHER="x")
    lab.check()
    assert lab.runs() == ["oracle a.t"]
    mnt = lab.mount()
    for name in "data/x.txt", "data/new.txt":
        lab.write(name, "2")
        (mnt / "a.t/diff").stat()
        assert lab.runs() == ["subject a.t"]


def test_a_text_side_compares_its_exit_status(lab):
    lab.write("a.t", "")
    lab.configure(oracle="command = true\nformat = text", subject="command = false\nformat = text")
    assert '+  "exit": 1,' in lab.check("-v").stdout
    missing = "command = sh -c no-such-tool\nformat = text"
    lab.configure(oracle=missing, subject=missing)
    assert lab.statuses() == {"a.t": "error"}
