"""A reply as a stream of sounds: speech, pauses, earcons and recordings, each made only when it is asked for."""

import re
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

import numpy as np

from newsdial.audio.frames import joined
from newsdial.dialogue.nlg import genre_news, say
from newsdial.dialogue.reply import Action, Line, Progress, Recording, Reply
from newsdial.errors import Problem
from newsdial.language import phrase, word_list
from newsdial.names import known_names
from newsdial.news.bulletins import Recordings
from newsdial.settings import Settings
from newsdial.sound import SPEECH_RATE, Samples, Sound, silence
from newsdial.tts.shaping import at_volume, time_stretched
from newsdial.tts.voices import pause_before

Earcon = Literal["listening", "asleep", "story", "error"]

# Notes as (hertz, seconds). They differ in contour and rhythm as well as pitch, which not every ear can place.
_TUNES: dict[Earcon, tuple[tuple[float, float], ...]] = {
    "listening": ((660, 0.07), (990, 0.11)),
    "asleep": ((784, 0.1), (587, 0.1), (392, 0.18)),
    "story": ((1175, 0.08),),
    "error": ((262, 0.12), (0, 0.05), (262, 0.12)),
}

_CLOSING: dict[Action, Earcon] = {Action.GREET: "listening", Action.ERROR: "error"}  # an earcon never delays the words
# Set by hand; benchmarks.reply_gap shows the effect.
AHEAD = 4.0  # seconds of sound to keep ready: more than a long sentence takes to render
_FIRST_STALL, _STILL_STALLED = 1.5, 10.0  # seconds of silence before it says that a recording is late, and again
_POLL = 0.02
_CLAUSE_GAP = 0.08  # seconds
_SHORT_OPENING, _LONGEST_OPENING = 4, 6  # words; a neural voice takes about 30 ms for each
_CLAUSE_END = re.compile(r"[^\d\s][,;:]$")
_PHRASE_OPENERS = word_list("prose.phrase_openers")
_CARRIERS = word_list("prose.carriers")


def earcon(name: Earcon) -> Sound:
    return Sound(joined(_note(*note) for note in _TUNES[name]), SPEECH_RATE)


def _note(hertz: float, seconds: float) -> Samples:
    time = np.arange(round(seconds * SPEECH_RATE)) / SPEECH_RATE
    tone = np.sin(2 * np.pi * hertz * time) + 0.3 * np.sin(4 * np.pi * hertz * time)  # small loudspeakers have no bass
    note: Samples = (0.2 * tone * np.minimum(time / 0.005, 1) * (1 - time / seconds)).astype(np.float32)
    return note


class TextToSpeech(Protocol):
    def render(self, text: str, settings: Settings, letters: bool = False) -> Sound: ...


@dataclass(frozen=True)
class Clip:
    """A sound, and how far through the reply the listener is once it has been played."""

    sound: Sound
    reaches: Progress | None = None  # None for a pause, an earcon or a notice
    pace: float = 1.0  # seconds of the line for each second of the sound
    notice: str = ""  # the one that it says


@dataclass(frozen=True)
class ReplyRenderer:
    """Gives lazy streams of clips. Making a clip is slow, so draw on them off the loop's thread."""

    voice: TextToSpeech
    settings: Settings
    recordings: Recordings | None = None
    listening_gap: float = 0.0
    cancelled: threading.Event = field(default_factory=threading.Event)  # ends any wait for a recording

    def reply(self, reply: Reply, start: Progress) -> Iterator[Clip]:
        for number, line in enumerate(reply.lines[start.lines :], start.lines):
            opening = number == start.lines
            if not opening:
                yield from self._pause(line, between_stories=reply.action not in (Action.LIST, Action.CLARIFY))
            if line.recording:
                yield from self._recording(line.recording, number, start.seconds if opening else 0.0)
            else:
                yield from self._spoken(line, number, quick=opening)
        if reply.action in _CLOSING and start.lines < len(reply.lines):
            yield from self.chime(_CLOSING[reply.action])

    def notice(self, text: str) -> Iterator[Clip]:
        yield Clip(self.voice.render(text, self.settings), notice=text)
        yield Clip(silence(pause_before("paragraph", self.settings)))

    def chime(self, name: Earcon) -> Iterator[Clip]:
        if self.settings.earcons:
            yield Clip(at_volume(earcon(name), self.settings.volume))

    def _pause(self, line: Line, between_stories: bool) -> Iterator[Clip]:
        seconds = pause_before(line.opens, self.settings)
        if line.opens == "story" and between_stories and self.settings.earcons:
            yield Clip(silence(seconds / 2))
            yield from self.chime("story")
            seconds /= 2
        yield Clip(silence(max(seconds, self.listening_gap if line.opens else 0.0)))

    def _spoken(self, line: Line, number: int, quick: bool) -> Iterator[Clip]:
        first, rest = opening_clause(line.text) if quick and not line.letters else (line.text, "")
        sound = self.voice.render(first, self.settings, line.letters)
        if rest:
            yield Clip(sound, Progress(number, sound.seconds))
            yield Clip(silence(_CLAUSE_GAP))
            sound = self.voice.render(rest, self.settings)
        yield Clip(sound, Progress(number + 1))

    def _recording(self, recording: Recording, number: int, seconds: float) -> Iterator[Clip]:
        speed = min(max(self.settings.words_per_minute / Settings.words_per_minute, 0.8), 2.0)
        for sound in _as_it_arrives(self._decoded(recording.path, recording.start + seconds), self.cancelled):
            if sound is None:
                yield from self.notice(phrase("wait.recording"))
            else:
                seconds += sound.seconds
                yield Clip(
                    at_volume(time_stretched(sound, speed), self.settings.volume), Progress(number, seconds), speed
                )
        yield Clip(silence(0), Progress(number + 1))

    def _decoded(self, path: Path, start: float) -> Iterator[Sound]:
        from newsdial.audio.decoding import decoded

        assert self.recordings
        try:
            with self.recordings.open(path, self.cancelled) as file:
                yield from decoded(file, start)
        except Problem as problem:
            if not path.is_file():
                raise
            raise Problem(phrase("bulletin.try_again", problem=problem)) from problem


def _as_it_arrives(sounds: Iterator[Sound], cancelled: threading.Event) -> Iterator[Sound | None]:
    """Reads on a thread of its own, since a download can stall. None tells of a stall, and again if that lasts."""
    reader, patience = ThreadPoolExecutor(1, "decoder"), _FIRST_STALL
    try:
        while not cancelled.is_set():
            reading, stalls_at = reader.submit(next, sounds, None), time.monotonic() + patience
            while not (wait([reading], _POLL).done or cancelled.is_set()):
                if time.monotonic() > stalls_at:
                    yield None
                    stalls_at = time.monotonic() + _STILL_STALLED
            if cancelled.is_set() or (sound := reading.result()) is None:
                return
            yield sound
            patience = AHEAD + _FIRST_STALL
    finally:
        reader.shutdown(wait=False)


def opening_clause(text: str) -> tuple[str, str]:
    """Splits a line where a reader might draw breath, so that its first words can be rendered in time."""
    words = text.split()
    if not (cut := _breath(words)):
        return text, ""
    return " ".join(words[:cut]).rstrip(",;:") + ",", " ".join(words[cut:])  # the comma keeps the voice up


def render_openings(voice: TextToSpeech, settings: Settings) -> None:
    """The voice remembers short phrases, so a reply that opens with one of these starts at once."""
    replies = [say("list.opening", subject=phrase("subject.top")), say("empty.subject", subject="")]
    replies += (say("list.opening", subject=genre_news(genre.value)) for genre in known_names("GENRE"))
    for opening in (*(f"{carrier}," for carrier in _CARRIERS), *(lines[0].text for lines in replies)):
        voice.render(opening, settings)


def _breath(words: list[str]) -> int:
    if carrier := next((carrier for carrier in _CARRIERS if " ".join(words).startswith(f"{carrier} ")), ""):
        return len(carrier.split())
    cuts = range(1, min(_LONGEST_OPENING, len(words) - 2) + 1)
    clauses = [cut for cut in cuts if _CLAUSE_END.search(words[cut - 1])]
    if len(words) <= _SHORT_OPENING + 1:
        return min(clauses, default=0)
    phrases = [cut for cut in cuts[1:] if words[cut].lower() in _PHRASE_OPENERS]
    soon = [cut for cut in clauses if cut <= _SHORT_OPENING]
    return min(soon or clauses + phrases, default=_SHORT_OPENING if len(words) > _LONGEST_OPENING else 0)
