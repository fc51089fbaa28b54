"""Keys over keys: the sections for one variant, --config and --set."""

import json

import pytest

SECTIONS = """
[subject:loud]
name = shouter
shell = tr a-z A-Z <{entry}
format = json
[subject:same]
command = cat {entry}
"""


def test_each_variant_has_its_own_keys_and_the_oracle_runs_once(lab):
    lab.write("a.t", '"a bug"')
    lab.write("b.t", '"b"')
    lab.driver("oracle", 'sleep 0.1; cat "$1"')
    lab.configure("variants = loud plain same", more=SECTIONS + "[exclude]\nb.t:same = no\n")
    assert lab.statuses("-j", "4") == {
        "a.t/loud": "differ",
        "a.t/plain": "differ",
        "a.t/same": "agree",
        "b.t/loud": "differ",
        "b.t/plain": "agree",
        "b.t/same": "skip",
    }
    assert lab.runs() == ["oracle a.t", "oracle b.t", "subject a.t", "subject b.t"]
    assert "for the variant same:\n" in lab.check().stdout

    assert lab.run("bless", lab.corpus).returncode == 0
    assert lab.check().returncode == 0
    (lab.corpus / "b.t").unlink()
    assert lab.check().stdout.count("gone    b.t/loud") == 1


def test_variants_that_differ_in_their_filter_share_both_sides(lab):
    lab.write("a.t", '"bug"')
    lab.configure("variants = exact lax", more="[suite:lax]\nfilter = tr A-Z a-z")
    assert lab.statuses("-j", "4") == {"a.t/exact": "differ", "a.t/lax": "agree"}
    assert lab.runs() == ["oracle a.t", "subject a.t"]


def test_the_mount_has_each_variants_own_files(lab):
    lab.write("a.t", '"a"')
    lab.configure("variants = loud same", more=SECTIONS)
    mount = lab.mount()
    assert json.loads((mount / "a.t/loud/shouter.json").read_text()) == "A"
    assert json.loads((mount / "a.t/same/sage.json").read_text()) == "a"


def test_a_variants_key_holds_wherever_its_section_stands(lab):
    lab.write("a.t", "1")
    lab.write(
        "verdictfs.ini",
        "[oracle:b]\nenv = N=2\n[suite:c]\ntimeout = 0.1\n[subject:c]\nshell = sleep 600\n"
        "[suite]\nfiles = *.t\nvariants = a b c\n"
        "[oracle]\nshell = echo $N\nenv = N=1\n[subject]\nshell = echo 1\n",
    )
    assert lab.statuses() == {"a.t/a": "agree", "a.t/b": "differ", "a.t/c": "error"}


def test_a_variant_in_stdin_is_part_of_the_key(lab):
    for name, text in ("a.t", "1"), ("x.in", "1"), ("y.in", "2"):
        lab.write(name, text)
    lab.configure("variants = x y", subject="command = cat\nstdin = {variant}.in")
    assert lab.statuses() == {"a.t/x": "agree", "a.t/y": "differ"}


@pytest.mark.parametrize(
    "section, message",
    [
        ("[subject:c]\nname = x", ":11: unknown variant 'c'"),
        ("[suite:a]\nfiles = *.c", ":11: 'files' holds for all variants"),
        ("[suite:a]\ntimeout = soon", ":11: 'soon' is not a number"),
        ("[oracle:a]\nenv = A\nenv = B", ":12: 'env' is set twice in [oracle:a]"),
        ("[oracle:a]\nname = sage", "both sides are named"),
        ("[exclude:a]", ":10: to exclude for one variant"),
    ],
)
def test_a_wrong_section_is_refused(lab, section, message):
    lab.write("a.t", "1")
    lab.configure("variants = a b", more=section)
    done = lab.check()
    assert done.returncode == 2 and message in done.stderr, done.stderr


def test_set_changes_one_key_of_every_config(lab):
    lab.write("a.t", '"bug"')
    lab.write("sub/b.t", '"bug"')
    lab.configure("variants = v1.0", subject="shell = false\nformat = json")
    lab.configure(folder="sub")
    fixed = ["--set", "subject.command=cat {entry}"]
    assert lab.statuses(*fixed) == {"a.t/v1.0": "agree", "sub/b.t": "agree"}

    statuses = lab.statuses(*fixed, "--set", "subject:v1.0.command=echo 1")
    assert statuses == {"a.t/v1.0": "differ", "sub/b.t": "agree"}
    assert lab.statuses() == {"a.t/v1.0": "error", "sub/b.t": "differ"}


@pytest.mark.parametrize(
    "assignment, message",
    [
        ("timeout=1", "expected SECTION.KEY=VALUE"),
        ("suite.timout=1", "unknown key 'timout'; did you mean 'timeout'?"),
        ("suite.timeout=soon", "'soon' is not a number"),
        ("subject:x.name=y", "unknown variant 'x'"),
        ("exclude.a=b", "[exclude] has no keys"),
    ],
)
def test_a_wrong_set_is_named(lab, assignment, message):
    lab.write("a.t", "1")
    done = lab.check("--set", assignment)
    assert done.returncode == 2 and f"--set {assignment}: {message}" in done.stderr


def other_config(lab, word):
    text = f"[suite]\nfiles = *.t\n[oracle]\nshell = cat {{entry}}\n[subject]\nshell = echo {word}\n"
    (lab.root / "other.ini").write_text(text)


@pytest.mark.parametrize("command", ["check", "explain", "why", "bless", "cache"])
def test_config_stands_in_for_the_top_config(lab, command):
    lab.write("a.t", "a\n")
    lab.write("verdictfs.ini", "broken")
    other_config(lab, "a")
    assert lab.run(command, lab.corpus, "--config", "other.ini", cwd=lab.root).returncode == 0

    done = lab.run(command, lab.corpus, "--config", "missing.ini", cwd=lab.root)
    assert done.returncode == 2 and "missing.ini: No such file" in done.stderr


def test_the_commands_that_check_suggests_keep_the_overrides(lab):
    lab.write("a.t", "a\n")
    lab.write("verdictfs.known", "")
    other_config(lab, "b")
    done = lab.check("--config", "other.ini", "--set", "suite.timeout=9", cwd=lab.root)
    assert " --config other.ini --set " in done.stdout


def test_reduce_keeps_the_overrides(lab):
    lab.write("a.t", "a\nbug\nc\n")
    lab.write("verdictfs.ini", "broken")
    other_config(lab, "a")
    words = ["--config", "other.ini", "--set", "subject.shell=sed s/bug/BUG/ {entry}"]
    done = lab.run("reduce", lab.corpus, "a.t", "-o", "small.t", *words, cwd=lab.root)
    assert done.returncode == 0, done.stderr
    assert (lab.root / "small.t").read_text().split() == ["bug"]


def test_a_mount_follows_the_config_that_it_was_given(lab):
    lab.write("sub/a.t", "a\n")
    other_config(lab, "a")
    mount = lab.mount("--config", lab.root / "other.ini", "--set", "subject.name=mine")
    status = mount / "sub/a.t/.verdict/status"
    assert status.read_text() == "agree\n" and (mount / "sub/a.t/mine.json").exists()

    other_config(lab, "b")
    assert status.read_text() == "differ\n"
    (lab.root / "other.ini").unlink()
    assert not status.exists()
    other_config(lab, "a")
    assert status.read_text() == "agree\n"
