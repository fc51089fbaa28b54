import pytest
from lab import Lab
from oracle_support import Oracle


@pytest.fixture
def lab(build, tmp_path):
    lab = Lab(build, tmp_path)
    yield lab
    lab.close()


@pytest.fixture
def oracle(build, tmp_path):
    return Oracle(build, tmp_path)


@pytest.fixture
def sprig(build, tmp_path):
    return Oracle(build, tmp_path, "sprig")


@pytest.fixture(params=["verdictfs-rustc", "sprig"])
def driver(build, tmp_path, request):
    return Oracle(build, tmp_path, request.param)
