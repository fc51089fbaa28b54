"""The JUnit and HTML reports, as xmllint and a real browser read them."""

import json
import os
import shutil
import subprocess
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from lab import PATIENCE

# No slash, as it is also a file's name.
ODD = b"<b>&amp;\"']]>\x01\x1b[31m\xef\xbf\xbf\xff"
SHOWN = "<b>&amp;\"']]>\\x01\\x1b[31m\\xef\\xbf\\xbf\\xff"
SCRIPT = "</pre><script>document.title=1</script>"
NAME = os.fsdecode(ODD)


def need(tool):
    return shutil.which(tool) or pytest.skip(f"{tool} is not installed")


@pytest.fixture
def odd(lab):
    """A fixture of each status. Its first line is the output; the rest goes to stderr."""
    lab.driver(
        "oracle",
        """echo '{"spans": {".": "plain/marked.t:2:1"}}' >"$VERDICTFS_NOTES"
        head -n 1 "$1" """,
    )
    lab.driver(
        "subject",
        """tail -n +2 "$1" >&2
        case $1 in *crash*) exit 3;; *skip*) exit 77;; esac
        head -n 1 "$1" | sed s/bug/BUG/""",
    )
    lab.configure(subject="partial = todo")
    tail = b"\n" + SCRIPT.encode() + ODD + b"\0\n"
    lab.write(f"{NAME}/agree.t", "1")
    lab.write(f"{NAME}/crash.t", b"1" + tail)
    lab.write(f"{NAME}/differ.t", f'"bug {SCRIPT}&\uffff"'.encode() + tail)
    lab.write(f"{NAME}/skip.t", b"1" + tail)
    lab.write("plain/marked.t", '"bug"\r\nsecond\r\nthird\r\n')
    lab.write("plain/partial.t", '"todo"')
    return lab


def junit(lab):
    """The exit status, the counts, and each case's ending."""
    report = lab.root / "junit.xml"
    status = lab.check("--junit", report).returncode
    subprocess.run([need("xmllint"), "--noout", report], check=True)
    (suite,) = ElementTree.parse(report).getroot()
    counts = [int(suite.get(key)) for key in ("tests", "failures", "errors", "skipped")]
    assert counts == [
        len(suite.findall(f".//{tag}")) for tag in ("testcase", "failure", "error", "skipped")
    ]
    return status, counts, {case.get("name"): ending(case) for case in suite}


def ending(case):
    return next((child for child in case if child.tag in ("failure", "error", "skipped")), None)


def test_junit_holds_odd_text_as_text(odd):
    status, counts, cases = junit(odd)
    assert (status, counts) == (1, [6, 3, 1, 1])
    assert cases[f"{SHOWN}/agree.t"] is None
    assert SCRIPT + SHOWN in cases[f"{SHOWN}/crash.t"].text
    assert SCRIPT + SHOWN in cases[f"{SHOWN}/skip.t"].get("message")
    assert f'+"BUG {SCRIPT}&\\xef\\xbf\\xbf"' in cases[f"{SHOWN}/differ.t"].text


def test_junit_fails_where_the_ratchet_does(odd):
    assert odd.run("bless", odd.corpus).returncode == 0
    assert junit(odd)[:2] == (0, [6, 0, 0, 5])
    odd.write("plain/marked.t", "1")
    odd.write("plain/new.t", '"bug"')
    (odd.corpus / "plain/partial.t").unlink()
    status, counts, cases = junit(odd)
    assert (status, counts) == (1, [7, 3, 0, 3])
    assert {cases[f"plain/{name}.t"].tag for name in ("marked", "new", "partial")} == {"failure"}


def test_junit_stays_sound_when_a_long_diff_is_cut_inside_a_character(lab):
    for shift in range(3):
        lab.write(f"{shift}.t", json.dumps(["bug" + "x" * shift + "€" * 20000], ensure_ascii=False))
    _, counts, cases = junit(lab)
    assert counts == [3, 3, 0, 0]
    assert all(case.text.endswith(" more bytes]\n") for case in cases.values())


# The report allows no script but its own, so a page around it does the looking.
VIEWER = """<!doctype html><meta charset="utf-8"><body><iframe src="report.html" width="1200"></iframe>
<script>onload = () => {
  const page = frames[0].document, all = (what, root = page) => [...root.querySelectorAll(what)];
  const texts = (what, root) => all(what, root).map(element => element.innerText);
  const names = () => texts("body > details > summary").map(head => head.split(/\\s+/)[1]);
  const choose = (name, value) => {
    const form = page.forms.filters;
    form.reset();
    form.elements[name].value = value;
    form.dispatchEvent(new Event("input"));
    return names();
  };
  const click = label => {
    all("button").find(button => button.innerText.includes(label)).click();
    return names();
  };
  const steps = STEPS;
  all("body > details").forEach(details => {
    details.open = true;
    details.dispatchEvent(new Event("toggle"));
  });
  document.body.textContent = "SEEN" + encodeURIComponent(JSON.stringify({
    steps, background: frames[0].getComputedStyle(page.body).backgroundColor,
    title: page.title, strays: all("script, b b, td b, [src], [href]").length,
    text: page.body.innerText, rows: all("tr").map(row => texts("td", row).map(s => s.trim())),
    fixtures: all("body > details").map(details => {
      const [left, right] = all(".pair > *", details).map(pre => pre.getBoundingClientRect());
      return {head: texts("summary", details)[0], panes: texts(".pair > *", details),
              marked: texts("mark", details), added: texts(".pair ins", details),
              changed: [texts(".sides del", details), texts(".sides ins", details)],
              in_view: all("mark", details).every(
                mark => mark.getBoundingClientRect().bottom <= left.bottom),
              beside: left.top == right.top && left.right <= right.left && right.right <= 1200};
    })})) + "SEEN";
}</script>"""


def browse(folder, steps="", more_flags=()):
    """Each step is a call of the viewer's, which gives the names of the fixtures then shown."""
    (folder / "viewer.html").write_text(VIEWER.replace("STEPS", f"[{steps}]"))
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom
        --disable-background-networking --disable-component-update --allow-file-access-from-files"""
    words = [need("chromium"), *flags.split(), *more_flags, f"--user-data-dir={folder / 'profile'}"]
    words += ["--no-sandbox"] if os.geteuid() == 0 else []
    done = subprocess.run(
        [*words, (folder / "viewer.html").as_uri()],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert "<body>SEEN" in done.stdout, done.stderr
    return json.loads(unquote(done.stdout.split("SEEN")[1]))


def test_a_browser_shows_odd_text_as_text(odd):
    assert odd.check("--html", odd.root / "report.html").returncode == 1
    seen = browse(odd.root)
    assert (seen["title"], seen["strays"]) == ("verdictfs report", 0)
    assert "\ufffd" not in seen["text"]
    assert {row[0]: row[-1] for row in seen["rows"][1:]} == {
        "(all)": "20%",
        SHOWN: "33%",
        "plain": "0%",
    }
    crash, differ, marked, partial, skip = seen["fixtures"]
    assert all(fixture["beside"] for fixture in seen["fixtures"])
    assert crash["head"].split() == ["error", f"{SHOWN}/crash.t"]
    assert partial["head"].split() == ["partial", "plain/partial.t"]
    assert all(SCRIPT + SHOWN in pane for pane in crash["panes"] + skip["panes"])
    assert f'+"BUG {SCRIPT}&\\xef\\xbf\\xbf"' in differ["added"]
    assert marked["marked"] == ["second"]


def test_a_new_failure_comes_first_with_its_line_in_view(lab):
    notes = """echo '{"spans": {".": "z.t:3000:1"}}' >"$VERDICTFS_NOTES" """
    lab.driver("oracle", f"{notes}\necho 1")
    lab.driver("subject", "echo 2")
    lab.write("known.t", "")
    assert lab.run("bless", lab.corpus).returncode == 0
    lab.write("z.t", "".join(f"line {number} of a long source\n" for number in range(1, 6000)))
    assert lab.check("--html", lab.root / "report.html").returncode == 1
    new, known = browse(lab.root)["fixtures"]
    assert "z.t" in new["head"] and "known.t" in known["head"]
    assert new["marked"] == ["line 3000 of a long source"]
    assert new["in_view"]


def test_search_and_filters_choose_the_fixtures(lab):
    lab.configure("variants = fast slow")
    lab.write("a/same.t", "1")
    lab.write("a/word.t", '{"word": "bug needle"}')
    lab.write("b/list.t", '{"list": ["bug"]}')
    lab.check("--html", lab.root / "report.html")
    steps = """names(), choose("search", "NEEDLE"), choose("status", "agree"),
        choose("variant", "slow"), choose("folder", "b"), choose("search", "same"), click("word")"""
    same, word, listed = ([f"{n}.t/fast", f"{n}.t/slow"] for n in ("a/same", "a/word", "b/list"))
    assert browse(lab.root, steps)["steps"] == [
        *(word + listed, word, same),
        *([word[1], listed[1]], listed, same, word),
    ]


def test_a_long_list_is_drawn_a_page_at_a_time(lab):
    for number in range(130):
        lab.write(f"{number}.t", '"bug"')
    lab.check("--html", lab.root / "report.html")
    first, both = browse(lab.root, 'names(), click("Show more")')["steps"]
    assert (len(first), len(set(both))) == (100, 130)


def test_the_two_texts_have_their_changed_words_marked(lab):
    lab.text_drivers('cat "$1"', 'sed s/bug/BUG/ "$1"')
    lab.write("a.t", f"same line\none bug {SCRIPT}\n")
    lab.check("--html", lab.root / "report.html")
    seen = browse(lab.root)
    assert seen["fixtures"][0]["changed"] == [["bug"], ["BUG"]]
    assert (seen["title"], seen["strays"]) == ("verdictfs report", 0)


def test_the_report_is_dark_where_the_browser_is(lab):
    lab.write("a.t", "1")
    lab.check("--html", lab.root / "report.html")

    def brightness(*flags):
        return int(browse(lab.root, more_flags=flags)["background"].split("(")[1].split(",")[0])

    assert brightness("--force-dark-mode") < 128 < brightness()
