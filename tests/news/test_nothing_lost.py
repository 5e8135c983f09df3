"""News that a feed holds is neither lost nor bent on its way to the listener."""

import threading
from datetime import UTC, datetime, timedelta
from xml.sax.saxutils import escape

import pytest

from benchmarks.loopback import Page
from newsdial.news.events.tolls import tolls
from newsdial.news.stories import Query
from tests.news.made_up import NOW, PROSE, item, opened, page, read, rss, titles


def found(tmp_path, *items, topic=""):
    (feed := tmp_path / "feed.xml").write_bytes(rss(*items))
    with opened(tmp_path, feed) as newsroom:
        return newsroom.edition.search(Query((topic,) if topic else ())).stories


@pytest.mark.parametrize("link", ["https://gazette.example/alerts", "https://gazette.example/alerts#alert-{}"])
def test_two_warnings_on_one_page_are_two_stories(tmp_path, link):
    warnings = ["Ice on the moor road", "Gale expected at the harbour"]
    items = [item(title, link=link.format(n), extra=f"<guid>w{n}</guid>") for n, title in enumerate(warnings)]
    assert {story.title for story in found(tmp_path, *items)} == set(warnings)


def test_tomorrows_warning_on_todays_page_is_another_story(tmp_path):
    (first,) = found(tmp_path, item("Ice on the moor road", link="https://gazette.example/alerts"))
    both = found(tmp_path, item("Gas leak: leave Quay Street", link="https://gazette.example/alerts"))
    assert len({first.id, *(story.id for story in both)}) == 2


def test_a_story_under_a_new_guid_is_still_one(tmp_path):
    days = [found(tmp_path, item("Ferry returns", extra=f"<guid>{guid}</guid>")) for guid in ("a1", "b2")]
    assert [[story.id for story in stories] for stories in days] == [[days[0][0].id]] * 2


def test_alike_items_about_different_places_are_all_listed(tmp_path):
    places = ["Alder Creek", "Mount Corrin", "Pelham Ridge", "Tarrow Flat"]
    fires = [item(f"Grass fire at {place}", "Crews are at the scene. Avoid the area.") for place in places]
    assert len(found(tmp_path, *fires)) == len(places)


def test_a_stock_summary_does_not_make_two_stories_one(tmp_path):
    stock = "More details will be published later in the week."
    assert len(found(tmp_path, item("Cinema mends its roof", stock), item("Choir plans a tour", stock))) == 2


@pytest.mark.parametrize(
    ("doubtful", "topic"),
    [
        (item("Sign up for a shingles jab now, nurses urge"), "shingles"),
        (item("Watch: Gull steals chips"), "gull"),
        (item("Pier opening – in pictures"), "pier"),
        (item("Farm fined for sponsoring unpaid pickers"), "pickers"),
        (item("Dam is safe, engineers say", link="https://gazette.example/authors/jo/dam"), "dam"),
        (item("Why do gulls steal?", "Our reporter explains.", "https://gazette.example/video/1"), "gulls"),
    ],
)
def test_what_only_looks_like_junk_is_found_when_asked_for(tmp_path, doubtful, topic):
    assert len(found(tmp_path, doubtful, item("Earthquake kills 40 in Peru"), topic=topic)) == 1


@pytest.mark.parametrize(
    ("title", "language"),
    [
        pytest.param("नई घाट खुली", "Hindi", marks=pytest.mark.xfail(strict=True, reason="three words pass for Nepali")),
        ("सरकार ने कहा है कि नया पुल अगले महीने खुलेगा", "Hindi"),
        ("El ayuntamiento aprueba las obras del nuevo puerto para el verano", "Spanish"),
    ],
)
def test_a_story_in_another_language_is_kept_and_marked(title, language):
    assert read(rss(item(title))).items[0].language == language


@pytest.mark.parametrize(
    ("written", "heard"),
    [
        ("𝗕𝗿𝗶𝗱𝗴𝗲 is shut until noon.", "Bridge is shut until noon."),
        ("The market is on <del>Monday</del> Friday.", "The market is on Friday."),
        ("Swans now number 30<sup>2</sup> on the lake.", "Swans now number 30 on the lake."),
        ("The cafÃ© wonâ€™t close.", "The café won't close."),
    ],
)
def test_a_summary_says_what_its_writer_meant(written, heard):
    assert read(rss(item("Town news", written))).items[0].summary.replace("’", "'") == heard


def test_a_blogs_trailer_is_not_read():
    written = "Members backed the plan. They voted to... Read more The post Pier vote appeared first on Gull Gazette."
    assert read(rss(item("Pier vote", escape(written)))).items[0].summary == "Members backed the plan."


def test_one_stray_byte_spoils_nothing_else():
    feed = rss(item("Café costs €5", link="https://gazette.example/1"), item("Town fXte")).replace(b"fXte", b"f\xeate")
    assert [story.title for story in read(feed).items] == ["Café costs €5", "Town fête"]


@pytest.mark.parametrize(
    "written", ["Wed, Aug 12 2026 09:00:00 PM", "Thu, 13 Aug 2026 09:00:00 NZST", "Wed, 12 Aug 2026 11:00:00 HST"]
)
def test_a_time_is_the_true_one(written):
    assert read(rss(item("Pier", when=written))).items[0].published == datetime(2026, 8, 12, 21, tzinfo=UTC)


def test_a_board_of_links_gives_the_linked_article():
    post = 'submitted by <a href="https://board.example/u/jo">jo</a> <a href="https://gazette.example/pier">[link]</a>'
    (story,) = read(rss(item("Pier opens", post, "https://board.example/comments/1"))).items
    assert (story.link, story.summary) == ("https://gazette.example/pier", "")


def test_a_rewritten_story_gets_its_new_article(tmp_path, site):
    for dead in (3, 41):
        text = f"The coach crash has killed {dead} people, the police said at the scene on Thursday afternoon."
        link = site.put("/coach-crash-1234", page([text, *PROSE]))
        with opened(tmp_path, site.put("/feed", rss(item(f"Coach crash kills {dead}", link=link)))) as newsroom:
            newsroom.wait_for_refresh(20)
            (story,) = newsroom.edition.stories
            assert (newsroom.article(story) or newsroom.fetch_article(story, threading.Event()))[0] == text


def test_a_move_to_a_page_with_no_feed_does_not_count(tmp_path, site):
    site.put("/nowhere", Page(b"", status=304))
    moved = Page(b"", status=301, headers={"Location": "/nowhere"})
    for day, answer in enumerate([rss(item("Ferry returns")), moved, rss(item("Pier opens"))]):
        with opened(tmp_path, site.put("/feed", answer), now=NOW + timedelta(days=day)) as newsroom:
            newsroom.wait_for_refresh(20)
            heard = titles(newsroom)
    assert "Pier opens" in heard


def test_a_bulletin_asked_for_during_the_first_fetch_is_waited_for(tmp_path, site):
    enclosure = f'<enclosure url="{site.put("/noon.mp3", b"sound")}" type="application/octet-stream"/>'
    with opened(tmp_path, site.put("/feed", rss(item("Noon news", extra=enclosure)))) as newsroom:
        assert newsroom.fetch_bulletin("", threading.Event())[0].title == "Noon news"


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("Twelve dead and 40 injured as ferry sinks", [12, 40]),
        ("Death toll rises to 1,265", [1265]),
        ("Man, 81, killed in 2019 was left $300", []),
    ],
)
def test_tolls_are_told_from_other_numbers(text, figures):
    assert sorted(tolls(text).values()) == figures


def test_a_figure_counts_a_fate_of_its_own_clause():
    assert tolls("As Death Toll From Tonga Quake Rises to at Least 181, Crews Seek Survivors") == {"died": 181}
