import io
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
import soundfile

from benchmarks.loopback import Page
from newsdial.errors import Problem
from newsdial.news import bulletins
from newsdial.news.ingest.extraction import article_text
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
            newsroom.prefetch(story := first_story(newsroom))
            assert newsroom.article(story) == tuple(PROSE)
    assert site.hits("/pier") == 1


def test_with_no_page_to_be_had_there_is_only_the_summary(tmp_path, site):
    feed = site.put(
        "/feed", rss(item("Vote held", "The council voted to... Read more", site.put("/1", Page(status=403))))
    )
    with opened(tmp_path, feed) as newsroom:
        story = first_story(newsroom)
        assert newsroom.article(story) == ()
        elsewhere = replace(story, id="not in this feed", link=site.put("/private", page()))
        assert newsroom.article(elsewhere) == () and site.hits("/private") == 0


def test_with_only_files_nothing_is_fetched(tmp_path, site, monkeypatch):
    monkeypatch.setattr("newsdial.news.ingest.http.is_public", lambda number: True)
    (feed := tmp_path / "gull.xml").write_bytes(rss(item("Pier is late", link=site.put("/pier", page()))))
    with opened(tmp_path, feed) as newsroom:
        assert newsroom.article(first_story(newsroom)) == ()
        with pytest.raises(Problem, match="from files"):
            newsroom.bulletin("")
    assert not site.visits


def episode(site, hour, audio=None):
    if audio is None:
        soundfile.write(file := io.BytesIO(), np.zeros(8000), 16_000, format="MP3")
        audio = file.getvalue()
    address = site.put(f"/{hour}.mp3", Page(audio, headers={"Content-Type": "audio/mpeg"}))
    enclosure = f'<enclosure url="{address}" type="audio/mpeg"/>'
    return item(
        f"News at {hour}", link="https://gazette.example/radio", when=NOW - timedelta(hours=24 - hour), extra=enclosure
    )


def test_the_latest_bulletin_is_downloaded_once(tmp_path, site):
    with opened(tmp_path, site.put("/feed", rss(episode(site, 8), episode(site, 9)))) as newsroom:
        newsroom.wait_for_refresh(60)
        story, path = newsroom.bulletin("Gull Gazette")
        assert story.title == "News at 9" and soundfile.info(path).duration >= 0.5
        assert newsroom.bulletin("") == (story, path) and site.hits("/9.mp3") == 1
        with pytest.raises(Problem, match="no audio bulletin from ESPN"):
            newsroom.bulletin("ESPN")


def test_only_a_few_bulletins_are_kept_and_only_if_they_can_be_played(tmp_path, site):
    def download(*episodes):
        (latest,) = bulletins.latest_episode(Feed(site.put("/feed", rss(*episodes)), "Gull Radio"), NOW)
        return bulletins.recording(latest, tmp_path)

    for newest in range(12, 17):
        assert download(*(episode(site, hour) for hour in range(newest, 0, -1))).exists()
    with pytest.raises(Problem, match="bulletin from Gull Radio: it is not MP3"):
        download(episode(site, 20, b"not sound"))
    assert len(list(tmp_path.iterdir())) == 3
