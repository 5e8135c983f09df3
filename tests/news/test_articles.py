from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from threading import Event

import pytest

from benchmarks.loopback import Page
from newsdial.errors import Problem
from newsdial.news import bulletins
from newsdial.news.ingest.extraction import article_text
from newsdial.news.ingest.worker_process import WorkerProcess
from newsdial.news.stories import Feed, Query
from tests.news.made_up import NOW, PROSE, item, opened, page, rss


def first_story(newsroom):
    newsroom.wait_for_refresh(60)
    return newsroom.edition.search(Query()).stories[0]


def test_an_article_has_no_captions_credits_promotions_or_menus():
    html = f"""<html><body><nav><a href="/">Home</a></nav><article><h1>Pier is late</h1>
        <p>OSLO (AP) — {PROSE[0]}</p><p class="photo-caption">The pier at dusk, seen from the hill last month.</p>
        <p>{PROSE[1]}</p><p><a href="/2">Gulls are stealing more chips than ever, say cafes</a></p>
        <p>CLICK HERE TO GET THE GAZETTE APP</p><p>Read more: Ferry returns</p>
        <p>{PROSE[2]} Sign up for our morning newsletter.</p><p>Jo Bloggs contributed to this report.</p>
        <h2>More from the harbour</h2></article><footer>All rights reserved</footer></body></html>"""
    assert article_text(html.encode(), "Pier is late") == tuple(PROSE[:3])


@pytest.mark.parametrize(
    "html", [b"", b"\xff\x00", page([PROSE[0], "Subscribe to continue reading. Already a subscriber?"])]
)
def test_a_paywall_or_a_blank_is_not_an_article(html):
    assert article_text(html, "Pier is late") == ()


def test_an_article_is_fetched_once_and_kept(tmp_path, site):
    feed = site.put("/feed", rss(item("Pier is late", link=site.put("/pier", page()))))
    for _ in range(2):
        with opened(tmp_path, feed) as newsroom:
            assert (
                newsroom.fetch_article(story := first_story(newsroom), Event())
                == newsroom.article(story)
                == tuple(PROSE)
            )
    assert site.hits("/pier") == 1


def test_with_no_page_to_be_had_there_is_only_the_summary(tmp_path, site):
    feed = site.put(
        "/feed", rss(item("Vote held", "The council voted to... Read more", site.put("/1", Page(status=403))))
    )
    with opened(tmp_path, feed) as newsroom:
        story = first_story(newsroom)
        assert newsroom.article(story) is None
        assert newsroom.fetch_article(story, Event()) == newsroom.article(story) == ()
        elsewhere = replace(story, id="not in this feed", link=site.put("/private", page()))
        assert newsroom.fetch_article(elsewhere, Event()) == () and site.hits("/private") == 0


def test_with_only_files_nothing_is_fetched(tmp_path, site, monkeypatch):
    monkeypatch.setattr("newsdial.news.ingest.http.is_public", lambda number: True)
    (feed := tmp_path / "gull.xml").write_bytes(rss(item("Pier is late", link=site.put("/pier", page()))))
    with opened(tmp_path, feed) as newsroom:
        assert newsroom.fetch_article(first_story(newsroom), Event()) == ()
        with pytest.raises(Problem, match="from files"):
            newsroom.fetch_bulletin("", Event())
    assert not site.visits


def episode(site, hour):
    address = site.put(f"/{hour}.mp3", Page(b"sound", headers={"Content-Type": "audio/mpeg"}))
    enclosure = f'<enclosure url="{address}" type="audio/mpeg"/>'
    return item(
        f"News at {hour}", link="https://gazette.example/radio", when=NOW - timedelta(hours=24 - hour), extra=enclosure
    )


def test_the_latest_bulletin_is_the_one_fetched(tmp_path, site):
    with opened(tmp_path, site.put("/feed", rss(episode(site, 8), episode(site, 9)))) as newsroom:
        newsroom.wait_for_refresh(60)
        story, path = newsroom.fetch_bulletin("Gull Gazette", Event())
        assert story.title == "News at 9" and newsroom.fetch_bulletin("", Event()) == (story, path)
        with pytest.raises(Problem, match="no audio bulletin from ESPN"):
            newsroom.fetch_bulletin("ESPN", Event())


def test_only_a_few_bulletins_are_kept(tmp_path, site):
    with closing(WorkerProcess()) as worker, closing(bulletins.Recordings(tmp_path)) as recordings:
        for newest in range(12, 17):
            feed = site.put("/feed", rss(*(episode(site, hour) for hour in range(newest, 0, -1))))
            latest = bulletins.latest_episode(Feed(feed, "Gull Radio"), NOW, worker, Event())
            with recordings.open(recordings.add(latest), Event()) as file:
                assert (latest.story.title, file.read(9), file.read(9)) == (f"News at {newest}", b"sound", b"")
    assert len(list(tmp_path.iterdir())) == 3


def test_a_fetch_that_is_cancelled_ends_at_once_and_is_not_taken_for_a_failure(tmp_path, site):
    cancelled = Event()
    link = site.put("/pier", lambda visit: cancelled.set() or site.closing.wait())
    with opened(tmp_path, site.put("/feed", rss(item("Pier is late", link=link)))) as newsroom:
        assert newsroom.fetch_article(story := first_story(newsroom), cancelled) == ()
        assert newsroom.article(story) is None
