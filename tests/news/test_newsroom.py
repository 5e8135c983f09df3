import subprocess
import sys
from datetime import timedelta

import pytest

from benchmarks.loopback import Page
from newsdial.errors import Problem
from newsdial.news.ingest import scheduler
from newsdial.news.ingest.scheduler import refresh_now
from newsdial.news.stories import Feed, Query
from tests.news.made_up import NOW, item, opened, rss, subscribe_to_only, titles


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "feeds").mkdir()
    (folder / "gull.xml").write_bytes(rss(item("Ferry returns"), item("Library shuts")))
    return folder


@pytest.fixture
def subscribed(tmp_path, site, monkeypatch):
    """A home with stored news from two outlets on loopback, which downloads no model."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    feeds = [
        Feed(site.put("/gull", rss(item("Pier opens"))), "Gull"),
        Feed(site.put("/tern", rss(item("Bees swarm"))), "Tern"),
    ]
    subscribe_to_only(tmp_path, *feeds)
    refresh_now(tmp_path, feeds, NOW, pytest.fail)
    return tmp_path


def test_the_sample_is_always_fresh_and_keeps_its_ids(tmp_path):
    found = []
    for now in (NOW, NOW + timedelta(hours=3), NOW + timedelta(days=400)):
        with opened(tmp_path, sample=True, now=now) as newsroom:
            assert newsroom.is_sample and newsroom.snapshot.refreshed is None
            assert newsroom.edition.newest() == now - timedelta(hours=1)
            found.append(story := newsroom.edition.search(Query()).stories[0])
            assert len(newsroom.article(story)) > 2
    assert len({story.id for story in found}) == 1


def test_a_bad_file_among_good_ones_is_named_on_every_run(tmp_path, folder):
    (folder / "tern.xml").write_text("<html>Hello</html>")
    (folder / ".DS_Store").write_bytes(b"\0")
    for _ in range(2):
        with opened(tmp_path, folder) as newsroom:
            assert newsroom.notices.drain() == ["I cannot get the news from tern.xml: it is a web page, not a feed."]
            assert newsroom.notices.drain() == [] and len(titles(newsroom)) == 2


@pytest.mark.parametrize(("name", "cause"), [("missing.xml", "no file or folder"), ("empty.xml", "it is empty")])
def test_a_run_with_nothing_to_read_is_refused(tmp_path, name, cause):
    (tmp_path / "empty.xml").touch()
    with pytest.raises(Problem, match=cause), opened(tmp_path, tmp_path / name):
        pass


def test_a_file_takes_its_stories_with_it_but_one_that_changes_keeps_its_earlier_news(tmp_path, folder):
    (folder / "tern.xml").write_bytes(rss(item("Bees swarm")))
    with opened(tmp_path, folder) as newsroom:
        assert len(titles(newsroom)) == 3
    (folder / "tern.xml").unlink()
    (folder / "gull.xml").write_bytes(rss(item("Library shuts")))
    with opened(tmp_path, folder) as newsroom:
        assert sorted(titles(newsroom)) == ["Ferry returns", "Library shuts"]


def test_the_stores_of_past_runs_do_not_pile_up(tmp_path, folder):
    for number in range(8):
        (feed := folder / f"{number}.xml").write_bytes(rss(item("Bees swarm")))
        with opened(tmp_path, feed):
            pass
    assert len(list(tmp_path.glob("runs/*.sqlite"))) == 5


def test_a_frozen_feed_is_not_offered_and_its_age_is_said(tmp_path, folder):
    (folder / "old.xml").write_bytes(rss(item("Mill burns", when=NOW - timedelta(days=900)), title="Tern Times"))
    with opened(tmp_path, folder) as newsroom:
        assert "Mill burns" not in titles(newsroom)
        assert newsroom.notices.drain() == ["The newest story from Tern Times is 900 days old."]


def test_named_feeds_and_subscriptions_never_mix(subscribed, folder):
    with opened(subscribed, folder) as newsroom:
        assert sorted(titles(newsroom)) == ["Ferry returns", "Library shuts"] and newsroom.subscribed() == ()
    with opened(subscribed) as newsroom:
        assert sorted(titles(newsroom)) == ["Bees swarm", "Pier opens"]


def test_a_first_run_waits_for_the_news_and_names_what_failed(tmp_path, site):
    with opened(tmp_path, site.put("/gull", rss(item("Pier opens"))), site.address("/gone")) as newsroom:
        newsroom.wait_for_news(60)
        assert titles(newsroom) == ["Pier opens"] and newsroom.snapshot.refreshed == NOW
        newsroom.wait_for_refresh(60)
        (notice,) = newsroom.notices.drain()
        assert "/gone" in notice and "404" in notice


def test_stored_news_is_served_at_once_and_then_refreshed(subscribed, site):
    def late(visit):
        site.closing.wait()
        visit.send(Page(rss(item("Storm nears"))))

    site.put("/gull", late)
    with opened(subscribed, now=NOW + timedelta(minutes=20)) as newsroom:
        newsroom.wait_for_news(60)
        assert sorted(titles(newsroom)) == ["Bees swarm", "Pier opens"]
        site.closing.set()
        newsroom.wait_for_refresh(60)
        assert "Storm nears" in titles(newsroom)


def test_a_dropped_outlet_goes_at_once_and_can_be_brought_back(subscribed):
    with opened(subscribed) as newsroom:
        newsroom.unsubscribe("Tern")
        assert titles(newsroom) == ["Pier opens"] and newsroom.subscribed() == ("Gull",)
        newsroom.subscribe("Tern")
        newsroom.wait_for_news(60)
        assert "Bees swarm" in titles(newsroom)


def test_news_fetched_by_another_instance_is_noticed(subscribed, site, monkeypatch):
    monkeypatch.setattr(scheduler, "_TICK", 0.01)
    with opened(subscribed) as newsroom:
        before = newsroom.edition
        site.put("/gull", rss(item("Storm nears")))
        refresh_now(subscribed, [Feed(site.address("/gull"), "Gull"), Feed(site.address("/tern"), "Tern")], NOW, print)
        assert any(site.closing.wait(0.02) or "Storm nears" in titles(newsroom) for _ in range(1500))
        assert newsroom.edition is not before


def test_opening_stored_news_loads_no_heavy_library(subscribed, folder):
    with opened(subscribed, folder):
        pass
    program = f"""
import sys, datetime, pathlib
from newsdial.news.newsroom import Newsroom
for feeds in ([], [{str(folder)!r}]):
    with Newsroom.open(pathlib.Path({str(subscribed)!r}), feeds, False, lambda: {NOW!r}) as newsroom:
        assert newsroom.edition.outlets
print(*{{"httpx", "feedparser", "trafilatura", "lxml"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
