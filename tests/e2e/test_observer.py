"""The observer is exact or says that it isn't, and disturbs neither the side nor the user."""

import os
import subprocess
import time

import pytest
from lab import PATIENCE, need, sh

MANY_CALLS_UNDER_A_TIMER = """#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>
static void ignore(int number) {}
int main(void) {
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGNAL};
    sigaction(SIGNAL, &(struct sigaction){.sa_handler = ignore}, NULL);
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    timer_settime(timer, 0, &(struct itimerspec){{0, 500000}, {0, 500000}}, NULL);
    for (int i = 0; i < 3000; i++) {
        int file = open("a.t", O_RDONLY);
        if (file < 0 || close(file) || access("a.t", R_OK))
            return printf("%m\\n");
    }
    puts("one");
}"""

READ_UNTIL_AN_ALARM = """#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
static void ignore(int number) {}
int main(void) {
    int ends[2];
    char byte;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
    ualarm(20000, 20000);
    if (!pipe(ends) && read(ends[0], &byte, 1) < 0 && errno == EINTR)
        puts("one");
}"""

PRINT_OPENED_FILE = """#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(void) {
    char text[16];
    struct open_how in_root = {.resolve = RESOLVE_IN_ROOT};
    int folder = open("../data", O_PATH);
    int file = OPEN;
    return file < 0 || write(1, text, read(file, text, sizeof text)) < 0;
}"""

STAT_WITH_EMPTY_PATH_FLAG = """#include <fcntl.h>
#include <sys/stat.h>
int main(void) { return !!fstatat(AT_FDCWD, "../data/f", &(struct stat){0}, AT_EMPTY_PATH); }"""


def expect_one(lab, subject):
    lab.write("a.t", "")
    lab.write("../data/f", "one\n")
    lab.text_drivers("echo one", subject)


def assert_an_edit_shows(lab):
    assert lab.status() == "agree"
    lab.write("../data/f", "two\n")
    assert lab.status() == "differ"


def need_namespaces(*options):
    need("unshare")
    if subprocess.run(["unshare", *options, "true"], capture_output=True).returncode:
        pytest.skip("user namespaces are not allowed here")


@pytest.mark.parametrize("signal", ["SIGALRM", "SIGUSR1", "SIGCHLD"])
def test_a_handler_without_sa_restart_fails_no_call_on_a_file(lab, signal):
    ticks = lab.c_program("ticks", f"#define SIGNAL {signal}\n{MANY_CALLS_UNDER_A_TIMER}")
    expect_one(lab, ticks)
    assert lab.status() == "agree"


def test_a_handler_without_sa_restart_still_interrupts_a_read(lab):
    expect_one(lab, lab.c_program("alarm", READ_UNTIL_AN_ALARM))
    assert lab.status() == "agree"


@pytest.mark.parametrize("name", ["corpus/a.t", "data/f"])
def test_the_user_can_open_an_input_for_writing_at_any_moment(lab, name):
    need("strace")
    if subprocess.run(["strace", "true"], capture_output=True).returncode:
        pytest.skip("strace is not allowed here")
    expect_one(lab, "cat a.t ../data/f")
    path = lab.root / name
    # Whatever verdictfs holds on the file, it now holds long enough for the writer to meet it.
    slowly = ["strace", "-f", "-o", os.devnull, "-P", path]
    slowly += ["-e", "inject=fcntl,flock,read,pread64:delay_exit=30000"]
    words = [*slowly, *lab.words("check", lab.corpus)]
    env = dict(lab.env, ASAN_OPTIONS="detect_leaks=0")

    with subprocess.Popen(["timeout", str(PATIENCE), *words], env=env) as check:
        while check.poll() is None:
            os.close(os.open(path, os.O_WRONLY | os.O_NONBLOCK))
            time.sleep(0.005)
    assert check.returncode == 0


@pytest.mark.parametrize(
    "name, mode, question",
    [
        ("data/f", 0o750, 'test "$(stat -c %a ../data/f)" = 755'),
        ("data/f", 0o4755, "! test -u ../data/f"),
        ("data/f", 0o555, "test -w ../data/f"),
        ("data/f", 0o311, "cat ../data/f >/dev/null"),
        ("data/f", 0o555, "true >>../data/f"),
        ("data", 0o700, 'test "$(stat -c %a ../data)" = 755'),
        ("data", 0o311, "ls ../data >/dev/null"),
        ("data", 0o644, "cat ../data/f >/dev/null"),
        ("corpus/a.t", 0o750, 'test "$(stat -c %a a.t)" = 755'),
    ],
)
def test_mode_bits_count(lab, name, mode, question):
    expect_one(lab, f"{question} && echo one")
    for bits, expected in (0o755, "agree"), (mode, "differ"), (0o755, "agree"):
        (lab.root / name).chmod(bits)
        assert lab.status(prefix=lab.without_privileges) == expected


@pytest.mark.parametrize(
    "command",
    [
        "cat /dev/fd/3/f 3<../data",
        "cat /dev/fd/3 3<../data/f",
        "cat /dev/fd/3 3>>../data/f",
        "cat /dev/stdin/f <../data",
        "cat /proc/self/fd/3/f 3<../data",
        "exec 3<../data; cat /proc/$$/fd/3/f",
        "cd ../data; cat /proc/self/cwd/f",
        "cd ../data; cat /proc/thread-self/cwd/f",
        "cd ../data; cat /proc/$$/cwd/f",
        'cat "/proc/self/root$PWD/../data/f"',
        'cat "/proc/..$PWD/../data/f"',
        'ln -s /proc/self/cwd "$TMPDIR/here"; cd ../data; cat "$TMPDIR/here/f"',
    ],
)
def test_a_path_through_proc_or_dev(lab, command):
    expect_one(lab, command)
    assert_an_edit_shows(lab)


def test_a_path_that_openat2_resolves_in_another_root(lab):
    call = 'syscall(SYS_openat2, folder, "/f", &in_root, sizeof in_root)'
    reader = lab.c_program("reader", f"#define OPEN {call}\n{PRINT_OPENED_FILE}")
    expect_one(lab, reader)
    if subprocess.run(reader, cwd=lab.corpus, capture_output=True).returncode:
        pytest.skip("openat2 is not available here")
    assert_an_edit_shows(lab)


def test_a_path_after_chroot(lab):
    need_namespaces("-r")
    call = 'chroot("../data") ? -1 : open("/f", O_RDONLY)'
    reader = lab.c_program("reader", f"#define OPEN {call}\n{PRINT_OPENED_FILE}")
    expect_one(lab, f"unshare -r {reader}")
    assert_an_edit_shows(lab)


@pytest.mark.parametrize("probe", ["stat -f ../data/f >/dev/null", "../tools/probe"])
def test_rare_ways_to_ask_whether_a_file_exists(lab, probe):
    lab.c_program("probe", STAT_WITH_EMPTY_PATH_FLAG)
    expect_one(lab, f"{probe} && echo one")
    assert lab.status() == "agree"
    (lab.root / "data/f").unlink()
    assert lab.status() == "differ"


def test_a_side_in_its_own_mount_namespace(lab):
    need_namespaces("-rm")
    (lab.root / "view").mkdir()
    expect_one(lab, "unshare -rm sh -c 'mount --bind ../data ../view && cat ../view/f'")
    assert_an_edit_shows(lab)
    assert "unobserved" in lab.run("why", lab.corpus).stdout

    lab.driver("subject", "cat ../data/f")
    assert "unobserved" not in lab.run("why", lab.corpus).stdout


def test_a_pid_namespace_whose_proc_is_the_outer_one(lab):
    need_namespaces("-rpf")
    inside = {"prefix": ["unshare", "-rpf"], "env": dict(lab.env, ASAN_OPTIONS="detect_leaks=0")}
    expect_one(lab, "cd ../data; cat f")
    assert lab.status(**inside) == "agree"
    lab.write("../data/f", "two\n")
    done = lab.check("--json", **inside)
    assert '"differ"' in done.stdout or "observed" in done.stderr


def test_an_interpreter_that_binfmt_misc_starts(lab):
    need_namespaces("-rm")
    rules = lab.root / "rules"
    rules.mkdir()
    # From Linux 6.7 a user namespace has rules of its own; before, the mount fails.
    register = f"""mount -t binfmt_misc none {rules} &&
        echo ':lab:E::bytecode::{lab.tools}/machine:' >{rules}/register && exec "$@" """
    prefix = ["unshare", "-rm", "sh", "-c", register, "-"]
    if subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip("a user namespace can't have its own binfmt_misc here")

    expect_one(lab, "./program.bytecode")
    lab.write("program.bytecode", b"\0\1\2\3").chmod(0o755)
    for word, expected in ("one", "agree"), ("two", "differ"):
        lab.c_program("machine", f'#include <stdio.h>\nint main(void) {{ puts("{word}"); }}')
        assert lab.status(prefix=prefix) == expected


def test_asking_about_a_huge_file_does_not_hash_it(lab):
    expect_one(lab, "cd ../data; test -e f && test -f f && test -r f && test -s f && echo one")
    huge = lab.root / "data/f"
    # Hashing this much takes far longer than a test may.
    if sh('truncate -s 4T "$1"', huge).returncode:
        pytest.skip("this file system has no huge sparse files")
    try:
        assert lab.status() == lab.status() == "agree"
        assert lab.runs() == ["oracle a.t", "subject a.t"]
    finally:
        os.truncate(huge, 0)
    assert lab.status() == "differ"


@pytest.mark.once
def test_plain_java_settles_in_parallel(lab):
    need("java", "javac")
    source = lab.write(
        "../tools/Cat.java",
        """class Cat {
            public static void main(String[] names) throws Exception {
                new java.io.FileInputStream(names[0]).transferTo(System.out);
                System.out.flush();
            }
        }""",
    )
    subprocess.run(["javac", source], check=True)
    names = [f"{n}.t" for n in range(8)]
    for name in names:
        lab.write(name, name)
    lab.text_drivers('cat "$1"', f'java -cp {lab.tools} Cat "$1"')

    for _ in range(2):
        assert lab.statuses("-j4") == dict.fromkeys(names, "agree")
    assert lab.runs() == [f"{side} {name}" for side in ("oracle", "subject") for name in names]


@pytest.mark.parametrize("folder", [".", "../data"])
@pytest.mark.parametrize(
    "edit", ["echo >.x.swp", "echo >x~", "ln -s user@host.1 '.#x'", "echo >'#x#'"]
)
def test_an_editors_file_in_a_listed_folder_reruns_nothing(lab, folder, edit):
    expect_one(lab, f"cat {folder}/*.h")
    lab.write(f"{folder}/x.h", "one\n")
    assert lab.status() == "agree"
    lab.runs()

    sh(edit, cwd=lab.corpus / folder, check=True)
    assert lab.status() == "agree" and lab.runs() == []
    lab.write(f"{folder}/y.h", "two\n")
    assert lab.status() == "differ"


def test_an_editors_file_that_a_side_reads_by_name_is_an_input(lab):
    expect_one(lab, "cat ../data/f ../data/f~; exit 0")
    assert lab.status() == "agree"
    lab.write("../data/f~", "two\n")
    assert lab.status() == "differ"
