import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from newsdial.asr.hypotheses import Recognition
from newsdial.conversation.conversation import Options, open_conversation
from newsdial.conversation.profile_store import ListenerDatabase

FEED = """<rss version="2.0"><channel><title>Quay Post</title><item><title>Harbour wall mended in Peru</title>
<link>https://quay.example/wall</link><description>Masons have finished. Boats are back.</description>
<pubDate>Thu, 13 Aug 2026 12:00:00 GMT</pubDate></item></channel></rss>"""


def typed(text):
    return Recognition.typed(text)


@pytest.fixture
def options(tmp_path):
    (tmp_path / "feed.xml").write_text(FEED)
    return Options(tmp_path / "home", (str(tmp_path / "feed.xml"),), now=datetime(2026, 8, 13, 14, tzinfo=UTC))


def said(options, *requests):
    with open_conversation(options) as conversation:
        return [conversation.answer(typed(request)).reply.text for request in requests][-1]


def test_a_planned_turn_that_is_thrown_away_changes_nothing(options):
    with open_conversation(options) as conversation:
        first = conversation.answer(typed("mute Chile"))
        conversation.plan(typed("mute Chad"), replaces=first)
        assert "You have muted Chile." in said(options, "what have I muted")
        conversation.plan(typed("follow Peru"))
        conversation.plan(typed("faster"))
        assert conversation.settings.words_per_minute == 175
    assert "follow nothing" in said(options, "what am I following")


def test_two_instances_agree_at_every_turn(options):
    with open_conversation(options) as one, open_conversation(options) as other:
        one.answer(typed("follow Peru"))
        other.answer(typed("follow Chile"))
        other.answer(typed("faster"))
        assert "Peru and Chile" in one.answer(typed("what am I following")).reply.text
        assert one.answer(typed("faster")).reply.text.startswith("225")
        one.answer(typed("undo that"))
        one.answer(typed("undo that"))
        assert other.answer(typed("what am I following")).reply.text == "You follow Chile."


def test_clearing_the_history_clears_what_another_instance_heard(options):
    with open_conversation(options) as one, open_conversation(options) as other:
        other.answer(typed("top stories"))
        assert one.answer(typed("what's new")).reply.action == "empty"
        one.answer(typed("clear my history"))
        assert one.answer(typed("yes")).reply.text == "Forgotten."
        assert other.answer(typed("what's new")).reply.stories


def test_muting_what_is_followed_says_both_and_a_longer_name_is_another_topic(options):
    assert said(options, "follow Peru", "mute Peru") == "Muted Peru.\nNo longer following Peru."
    assert "Sudan and South Sudan" in said(options, "follow Sudan", "follow South Sudan", "what am I following")


def test_speech_that_is_sure_is_still_not_typing(options):
    with open_conversation(options) as conversation:
        remark = "she left the shopping in the back of the car"
        assert "only help with the news" in conversation.answer(typed(remark)).reply.text
        assert conversation.answer(Recognition.of([(remark, 1.0)])).reply.text == ""


def test_an_emptied_store_is_not_passed_over(options):
    said(options, "follow Peru")
    (options.home / "listener.sqlite").write_bytes(b"")
    assert "listener.sqlite was empty" in said(options, "what am I following")
    assert "empty" not in said(options, "what am I following")


@pytest.mark.skipif(sys.platform == "win32", reason="has no modes")
def test_a_new_home_and_its_stores_are_private(options):
    said(options, "faster", "follow Peru")
    assert {path.stat().st_mode & 0o077 for path in (options.home, *options.home.rglob("*.sqlite"))} == {0}


def test_a_saved_story_outlives_its_feed(options):
    said(options, "read the story about Peru", "save that")
    Path(options.feeds[0]).write_text(FEED.replace("wall", "gate").replace("Masons", "Smiths"))
    assert "Masons have finished" in said(options, "my saved stories", "read the first one")


def test_a_change_that_cannot_be_written_is_not_confirmed(options):
    with open_conversation(options) as conversation:
        with closing(sqlite3.connect(options.home / "listener.sqlite")) as store:
            store.execute("CREATE TRIGGER full BEFORE INSERT ON topics BEGIN SELECT RAISE(ABORT, 'disk is full'); END")
        reply = conversation.answer(typed("follow Peru")).reply
        assert (reply.action, reply.text) == ("error", "I could not save that: disk is full.")
        assert "follow nothing" in conversation.answer(typed("what am I following")).reply.text


def test_a_mistake_in_the_settings_is_spoken_and_the_news_goes_on(options):
    options.home.mkdir()
    (options.home / "settings.toml").write_text("volume = loud\n")
    reply = said(options, "top stories")
    assert "line 1" in reply
    assert "Harbour wall" in reply


def test_old_news_is_announced_as_old(options):
    later = Options(options.home, options.feeds, now=datetime(2026, 8, 18, 14, tzinfo=UTC))
    assert said(later, "top stories").startswith("This is old news. The latest I have is from 5 days ago.")


def test_sample_stories_never_turn_up_among_real_ones(options):
    said(Options(options.home, sample=True), "read the story about the violin", "save that")
    assert "no saved stories" in said(options, "my saved stories")


def test_version_1_of_the_listeners_store_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "listener.sqlite")) as store:
        store.executescript((Path(__file__).parent / "listener-1.sql").read_text())
    with closing(ListenerDatabase(tmp_path / "listener.sqlite", pytest.fail)) as memory:
        state = memory.recall()
    assert (state.preferences.followed, state.preferences.muted) == (("Peru",), ("sport",))
    assert state.preferences.saved[0].article == ("Masons have finished.", "Boats are back.")
    assert state.heard.keys() == {state.preferences.saved[0].story.id}
    assert state.bookmark.lines[state.bookmark.cursor].text == "Boats are back."
    assert state.hints == {"welcome": 1}


def test_a_home_that_cannot_be_written_recalls_the_past_and_promises_nothing(options):
    said(options, "follow Peru")
    (options.home / "listener.sqlite-wal").mkdir()
    assert "only until I close" in said(options, "follow Chile")
    assert "You follow Peru." in said(options, "what am I following")
