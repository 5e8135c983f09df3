from datetime import UTC, datetime, timedelta

import pytest

from newsdial.cli.main import main
from newsdial.names import known_names
from newsdial.news.catalogue import catalogue
from newsdial.news.ingest.opml import read_opml
from newsdial.news.stories import Feed
from tests.news.made_up import item, rss, subscribe_to_only

OPML = """<?xml version="1.0" encoding="UTF-8"?><opml version="1.0"><body><outline text="Sport">
    <outline text="Café Courier" xmlUrl=" https://courier.example/rss?a=1&copy=2 "/></outline>
    <outline title="Tern Times" XMLURL="feed://tern.example/rss"/>
    <outline text="Sneaky" xmlUrl="file:///no/such/file"/></body></opml>"""


@pytest.fixture
def feeds(tmp_path, capsys):
    def run(*arguments, status=0):
        assert main(["feeds", *map(str, arguments), "--home", str(tmp_path)]) == status
        return "".join(capsys.readouterr())

    return run


def test_the_catalogue_uses_known_names_and_genres():
    genres = {name.value for name in known_names("GENRE")} | {"top", "uk", "us"}
    assert set(catalogue()) <= {name.value for name in known_names("MAGAZINE")}
    assert {feed.genre for outlet in catalogue().values() for feed in outlet.feeds} <= genres


def test_a_new_listener_has_the_default_outlets(feeds):
    assert {"BBC", "Yahoo News", "CNN", "MSNBC"} <= {line.partition(",")[0] for line in feeds("list").splitlines()}


def test_outlets_come_and_go_by_the_names_that_people_use(feeds):
    assert "Added The New York Times" in feeds("add", "new", "york", "times")
    assert "already have The New York Times" in feeds("add", "nytimes.com")
    assert "Removed BBC" in feeds("remove", "the Beeb")
    assert "bbci" not in feeds("list") and "nytimes" in feeds("list")
    assert "not in the catalogue" in feeds("add", "Puddleby Bugle", status=1)
    assert "no feed called" in feeds("remove", "BBC", status=1)


def test_a_home_page_leads_to_its_feed(feeds, site):
    site.put("/news.xml", rss(item("Ferry returns")))
    home_page = site.put("/", b'<html><link rel="alternate" type="application/rss+xml" href="news.xml"></html>')
    assert f"Added Gull Gazette: {site.address('/news.xml')}" in feeds("add", home_page)
    assert "can find no feed" in feeds("add", site.put("/bare", b"<html>Hello</html>"), status=1)
    assert "Removed Gull Gazette" in feeds("remove", site.address("/news.xml"))


def test_the_list_shows_health_and_age(feeds, site, tmp_path):
    now = datetime.now(UTC)
    ages = {"Fresh": timedelta(hours=3), "Frozen": timedelta(days=900)}
    served = [Feed(site.put(f"/{name}", rss(item(name, when=now - age))), name) for name, age in ages.items()]
    subscribe_to_only(tmp_path, *served, Feed(site.address("/gone"), "Gone"))
    feeds("refresh")
    fresh, frozen, gone, _ = feeds("list").splitlines()
    assert "working; newest story 3 hours ago" in fresh and "frozen" in frozen and "error 404" in gone


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_opml_goes_in_and_out_however_it_was_saved(feeds, tmp_path, encoding):
    subscribe_to_only(tmp_path)
    (tmp_path / "in.opml").write_bytes(OPML.encode(encoding))
    assert "Added 2 feeds" in (said := feeds("import", tmp_path / "in.opml")) and "Left out file:" in said
    feeds("export", tmp_path / "out.opml")
    assert read_opml(tmp_path / "out.opml")[0] == [
        Feed("https://courier.example/rss?a=1&copy=2", "Café Courier", "sport"),
        Feed("http://tern.example/rss", "Tern Times"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not an OPML file"),
        ("<opml><body/></opml>", "lists no feeds"),
        ("<opml>" + '<outline xmlUrl="http://a.example"/>' * 2001, "limit of 2,000"),
        ("<opml>" + "<outline>" * 1000, "nested"),
    ],
    ids=range(4),
)
def test_a_bad_opml_file_is_refused_with_its_cause(feeds, tmp_path, text, cause):
    (tmp_path / "in.opml").write_text(text)
    assert cause in feeds("import", tmp_path / "in.opml", status=1)
