"""Each language's real toolchain, through `verdictfs check`."""

import json
import os
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.once

ALL = os.environ.get("VERDICTFS_ALL_LANGUAGES") == "1"
HEAVY = {"java", "kotlin", "swift", "csharp", "go", "dart", "gdscript"}
NOT_INSTALLED_BY_US = {"swift"}

# Good code that would create TRACE if it ran, as early as the language allows; then a piece of it,
# and what to put there to break it. Where the check knows types, the fault is one of types.
SAMPLES = {
    "python": ("py", 'open("TRACE", "w").write("é")\nanswer = 42\n', "answer = 42", "return 42"),
    "typescript": (
        "ts",
        'declare const require: any;\nrequire("fs").writeFileSync("TRACE", "é");\n'
        "export const answer: number = 42;\nnew Map<string, number>();\n",
        "42",
        '"text"',
    ),
    "javascript": (
        "js",
        'import fs from "fs";\nfs.writeFileSync("TRACE", "é");\nexport const answer = 42;\n',
        "42",
        "(42",
    ),
    "java": (
        "java",
        "package a.b;\n// public class Decoy\nclass First { public static class Inner {} }\n"
        "public final class Café {\n  static int answer = 42;\n"
        "  public static void main(String[] words) throws Exception {\n"
        '    new java.io.File("TRACE").createNewFile();\n  }\n}\n',
        "42",
        '"text"',
    ),
    "kotlin": (
        "kt",
        'val answer: Int = 42\nfun interface Step { fun go() }\nfun main() { java.io.File("TRACE")'
        '.writeText("é") }\n',
        "42",
        '"text"',
    ),
    "swift": (
        "swift",
        "import Foundation\nlet answer: Int = 42\n"
        '_ = FileManager.default.createFile(atPath: "TRACE", contents: nil)\n',
        "42",
        '"text"',
    ),
    "c": (
        "c",
        '#include <stdio.h>\nint main(void) { fopen("TRACE", "w"); return 42; }\n',
        "42",
        "undeclared()",
    ),
    "cpp": (
        "cpp",
        '#include <cstdio>\ninline auto *file = std::fopen("TRACE", "w");\n'
        "int main() { return 42; }\n",
        "42",
        '"text"',
    ),
    "csharp": (
        "cs",
        'class A {\n  static int Main() { System.IO.File.Create("TRACE"); return 42; }\n}\n',
        "42",
        '"text"',
    ),
    "go": (
        "go",
        'package main\nimport "os"\nvar answer int = 42\nfunc init() { os.Create("TRACE") }\n'
        "func main() {}\n",
        "42",
        '"text"',
    ),
    "dart": (
        "dart",
        "import 'dart:io';\nint answer = 42;\nvoid main() { File('TRACE').createSync(); }\n",
        "42",
        "'text'",
    ),
    "php": ("php", '<?php\ntouch("TRACE");\n$answer = 42;\n', "42", "(42"),
    "ruby": ("rb", 'BEGIN { File.write("TRACE", "é") }\nanswer = 42\n', "42", "42)"),
    "lua": ("lua", 'io.open("TRACE", "w")\nlocal answer = 42\n', "42", "42)"),
    "erlang": (
        "erl",
        "-module(any_name).\n-export([main/1]).\n-on_load(start/0).\n"
        'start() -> file:write_file("TRACE", "").\nmain(_) -> start(), 42.\n',
        "42",
        "Unbound",
    ),
    "gdscript": (
        "gd",
        "extends SceneTree\nvar answer: int = 42\nfunc _init():\n"
        '\tOS.execute("touch", ["TRACE"])\n\tquit()\n',
        "42",
        '"text"',
    ),
    "rust": (
        "rs",
        "pub async fn answer() -> u8 { 42 }\n"
        'fn main() { std::fs::write("TRACE", "é").unwrap(); }\n',
        "42",
        '"text"',
    ),
}


@pytest.fixture(scope="module")
def missing(build):
    lines = subprocess.check_output([build / "verdictfs-compile", "--list"], text=True).splitlines()
    assert [line.split()[0] for line in lines] == list(SAMPLES)
    return {line.split()[0] for line in lines if "missing: " in line}


@pytest.mark.parametrize("language", SAMPLES)
def test_accepts_good_code_refuses_bad_code_and_runs_neither(lab, missing, language):
    if language in HEAVY and not ALL:
        pytest.skip(f"{language} is tried by './x test --all-languages'")
    if language in missing:
        assert not ALL or language in NOT_INSTALLED_BY_US, f"{language} should be installed"
        pytest.skip(f"no toolchain for {language} is installed")
    extension, template, piece, fault = SAMPLES[language]
    trace = lab.root / "trace"
    good, bad = f"a good one.{extension}", f"bad.{extension}"
    bad_code = template.replace(piece, fault).replace("TRACE", str(trace))
    lab.write(good, template.replace("TRACE", str(trace)))
    lab.write(bad, bad_code)
    lab.configure(
        suite=f"files = *.{extension}\ntimeout = 300",
        oracle="command = verdictfs-compile --accepted",
        subject="command = verdictfs-compile {entry}",
    )
    before = set(lab.corpus.rglob("*"))

    assert lab.statuses(timeout=600) == {good: "agree", bad: "differ"}, lab.check("-v").stdout

    shown = lab.check("-v").stdout
    rejection = json.loads("".join(line[1:] for line in added_lines(shown)))["rejected"]
    assert (rejection["fixture"], rejection["language"]) == (bad, language)
    assert rejection["code"] == bad_code.splitlines()
    line = template[: template.index(piece)].count("\n") + 1
    message = "\n".join(rejection["message"])
    assert any(f"{mark}{line}" in message for mark in (":", "(", "line ")), message
    assert str(lab.root / "tmp").lstrip("/") not in message
    assert not trace.exists()
    assert set(lab.corpus.rglob("*")) == before


def added_lines(report):
    lines = (line.lstrip() for line in report.splitlines())
    return [line for line in lines if line.startswith("+") and not line.startswith("+++")]


def test_the_bundled_fixtures_pass(lab, repo, missing):
    shutil.copytree(repo / "fixtures/compile", lab.corpus, dirs_exist_ok=True)
    left_out = set() if ALL else HEAVY
    with (lab.corpus / "verdictfs.ini").open("a") as config:
        config.write("[exclude]\n" + "".join(f"*:{name} = heavy\n" for name in left_out))
    assert lab.statuses(timeout=900) == {
        f"{fixture}.machine/{language}": "skip" if language in missing | left_out else "agree"
        for fixture in ("door", "turnstile")
        for language in SAMPLES
    }
