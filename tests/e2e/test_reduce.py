"""`reduce` by lines and words, and what it keeps whichever reducer runs."""


def reduce(lab, name, *options):
    return lab.run("reduce", lab.corpus, name, *options, cwd=lab.root)


def test_a_language_unlike_c_shrinks_by_blocks_lines_and_words(lab):
    lab.text_drivers('sh "$1"', 'sed s/bug/BUG/ "$1" | sh')
    filler = "".join(f"f{n}() {{\n" + "  x=1\n" * 6 + "}\n" for n in range(4))
    lab.write("a.t", filler + "if true; then\n  y=2 z=3 echo a bug\nfi\n" + filler)
    done = reduce(lab, "a.t")
    assert (done.returncode, done.stdout) == (0, "a.reduced.t\n"), done.stderr
    assert (lab.root / "a.reduced.t").read_text().split() == ["echo", "a", "bug"]


def test_the_files_that_a_side_reads_go_along(lab):
    lab.text_drivers('cat "${1%.t}.out" "${1%/*}/../end"', 'tr a-z A-Z <"$1"')
    lab.write("é dir/a.t", "one\ntwo\nthree\n")
    lab.write("é dir/a.out", "ONE\nTWo\nTHREE\n")
    lab.write("end", "")
    done = reduce(lab, "é dir/a.t")
    assert done.returncode == 0, done.stderr
    assert "two\n" in (lab.root / "a.reduced.t").read_text()
    assert (lab.root / "a.reduced.out").read_text() == "ONE\nTWo\nTHREE\n"


def test_the_lines_that_differ_stay_unless_any_values_will_do(lab):
    lab.text_drivers('wc -l <"$1"', 'echo $(($(wc -l <"$1") + 1))')
    lab.write("a.t", "x\n" * 5)
    assert reduce(lab, "a.t").returncode == 0
    assert (lab.root / "a.reduced.t").read_text().count("\n") == 5
    assert reduce(lab, "a.t", "--any-values", "-o", "any.t").returncode == 0
    assert (lab.root / "any.t").read_text() == "x"


def test_a_copy_that_fails_in_another_way_is_refused(lab):
    lab.text_drivers("echo 1", '[ "$1" = a.t ] || exit 3; echo 2')
    lab.write("a.t", "x\n")
    done = reduce(lab, "a.t")
    assert done.returncode == 2 and "a.t: can't be reduced" in done.stderr
    assert not (lab.root / "a.reduced.t").exists()


def test_each_version_passes_the_required_command(lab):
    lab.text_drivers('grep bug "$1"', 'grep bug "$1" | tr a-z A-Z')
    lab.write("it's $a.t", "one\nguard\ntwo\nbug\nthree\n")
    done = reduce(lab, "it's $a.t", "--require", "echo no >&2; false")
    assert done.returncode == 2 and "doesn't pass --require" in done.stderr
    done = reduce(lab, "it's $a.t", "--require", "cp {entry} {tmp}/b && grep guard {tmp}/b")
    assert done.returncode == 0, done.stderr
    assert (lab.root / "it's $a.reduced.t").read_text().split() == ["guard", "bug"]


def test_the_file_of_input_goes_along_under_a_filter(lab):
    side = "stdin = {stem}.in\nworkdir = {dir}\nformat = text\ncommand = sed %s -f {entry}"
    lab.configure("filter = tr c C", side % "", side % "-e s/b/B/")
    lab.write("sub/a.t", "s/x/y/\ns/a/c/\ns/z/y/\n")
    lab.write("sub/a.in", "ab\n")
    done = reduce(lab, "sub/a.t")
    assert done.returncode == 0, done.stderr
    assert (lab.root / "a.reduced.t").read_text().strip() == "s/a/c/"
    assert (lab.root / "a.reduced.in").read_text() == "ab\n"


def test_a_message_is_kept_and_not_just_the_exit_status(lab):
    lab.text_drivers("true", 'sh "$1"')
    lab.write("a.t", "echo 1 >/dev/null\nset -u; : $missing\necho 2\n")
    assert reduce(lab, "a.t").returncode == 0
    assert "$missing" in (lab.root / "a.reduced.t").read_text()


def test_an_error_is_kept_against_an_expected_file(lab):
    config = "[suite]\nfiles = *.t\n[oracle]\nexpected = {stem}.out\n[subject]\nshell = sh {entry}\n"
    lab.write("verdictfs.ini", config)
    lab.write("a.t", "echo 1\necho ${x?gone}\necho 2\n")
    lab.write("a.out", "1\nx\n2\n")
    done = reduce(lab, "a.t")
    assert done.returncode == 0, done.stderr
    assert (lab.root / "a.reduced.t").read_text() == "${x?gone}"
    assert (lab.root / "a.reduced.out").read_text() == "1\nx\n2\n"
