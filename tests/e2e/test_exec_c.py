"""verdictfs-exec's engines for C."""

import json
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["gcc", "clang", "lli"])), reason="gcc, clang or lli is absent"
)

HEADERS = "".join(f"#include <{name}.h>\n" for name in ["assert", "stdio", "stdlib", "time"])

# Line 6 is the first. FAULT is 0 for a sound engine, and 1 for one that miscompiles it.
DESCENT = """
int down(int n, int zero) {
    if (n == 0)
        return 1 / zero;
    return down(n - 1, zero) + 1;
}
"""

# The field in which a fault must show, the body of main, and the subject's value there.
FAULTS = {
    "transcript.stdout": ('printf(FAULT ? "a\\r\\n" : "a\\n");', ["a\r\n"]),
    "transcript.stderr": ('if (FAULT) fputs("a", stderr);', ["a"]),
    "end.status": ("return 3 + FAULT;", 4),
    "end.kind": ('if (FAULT) VERDICTFS_FAIL("c", "m");', "error"),
    "end.resource": ("if (FAULT && !malloc(1ul << 31)) abort(); down(-1, 0);", "memory"),
    "failure.code": ('VERDICTFS_FAIL(FAULT ? "b" : "a", "m");', "b"),
    "failure.message": ('VERDICTFS_FAIL("c", FAULT ? "b" : "a");', "b"),
    "failure.origin": ("assert(FAULT);\nassert(!FAULT);", "failure.origin.c:12"),
    "trap.code": ('VERDICTFS_TRAP(FAULT ? "b" : "a", "m");', "b"),
    "trap.message": ('VERDICTFS_TRAP("c", FAULT ? "b" : "a");', "b"),
    "trap.frames": (
        "if (FAULT) abort();\nabort();",
        [{"function": "main", "position": "trap.frames.c:11"}],
    ),
    "trap.dropped": ("down(40 + FAULT, 0);", 11),
    "world.files": (
        'fputs(FAULT ? "b" : "a", fopen("f", "w"));',
        {"f": {"kind": "file", "lines": ["b"]}},
    ),
    "world.input_consumed": ("getchar(); if (FAULT) getchar();", 2),
    "world.clock_reads": ("time(NULL); if (FAULT) clock();", 2),
    "live": (
        "void *p = malloc(24); if (!FAULT) free(p); _Exit(0);",
        [{"count": 1, "origin": "live.c:11", "size": 24}],
    ),
}


def program(body):
    return f"{HEADERS}{DESCENT}int main(void) {{ {body} }}\n"


def field(record, path):
    for key in path.split("."):
        record = record[key]
    return record


@pytest.fixture
def drive(build, tmp_path):
    def run(engine, source, *options, name="p.c"):
        (tmp_path / name).write_bytes(source.encode())
        words = [build / "verdictfs-exec", "--engine", engine, *options, tmp_path / name]
        return subprocess.run(words, capture_output=True, text=True, timeout=60)

    return run


@pytest.mark.once
def test_a_planted_fault_in_each_field_shows_and_its_twin_agrees(lab):
    for folder, fault in ("sound", 0), ("faulty", 1):
        lab.configure(
            "files = *.c",
            "command = verdictfs-exec --engine native --cflags -DFAULT=0 {entry}",
            f"name = jit\ncommand = verdictfs-exec --engine jit --cflags -DFAULT={fault} {{entry}}",
            folder=folder,
        )
        for path, (body, _) in FAULTS.items():
            lab.write(f"{folder}/{path}.c", program(body))
            lab.write(f"{folder}/{path}.c.stdin", "input")
    assert lab.statuses() == {
        f"{folder}/{path}.c": status
        for folder, status in [("sound", "agree"), ("faulty", "differ")]
        for path in FAULTS
    }
    mount = lab.mount()
    for path, (_, planted) in FAULTS.items():
        fixture = mount / f"faulty/{path}.c"
        assert field(json.loads((fixture / "jit.json").read_text()), path) == planted
        assert field(json.loads((fixture / "oracle.json").read_text()), path) != planted
        assert path.split(".")[-1] in (fixture / "diff").read_text()
        assert f'".{path}' in (fixture / ".verdict/diff.json").read_text()
        assert (mount / f"sound/{path}.c/diff").read_text() == ""


@pytest.mark.once
def test_the_bundled_fixtures_agree_under_both_set_ups(lab, repo):
    shutil.copytree(repo / "fixtures/exec", lab.corpus, dirs_exist_ok=True)
    names = [path.name for path in lab.corpus.glob("*.c")]
    assert lab.statuses() == {f"{name}/{way}": "agree" for name in names for way in ("ir", "cc")}


@pytest.mark.parametrize("engine", ["native", "jit", "gcc", "clang"])
def test_a_trap_keeps_its_output_frames_and_objects(drive, engine):
    body = 'printf("so far"); free(realloc(malloc(1), 9)); calloc(2, 8); return down(1, 0);'
    source = "\ufeff" + program(body).replace("\n", "\r\n")
    got = json.loads(drive(engine, source, name="é x.c").stdout)

    def at(line):
        return f"é x.c:{line}" if engine in ("native", "jit") else None

    assert got["transcript"] == {"stdout": ["so far"], "stderr": []}
    assert got["trap"] == {
        "code": "divide-by-zero",
        "message": "integer division by zero",
        "frames": [
            {"function": "down", "position": "é x.c:8"},
            {"function": "down", "position": at(9)},
            {"function": "main", "position": at(11)},
        ],
        "dropped": 0,
    }
    assert got["live"] == [{"count": 1, "origin": at(11), "size": 16}]


def test_a_bad_access_in_the_jit_is_placed_and_prints_no_dump(drive):
    got = json.loads(drive("jit", program("int *p = 0;\nreturn *p;")).stdout)
    assert got["transcript"]["stderr"] == []
    assert got["trap"]["code"] == "SIGSEGV"
    assert got["trap"]["frames"] == [{"function": "main", "position": "p.c:12"}]


@pytest.mark.parametrize(
    "engine, body, complaint",
    [
        ("gcc", "nonsense", "nonsense"),
        ("jit", "void absent(void); absent();", "lli didn't start the program"),
    ],
)
def test_a_program_that_does_not_build_is_an_error(drive, engine, body, complaint):
    done = drive(engine, program(body))
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


def test_a_missing_tool_is_a_skip(drive):
    done = drive("jit", program(""), "--lli", "an-absent-lli")
    assert done.returncode == 77 and "an-absent-lli is not installed" in done.stderr
