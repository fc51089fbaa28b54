"""The manual's configs for suites as people have them, each on such a suite."""

import os
import re
from pathlib import Path

import pytest
from lab import need


@pytest.fixture
def use(lab, repo):
    def use(page, word):
        configs = re.findall(r"```ini\n(.*?)```", (repo / "docs" / page).read_text(), re.S)
        (config,) = [config for config in configs if word in config]
        lab.write("verdictfs.ini", config)

    return use


def test_c_programs_with_expected_files_under_two_compilers(lab, use):
    need("tcc", "clang")
    use("own-compiler.md", "tcc")
    program = '#include <stdio.h>\nint main(void) {\n#ifdef %s\nputs("yes");\n#endif\n}\n'
    for name, macro in ("both", "__STDC__"), ("one", "__clang__"):
        lab.write(f"{name}.c", program % macro)
        lab.write(f"{name}.c.expected", "yes\n")
    assert [name for name, status in lab.statuses().items() if status != "agree"] == ["one.c/tcc"]


def test_an_interpreter_with_exceptions_and_skips(lab, use):
    need("python3", "micropython")
    use("own-compiler.md", "micropython")
    name = "import sys\nprint(sys.implementation.name)\n"
    lab.write("same.py", "print(1 + 1)\n")
    lab.write("other.py", name)
    lab.write("excepted.py", name)
    lab.write("excepted.py.exp", "micropython\n")
    lab.write("skipped.py", "print('SKIP')\n")
    assert list(lab.statuses().values()) == ["agree", "differ", "agree", "skip"]


def test_a_turnt_suite(lab, use):
    use("other-runners.md", "ARGS")
    for name, arguments, output in ("up", "", "a\nb\n"), ("down", "-r -u", "b\na\n"):
        line = f"# ARGS: {arguments}\n"
        lab.write(f"sub/{name}.txt", f"b\n{line}a\n")
        lab.write(f"sub/{name}.out", line + output if name == "up" else output + line)
    lab.write("wrong.txt", "b\na\n")
    lab.write("wrong.out", "b\na\n")
    assert list(lab.statuses().values()) == ["agree", "agree", "differ"]


def test_a_lit_suite(lab, use):
    checkers = [*Path("/usr/lib").glob("llvm-*/bin/FileCheck")]
    if not checkers:
        pytest.skip("FileCheck is not installed")
    lab.env["PATH"] += os.pathsep + str(checkers[0].parent)
    use("other-runners.md", "FileCheck")
    lab.write("good.c", "// FLAGS: -DX=1\n// CHECK: int a = 1;\nint a = X;\n")
    lab.write("wrong.c", "// CHECK: int a = 1;\nint a = X;\n")
    lab.write("Inputs/helper.c", "")
    assert lab.statuses() == {"good.c": "agree", "wrong.c": "differ"}


def test_a_cram_suite(lab, use):
    use("other-runners.md", "cases")
    text = "Counting:\n\n  $ seq 2\n  1\n  2\n  $ true\n\nWords:\n\n  $ echo new\n  %s\n"
    file = lab.write("a.t", text % "old")
    assert [row["status"] for row in lab.rows()] == ["agree", "agree", "differ"]
    assert lab.run("bless", lab.corpus).returncode == 0
    assert file.read_text() == text % "new"
