import pytest
from lab import Lab


@pytest.fixture
def lab(build, tmp_path):
    lab = Lab(build, tmp_path)
    yield lab
    lab.close()
