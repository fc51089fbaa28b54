"""A write hides no input: what a side read or looked for counts as it was then."""

import mmap
import shutil

import pytest
from lab import cat, need, sh

OPEN_AND_CLOSE = """#include <fcntl.h>
int main(int argc, char **argv) { return open(argv[1], FLAGS, 0644) < 0; }"""


def expect_one(lab, subject):
    lab.write("a.t", "")
    lab.write("../data/f", "one\n")
    lab.text_drivers("echo one", subject)


def assert_cached_until_edited(lab):
    assert lab.status() == "agree"
    lab.runs()
    assert lab.status() == "agree" and lab.runs() == []
    lab.write("../data/f", "two\n")
    assert lab.status() == "differ"


@pytest.mark.parametrize(
    "write",
    [
        "mkdir -p ../data",
        "mkdir ../data",
        "rmdir ../data",
        "unlink ../data",
        "touch ../data/f",
        "touch ../data",
        "true >>../data/f",
        "true <>../data/f",
        "truncate -s 4 ../data/f",
        "chmod u+r ../data/f",
        "dd if=/dev/null of=../data/f conv=excl",
        "ln -s nowhere ../data/f",
        "ln a.t ../data/f",
        'mkdir "$TMPDIR/d"; mv -T "$TMPDIR/d" ../data',
        "mv ../data/f ../missing/f",
    ],
)
@pytest.mark.parametrize("order", ["{write}; {read}", "{read}; {write}"], ids=["before", "after"])
def test_a_write_that_fails_or_changes_nothing(lab, write, order):
    expect_one(lab, order.format(write=write, read="cat ../data/f") + "; exit 0")
    assert_cached_until_edited(lab)


@pytest.mark.parametrize("flags", ["O_RDWR", "O_WRONLY", "O_RDWR|O_CREAT", "O_RDONLY|O_CREAT"])
def test_an_open_for_writing_that_writes_nothing(lab, flags):
    opener = lab.c_program("opener", f"#define FLAGS {flags}\n{OPEN_AND_CLOSE}")
    expect_one(lab, f"{opener} ../data/f && cat ../data/f")
    assert_cached_until_edited(lab)


def test_a_file_read_through_a_descriptor_that_can_write(lab):
    expect_one(lab, "cat <>../data/f")
    assert_cached_until_edited(lab)


@pytest.mark.parametrize("write", ['mv "$TMPDIR/log" .', "ln -sf /dev/null ."])
def test_a_write_into_a_folder_hides_nothing_else_in_it(lab, write):
    expect_one(lab, f'. ./script; echo done >"$TMPDIR/log"; {write}')
    lab.write("script", "echo one")
    assert lab.status() == lab.status() == "agree"
    lab.write("script", "echo two")
    assert lab.status() == "differ"


def test_a_database_that_the_side_reads_and_logs_to(lab):
    need("sqlite3")

    def sql(statements):
        sh('sqlite3 ../data/db "$1"', statements, cwd=lab.corpus, check=True)

    expect_one(lab, "sqlite3 ../data/db 'insert into visits values (1); select word from setting'")
    sql("create table visits (n); create table setting as select 'one' as word")
    assert lab.status() == "agree"
    sql("update setting set word = 'two'")
    assert lab.status() == "differ"


@pytest.mark.parametrize(
    "write",
    [
        "echo two >../data/f",
        "echo two >>../data/f",
        "sed -i s/one/two/ ../data/f",
        "rm -f ../data/f",
        "mv ../data/f ../data/g",
        "rm -rf ../moved; mv ../data ../moved",
    ],
)
def test_a_file_that_was_read_and_then_changed(lab, write):
    expect_one(lab, f"cat ../data/f; {write}; exit 0")
    assert lab.status() == "agree"
    assert lab.status() == "differ"
    lab.write("../data/f", "one\n")
    assert lab.status() == "agree"


@pytest.mark.parametrize("rename", ["mv ../data/f ../new/f", "mv -T ../data ../new"])
def test_a_file_that_is_read_under_its_new_name(lab, rename):
    expect_one(lab, f"{rename}; cat ../new/f; rm ../new/f")
    (lab.root / "new").mkdir()
    assert lab.status() == "agree"
    lab.write("../data/f", "two\n")
    assert lab.status() == "differ"


def test_a_file_that_is_read_through_a_hard_link_of_the_sides_own(lab):
    expect_one(lab, 'ln ../data/f "$TMPDIR/f"; cat "$TMPDIR/f"')
    assert_cached_until_edited(lab)


@pytest.mark.parametrize(
    "is_first_time",
    [
        "! test -e ../data/mark && touch ../data/mark",
        "! cat ../data/mark && echo >../data/mark",
        "! ls ../data | grep -q mark && touch ../data/mark",
        "mkdir ../data/mark",
        "ln -sT f ../data/mark",
    ],
)
def test_a_file_that_was_looked_for_and_then_made(lab, is_first_time):
    expect_one(lab, f"if {is_first_time}; then echo one; else echo again; fi")
    assert lab.status() == "agree"
    assert lab.status() == "differ"
    sh("rm -r data/mark", cwd=lab.root, check=True)
    assert lab.status() == "agree"


@pytest.mark.parametrize("read", ["cat ../plugins/p", "cat ../plugins/*", "ls ../plugins"])
def test_a_folder_that_the_side_made_and_others_fill(lab, read):
    expect_one(lab, f"mkdir -p ../plugins; {read}; echo one")
    assert lab.status() == "agree"
    lab.write("../plugins/p", "more\n")
    assert lab.status() == "differ"
    shutil.rmtree(lab.root / "plugins")
    assert lab.status() == "agree"


def test_what_a_side_overwrites_and_reads_back_is_no_input(lab):
    expect_one(lab, "echo one >../data/f; cat ../data/f")
    assert lab.status() == "agree"
    lab.runs()
    lab.write("../data/f", "two\n")
    assert lab.status() == "agree" and lab.runs() == []


def test_a_mount_sees_a_write_by_mmap_while_the_file_is_still_mapped(lab):
    expect_one(lab, "cat ../data/f")
    status = lab.mount() / "a.t/.verdict/status"
    assert cat(status) == cat(status) == "agree\n"

    with (lab.root / "data/f").open("r+b") as file, mmap.mmap(file.fileno(), 0) as pages:
        for word, expected in (b"two", "differ\n"), (b"one", "agree\n"), (b"six", "differ\n"):
            pages[:3] = word
            pages.flush()
            assert cat(status) == expected
