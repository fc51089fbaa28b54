"""verdictfs-compile: generators, the table, skips, and what a rejection shows."""

import json
import os
import subprocess

import pytest

GOOD = "int answer(void) { return 42; }\n"
BAD = "int answer(void) {\n    return missing;\n}\n"


@pytest.fixture
def drive(lab, build):
    def run(*words):
        done = subprocess.run(
            [build / "verdictfs-compile", *words],
            cwd=lab.corpus,
            env=lab.env,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        assert not list((lab.root / "tmp").iterdir())
        return done

    return run


def rejection(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["rejected"]


def configure(lab, words="{entry}", suite="files = *.c", oracle="", subject="", more=""):
    lab.configure(
        suite=suite,
        oracle=oracle or "command = verdictfs-compile --accepted",
        subject=f"command = verdictfs-compile {words}\n{subject}",
        more=more,
    )


def test_a_broken_back_end_shows_in_the_diff_and_its_twin_agrees(lab):
    body = """case $1 in
        c) echo "int answer = $(cat "$2");" ;;
        cpp) echo "int answer = $(cat "$2")%s" ;;
    esac"""
    generator = lab.script("generator", body % "")
    lab.write("answer.t", "42")
    words = f"--language {{variant}} --generate {generator} {{variant}} {{entry}}"
    configure(lab, words, suite="variants = c cpp")
    fixture = lab.mount() / "answer.t"
    assert (fixture / "c/diff").read_text() == ""
    diff = (fixture / "cpp/diff").read_text()
    for part in '-"accepted"', '"answer.t"', '"cpp"', "main.cpp:1:", '"int answer = 42"':
        assert part in diff
    lab.script("generator", body % ";")
    assert (fixture / "cpp/diff").read_text() == ""


def test_a_missing_tool_is_a_skip_until_it_is_installed(lab):
    lab.env["PATH"] += f":{lab.tools}"
    lab.write("table.ini", "[toy]\nextensions = t\ncheck = toyc {file}\ncheck.2 = toy2 {file}\n")
    lab.write("good.t", "fine\n")
    lab.write("bad.t", "wrong\n")
    configure(lab, "--table table.ini {entry}", suite="")
    mount = lab.mount()

    def status(name):
        return (mount / name / ".verdict/status").read_text().split()[0]

    assert (status("good.t"), status("bad.t")) == ("skip", "skip")
    assert (mount / "good.t/.verdict/sage.stderr").read_text().count("\n") == 1
    assert "toy is not checked: no toyc or toy2 on PATH" in lab.check("--no-skips").stdout
    assert lab.check("--no-skips").returncode == 1
    lab.script("toy2", 'grep fine "$1"')
    assert (status("good.t"), status("bad.t")) == ("agree", "differ")
    lab.script("toyc", 'grep wrong "$1"')
    assert (status("good.t"), status("bad.t")) == ("differ", "agree")


def test_an_exclusion_needs_a_reason_and_is_no_missing_tool(lab):
    lab.write("a.c", GOOD)
    suite = "files = *.c\nvariants = c lua"
    configure(lab, "--language {variant} {entry}", suite, more="[exclude]\n*:lua = not Lua\n")
    assert lab.statuses() == {"a.c/c": "agree", "a.c/lua": "skip"}
    assert lab.check("--no-skips").returncode == 0
    configure(lab, "--language {variant} {entry}", suite, more="[exclude]\n*:lua =\n")
    done = lab.check()
    assert done.returncode != 0 and "reason" in done.stdout + done.stderr


@pytest.mark.parametrize(
    "oracle, subject, status",
    [
        ("", "", "differ"),
        ("command = verdictfs-compile --accepted\nsnapshot = expected", "", "differ"),
        ("", "snapshot = got", "differ"),
        ("snapshot = expected", "", "partial"),
    ],
)
def test_no_blessing_makes_a_rejection_agree(lab, oracle, subject, status):
    lab.write("bad.c", BAD)
    configure(lab, oracle=oracle, subject=subject)
    assert lab.run("bless", lab.corpus, "--accept-regressions").returncode == 0
    assert lab.statuses() == {"bad.c": status}
    if "--accepted" in oracle:
        assert (lab.corpus / "expected/bad.c.json").read_text() == '"accepted"\n'
    if not oracle and not subject:
        assert sorted(os.listdir(lab.corpus)) == ["bad.c", "verdictfs.ini", "verdictfs.known"]


@pytest.mark.parametrize("lines, left_out", [(200, None), (201, 1), (5000, 4800)])
def test_a_rejection_shows_the_first_200_lines(lab, drive, lines, left_out):
    code = [f"int v{number};" for number in range(lines - 1)] + ["int last = missing;"]
    lab.write("long.c", "\n".join(code))
    shown = rejection(drive("long.c"))
    assert shown["code"] == code[:200]
    assert shown.get("code_lines_left_out") == left_out
    assert f"main.c:{lines}:" in shown["message"][0]


def test_a_rejection_points_into_the_users_file(lab):
    lab.write("bad.c", BAD)
    configure(lab)
    assert "bad.c:2:12" in lab.check().stdout


def test_a_rejection_is_the_same_however_the_file_is_saved(lab, drive):
    lab.write("clean.c", BAD)
    lab.write("-é $x.c", "\ufeff" + BAD.replace("\n", "\r\n"))
    odd = rejection(drive("--fixture", "clean.c", "--", "-é $x.c"))
    assert odd == rejection(drive("clean.c"))


def test_a_rejection_holds_no_path_of_this_machine(lab, drive):
    lab.write("clash.c", "#include <stdio.h>\nint fopen;\n")
    message = "\n".join(rejection(drive("clash.c"))["message"])
    assert ".../stdio.h:" in message and "/usr/" not in message
    lab.script(
        "toyc", 'echo "$PWD/$1: no"; echo "$TMPDIR/out"; printf "a\\0\\377"; touch x; exit 1'
    )
    lab.write("table.ini", "[c]\ncheck = ../tools/toyc {file}\n")
    shown = rejection(drive("--table", "table.ini", "clash.c"))
    assert shown["message"] == ["main.c: no", "out", "a\0\udcff"]
    assert sorted(os.listdir(lab.corpus)) == ["clash.c", "table.ini", "verdictfs.ini"]


def test_companions_are_copied_around_the_file(lab, drive):
    lab.write("a/use.c", '#include "sub/answer.h"\nint answer = ANSWER;\n')
    lab.write("a/sub/answer.h", "#define ANSWER 42\n")
    assert drive("a/use.c", "a/sub/answer.h").stdout == '"accepted"\n'
    assert "answer.h" in rejection(drive("a/use.c"))["message"][0]
    assert "outside the folder" in drive("a/use.c", "verdictfs.ini").stderr


def test_a_generator_may_write_a_file(lab, drive):
    out = lab.root / "out.txt"
    lab.write("bad.in", BAD)
    words = "--language", "c", "--fixture", "bad.in", "--output", out, "--generate"
    shown = rejection(drive(*words, "cp", "bad.in", out))
    assert (shown["fixture"], shown["code"]) == ("bad.in", BAD.splitlines())


@pytest.mark.parametrize(
    "script, status, complaint",
    [
        ("echo 'int x;'; echo oops >&2; exit 3", 2, "oops"),
        ("echo", 2, "gave no code"),
        ("echo 'no such back end yet' >&2; exit 77", 77, "no such back end yet"),
    ],
)
def test_a_generator_that_gives_no_code_is_not_accepted(drive, script, status, complaint):
    done = drive("--language", "c", "--generate", "sh", "-c", script)
    assert (done.returncode, done.stdout) == (status, "")
    assert complaint in done.stderr


@pytest.mark.parametrize(
    "script, complaint",
    [
        ("kill -TERM $$", "signal"),
        ("exit 127", "127"),
        ("echo; echo no licence; exit 1", "no licence"),
    ],
)
def test_a_broken_tool_is_an_error_and_no_rejection(lab, drive, script, complaint):
    lab.write("a.c", GOOD)
    lab.write("table.ini", f"[c]\ncheck = {lab.script('toyc', script)} {{file}}\nbroken = ^no l")
    done = drive("--table", "table.ini", "a.c")
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


def test_a_table_changes_only_the_keys_that_it_sets(lab, drive):
    lab.write("a.c", "// new style\nint answer;\n")
    assert drive("a.c").stdout == '"accepted"\n'
    lab.write("old.ini", "\ufeff[c]\r\ncheck = cc -std=c89 -fsyntax-only {file}  # old\r\n")
    assert rejection(drive("--table", "old.ini", "a.c"))["language"] == "c"


def test_a_table_merges_repeated_sections_and_the_last_value_wins(lab, drive):
    lab.write("a.toy", "a # b\n")
    first = "[toy]\nextensions = toy\ncheck = false {file}\n"
    lab.write("table.ini", first + "[c]\n[toy]\ncheck = true {file}\nrequire = ^a # \\w$\n")
    assert drive("--table", "table.ini", "a.toy").stdout == '"accepted"\n'
    lab.write("a.toy", "a\n")
    assert "nothing matches" in rejection(drive("--table", "table.ini", "a.toy"))["message"][0]


def test_text_that_a_tool_would_pass_over_is_refused(lab, drive):
    lab.write("page.php", "function f( {\n")
    lab.write("table.ini", "[php]\ncheck = true {file}\n")
    assert "there is no php" in rejection(drive("--table", "table.ini", "page.php"))["message"][0]


@pytest.mark.parametrize(
    "table, complaint",
    [
        ("[toy]\ncheck = toyc {file}", "[toy] needs the key 'extensions'"),
        ("[toy]\nextensions = toy", "[toy] needs the key 'check'"),
        ("[c]\nchek = cc {file}", "chek: unknown key; did you mean 'check'?"),
        ("[c]\ncheck = cc", "has no {file}"),
        ("[c]\ncheck =", "has no {file}"),
        ("[c]\ncheck = cc '{file}", "[c] check: "),
        ("[c]\nnoise = (", "[c] noise: "),
        ("[c]\nenv = NAME", "'NAME' is not NAME=VALUE"),
        ("[c]\nextensions = a/b", "is no extension"),
        ("nonsense", "nonsense"),
        (b"[c]\0", "not UTF-8"),
    ],
)
def test_a_bad_table_is_named_with_the_cause(lab, drive, table, complaint):
    lab.write("table.ini", table)
    done = drive("--table", "table.ini", "--list")
    assert done.returncode == 2 and "table.ini: " in done.stderr and complaint in done.stderr


@pytest.mark.parametrize(
    "words, complaint",
    [
        ([], "no file"),
        (["gone.c"], "gone.c"),
        (["a.txt"], "name one with --language"),
        (["--language", "pyton", "a"], "did you mean 'python'"),
        (["--generate", "true"], "needs a --language"),
        (["--accepted", "a.c"], "takes no file"),
        (["a.c", "--language", "cpp"], "options go before"),
        (["--language", "c", "--generate", "./gone"], "can't start"),
    ],
)
def test_a_bad_command_line_is_refused(drive, words, complaint):
    done = drive(*words)
    assert (done.returncode, done.stdout) == (2, "") and complaint in done.stderr


def test_the_template_works_once_it_has_a_generator(lab, drive):
    template = drive("--template").stdout
    names = " ".join(line.split()[0] for line in drive("--list").stdout.splitlines())
    assert f"variants = {names}\n" in template
    lab.env["PATH"] += f":{lab.tools}"
    lab.script("my-generator", 'cat "$3"')
    lab.write("verdictfs.ini", template.replace(names, "c"))
    lab.write("good.in", GOOD)
    lab.write("bad.in", BAD)
    assert lab.statuses() == {"good.in/c": "agree", "bad.in/c": "differ"}
