"""verdictfs-exec's engines for C."""

import json
import shutil
import subprocess

import pytest
from lab import need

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
        words = [build / "verdictfs-exec", "--engine", engine, tmp_path / name, *options]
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


@pytest.mark.once
def test_a_compiler_needs_only_the_options_of_posix(drive, tmp_path):
    compiler = tmp_path / "c99"
    refuse = 'for w; do case $w in -[coDl]*) ;; -*) exit 1 ;; esac; done'
    compiler.write_text(f'#!/bin/sh\n{refuse}\nexec gcc "$@"')
    compiler.chmod(0o755)
    assert json.loads(drive("gcc", "int main(void) {}", "--cc", compiler).stdout)["live"] == []


def test_a_missing_compiler_of_the_project_is_an_error(drive):
    done = drive("gcc", program(""), "--cc", "./unbuilt")
    assert done.returncode == 2 and "./unbuilt: no such program" in done.stderr


# Each leaves one object in `p`.
ALLOCATIONS = [
    "p = reallocarray(malloc(8), 1000, 1000)",
    "posix_memalign((void **)&p, 16, 64)",
    "p = memalign(16, 5)",
    "p = valloc(5)",
    "p = pvalloc(5)",
    'asprintf(&p, "%d", 1)',
    'p = (char *)wcsdup(L"a")',
    'p = realpath(".", NULL)',
    'p = canonicalize_file_name(".")',
    "p = getcwd(NULL, 0)",
    "p = get_current_dir_name()",
    "p = NULL; getline(&p, &n, stdin)",
    'f = open_memstream(&p, &n); fputs("a", f); fclose(f)',
    'sscanf("1 ]% b c", "%d%n %*[]%] %ms %mc", &i, &i, &p, &q); free(q)',
    'scandir(".", &list, NULL, NULL); free(list[0]); free(list[1]); p = (char *)list',
    'argz_create_sep("a:b", 58, &p, &n); argz_add(&p, &n, "c")',
]
CENSUS = """#define _GNU_SOURCE
#include <argz.h>
#include <dirent.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>
int main(int argc, char **argv) {
    char *p, *q; size_t n = 0; int i; FILE *f; struct dirent **list;
    puts("@fclose stays");
"""
WAYS = {
    "jit": ["jit"],
    "clang": ["clang", "--cflags", "-D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64"],
    "tcc": ["gcc", "--cc", "tcc"],
}


@pytest.fixture(params=WAYS)
def any_way(request, drive):
    if request.param == "tcc":
        need("tcc")
    engine, *options = WAYS[request.param]

    def run(source, *more):
        done = drive(engine, source, *options, *more)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.mark.once
def test_the_census_knows_the_allocators_of_libc(any_way):
    source = CENSUS + "".join(f"{call}; if (argc > 1) free(p);\n" for call in ALLOCATIONS) + "}"
    leaky = any_way(source)
    assert sum(group["count"] for group in leaky["live"]) == len(ALLOCATIONS)
    assert leaky["transcript"]["stdout"] == ["@fclose stays\n"]
    assert any_way(source, "--arg", "free")["live"] == []


def test_a_program_may_have_several_files(any_way, tmp_path):
    (tmp_path / "half.h").write_text("int share(int);")
    (tmp_path / "half.c").write_text("int share(int n) { return 6 / n; }")
    source = '#include "half.h"\nint main(int argc, char **argv) { return share(argc - 1); }'
    others = [tmp_path / "half.c", tmp_path / "half.h"]
    assert any_way(source, *others, "--arg=a", "--arg=b")["end"]["status"] == 3
    assert any_way(source, *others)["trap"]["code"] == "divide-by-zero"


@pytest.mark.once
def test_a_failure_is_placed_with_any_compiler(any_way):
    got = any_way(program('VERDICTFS_FAIL("c", "m");'))
    assert got["failure"] == {"code": "c", "message": "m", "origin": "p.c:11"}


@pytest.mark.once
def test_an_endless_c_program_keeps_its_output(drive):
    source = program('puts("a"); malloc(1ul << 31); for (;;) time(NULL);')
    got = json.loads(drive("gcc", source, "--timeout", "1").stdout)
    assert (got["end"]["resource"], got["transcript"]["stdout"]) == ("time", ["a\n"])
    assert (got["live"], got["world"]["clock_reads"]) == (None, None)


def test_a_program_that_cannot_be_loaded_is_an_error(drive, tmp_path):
    library = ["gcc", "-shared", "-xc", "/dev/null", "-o", tmp_path / "libgone.so"]
    subprocess.run(library, check=True)
    done = drive("gcc", program(""), "--cflags", f"-L{tmp_path} -lgone")
    assert done.returncode == 2 and "libgone.so" in done.stderr


@pytest.mark.once
def test_a_built_in_engine_meets_a_command(lab):
    need("tcc")
    driver = "command = verdictfs-exec --record 2 --fields transcript,end,world.files {entry}"
    lab.configure("files = *.c", f"{driver} --engine gcc", f"{driver} -- tcc -run")
    lab.write("same.c", program("puts(__FILE__); return 3;"))
    lab.write("other.c", program('\n#ifdef __TINYC__\nputs("tcc");\n#endif\n'))
    assert lab.statuses() == {"same.c": "agree", "other.c": "differ"}


@pytest.mark.once
def test_snapshots_of_the_first_release_still_agree(lab, repo):
    shutil.copytree(repo / "tests/formats/release-1-exec/c", lab.corpus, dirs_exist_ok=True)
    assert lab.statuses() == {"divide.c/jit": "agree", "divide.c/gcc": "agree"}
