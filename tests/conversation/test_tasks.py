"""Articles and recordings, from a real server through the real conversation."""

import json
import subprocess
import threading
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.loopback import Page
from newsdial.asr.hypotheses import Recognition
from newsdial.audio.decoding import decoded
from newsdial.conversation.conversation import Options, open_conversation
from newsdial.dialogue.reply import Progress
from newsdial.errors import Problem
from newsdial.news.ingest import http, limits
from tests.audio.recordings import encoded
from tests.cli.world import NEWSDIAL
from tests.news.made_up import NOW, PROSE, item, page, rss

MP3 = encoded("mp3", 60)


@contextmanager
def talking(home, feed):
    with open_conversation(Options(home, (feed,), now=NOW)) as conversation:
        conversation.say = lambda text: conversation.answer(Recognition.typed(text)).reply
        yield conversation


def holds(home, text):
    return any(text.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


@pytest.fixture
def feed(site):
    whole = f"<content:encoded xmlns:content='http://purl.org/rss/1.0/modules/content/'><![CDATA[{carried()}]]></content:encoded>"
    return site.put(
        "/feed",
        rss(item("Pier is late", "It is.", site.put("/pier", page())), item("Bees swarm", "They do.", extra=whole)),
    )


def carried():
    return "".join(f"<p>{paragraph.replace('harbour board', 'bee club')}</p>" for paragraph in PROSE)


def test_a_reply_that_needs_the_news_and_then_a_page_is_whole(tmp_path, feed, site):
    with talking(tmp_path, feed) as conversation:
        assert len(conversation.say("top stories").stories) == 2 and not site.hits("/pier")
        conversation.say("read the story about the pier")
        assert PROSE[0] in conversation.say("tell me more").text
    assert site.hits("/pier") == 1


def test_a_story_saved_just_before_closing_keeps_its_article(tmp_path, feed, site):
    with talking(tmp_path, feed) as conversation:
        conversation.say("read the story about the pier")
        conversation.say("save that")
    with talking(tmp_path, feed) as conversation:
        assert conversation.state.preferences.saved[0].article == tuple(PROSE)


def test_a_story_whose_page_is_down_is_saved_and_the_lack_is_told(tmp_path, feed, site):
    site.put("/pier", lambda visit: site.closing.wait(0.5) or visit.send(Page(status=503)))
    with talking(tmp_path, feed) as conversation:
        conversation.say("read the story about the pier")
        assert "only the summary" in conversation.say("save that").text + conversation.say("my saved stories").text


def test_clearing_the_history_deletes_fetched_pages_in_every_store_but_not_what_feeds_carry(tmp_path, feed, site):
    for other in (site.put("/other", site.pages["/feed"]), feed):
        with talking(tmp_path, other) as conversation:
            conversation.say("read the story about the pier")
            conversation.say("tell me more")
    with talking(tmp_path, feed) as conversation:
        assert holds(tmp_path, "harbour board")
        conversation.say("clear my history")
        assert conversation.say("yes").text == "Forgotten."
        assert not holds(tmp_path, "harbour board") and holds(tmp_path, "bee club")


@pytest.mark.parametrize("last", ["read the story about the pier", "tell me more"])
def test_pipe_ends_cleanly_during_and_after_a_fetch(tmp_path, feed, last):
    requests = "\n".join(json.dumps({"text": text}) for text in ("read the story about the pier", last))
    command = [*NEWSDIAL, "pipe", "--feed", feed, "--home", tmp_path, "--now", NOW.isoformat()]
    done = subprocess.run(command, input=requests, text=True, capture_output=True)
    assert (done.returncode, done.stderr, len(done.stdout.splitlines())) == (0, "", 2)


def podcast(site, audio):
    enclosure = f'<enclosure url="{site.put("/nine.mp3", audio)}" type="audio/mpeg"/>'
    return site.put("/podcast", rss(item("News at nine", extra=enclosure)))


def seconds_in(conversation, start=0.0):
    with conversation.newsroom.recordings.open(conversation.state.track.recording, threading.Event()) as file:
        return sum(sound.seconds for sound in decoded(file, start))


def start_bulletin(conversation):
    return conversation.take(Recognition.typed("play the bulletin")).reply


def in_halves(second_half):
    """A server that waits for `second_half` in the middle."""

    def serve(visit):
        visit.send(Page(MP3[: len(MP3) // 2], headers={"Content-Length": str(len(MP3))}))
        if second_half.wait(60):
            visit.wfile.write(MP3[len(MP3) // 2 :])

    return serve


def test_a_recording_can_be_played_before_it_has_all_arrived_and_is_fetched_once(tmp_path, site):
    with talking(tmp_path, podcast(site, in_halves(rest := threading.Event()))) as conversation:
        assert "News at nine" in start_bulletin(conversation).text
        with conversation.newsroom.recordings.open(conversation.state.track.recording, threading.Event()) as file:
            assert np.abs(next(decoded(file, 10)).samples).max() > 0.1
        rest.set()
        assert seconds_in(conversation) == pytest.approx(60, abs=0.2)
        start_bulletin(conversation)
    assert site.hits("/nine.mp3") == 1


def test_the_place_in_a_recording_adds_up_over_pauses(tmp_path, site):
    with talking(tmp_path, podcast(site, MP3)) as conversation:
        reply = start_bulletin(conversation)
        for reached in (12, 24, 36):
            line = next(number for number, line in enumerate(reply.lines) if line.recording)
            conversation.played(reply, Progress(line, 12))
            conversation.take(Recognition.typed("pause"))
            assert conversation.state.bookmark.seconds == reached
            reply = conversation.take(Recognition.typed("carry on")).reply


@pytest.mark.parametrize(
    ("requests", "start"), [(["say that again"], 20), (["pause", "the news", "the first one", "play the bulletin"], 30)]
)
def test_the_place_in_a_recording_outlasts_other_requests(tmp_path, site, requests, start):
    with talking(tmp_path, podcast(site, MP3)) as conversation:
        conversation.played(start_bulletin(conversation), Progress(2, 30))
        reply = [conversation.say(request) for request in requests][-1]
        assert [line.recording.start for line in reply.lines if line.recording] == [start]


@pytest.mark.parametrize("meanwhile", [None, Page(b"<p>Sign in</p>", headers={"Content-Type": "text/html"})])
def test_a_resumed_download_is_never_a_mixture(tmp_path, site, meanwhile):
    (path := tmp_path / "part").write_bytes(MP3[:9000])
    request = http.Request(site.put("/a", meanwhile or encoded("mp3", 5, 30)), limits.RECORDING, ["127.0.0.1"])
    with path.open("r+b") as file, pytest.raises(limits.Refusal):
        http.download(request, file)
    assert path.read_bytes() == (MP3[:9000] if meanwhile else b"")


def test_a_download_that_stalls_is_given_up_and_named(tmp_path, site, monkeypatch):
    monkeypatch.setattr(limits, "RECORDING", replace(limits.RECORDING, seconds=1))
    with talking(tmp_path, podcast(site, in_halves(site.closing))) as conversation:
        start_bulletin(conversation)
        with pytest.raises(Problem, match="sent nothing for 1 seconds"):
            seconds_in(conversation)


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_a_recording_left_unfinished_goes_on_in_the_next_run(tmp_path, site, takes_ranges):
    def whole(visit):
        start = int(visit.headers["Range"][6:-1]) if takes_ranges else 0
        visit.send(Page(MP3[start:], 206 if takes_ranges else 200))

    with talking(tmp_path, feed := podcast(site, in_halves(site.closing))) as conversation:
        reply = start_bulletin(conversation)
        conversation.played(reply, Progress(2, 20))
    site.put("/nine.mp3", whole)
    with talking(tmp_path, feed) as conversation:
        recording = conversation.take(Recognition.typed("carry on")).reply.lines[-2].recording
        assert recording.start == 20 and seconds_in(conversation, 20) == pytest.approx(40, abs=0.2)
        assert recording.path.read_bytes() == MP3


def test_a_server_that_breaks_off_is_asked_for_the_rest(tmp_path, site):
    def a_little(visit):
        start = int(visit.headers.get("Range", "bytes=0-")[6:-1])
        visit.send(Page(MP3[start:][: len(MP3) // 3], 206, {"Content-Length": str(len(MP3) - start)}))

    with talking(tmp_path, podcast(site, a_little)) as conversation:
        start_bulletin(conversation)
        assert seconds_in(conversation) == pytest.approx(60, abs=0.2)


@pytest.mark.parametrize(("audio", "cause"), [(b"<html>Gone</html>", "format"), (Page(status=404), "error 404")])
def test_a_recording_that_cannot_be_had_is_named_and_asked_for_afresh(tmp_path, site, audio, cause):
    with talking(tmp_path, podcast(site, audio)) as conversation:
        reply = start_bulletin(conversation)
        assert reply.action == "error" and cause in reply.text
        site.put("/nine.mp3", MP3)
        assert start_bulletin(conversation).action == "read"
        assert conversation.state.track.recording.read_bytes()[:100] == MP3[:100]
