"""bless replaces and removes only what it can tell that it wrote."""

import json

import pytest

TEXT = "format = text"
DOCUMENT = json.dumps({"title": "mine", "type": "object"}, indent=2) + "\n"
NOTING = """echo '%s' >"$VERDICTFS_NOTES"; cat "$1" """


def bless(lab, *arguments):
    return lab.run("bless", lab.corpus, *arguments)


def json_files(lab):
    return sorted(str(path.relative_to(lab.corpus)) for path in lab.corpus.rglob("*.json"))


@pytest.mark.parametrize(
    "subject, name, content, why",
    [
        (TEXT, "a.t.json", "hi\n", "not JSON"),
        (TEXT, "a.t.json", "42\n", "text side"),
        (TEXT, "a.t.json", DOCUMENT, "text side"),
        ("", "a.t.json", '{"by": "hand"}\n', "not laid out"),
        ("", "a.t.json", DOCUMENT.rstrip(), "not laid out"),
        ("", "a.t.json", "<<<<<<< ours\n1\n=======\n2\n>>>>>>> theirs\n", "not JSON"),
        ("", "a.t.notes.json", "ask Ann\n", "not JSON"),
        ("", "a.t.notes.json", DOCUMENT, "no key"),
    ],
)
def test_a_users_file_in_the_way_stays_and_the_others_are_blessed(lab, subject, name, content, why):
    lab.configure(oracle="snapshot = {fixture}.json", subject=subject)
    lab.write("a.t", "1")
    lab.write("b.t", "2")
    mine = lab.write(name, content)
    done = bless(lab, "--accept-regressions")
    assert done.returncode == 1 and f"a.t: {name} is left as it is" in done.stdout
    assert why in done.stdout and mine.read_text() == content
    assert json_files(lab) == [name, "b.t.json"]

    mine.unlink()
    assert bless(lab).returncode == 0 and lab.check().returncode == 0


def test_a_link_in_the_way_stays(lab):
    lab.configure(oracle="snapshot = {fixture}.json")
    lab.write("a.t", "1")
    (lab.corpus / "a.t.json").symlink_to(lab.write("shared", "2\n"))
    assert "it is a link" in bless(lab).stdout
    assert (lab.corpus / "a.t.json").is_symlink() and (lab.corpus / "shared").read_text() == "2\n"


def test_check_says_why_plain_output_is_no_snapshot(lab):
    lab.configure(oracle="snapshot = {fixture}.out", subject=TEXT)
    lab.write("a.t", "hi\n")
    lab.write("a.t.out", "hi\n")
    assert "a.t.out is not JSON; if it is plain output, name it with" in lab.check().stdout


@pytest.mark.parametrize("subject", ["", TEXT])
@pytest.mark.parametrize("start, ending", [(b"", b"\r\n"), (b"\xef\xbb\xbf", b"\n"), (b"", b"\r")])
def test_line_endings_and_a_bom_leave_a_snapshot_ours(lab, subject, start, ending):
    lab.configure(oracle="snapshot = expected", subject=subject)
    lab.driver("subject", NOTING % '{"meta": {"cc": "1"}}')
    lab.write("a.t", "[1]")
    lab.write("b.t", "[2]")
    bless(lab)
    for path in (lab.corpus / "expected").iterdir():
        path.write_bytes(start + path.read_bytes().replace(b"\n", ending))

    lab.write("a.t", "[3]")
    (lab.corpus / "b.t").unlink()
    assert bless(lab).returncode == 0 and lab.statuses() == {"a.t": "agree"}
    assert json_files(lab) == ["expected/a.t.json", "expected/a.t.notes.json"]


@pytest.mark.parametrize("content", ["", "[\n  2\n]\n\n \n"])
def test_an_empty_file_or_blank_lines_at_the_end_are_replaced(lab, content):
    lab.configure(oracle="snapshot = expected")
    lab.write("a.t", "1")
    snapshot = lab.write("expected/a.t.json", content)
    assert bless(lab).returncode == 0 and snapshot.read_text() == "1\n"


def test_labels_change_a_snapshot_only_if_it_has_some(lab):
    def bless_with(**notes):
        lab.driver("subject", NOTING % json.dumps({"spans": {".": "a.t:1:1"}, **notes}))
        assert bless(lab).returncode == 0
        return json.loads((lab.corpus / "expected/a.t.notes.json").read_text()).get("labels")

    lab.configure(oracle="snapshot = expected")
    lab.write("a.t", "1")
    assert bless_with() is None
    assert bless_with(labels={".": "E1"}) is None
    lab.write("a.t", "2")
    assert bless_with(labels={".": "E1"}) == {".": "E1"}
    assert bless_with(labels={".": "E2"}) == {".": "E2"}


def test_notes_with_a_drivers_own_keys_are_replaced(lab):
    lab.configure(oracle="snapshot = expected")
    lab.write("a.t", "1")
    for number in 1, 2:
        lab.driver("subject", NOTING % json.dumps({"passes": number}))
        assert bless(lab).returncode == 0
    assert json.loads((lab.corpus / "expected/a.t.notes.json").read_text()) == {"passes": 2}


@pytest.mark.parametrize(
    "suite, name, content",
    [
        ("entries = main.t", "schema.json", '{"type": "object"}\n'),
        ("entries = main.t", "schema.json", DOCUMENT),
        ("entries = main.t", "names.json", '[\n  "a"\n]\n'),
        ("entries = main.t", "empty.json", ""),
        ("files = *", "tsconfig.base.json", DOCUMENT),
        ("", "gone.t.json", '{"by": "hand"}\n'),
        ("", "a.t.schema.json", DOCUMENT),
        ("variants = x", "a.t.schema.json", DOCUMENT),
        ("variants = x", "a.t.json", DOCUMENT),
    ],
)
def test_a_file_that_may_be_the_users_is_no_orphan(lab, suite, name, content):
    lab.configure(suite, "snapshot = expected")
    lab.write("a.t", '{"items": []}')
    mine = lab.write(f"expected/{name}", content)
    done = bless(lab)
    assert done.returncode == 0 and f"kept    expected/{name}: " in done.stdout
    assert mine.read_text() == content and "orphan" not in lab.check().stdout


@pytest.mark.parametrize(
    "oracle, subject, notes, live",
    [
        ("expected", TEXT, "{}", "1"),
        ("expected", "", '{"meta": {}}', "1"),
        ("expected", "", "{}", '{"items": [2]}'),
        ("expected/{fixture}.snap.json", "", "{}", "1"),
    ],
    ids=["a text side's value", "notes", "resemblance", "name"],
)
def test_one_more_sign_makes_a_folders_snapshot_an_orphan(lab, oracle, subject, notes, live):
    lab.configure("entries = main.t", f"snapshot = {oracle}", subject)
    lab.driver("subject", NOTING % notes)
    lab.write("a.t", live)
    entry = lab.write("crate/main.t", '{"items": []}')
    bless(lab)
    entry.unlink()
    entry.parent.rmdir()
    assert "orphan  crate: " in lab.check().stdout
    assert bless(lab).returncode == 0
    assert not [name for name in json_files(lab) if "crate" in name]


def test_the_users_notes_on_an_orphan_stay(lab):
    lab.configure(oracle="snapshot = expected")
    lab.write("a.t", "1")
    lab.write("expected/gone.t.json", "1\n")
    lab.write("expected/gone.t.notes.json", DOCUMENT)
    assert "kept    expected/gone.t.notes.json" in bless(lab).stdout
    assert json_files(lab) == ["expected/a.t.json", "expected/gone.t.notes.json"]


def test_a_fixture_or_its_file_is_never_an_orphan(lab):
    lab.configure("files = *.json\nentries = main.t\nvariants = x", "snapshot = {fixture}.json")
    mine = ["a.json", "a.json.v2.json", "b.notes.json", "crate/in.json.x.json"]
    for name in [*mine, "crate/main.t"]:
        lab.write(name, "1\n")
    assert bless(lab).returncode == 0 and set(mine) < set(json_files(lab))
    assert list(lab.statuses()) == ["a.json/x", "a.json.v2.json/x", "b.notes.json/x", "crate/x"]


@pytest.mark.parametrize(
    "pattern",
    ["expected", "{fixture}.json", "e/{variant}/{fixture}.json", "e/{fixture}-{variant}.json"],
)
@pytest.mark.parametrize("before, after", [("x gcc-12.2", "x"), ("x y", ""), ("", "x")])
def test_snapshots_of_a_variant_that_left_are_orphans(lab, pattern, before, after):
    lab.write("d/a.json", '{"items": []}')
    lab.write("crate/main.t", "2")
    files = "*.json" if pattern[0] == "e" else "a.json"

    def bless_variants(variants):
        suite = f"files = {files}\nentries = main.t\nvariants = {variants}"
        lab.configure(suite, f"snapshot = {pattern}")
        assert bless(lab).returncode == 0
        return json_files(lab)

    wanted = bless_variants(after)
    for name in set(wanted) - {"d/a.json"}:
        (lab.corpus / name).unlink()
    assert bless_variants(before) != wanted
    assert bless_variants(after) == wanted


def test_check_names_a_former_variant_with_the_command_that_removes_it(lab):
    lab.write("a.t", "1")
    lab.configure("variants = x y", "snapshot = expected")
    bless(lab)
    lab.configure("variants = x", "snapshot = expected")
    done = lab.check()
    assert "orphan  a.t/y: " in done.stdout and f"bless {lab.corpus} a.t/y" in done.stdout
    assert bless(lab, "a.t/y").returncode == 0 and json_files(lab) == ["expected/a.t.x.json"]


@pytest.mark.parametrize(
    "suite, first, second, shared",
    [
        ("files = *.t *.notes", "a.t", "a.t.notes", "a.t.notes.json"),
        ("files = *.t *.x\nvariants = x.y y", "a.t/x.y", "a.t.x/y", "a.t.x.y.json"),
    ],
)
def test_fixtures_that_would_share_a_file_are_both_refused(lab, suite, first, second, shared):
    lab.configure(suite, "snapshot = expected")
    for fixture in first, second:
        lab.write(fixture.split("/")[0], "1")
    for fixture, other in (first, second), (second, first):
        done = bless(lab, fixture)
        assert done.returncode == 1 and f"expected/{shared} would hold both" in done.stdout
        assert f" of {other};" in done.stdout
    assert json_files(lab) == []


def test_two_sides_do_not_share_a_snapshot(lab):
    side = "snapshot = expected\ncommand = cat {entry}"
    lab.configure(oracle=side, subject=side)
    lab.write("a.t", "1")
    assert "would hold both sides" in bless(lab).stdout and json_files(lab) == []


def test_an_orphan_that_fits_both_sides_patterns_is_removed_once(lab):
    side = "snapshot = {fixture}%s.json\ncommand = cat {entry}"
    lab.configure(oracle=side % "", subject=side % ".got")
    lab.write("a.t", "1")
    gone = lab.write("b.t", '{"a": 1}')
    bless(lab)
    gone.unlink()
    done = bless(lab)
    assert done.stdout.count("is removed") == 2 and "kept" not in done.stdout
    assert json_files(lab) == ["a.t.got.json", "a.t.json"]


def test_configs_that_share_a_folder_keep_each_others_snapshots(lab):
    for folder in "one", "two":
        lab.configure(oracle="snapshot = ../expected", folder=folder)
        lab.write(f"{folder}/{folder}.t", "1")
        lab.write(f"{folder}/same.t", "1")
    assert "the snapshot of two/same.t" in bless(lab).stdout
    assert json_files(lab) == ["expected/one.t.json", "expected/two.t.json"]


@pytest.mark.parametrize(
    "notes, is_blessed", [("{}", True), ('{"meta": {}}', True), ('{"partial": ["x"]}', False)]
)
def test_a_name_that_leaves_no_room_for_notes_works_unless_they_matter(lab, notes, is_blessed):
    lab.configure(oracle="snapshot = expected")
    lab.driver("subject", NOTING % notes)
    fixture = lab.write("n" * 246 + ".t", "1")
    done = bless(lab)
    assert (done.returncode == 0) == (lab.check().returncode == 0) == is_blessed
    assert ("too long" in done.stdout) == (json_files(lab) == []) == (not is_blessed)

    fixture.rename(lab.corpus / "a.t")
    bless(lab)
    assert not [name for name in json_files(lab) if "nnn" in name]
