"""Expected output within a case, `bless` of it, and the configs of docs/cases.md."""

import re
from pathlib import Path

import pytest
from lab import cat, need

PAGE = (Path(__file__).parents[2] / "docs/cases.md").read_text()
SUMS, COMMONMARK, JQ, JQ_OUTPUTS = re.findall(r"^```ini\n(.*?)^```$", PAGE, re.M | re.S)
BLOCKS = r"cases = '^== *(?<name>.*)\n(?<input>(?s:.*?))^--\n(?<out>(?s:.*?))(?=^==|\z)'"
UPPER = "shell = tr a-z A-Z <{entry}"


def configure(lab, subject=UPPER, suite=BLOCKS, oracle="", more=""):
    lab.write(
        "verdictfs.ini",
        f"[suite]\nfiles = *.t\n{suite}\n[oracle]\nexpected = {{case:out}}\n{oracle}\n"
        f"[subject]\n{subject}\n{more}",
    )


def bless(lab, *arguments, **options):
    return lab.run("bless", lab.corpus, *arguments, **options)


def statuses(lab):
    return [row["status"] for row in lab.rows()]


def test_an_edit_of_the_expected_output_renames_and_reruns_nothing(lab):
    script = lab.script("upper", f'printf "run\\0" >>{lab.log}; tr a-z A-Z <"$1"')
    configure(lab, f"shell = {script} {{entry}}")
    lab.write("a.t", "==\none\n--\nold\n")
    (before,) = lab.rows()
    assert before["status"] == "differ" and lab.runs() == ["run"]

    lab.write("a.t", "==\none\n--\nONE\n")
    (after,) = lab.rows()
    assert (after["status"], after["case"], lab.runs()) == ("agree", before["case"], [])


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_bless_rewrites_the_group_and_keeps_all_else(lab, start, newline):
    def text(first, second):
        lines = f"é \n== a\nx\ny\n--\n{first}==\nsame\n--\nSAME\n==\nz\n--\n{second}"
        return (start + lines.replace("\n", newline)).encode()

    configure(lab)
    file = lab.write("real/a.txt", text("", "1\n2\n3\n"))
    file.chmod(0o751)
    (lab.corpus / "a.t").symlink_to(file)
    names = [row["case"] for row in lab.rows()]

    done = bless(lab)
    assert done.returncode == 0 and "2 blessed" in done.stdout, done.stdout + done.stderr
    assert file.read_bytes() == text("X\nY\n", "Z\n")
    assert file.stat().st_mode & 0o777 == 0o751
    assert [(row["case"], row["status"]) for row in lab.rows()] == [(n, "agree") for n in names]
    assert lab.check().returncode == 0


@pytest.mark.parametrize(
    "before, after",
    [
        ("==\na\n--", "==\na\n--\nA\n"),
        ("==\na\n--\nold", "==\na\n--\nA\n"),
        ("==\na\n--\n==\nb\n--\nB", "==\na\n--\nA\n==\nb\n--\nB"),
        ("==\r\na\r\n--\r\n==\nb\n--\n", "==\r\na\r\n--\r\nA\r\n==\nb\n--\nB\n"),
    ],
)
def test_bless_with_no_last_newline_or_mixed_line_endings(lab, before, after):
    configure(lab)
    file = lab.write("a.t", before)
    assert bless(lab).returncode == 0
    assert file.read_bytes() == after.encode()


@pytest.mark.parametrize("output", [r"== x\\n--\\n", r"==\\n", "no-newline"])
@pytest.mark.parametrize("place", range(5))
def test_bless_refuses_an_output_that_would_split_the_file_otherwise(lab, output, place):
    configure(lab, 'shell = printf "$(cat {entry})"')
    output = output.replace("\\\\", "\\").replace("=", "\\075")
    inputs = [output if n == place else "ok\\n" for n in range(5)]
    file = lab.write("a.t", "".join(f"== n{n}\n{text}\n--\n" for n, text in enumerate(inputs)))

    done = bless(lab)
    assert done.returncode == 1 and "would not split into the same cases" in done.stdout
    assert file.read_text() == "".join(
        f"== n{n}\n{text}\n--\n" + ("" if n == place else "ok\n") for n, text in enumerate(inputs)
    )


def test_bless_of_one_case_leaves_the_others(lab):
    configure(lab)
    file = lab.write("a.t", "== a\nx\n--\n== b\ny\n--\n")
    assert bless(lab, "a.t/b").returncode == 0
    assert file.read_text() == "== a\nx\n--\n== b\ny\n--\nY\n"


def test_bless_keeps_an_edit_that_was_made_meanwhile(lab):
    file = lab.write("a.t", "== a\nx\n--\n")
    configure(lab, f"shell = cat {{entry}}; printf '== b\\ny\\n--\\n' >{file}")
    done = bless(lab)
    assert done.returncode == 2 and "a.t has changed meanwhile" in done.stderr
    assert file.read_text() == "== b\ny\n--\n"


def test_variants_must_agree_on_a_group_that_they_share(lab):
    configure(lab, "shell = cat {entry}; echo {variant}", BLOCKS + "\nvariants = x y")
    file = lab.write("a.t", "== a\n1\n--\n")
    bless(lab)
    assert file.read_text() == "== a\n1\n--\n"

    configure(lab, "shell = cat {entry}", BLOCKS + "\nvariants = x y")
    assert bless(lab).returncode == 0
    assert file.read_text() == "== a\n1\n--\n1\n"


def test_a_command_runs_where_the_group_is_absent(lab):
    optional = r"cases = ^in (?<input>.*\n)(?:out (?<out>.*\n))?"
    lab.write("a.t", "in a\nout wrong\nin b\n")
    configure(lab, suite=optional, oracle=UPPER)
    assert statuses(lab) == ["differ", "agree"]

    configure(lab, suite=optional)
    assert statuses(lab) == ["differ", "error"]
    assert "a.t:3: the case has no place for 'out'" in bless(lab).stdout


def test_a_case_may_be_its_own_expected_output_but_is_never_rewritten(lab):
    lab.write(
        "verdictfs.ini",
        f"[suite]\nfiles = *.t\ncases = .+\\n\n[oracle]\nexpected = {{entry}}\n[subject]\n{UPPER}\n",
    )
    file = lab.write("a.t", "A\nb\n")
    assert statuses(lab) == ["agree", "differ"]
    assert "is the case itself" in bless(lab).stdout
    assert file.read_text() == "A\nb\n"


def test_each_case_can_have_an_expected_file(lab):
    lab.write(
        "verdictfs.ini",
        "[suite]\nfiles = *.t\ncases = ^(?<name>.*):(?<input>.*\\n)\n"
        f"[oracle]\nexpected = {{stem}}.out\n[subject]\n{UPPER}\n",
    )
    lab.write("a.t", "v1.0:x\nv1.1:y\n")
    assert bless(lab).returncode == 0
    assert (lab.corpus / "a.t.cases/v1.1.out").read_text() == "Y\n"
    assert statuses(lab) == ["agree", "agree"]


def test_the_mount_follows_the_expected_output(lab):
    configure(lab)
    file = lab.write("a.t", "== a\nx\n--\nY\n")
    status = lab.mount() / "a.t/a/.verdict/status"
    assert cat(status) == "differ\n"
    assert bless(lab).returncode == 0
    assert cat(status) == "agree\n"
    file.write_text("== a\nx\n--\nZ\n")
    assert cat(status) == "differ\n"


@pytest.mark.parametrize("config", [SUMS, COMMONMARK, JQ, JQ_OUTPUTS])
def test_each_config_of_the_page_is_short(config):
    assert len(config.splitlines()) <= 15


def test_the_sums_of_the_page(lab):
    need("bc")
    lab.write("verdictfs.ini", SUMS)
    lab.write("sums.txt", re.search(r"^```text\n(.*?)^```$", PAGE, re.M | re.S)[1])
    assert [(row["case"], row["status"]) for row in lab.rows()] == [
        ("small", "agree"),
        ("large", "agree"),
    ]


def test_examples_as_in_the_commonmark_specification(lab):
    need("cmark")
    examples = [
        ("→a→b\n", "<pre><code>a→b\n</code></pre>\n"),
        ("<div>\n", "<div>\n"),
        ("[a]: /b\n", ""),
        ("*a*\n", "<p>wrong</p>\n"),
    ]
    fence = "`" * 32
    lab.write("verdictfs.ini", COMMONMARK)
    lab.write(
        "spec.txt", "".join(f"Prose.\n\n{fence} example\n{a}.\n{b}{fence}\n\n" for a, b in examples)
    )
    assert statuses(lab) == ["agree", "agree", "agree", "differ"]


@pytest.mark.parametrize("config", [JQ, JQ_OUTPUTS], ids=["jq", "outputs"])
def test_paragraphs_as_in_the_tests_of_jq(lab, config):
    need("jq", "gojq")
    lab.write("verdictfs.ini", config)
    lab.write("modules/m.jq", "def two: 2;")
    lab.write(
        "jq.test",
        '# A comment\n\n.[]\n[1,2]\n1\n2\n\n\n%%FAIL\n{\nerror\n\n# Another\ninclude "m"; two\nnull\n2\n'
        '\nkeys_unsorted\n{"b":1,"a":2}\n["b","a"]\n',
    )
    assert statuses(lab) == ["agree", "agree", "differ"]
    assert re.search(r"1 +1 .*function not defined: keys_unsorted/0", lab.check().stdout)
