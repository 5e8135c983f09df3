"""What comes after a story: questions, moves in its article, its link and its history, on a real server."""

import json
import sys
from contextlib import contextmanager
from datetime import timedelta

import pytest

from benchmarks.loopback import Page
from newsdial.asr.hypotheses import Recognition
from newsdial.conversation.conversation import Options, open_conversation
from tests.news.made_up import NOW, item, rss

ARTICLE = (
    "The new pier at Port Ellery will open a year late, the harbour board said on Monday after a long meeting.",
    "The work has been held up by winter storms, which twice washed away the scaffolding that builders had put up.",
    "The pier will cost nine million pounds, which is two million more than the board had set aside for it.",
    "Fishermen from Kentucky Point say that they will have to land their catch at the old quay until it opens.",
    "The board will meet again in the spring to decide whether the ferry can use the pier in its first summer.",
)
BYLINE = "<dc:creator xmlns:dc='http://purl.org/dc/elements/1.1/'>Ada Quill</dc:creator>"


@pytest.fixture
def talking(tmp_path, site):
    html = f"<html><body><article>{''.join(f'<p>{text}</p>' for text in ARTICLE)}</article></body></html>"
    link = site.put("/pier?a=1&b=2", Page(html.encode(), headers={"Content-Type": "text/html"}))
    pier = item(
        "Pier is late", "The new pier at Port Ellery will open a year late.", link.replace("&", "&amp;"), extra=BYLINE
    )
    feed = site.put("/feed", rss(pier, item("Bees swarm in a library", "Readers were moved outside.")))

    @contextmanager
    def opened(days=0):
        with open_conversation(Options(tmp_path / "home", (feed,), now=NOW + timedelta(days))) as conversation:
            yield lambda text: conversation.answer(Recognition.typed(text)).reply.text

    opened.link = link
    return opened


def test_the_article_answers_what_the_summary_does_not_and_the_story_stays_in_focus(talking):
    with talking() as say:
        say("read the story about the pier")
        assert ARTICLE[2] in say("how much will it cost")
        assert say("who designed it") == "The reports don't say."
        assert "Ada Quill" in say("who wrote it")


def test_two_questions_in_one_turn_are_both_answered(talking):
    with talking() as say:
        say("read the story about the pier")
        reply = say("what held the work up and how much will it cost")
        assert 0 <= reply.find(ARTICLE[1]) < reply.find(ARTICLE[2])


def test_jumps_in_an_article(talking):
    with talking() as say:
        assert ARTICLE[0] in say("read the whole article about the pier")
        assert say("back two paragraphs").startswith(ARTICLE[3])
        assert say("find the part about the storms").startswith(ARTICLE[1])
        assert say("skip to the end").startswith(ARTICLE[4])


def test_yesterdays_story_and_an_authors_are_found(talking):
    with talking() as say:
        say("read the story about the bees")
    with talking(days=1) as say:
        assert "Bees swarm" in say("read me the one I heard yesterday")
        assert "Pier is late" in say("anything by Ada Quill")
        say("clear my history")
        say("yes")
        assert "not heard any" in say("what have I heard")


@pytest.mark.skipif(sys.platform == "win32", reason="the browser is a script with a shebang")
def test_the_link_reaches_the_browser_as_one_argument(talking, tmp_path, monkeypatch):
    browser = tmp_path / "browser"
    browser.write_text(
        f"#!{sys.executable}\nimport json, sys\njson.dump(sys.argv[1:], open(sys.argv[0] + '.got', 'w'))"
    )
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    monkeypatch.setattr("webbrowser._tryorder", None)
    with talking() as say:
        say("read the story about the pier")
        assert "open in your browser" in say("open it in the browser")
    assert json.loads(browser.with_suffix(".got").read_text()) == [talking.link]
