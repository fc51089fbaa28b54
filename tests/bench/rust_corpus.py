#!/usr/bin/env python3
"""Makes a corpus of the self-contained programs in a checkout of rust-lang/rust's tests/ui.

Usage: rust_corpus.py CHECKOUT FOLDER

Programs that should compile go to FOLDER/accept, and those that should not to FOLDER/reject.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT_VARIABLE = "VERDICTFS_RUST_CHECKOUT"

# Where a packed copy of such a corpus may lie, beside the repository.
ARCHIVE = Path(__file__).resolve().parents[3] / "shared/corpus/rust-ui.tar.xz"

CONFIG = """[suite]
files = *.rs

[oracle]
command = verdictfs-rustc --edition 2015 {entry}

[subject]
command = sprig --edition 2015 {entry}
"""

NEEDS_MORE = re.compile(
    r"""^\s*//@\s*(aux-|proc-macro|revisions|compile-flags|rustc-env|only-|needs-|known-bug
                  |ignore-(test|auxiliary)|build-fail|run-fail|run-crash|error-pattern)
      | \#!\[feature
      | ^\s*(pub\s+)?mod\s+\w+;
      | include\w*! | asm!""",
    re.MULTILINE | re.VERBOSE,
)
SHOULD_COMPILE = re.compile(r"^\s*//@\s*(check|build|run)-pass", re.MULTILINE)
EXPECTS_ERROR = re.compile(r"//~.*ERROR")


def folder_for(source: str) -> str | None:
    if NEEDS_MORE.search(source):
        return None
    if EXPECTS_ERROR.search(source):
        return "reject"
    if SHOULD_COMPILE.search(source):
        return "accept"
    return None


def make_from_checkout(checkout: Path, corpus: Path) -> None:
    tests = checkout / "tests/ui"
    if not tests.is_dir():
        raise FileNotFoundError(f"{tests}: no such folder; is this a checkout of rust-lang/rust?")

    corpus.mkdir(parents=True)
    (corpus / "verdictfs.ini").write_text(CONFIG)
    for path in sorted(tests.rglob("*.rs")):
        name = path.relative_to(tests)
        if "auxiliary" in name.parts or not path.is_file():
            continue

        folder = folder_for(path.read_text(errors="replace"))
        if folder:
            (corpus / folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, corpus / folder / name)


def make_corpus(parent: Path) -> Path | None:
    """Makes the corpus in a new folder in `parent`. None if there is nothing to make it from."""
    corpus = parent / "rust-ui"
    checkout = os.environ.get(CHECKOUT_VARIABLE)
    if checkout:
        make_from_checkout(Path(checkout), corpus)
    elif ARCHIVE.exists():
        subprocess.run(["tar", "-xf", ARCHIVE, "-C", parent], check=True)
    else:
        return None
    return corpus


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        make_from_checkout(Path(sys.argv[1]), Path(sys.argv[2]))
    except OSError as error:
        sys.exit(f"rust_corpus.py: {error}")
