import pytest

from newsdial import models
from tests.news.edition.newsstand import DAY, Newsstand


@pytest.fixture(scope="session")
def with_meaning():
    if models.encoder() is None:
        pytest.skip("needs the sentence model")
    return Newsstand(DAY, meaning=True)


@pytest.fixture(scope="session")
def words_alone():
    return Newsstand(DAY)


@pytest.fixture(params=["words_alone", "with_meaning"])
def day(request):
    """The day's stories, before the sentence model has arrived and after."""
    return request.getfixturevalue(request.param)
