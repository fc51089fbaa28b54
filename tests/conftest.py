"""What all tests share. VERDICTFS_BUILD names the build under test."""

import os
import subprocess
from pathlib import Path

import pytest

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
        pytest.skip("the reference data in ../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def rust_ui(shared, tmp_path_factory):
    """The Rust project's test programs, unpacked."""
    folder = tmp_path_factory.mktemp("corpus")
    subprocess.run(["tar", "-xf", shared / "corpus/rust-ui.tar.xz", "-C", folder], check=True)
    return folder / "rust-ui"


def pytest_addoption(parser):
    parser.addoption(
        "--whole-corpus", action="store_true", help="all reference programs, not a sample"
    )
