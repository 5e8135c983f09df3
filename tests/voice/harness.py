"""The real loop, floor, interpreter, decoder, dialogue and stores, on a fake clock.

Only the edges are made up: a recogniser and a voice that carry words as numbers, and a newsroom whose tasks the
test finishes. A worker does nothing until it is told to, so its jobs end as late as a test likes.
"""

import sqlite3
from collections import deque
from concurrent.futures import Executor, Future
from contextlib import closing
from dataclasses import replace
from itertools import groupby

import numpy as np

from benchmarks.talking.simulation import AtOnce, Notes
from newsdial.asr.hypotheses import Hypothesis, Recognition, Word
from newsdial.audio.frames import FRAME, FRAME_SECONDS, Frame
from newsdial.audio.playback_buffer import PlaybackBuffer
from newsdial.cli.keys import Keyboard
from newsdial.conversation.conversation import Conversation
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.conversation.profile_store import ProfileStore
from newsdial.conversation.tasks import Tasks
from newsdial.dialogue.policy import RulePolicy
from newsdial.errors import Notices
from newsdial.news.bulletins import Recordings
from newsdial.news.stories import Query
from newsdial.sound import SPEECH_RATE, Sound
from newsdial.text import words
from newsdial.voice.events import Typed
from newsdial.voice.loop import Loop, Stages, Threads
from tests.news.made_up import NOW

ARTICLE = ("The page says a good deal more.", "And then it ends.")
NAMES_TO_LEARN = {"dorvanek"}  # heard only when the news has them
COUGH = "~"
_VOCABULARY = [COUGH]
_WORD_FRAMES = 12
_SILENCE = np.zeros(FRAME, np.float32)


class LateWorker(Executor):
    def __init__(self):
        self.jobs, self.stalled = deque(), False

    def submit(self, job, /, *args):
        self.jobs.append((future := Future(), job, args))
        return future

    def step(self, number=0):
        future, job, args = self.jobs[number]
        del self.jobs[number]
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job(*args))
            except Exception as error:
                future.set_exception(error)


class NumberRecogniser:
    """Each word is a run of samples that hold its number."""

    def __init__(self, names=frozenset()):
        self.names, self.samples = names, []

    def biased(self, lists):
        return NumberRecogniser({word for name in lists.subjects.names for word in name})

    def listen(self, turn):
        return NumberRecogniser(self.names)

    spot = listen

    def feed(self, samples):
        self.samples.extend(samples[FRAME // 2 :: FRAME])

    def finish(self):
        heard, at = [], 0
        for level, run in groupby(self.samples):
            start, at = at, at + len(list(run))
            if (number := round(level * 1000) - 1) > 0:
                word = _VOCABULARY[number]
                word = "door" if word in NAMES_TO_LEARN - self.names else word
                heard.append(Word(word, start * FRAME_SECONDS, at * FRAME_SECONDS))
        return Recognition((Hypothesis(tuple(heard), 0.98),))


class NumberVoice:
    """Each text is a level that tells which it is."""

    def __init__(self):
        self.texts, self.fault = [], None

    def render(self, text, settings, letters=False):
        if self.fault:
            raise self.fault
        self.texts.append(text)
        seconds = min(0.4 * len(text.split()), 1.6)
        return Sound(np.full(round(seconds * SPEECH_RATE), 1000 + len(self.texts), np.float32), SPEECH_RATE)

    def notices(self):
        return []


class ScriptedNewsroom:
    is_sample, is_fixed, has_reader, catalogue = False, True, True, ()

    def __init__(self, home, snapshot, recording):
        self.snapshot, self.notices = snapshot, Notices()
        self.recordings, self._recording = Recordings(home / "bulletins"), recording
        self.pages = {}

    @property
    def edition(self):
        return self.snapshot.edition

    def subscribed(self):
        return ()

    def article(self, story):
        return self.pages.get(story.id)

    def fetch_article(self, story, cancelled):
        return self.pages.setdefault(story.id, ARTICLE)

    def fetch_bulletin(self, outlet, cancelled):
        return replace(self.edition.search(Query()).stories[0], title="News at nine"), self._recording

    def wait_for_news(self, seconds, cancelled):
        self.snapshot = replace(self.snapshot, is_overdue=False)

    def forget_fetched(self):
        self.pages.clear()

    def stop_fetching(self):
        pass


class Harness:
    def __init__(self, home, snapshot, decoder, repertoire, recording):
        self.home, self.notes, self.voice = home, Notes(), NumberVoice()
        self.newsroom = ScriptedNewsroom(home, snapshot, recording)
        self.dialogue, self.renderer, self.biasing, self.network = (LateWorker() for _ in range(4))
        self.profile = ProfileStore(home, self.newsroom)
        tasks = Tasks(self.newsroom, self.network)
        self.conversation = Conversation(home, self.newsroom, self.profile, tasks, decoder, RulePolicy(), lambda: NOW)
        self.buffer = PlaybackBuffer(SPEECH_RATE)
        stages = Stages(self.conversation, NewsRecogniser(NumberRecogniser(), repertoire), self.voice, self.buffer)
        self.loop = Loop(stages, Threads(self.dialogue, self.renderer, self.biasing, AtOnce()), self.notes)
        self.keyboard = Keyboard(lambda _: None)
        self.microphone = np.full(FRAME, 1e-4, np.float32)
        self.now = self.last_sound = 0.0
        self.said = []  # each text that has begun to sound, in order
        self.on_speech = lambda text: None
        self._sounding = None
        self.loop.begin()

    @property
    def state(self):
        return self.loop.floor.state

    @property
    def aloud(self):
        """With no commas, as a first line may be cut in two at one."""
        return " ".join(self.said).replace(",", "")

    def stored(self, which):
        with closing(sqlite3.connect(self.home / "listener.sqlite")) as store:
            return {topic for (topic,) in store.execute("SELECT topic FROM topics WHERE list = ?", [which])}

    def say(self, text, then=0.4):
        for word in (COUGH,) if text == COUGH else words(text):
            if word not in _VOCABULARY:
                _VOCABULARY.append(word)
            for _ in range(_WORD_FRAMES):
                self._frame(np.full(FRAME, (_VOCABULARY.index(word) + 1) / 1000, np.float32))
        self.wait(then)

    def press(self, key):
        self.loop.handle(self.keyboard.press(key))

    def type(self, text):
        self.loop.handle(Typed(text))

    def wait(self, seconds):
        for _ in range(round(seconds / FRAME_SECONDS)):
            self._frame(None)

    def hear_it_out(self):
        """Until it has been silent for a while. Gives what it said meanwhile."""
        self.said, self.last_sound = [], self.now
        while self.now - self.last_sound < 1.5:
            self.wait(0.1)
        return self.aloud

    def is_silent_for(self, seconds):
        began = self.now
        self.wait(seconds)
        return self.last_sound <= began

    def finish_downloads(self, newest_first=False):
        while self.network.jobs:
            self.network.step(-1 if newest_first else 0)

    def work(self):
        workers = [worker for worker in (self.renderer, self.biasing, self.dialogue) if not worker.stalled]
        while not self.loop.inbox.empty() or any(worker.jobs for worker in workers):
            while not self.loop.inbox.empty():
                self.loop.inbox.get()()
            for worker in workers:
                if worker.jobs:
                    worker.step()

    def _frame(self, voice):
        self.work()
        played, position = self.buffer.draw(FRAME)
        self.now += FRAME_SECONDS
        self._note(played[FRAME // 2])
        cleaned = _SILENCE if voice is None else voice
        self.loop.report(Frame(self.microphone, cleaned, _SILENCE, voice is not None, position))

    def _note(self, level):
        number = round(level) - 1001 if level > 1000 and level == round(level) else None
        if number is not None and number != self._sounding:
            self.said.append(self.voice.texts[number])
            self.on_speech(self.said[-1])
        if level:
            self.last_sound = self.now
        self._sounding = number
