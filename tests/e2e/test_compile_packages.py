"""verdictfs-compile on several files: each is checked, under its own name and in its place."""

import json
import shutil

import pytest
from lab import need
from test_compile import BAD, GOOD, configure, drive, rejection  # noqa: F401
from test_compile_languages import ALL, HEAVY

ACCEPTED = '"accepted"\n'

# For each language: its tool, and files of which the tool needs all, in their places.
PACKAGES = {
    "c": (
        "cc",
        {
            "lib/a b.c": 'typedef int num;\n#include "api/é $x.h"\nnum f(void) { return 1; }\n',
            "api/é $x.h": "num f(void);\n",
            "api/unused.h": "#pragma once\n#define UNUSED 1\n",
            "-o.c": "int other;\n",
        },
    ),
    "cpp": (
        "c++",
        {
            "a.cc": '#include "a.h"\nint A::f() { return 1; }\n',
            "a.h": "class A { int f(); };\n",
            "unused.h": "namespace unused {}\n",
        },
    ),
    "python": (
        "python3",
        {
            "p/__init__.py": "",
            "p/types.py": "answer = 42\n",
            "p/types.pyi": "answer: int\n",
            "p/run-remote": "#!/usr/bin/env python\nprint(1)\n",
        },
    ),
    "erlang": (
        "erlc",
        {
            "src/a.erl": '-module(a).\n-include("a.hrl").\n-export([f/0]).\nf() -> #r{}.\n',
            "include/a.hrl": "-record(r, {x}).\n",
            "include/unused.hrl": "-define(UNUSED, 1).\n",
        },
    ),
    "javascript": (
        "node",
        {
            "module.js": "export const a = 1;\n",
            "script.js": "var package = 010;\n",
            "b.mjs": "export default 1;\n",
        },
    ),
    "typescript": (
        "tsc",
        {
            "a.ts": 'import { n } from "./sub/b";\nexport const m: number = n;\n',
            "sub/b.d.ts": "export const n: number;\n",
            "sub/b.js": "exports.n = 1;\n",
            "script.ts": "const shared = 1;\n",
            "other_script.ts": "const copy: number = shared;\n",
        },
    ),
    "rust": (
        "rustc",
        {
            "lib.rs": "mod a;\nmod z;\nstruct S;\n",
            "a.rs": "use crate::S;\n",
            "z/mod.rs": "use super::S;\n",
            "unused.rs": "struct U;\n",
        },
    ),
    "java": (
        "javac",
        {
            "a/A.java": "package a; public class A { b.B b; }\n",
            "b/B.java": "package b; public class B {}\n",
        },
    ),
    "go": (
        "go",
        {
            "top.go": 'package top\nimport "p"\nvar X = p.F()\n',
            "p/a.go": "package p\nfunc F() int { return g() }\n",
            "p/b.go": "package p\nfunc g() int { return 1 }\n",
            "p/b_test.go": "package p\nvar _ = g()\n",
        },
    ),
    "csharp": ("mcs", {"A.cs": "class A { B b; }\n", "sub/B.cs": "class B {}\n"}),
    "kotlin": ("kotlinc", {"A.kt": "class A(val b: B)\n", "sub/B.kt": "class B\n"}),
    "dart": ("dart", {"a.dart": "import 'sub/b.dart';\nB? b;\n", "sub/b.dart": "class B {}\n"}),
}


def write_all(lab, files, folder="out"):
    for name, text in files.items():
        lab.write(f"{folder}/{name}", text)


def complaint(done):
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def need_language(lab, language):
    if language in HEAVY and not ALL:
        pytest.skip(f"{language} is tried by './x test --all-languages'")
    need(PACKAGES[language][0])
    lab.env["VERDICTFS_MEMO"] = str(lab.root / "memo")


@pytest.mark.once
@pytest.mark.parametrize("language", PACKAGES)
def test_a_package_is_accepted_and_each_broken_file_is_named(lab, drive, language):
    need_language(lab, language)
    files = PACKAGES[language][1]
    write_all(lab, files)
    done = drive("--language", language, "out")
    assert done.stdout == ACCEPTED, done.stderr

    for name, text in files.items():
        lab.write(f"out/{name}", text + ") broken (.\n")
        shown = rejection(drive("--language", language, "out"))
        assert (shown["file"], shown["code"][-1]) == (name, ") broken (."), shown
        lab.write(f"out/{name}", text)


@pytest.mark.once
@pytest.mark.parametrize(
    "language, name, code",
    [
        ("java", "Foo.java", "public class Bar {}\n"),
        ("erlang", "foo.erl", "-module(bar).\n"),
    ],
)
def test_record_2_keeps_a_files_name_and_names_printed_code(lab, drive, language, name, code):
    need_language(lab, language)
    lab.write(name, code)
    assert drive(name).stdout == ACCEPTED
    assert rejection(drive("--record", "2", name))["file"] == name
    printed = drive("--record", "2", "--language", language, "--generate", "cat", name)
    assert printed.stdout == ACCEPTED


@pytest.mark.once
def test_a_lone_typescript_file_is_a_module_or_a_declaration(lab, drive):
    need_language(lab, "typescript")
    lab.write("a.ts", "class Event { kind = 1 }\n")
    lab.write("b.d.ts", "export const version: number;\n")
    assert drive("--record", "2", "a.ts").stdout == ACCEPTED
    assert drive("--record", "2", "b.d.ts").stdout == ACCEPTED


@pytest.mark.once
def test_a_go_file_that_go_passes_over_is_not_accepted(lab, drive):
    need_language(lab, "go")
    files = {"go.mod": "module m\ngo 1.18\n", "a.go": 'package a\nimport _ "m/b"\n'}
    write_all(lab, files | {"b/b.go": "package b\n"})
    assert drive("out").stdout == ACCEPTED
    lab.write("out/b/b_plan9.go", "package b\nvar x int = missing\n")
    assert "b/b_plan9.go: no tool has checked" in complaint(drive("out"))
    lab.write("out/go.mod", "module m\ngo 1.999\n")
    assert drive("out").returncode == 77


def test_a_generator_may_write_a_folder(lab):
    generator = lab.script("generator", 'cp "$1" "$2/a.h"; echo \'#include "a.h"\' >"$2/a.c"')
    lab.write("good.t", GOOD)
    lab.write("bad.t", BAD)
    words = f"--language c --output {{tmp}}/out/ --generate {generator} {{entry}} {{tmp}}/out"
    configure(lab, words, suite="")
    assert lab.statuses() == {"good.t": "agree", "bad.t": "differ"}
    assert '"file": "a.h"' in lab.check("-v").stdout


def test_a_rejection_points_into_the_companion(lab):
    write_all(lab, {"use.c": GOOD, "sub/use.c": BAD})
    configure(lab, "{entry} {files}", suite="files = *.none\nentries = use.c")
    assert "out/sub/use.c:2:12" in lab.check().stdout


@pytest.mark.parametrize("output", ["out", "out/old.c"])
def test_what_an_earlier_run_left_is_neither_checked_nor_removed(lab, drive, output):
    old = lab.write("out/old.c", GOOD)
    words = "--language", "c", "--output", output, "--generate", "sh", "-c"
    assert "out/old.c: was there before" in complaint(drive(*words, "echo 'int x;' >out/new.c"))
    assert old.read_text() == GOOD
    rewrite = "rm -f out/new.c; echo 'int y;' >out/old.c"
    assert drive(*words, rewrite).stdout == ACCEPTED


@pytest.mark.parametrize(
    "script, expected",
    [
        ("true", "holds no file"),
        ("mkdir sub", "holds no file"),
        (": >__init__.py", "no python code"),
        ("echo 'int x;' >a.c", "no python code"),
        ("echo 1 >a.py; echo >b.py", "b.py: is empty"),
        ("echo 1 >a.py; echo 1 >b.pyy", "b.pyy: no tool has checked"),
        ("echo 1 >a.py; echo 1 >.hidden", ".hidden: no tool has checked"),
        ("echo 1 >a.py; ln -s gone b.py", "b.py"),
        ("echo 1 >a.py; ln -s . loop", "loop"),
        ("echo 1 >a.py; mkfifo b.py", "b.py"),
    ],
)
def test_a_folder_that_is_not_all_checked_is_an_error(drive, script, expected):
    words = "--language", "python", "--output", "out/", "--generate", "sh", "-c"
    assert expected in complaint(drive(*words, f"cd out; {script}"))


@pytest.mark.parametrize("text", ["", "\ufeff\r\n"])
def test_an_empty_file_is_an_error(lab, drive, text):
    lab.write("a.c", text)
    assert "a.c: is empty" in complaint(drive("a.c"))


def test_ignored_files_need_no_check_but_some_file_does(lab, drive):
    write_all(lab, {"a.c": GOOD, "sub/a.output": "state 0\n", "old/x/bad.c": BAD})
    assert drive("--ignore", "*.output", "--ignore", "old/x", "out").stdout == ACCEPTED
    assert "no code to check" in complaint(drive("--ignore", "*", "out"))


def test_a_file_of_another_language_is_checked_or_skipped(lab, drive):
    write_all(lab, {"a.c": GOOD, "b.py": "def (:\n"})
    assert rejection(drive("--language", "c", "--flag=-DX", "out"))["language"] == "python"
    assert "several languages" in complaint(drive("--flag=-DX", "out"))
    lab.write("table.ini", "[python]\ncheck = no-such-python {file}\n")
    assert drive("--table", "table.ini", "out").returncode == 77


def test_record_2_takes_no_companion_for_data(lab, drive):
    write_all(lab, {"a.c": 'int a[] = {\n#include "rows.txt"\n};\n', "rows.txt": "1\n", "x": "?"})
    assert drive("out/a.c", "out/rows.txt", "out/x").stdout == ACCEPTED
    assert drive("--record", "2", "out/a.c", "out/rows.txt").stdout == ACCEPTED
    assert "x: no tool" in complaint(drive("--record", "2", "out/a.c", "out/rows.txt", "out/x"))


def test_a_file_whose_extension_the_tool_would_pass_over_is_still_checked(lab, drive):
    lab.write("a.txt", BAD)
    assert rejection(drive("--record", "2", "--language", "c", "a.txt"))["file"] == "main.c"


@pytest.mark.parametrize("record", ["1", "2"])
@pytest.mark.parametrize("option", ["--flag=-I{folder}/my lib", "--env=CPATH={folder}/my lib"])
def test_an_include_path_takes_one_option(lab, drive, record, option):
    lab.write("my lib/answer.h", "#define ANSWER 42\n")
    lab.write("a.c", "#include <answer.h>\nint answer = ANSWER;\n")
    assert rejection(drive("--record", record, "a.c"))
    assert drive("--record", record, option, "a.c").stdout == ACCEPTED


def test_flags_that_refuse_everything_are_no_skip(lab, drive):
    lab.write("a.c", GOOD)
    assert "-fno-such" in rejection(drive("--flag=-fno-such", "a.c"))["message"][0]


@pytest.mark.parametrize("record", ["1", "2"])
def test_a_tool_that_refuses_our_options_is_a_skip(lab, drive, record):
    lab.env["PATH"] = f"{lab.tools}:{lab.env['PATH']}"
    lab.script("tsc", "echo \"Unknown compiler option '$1'.\"; exit 1")
    lab.write("a.ts", "export const a = 1;\n")
    done = drive("--record", record, "a.ts")
    assert (done.returncode, done.stdout) == (77, "") and "option '--noEmit'" in done.stderr


def test_a_tables_own_check_is_used_for_each_file(lab, drive):
    write_all(lab, {"a.c": GOOD, "b.c": "// new style\nint answer;\n"})
    lab.write("old.ini", "[c]\ncheck = cc -std=c89 -fsyntax-only {file}\n")
    assert rejection(drive("--table", "old.ini", "out"))["file"] == "b.c"


def test_the_first_releases_snapshots_still_hold(lab, repo, drive):
    need("cc", "erlc")
    shutil.rmtree(lab.corpus)
    shutil.copytree(repo / "tests/formats/release-1/compile", lab.corpus)
    statuses = lab.statuses()
    assert statuses.pop("refused/bad.c") == "partial"
    assert list(statuses.values()) == ["agree"] * 4

    def snapshots():
        return {path: path.read_bytes() for path in lab.corpus.glob("*/expected/*")}

    before = snapshots()
    assert json.loads(before[lab.corpus / "refused/expected/bad.c.json"])["rejected"]
    assert lab.run("bless", lab.corpus).returncode == 0
    assert snapshots() == before
