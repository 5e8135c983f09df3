"""Speaking without listening: for a typed conversation, and for what must be said when there can be none."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Self

from newsdial import models
from newsdial.audio.devices import DeviceNames
from newsdial.audio.frames import Frame
from newsdial.audio.sound_card import Report, SoundCard
from newsdial.dialogue.nlg import as_lines
from newsdial.dialogue.reply import Action, Progress, Reply
from newsdial.errors import Problem, explained
from newsdial.news.bulletins import Recordings
from newsdial.settings import Settings, SettingsFile
from newsdial.tts.synthesiser import Synthesiser
from newsdial.tts.voices import SYSTEM, voice_names
from newsdial.voice.playback import PlaybackCallbacks, Player
from newsdial.voice.rendering import ReplyRenderer
from newsdial.voice.workers import Inbox, Worker, ignore


class OutputOnly:
    """Speaks replies from a thread of its own. Entering it raises Problem if there is no loudspeaker."""

    def __init__(
        self,
        home: Path,
        settings: Settings,
        recordings: Recordings | None = None,
        on_fault: Callable[[str], object] = ignore,
    ) -> None:
        """A fault in playback goes to `on_fault`, on another thread, and is spoken too if that can be done."""
        self._recordings, self._on_fault, self._settings = recordings, on_fault, settings
        self._is_mute = False  # playback has failed since the last reply
        self._timer = inf
        self._card, self._synthesiser = SoundCard(DeviceNames(None, settings.loudspeaker)), Synthesiser(home)
        self._inbox, self._renderer = Inbox(), ThreadPoolExecutor(1)
        self._silent = threading.Event()
        self._faults: list[str] = []
        callbacks = PlaybackCallbacks(ignore, self._silent.set, self._failed)
        self._player = Player(self._card, Worker(self._renderer, self._inbox), callbacks)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            for resource in (self._card, self._synthesiser, self._renderer):
                stack.enter_context(resource)
            self._faults += self._card.open().notices
            self._card.report_to(lambda report: self._inbox.put(lambda: self._report(report)))
            self._close = stack.pop_all().close
        self._silent.set()
        threading.Thread(target=self._serve, name="playback", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.hush()
        self._close()

    def say(self, reply: Reply, settings: Settings) -> None:
        """Replaces whatever is playing, and returns at once."""

        def start() -> None:
            self._silent.clear()
            self._settings, self._is_mute = settings, False
            if reply.sleep_after is not None:
                self._timer = time.monotonic() + (reply.sleep_after or inf)
            self._player.load(reply)
            self._player.play(ReplyRenderer(self._synthesiser, settings, self._recordings))

        self._ask(start)

    def hush(self) -> Progress:
        return self._ask(self._fall_silent)

    def wait(self) -> Progress:
        while not self._silent.wait(0.2):  # on Windows, Ctrl-C cannot end a wait that has no limit
            pass
        return self.hush()

    def notices(self) -> list[str]:
        faults, self._faults = self._faults, []
        return faults + self._synthesiser.notices()

    def _ask(self, job: Callable[[], None]) -> Progress:
        answer: Future[Progress] = Future()
        self._inbox.put(job)
        self._inbox.put(lambda: answer.set_result(self._player.progress))
        return answer.result()

    def _serve(self) -> None:
        while True:
            self._inbox.get()()

    def _report(self, report: Report) -> None:
        if time.monotonic() > self._timer:
            self._timer = inf
            self._fall_silent()
        elif isinstance(report, Frame):
            self._player.follow(report.position)
        else:
            self._fall_silent()

    def _failed(self, error: Exception) -> None:
        if self._is_mute:  # it could not even say why
            self._silent.set()
        else:
            self._is_mute = True
            self._on_fault(text := explained(error))
            self._player.explain(ReplyRenderer(self._synthesiser, self._settings), text)

    def _fall_silent(self) -> None:
        self._player.hush()
        self._silent.set()


def say_if_possible(home: Path, text: str) -> None:
    """Returns when it has been said. The caller has printed it, so a fault in the sound is passed over."""
    settings = offline_settings(home)
    with suppress(Problem), OutputOnly(home, settings) as output:
        output.say(Reply(Action.ERROR, as_lines(text)), replace(settings, earcons=False))
        output.wait()


def offline_settings(home: Path) -> Settings:
    """The listener's own if they can be read, with a voice that needs no download."""
    settings = SettingsFile(home / "settings.toml").read_or_usual()
    here = [name for name in voice_names() if name == SYSTEM or models.voice(name, download=False)]
    return settings if settings.voice in here else replace(settings, voice=here[0])
