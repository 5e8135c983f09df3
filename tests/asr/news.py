from datetime import UTC, datetime

from newsdial.names import Name
from newsdial.news.stories import Found, Story


class FakeEdition:
    outlets = ("Harbor Radio",)

    def __init__(self, names, headlines):
        self.names = names
        self._stories = tuple(Story(title, title, "", "", "Harbor Radio", datetime.now(UTC)) for title in headlines)

    def search(self, query, limit):
        return Found(self._stories[:limit])

    def reports(self, story):
        return ()


TODAY = FakeEdition(
    (
        Name("LOCATION", "Zambia", mentions=9),
        Name("PERSON", "Volodymyr Zelenskyy", ("Zelenskyy",), 3),
        Name("PERSON", "Mina Korvatski", ("Korvatski",), 1),
        Name("PRODUCT", "Lantern 11", mentions=1),
        Name("ORGANIZATION", "KVTO", mentions=1),
    ),
    ("Zambia counts its votes", "Zelenskyy visits a shipyard", "Korvatski wins again", "Glowbeetles return to Wales"),
)
