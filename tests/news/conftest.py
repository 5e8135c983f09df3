import pytest

from benchmarks.loopback import serving


@pytest.fixture
def site():
    with serving() as server:
        yield server
