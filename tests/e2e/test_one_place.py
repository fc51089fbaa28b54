"""All views of a failure name the same place."""

import json
import re


def test_every_view_names_an_inserted_element(lab):
    names = ["a", "b", "c", "d"]
    sides = {"oracle": names, "subject": names[:2] + ["new"] + names[2:]}
    lines = {"a": 1, "b": 2, "new": 3, "c": 4, "d": 5}
    lab.write("a.t", "".join(f"fn {name}\n" for name in lines))
    for side, items in sides.items():
        value = {"items": [{"fn": {"name": name}} for name in items]}
        spans = {f".items[{n}]": f"a.t:{lines[name]}:1" for n, name in enumerate(items)}
        notes = json.dumps({"spans": spans})
        lab.driver(side, f"echo '{notes}' >\"$VERDICTFS_NOTES\"; echo '{json.dumps(value)}'")

    mount = lab.mount()
    differences = json.loads((mount / "a.t/.verdict/diff.json").read_text())["differences"]
    assert differences == [
        {"path": ".items[2]", "oracle": {"fn": {"name": "c"}}, "subject": {"fn": {"name": "new"}}},
        {"path": ".items[3]", "oracle": {"fn": {"name": "d"}}, "subject": {"fn": {"name": "c"}}},
        {"path": ".items[4]", "subject": {"fn": {"name": "d"}}},
    ]

    done = lab.check("--quickfix", lab.root / "quickfix", "--html", lab.root / "html")
    views = [
        (mount / "a.t/.verdict/quickfix").read_text(),
        (mount / ".verdict/quickfix").read_text(),
        (mount / ".verdict/causes").read_text(),
        (mount / "a.t/diff").read_text(),
        (lab.root / "quickfix").read_text(),
        (lab.root / "html").read_text(),
        done.stdout,
    ]
    for view in views:
        assert set(re.findall(r"a\.t:\d+:\d+", view)) == {"a.t:3:1"}
    assert "<mark>fn new</mark>" in (lab.root / "html").read_text()


def test_a_time_out_that_a_mount_remembers_is_no_crash(lab):
    lab.configure("timeout = 1")
    lab.driver("subject", "echo 'panicked at src/a.rs:1' >&2; sleep 600")
    lab.write("a.t", "1")
    mount = lab.mount()
    for view in "a.t/.verdict/quickfix", ".verdict/quickfix", ".verdict/causes":
        assert "the subject ran out of time\n" in (mount / view).read_text()
