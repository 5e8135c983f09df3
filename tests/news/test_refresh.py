from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from email.utils import format_datetime

import pytest

from benchmarks.loopback import Page
from newsdial.news import store
from newsdial.news.ingest import feed_reader, limits
from newsdial.news.ingest.health import DAY, HOUR, MINUTE, UNREACHABLE, Health, complaints
from newsdial.news.ingest.refresh import refresh
from newsdial.news.store import RecoveringStore
from newsdial.news.stories import Feed
from tests.news.made_up import NOW, item, rss
from tests.news.test_http import silent

T = NOW.timestamp()


class Desk:
    def __init__(self, news, site):
        self.store, self.site, self.feed = news, site, Feed(site.address("/feed"))

    def serve(self, page, now=NOW):
        self.site.put("/feed", page)
        list(refresh(self.store, [self.feed], now))
        self.store.prune(now)
        return self.store.health([self.feed])[0]

    def stories(self, columns="title"):
        return self.store.db.execute(f"SELECT {columns} FROM stories ORDER BY number").fetchall()


@pytest.fixture
def news(tmp_path, site):
    with closing(RecoveringStore(tmp_path / "news.sqlite", pytest.fail)) as stored:
        yield Desk(stored.store, site)


def test_validators_are_sent_back(news, site):
    page = Page(rss(item("Ferry returns")), headers={"ETag": '"1"', "Last-Modified": format_datetime(NOW)})
    news.serve(page)
    assert news.serve(page, NOW + timedelta(hours=1)).fetched == T + HOUR
    assert [site.visits[1][1][name] for name in ("If-None-Match", "If-Modified-Since")] == list(page.headers.values())
    assert news.stories() == [("Ferry returns",)]


def test_an_unchanged_feed_without_validators_is_not_read_again(news, monkeypatch):
    news.serve(rss("<lastBuildDate>1</lastBuildDate>", item("Ferry returns")))
    revision = news.store.revision
    monkeypatch.delattr(feed_reader, "read_contents")
    news.serve(rss("<lastBuildDate>2</lastBuildDate>", item("Ferry returns")))
    assert news.store.revision == revision


def test_a_rewritten_headline_replaces_the_old_one(news):
    news.serve(rss(item("Ferry late", link="https://gazette.example/1")))
    ((story_id,),) = news.stories("id")
    news.serve(rss(item("Ferry cancelled", link="https://gazette.example/1")))
    assert news.stories("id, title") == [(story_id, "Ferry cancelled")]


def test_future_and_undated_items_age_from_when_they_were_first_seen(news):
    items = (item("Future", when=NOW.replace(year=2099)), item("Undated", when=None))
    news.serve(rss(*items))
    news.serve(rss(*items, item("Recent")), NOW + timedelta(days=2))
    assert news.stories("published, dated") == [(T, 0), (T, 0), (T - HOUR, 1)]


def test_dates_are_mended_once_a_slow_clock_is_put_right(news):
    page = Page(rss(item("Ferry returns")), headers={"ETag": '"1"'})
    news.serve(page, NOW.replace(year=2001))
    news.serve(page)
    assert news.stories("published, dated") == [(T - HOUR, 1)]


def test_a_failure_keeps_the_stored_stories(news):
    news.serve(rss(item("Ferry returns")))
    assert "web page" in news.serve(b"<html>Back soon</html>").fault
    assert news.stories() == [("Ferry returns",)]
    assert news.serve(rss(item("Ferry returns"))).failures == 0


@pytest.mark.parametrize("header", ["7200", format_datetime(NOW + timedelta(hours=2), usegmt=True)])
def test_retry_after_is_honoured_even_at_start_up(news, header):
    health = news.serve(Page(status=429, headers={"Retry-After": header}))
    assert [health.is_due(T + hours * HOUR, starting=True) for hours in (1, 3)] == [False, True]


def test_a_permanent_redirect_is_remembered(news, site):
    site.put("/new", rss(item("Ferry returns")))
    for _ in range(2):
        news.serve(Page(status=301, headers={"Location": "/new"}))
    assert (site.hits("/feed"), site.hits("/new")) == (1, 2)


def test_a_silent_server_holds_up_no_other_feed(news, site, monkeypatch):
    monkeypatch.setattr(limits, "FEED", replace(limits.FEED, seconds=30))
    feeds = [Feed(site.put("/silent", silent)), Feed(site.put("/good", rss(item("Ferry returns"))))]
    steps = refresh(news.store, feeds, NOW)
    next(steps)
    assert news.stories() == [("Ferry returns",)] and news.store.health(feeds)[0].tried is None
    site.closing.set()
    list(steps)
    assert news.store.health(feeds)[0].fault


def test_a_fault_in_reading_one_feed_harms_no_other(news, site, monkeypatch):
    read = feed_reader.read_contents
    monkeypatch.setattr(
        feed_reader, "read_contents", lambda feed, *rest: 1 / 0 if "odd" in feed.address else read(feed, *rest)
    )
    feeds = [Feed(site.put(path, rss(item("Ferry returns")))) for path in ("/odd", "/good")]
    list(refresh(news.store, feeds, NOW))
    assert [bool(health.fault) for health in news.store.health(feeds)] == [True, False]


def test_the_store_levels_off_but_keeps_what_is_still_listed(news):
    counts = []
    for day in range(20):
        now = NOW + timedelta(days=day)
        news.serve(rss(item("Evergreen guide"), item(f"Tide table {day}", when=now)), now)
        counts.append(len(news.stories()))
    assert counts[-1] == counts[-4] == store.KEPT_DAYS + 2 and ("Evergreen guide",) in news.stories()


def test_failures_back_off_up_to_a_limit():
    health, waits = Health("https://gazette.example/"), []
    for _ in range(9):
        health = health.failed("it is empty", T)
        waits.append(next(minutes for minutes in range(999) if health.is_due(T + minutes * MINUTE)))
    assert waits == [2, 4, 8, 16, 32, 64, 120, 120, 120]


def test_a_clock_that_is_put_back_does_not_stop_refreshes():
    assert Health("https://gazette.example/").failed("it is busy", T, retry_after=HOUR).is_due(T - 400 * DAY)


def test_only_faults_that_cost_the_listener_news_are_spoken():
    gull, tern = (Health(f"https://{name}.example/", name, newest=T).succeeded(T) for name in ("Gull", "Tern"))
    failing = tern.failed("it is empty", T)
    assert complaints([gull, failing], T + HOUR, named=False) == []
    assert complaints([gull, failing], T + DAY, named=False) == ["I cannot get the news from Tern: it is empty."]
    assert complaints([gull, replace(tern, newest=T - 900 * DAY)], T, named=False) == [
        "The newest story from Tern is 900 days old."
    ]
    (offline,) = complaints([feed.failed(UNREACHABLE, T) for feed in (gull, tern)], T, named=False)
    assert "cannot reach the internet" in offline
