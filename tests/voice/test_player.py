from pathlib import Path

import numpy as np
import pytest
import soundfile

from benchmarks.talking.simulation import AtOnce
from newsdial.audio.frames import joined
from newsdial.audio.playback_buffer import PlaybackBuffer
from newsdial.dialogue.reply import Action, Line, Progress, Recording, Reply
from newsdial.news.bulletins import Recordings
from newsdial.settings import Settings
from newsdial.sound import SPEECH_RATE, Sound
from newsdial.voice.playback import PlaybackCallbacks, Player
from newsdial.voice.rendering import ReplyRenderer, opening_clause
from newsdial.voice.workers import Inbox, Worker


class Stage:
    """A player whose voice takes a second over each line, and holds a level that is the line's number in hundredths."""

    def __init__(self, reply):
        self.deck, self.inbox = PlaybackBuffer(SPEECH_RATE), Inbox()
        self.rendered, self.reports, self.ends = [], [], []
        audience = PlaybackCallbacks(
            lambda _, at: self.reports.append(at), lambda: self.ends.append("end"), self.ends.append
        )
        self.player = Player(self.deck, Worker(AtOnce(), self.inbox), audience)
        self.player.load(reply)

    def render(self, text, settings, letters=False):
        self.rendered.append(text)
        return Sound(np.full(SPEECH_RATE, int(text) / 100, np.float32), SPEECH_RATE)

    def play(self, seconds, **settings):
        self.player.play(ReplyRenderer(self, Settings(**settings), Recordings(Path())))
        return joined(self._block() for _ in range(round(seconds * 50)))

    def _block(self):
        while not self.inbox.empty():
            self.inbox.get()()
        samples, mark = self.deck.draw(320)
        self.player.follow(mark)
        return samples


def numbered(*numbers, action=Action.READ, opens=""):
    return Reply(action, tuple(Line(str(number), opens=opens) for number in numbers))


def lines_in(samples):
    return [round(level * 100) for level in dict.fromkeys(samples[160::320]) if level]


def test_each_line_is_reported_when_it_has_been_played():
    stage = Stage(numbered(1, 2))
    assert lines_in(stage.play(3)) == [1, 2]
    assert (stage.reports, stage.ends) == ([Progress(1), Progress(2)], ["end"])


def test_lines_that_were_only_rendered_do_not_count_and_it_goes_on_from_the_start_of_the_sentence():
    stage = Stage(numbered(*range(1, 21)))
    stage.play(1.8)
    stage.player.hush()
    assert 2 < len(stage.rendered) < 8
    assert stage.reports[-1] == Progress(1, pytest.approx(0.5, abs=0.03))
    assert lines_in(stage.play(0.98)) == [2]


def test_a_new_reply_leaves_nothing_of_the_old_even_if_that_was_being_rendered():
    stage = Stage(numbered(1, 2, 3))
    stage.player.play(ReplyRenderer(stage, Settings()))
    stage.player.load(numbered(9))
    assert lines_in(stage.play(3)) == [9]


@pytest.mark.parametrize(("action", "earcons", "chimes"), [("read", True, 1), ("read", False, 0), ("list", True, 0)])
def test_an_earcon_comes_between_stories_and_never_first(action, earcons, chimes):
    samples = Stage(numbered(1, 2, action=action, opens="story")).play(3.2, earcons=earcons)
    assert samples[0] == pytest.approx(0.01)
    assert (samples.min() < -0.05) == chimes


@pytest.fixture
def bulletin(tmp_path):
    """Two minutes of a tone whose pitch rises by 10 Hz each second."""
    time = np.arange(120 * SPEECH_RATE) / SPEECH_RATE
    soundfile.write(path := tmp_path / "bulletin.mp3", 0.2 * np.sin(2 * np.pi * (200 + 5 * time) * time), SPEECH_RATE)
    return path


def second_of_bulletin(samples):
    return (np.argmax(np.abs(np.fft.rfft(samples, SPEECH_RATE))) - 200) / 10


def test_a_recording_plays_from_its_bookmark_and_resumes_a_little_before_where_it_stopped(bulletin):
    stage = Stage(Reply(Action.READ, (Line("Bulletin.", recording=Recording(bulletin, start=60)),)))
    assert second_of_bulletin(stage.play(10)[8000:12000]) == pytest.approx(60.6, abs=0.2)
    stage.player.hush()
    assert stage.reports[-1] == Progress(0, pytest.approx(10, abs=0.1))
    assert second_of_bulletin(stage.play(1)[8000:12000]) == pytest.approx(68.6, abs=0.2)


def test_a_recording_follows_the_speed_and_the_volume(bulletin):
    stage = Stage(Reply(Action.READ, (Line("Bulletin.", recording=Recording(bulletin)),)))
    assert stage.play(3, words_per_minute=350, volume=5).max() == pytest.approx(0.1, abs=0.02)
    assert stage.player.progress.seconds == pytest.approx(6, abs=0.1)


def test_a_damaged_recording_is_a_fault_that_can_be_spoken(tmp_path):
    (path := tmp_path / "bulletin.mp3").write_text("<html>Not found</html>")
    stage = Stage(Reply(Action.READ, (Line("Bulletin.", recording=Recording(path)),)))
    stage.play(0.1)
    assert "cannot play that recording" in str(stage.ends[0])


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("Top stories.", "Top stories."),
        ("News on Malawi.", "News on,"),
        ("Malawi, from Harbor Radio.", "Malawi,"),
        ("Twelve rescued after a trawler sinks in a gale.", "Twelve rescued,"),
        ("Council tax bills rise faster again this coming spring.", "Council tax bills rise,"),
        ("On May 3, 2020 the old mill closed its doors for good.", "On May 3, 2020,"),
    ],
)
def test_a_long_first_line_is_cut_where_a_reader_might_breathe(line, first):
    opening, rest = opening_clause(line)
    assert opening == first
    assert f"{opening} {rest}".replace(",", "").split() == line.replace(",", "").split()
