"""Runs the C unit tests, each as a test of its own."""

import os
import re
import subprocess
from pathlib import Path

import pytest

CASES = [
    (source.stem, name)
    for source in sorted((Path(__file__).parent.parent / "unit").glob("*.c"))
    for name in re.findall(r"ADD_TEST\((\w+)\)", source.read_text())
]


@pytest.mark.parametrize("program, name", CASES)
def test_unit(build, program, name):
    # msgpack-c asks for as much memory as a damaged count says, and copes when there is none.
    env = dict(os.environ, ASAN_OPTIONS="allocator_may_return_null=1:max_allocation_size_mb=2048")
    words = [build / "tests" / f"test-{program}", "-p", f"/{name}"]
    done = subprocess.run(
        words, capture_output=True, text=True, errors="replace", env=env, timeout=600
    )
    assert done.returncode == 0 and f"ok 1 /{name}" in done.stdout, done.stdout + done.stderr
