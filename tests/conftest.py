"""What all tests share. VERDICTFS_BUILD names the build under test."""

import os
from pathlib import Path

import pytest
from rust_corpus import CHECKOUT_VARIABLE, make_corpus

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("VERDICTFS_BUILD", ROOT / "build")).resolve()
SHARED = ROOT.parent / "shared"


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session")
def repo():
    return ROOT


@pytest.fixture(scope="session", autouse=True)
def private_cache_home(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache-home"))
    # One for all workers: what the drivers work out about rustc takes seconds.
    run = tmp_path_factory.getbasetemp()
    run = run.parent if "PYTEST_XDIST_WORKER" in os.environ else run
    os.environ["VERDICTFS_MEMO"] = str(run / "memo")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the outputs of Sage's own oracle are not beside the repository")
    return SHARED


@pytest.fixture(scope="session")
def rust_ui(tmp_path_factory):
    """The self-contained programs of the Rust project's tests/ui."""
    corpus = make_corpus(tmp_path_factory.mktemp("corpus"))
    if not corpus:
        pytest.skip(f"{CHECKOUT_VARIABLE} names no checkout of rust-lang/rust")
    return corpus


def pytest_addoption(parser):
    parser.addoption(
        "--whole-corpus", action="store_true", help="all reference programs, not a sample"
    )
