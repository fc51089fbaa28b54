"""The manual's transcripts, its links, and --help."""

import re
import shutil

import pytest
from lab import sh

DRIVERS = ["verdictfs-rustc", "sprig", "verdictfs-exec", "verdictfs-compile", "verdictfs-debugger"]


@pytest.mark.parametrize("page", ["README.md", "docs/own-compiler.md"])
def test_a_transcript_is_what_really_happens(lab, repo, build, page):
    lab.need_fuse()
    shutil.copytree(repo / "fixtures/rust", lab.root / "fixtures/rust")
    lines = "".join(
        re.findall(r"```console\n(.*?)```", (repo / page).read_text(), re.S)
    ).splitlines(True)
    script = "".join(line[2:] for line in lines if line.startswith(("$ ", "> ")))
    done = sh(script, cwd=lab.root, env=dict(lab.env, PATH=f"{build}:{lab.env['PATH']}"))
    assert script and done.stderr == ""
    assert done.stdout == "".join(line for line in lines if not line.startswith(("$ ", "> ")))


def test_every_link_leads_somewhere_and_every_page_is_linked(repo):
    pages = [repo / "README.md", *(repo / "docs").glob("*.md")]
    reached = {pages[0]}
    for page in pages:
        prose = re.sub(r"```.*?```|`[^`\n]*`|^    .*?$", "", page.read_text(), flags=re.S | re.M)
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = (page.parent / file).resolve() if file else page
            headings = re.findall(r"^#+ (.*)", target.read_text(errors="replace"), re.M)
            assert not anchor or anchor in [
                re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
            ], (page, anchor)
            reached.add(target)
    assert set(pages) <= reached


def test_help_fits_a_screen_and_ends_with_an_example(build):
    overview = sh('"$1" --help', build / "verdictfs").stdout
    commands = re.findall(r"^  ([a-z]+) +[A-Z[]", overview, re.M)
    assert len(commands) == 10
    for words in ["verdictfs", *(f"verdictfs {command}" for command in commands), *DRIVERS]:
        text = sh(f'"$1"/{words} --help', build).stdout.rstrip()
        assert len(text.splitlines()) <= 24 and max(map(len, text.splitlines())) <= 80, text
        assert re.search(r"\nExample.*(\n .*)*$", text), text


def test_options_that_share_a_line_of_help_are_each_completed(repo, build):
    text = sh('"$1" check --help', build / "verdictfs").stdout
    fish = sh('"$1" fish "$2"', repo / "packaging/from-help", build / "verdictfs").stdout
    completed = dict(re.findall(r"from check' (?:-s . )?-l (\S+)( -r)?", fish))
    assert list(completed) == re.findall(r"--([a-z-]+)", text)
    assert [completed[name] for name in ("html", "status", "jobs", "strict")] == [" -r"] * 3 + [""]
