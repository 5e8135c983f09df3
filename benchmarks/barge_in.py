"""Talking over newsdial in a simulated room: "stop", its own echo, other people, clatter, and hesitation.

It runs on a clock of samples, so a busy machine changes nothing. The "stop" clips and the bystanders are human; the
requests are synthetic. The room's round trip is counted in the time to silence.
"""

import argparse
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np

from benchmarks import EDITION, SHARED
from benchmarks.talking.acoustics import Acoustics
from benchmarks.talking.outside import vosk_model
from benchmarks.talking.requests import NOW, fresh_requests, hesitant_requests, said
from benchmarks.talking.simulation import Simulation
from newsdial.conversation.conversation import Options, open_conversation
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.sound import SPEECH_RATE, Samples, Sound
from newsdial.tts.synthesiser import Synthesiser

ROUND_TRIP = 0.045  # seconds, of the sound device
_READ_ON = "read all the headlines without stopping"  # a briefing would leave out what has been heard
Rows = Iterator[tuple[str, str]]


def recorded(name: str | Path) -> Samples:
    return Sound.read(SHARED / "speech" / name, 600).at(SPEECH_RATE)


def clips(pattern: str, speaker: Callable[[str], str], split: str) -> list[Sound]:
    """No speaker is in both halves."""
    paths = sorted((SHARED / "speech").glob(pattern))
    half = [path for path in paths if zlib.crc32(speaker(path.stem).encode()) % 2 == (split == "report")]
    return [Sound(recorded(path), SPEECH_RATE) for path in half]


@dataclass(frozen=True)
class Trials:
    args: argparse.Namespace
    recogniser: NewsRecogniser
    synthesiser: Synthesiser

    @contextmanager
    def room(self, echo_db: float = 0, dishes: float = 0) -> Iterator[Simulation]:
        acoustics = Acoustics(echo_db, recorded(f"rooms/{self.args.room}.flac"), **self.args.flaws)
        if dishes:
            noise = recorded("noise/doing_the_dishes.flac")
            acoustics = replace(acoustics, noise=noise * dishes / noise.std())
        with tempfile.TemporaryDirectory() as home:
            options = Options(Path(home), (str(EDITION),), now=datetime.fromisoformat(NOW))
            with open_conversation(options) as conversation:
                room = Simulation(conversation, self.recogniser, self.synthesiser, acoustics)
                room.settle()
                yield room

    def stop(self) -> Rows:
        words = clips("commands/stop_*.flac", lambda stem: stem.split("_")[1], self.args.split)
        for echo_db in (0, -6):
            with self.room(echo_db) as room:
                times = [time for n, word in enumerate(words) if (time := _silenced(room, word, n)) is not None]
                understood = sum(turn.slu.transcript == "stop" for turn in room.notes.obeyed)
            yield f'Human "stop" clips that leave it silent, echo at {echo_db} dB', f"{len(times)} of {len(words)}"
            yield "Of those clips, recognised as the word", f"{understood} of {len(words)}"
            yield "Start of the word to silence, median", f"{1000 * (np.median(times) + ROUND_TRIP):.0f} ms"

    def reading(self) -> Rows:
        with self.room() as room:
            typed = interruptions = 0
            while len(room.sounds) < self.args.minutes * 60 * 50:
                room.type(_READ_ON)
                room.wait(0.1)
                typed, hushes = typed + 1, room.buffer.hushes
                room.settle(at_most=self.args.minutes * 60)
                interruptions += room.buffer.hushes - hushes
        minutes = len(room.sounds) / 3000
        yield f"Commands that it gave itself in {minutes:.0f} minutes of sound", str(len(room.notes.obeyed) - typed)
        yield "Times that it broke off and went on", str(interruptions)

    def hesitation(self) -> Rows:
        requests, cut_off = hesitant_requests(self.args.split, self.args.count), 0
        with self.room() as room:
            for request in requests:
                began, ended = _said_afresh(room, request)
                cut_off += any(time < ended for time in room.sounded(began))
        yield "Requests with a 1.7 s pause that are cut off", f"{cut_off} of {len(requests)}"

    def waiting(self) -> Rows:
        texts = fresh_requests(self.args.split)[: self.args.count]
        for name, dishes in (("a quiet room", 0.0), ("dishes at about 10 dB", 0.025)):
            with self.room(dishes=dishes) as room:
                waits = [_wait_for_answer(room, said(text, n)) for n, text in enumerate(texts)]
            median, most = 1000 * np.percentile(waits, [50, 90])
            yield f"Silence before it takes its turn in {name}, median and 90th", f"{median:.0f} and {most:.0f} ms"
            yield "Cut off; unanswered", f"{sum(wait < 0 for wait in waits)}; {waits.count(4.0)} of {len(waits)}"

    def bystanders(self) -> Rows:
        talk = clips("bystanders/*.flac", lambda stem: stem.split("-")[0], self.args.split)[: self.args.count]
        with self.room() as room:
            read_on = sum(_reads_on(room, sound) for sound in talk)
        yield "Other people's talk after which it reads on", f"{read_on} of {len(talk)}"

    def clatter(self) -> Rows:
        bursts = np.array_split(recorded("noise/doing_the_dishes.flac"), 150)[self.args.split == "report" :: 2]
        bursts = sorted(bursts, key=lambda burst: -np.abs(burst).max())[: self.args.count]
        with self.room() as room:
            read_on = sum(_reads_on(room, Sound(0.5 * burst / np.abs(burst).max(), SPEECH_RATE)) for burst in bursts)
        yield "Loud clatters after which it reads on", f"{read_on} of {len(bursts)}"


def _start_reading(room: Simulation, seconds: float) -> None:
    room.type(_READ_ON)
    room.wait(seconds)


def _silenced(room: Simulation, word: Sound, number: int) -> float | None:
    _start_reading(room, 1.5 + number * 0.37 % 3)
    began, _ = room.say(word)
    room.wait(4)
    sounds = room.sounded(began)
    return None if room.sounded(room.now - 3.8) else max(sounds, default=began) - began


def _reads_on(room: Simulation, sound: Sound) -> bool:
    _start_reading(room, 2)
    turns = len(room.notes.obeyed)
    room.say(sound)
    room.wait(4)
    return len(room.notes.obeyed) == turns and bool(room.sounded(room.now - 1.5))


def _said_afresh(room: Simulation, request: Sound) -> tuple[float, float]:
    room.type("stop")
    room.wait(0.6)
    return room.say(request)


def _wait_for_answer(room: Simulation, request: Sound) -> float:
    began, ended = _said_afresh(room, request)
    while not room.sounded(began) and room.now < ended + 4:
        room.wait(0.1)
    return min(room.sounded(began)) - ended - 0.04 if room.sounded(began) else 4.0


def main() -> None:
    trials = ("stop", "reading", "hesitation", "waiting", "bystanders", "clatter")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=trials, default=trials)
    parser.add_argument("--split", choices=("tune", "report"), default="report")
    parser.add_argument("--minutes", type=float, default=30, help="of reading aloud")
    parser.add_argument("--count", type=int, default=40, help="of requests, bystanders and clatters")
    parser.add_argument("--room", default="mit_living_room")
    flaws = {"delay": 0.15, "clipping": 0.3, "drift": 100}
    parser.add_argument("--harsh", dest="flaws", action="store_const", const=flaws, default={}, help=str(flaws))
    args = parser.parse_args()
    print("| Measure | Result |\n|---|---|")
    with tempfile.TemporaryDirectory() as home, Synthesiser(Path(home)) as synthesiser:
        runner = Trials(args, NewsRecogniser.load(Path(vosk_model())), synthesiser)
        for trial in args.only:
            for measure, result in getattr(runner, trial)():
                print(f"| {measure} | {result} |", flush=True)


if __name__ == "__main__":
    main()
