"""The doctor's checks. They try the real parts, and download no model."""

import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from importlib.util import find_spec
from queue import SimpleQueue
from shutil import disk_usage
from typing import Literal

import numpy as np

from newsdial import models
from newsdial.audio.devices import DeviceNames
from newsdial.audio.echo_detection import CANCELLED_DB, uncancelled_echo
from newsdial.audio.frames import Frame, decibels, joined
from newsdial.audio.sound_card import Report, SoundCard
from newsdial.cli.options import REFRESH_WAIT
from newsdial.cli.setup import wanted_models
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.errors import Problem, explained
from newsdial.news.newsroom import Newsroom
from newsdial.settings import Settings, SettingsFile
from newsdial.slu.decoder import load_decoder
from newsdial.sound import SPEECH_RATE, Sound
from newsdial.tts.synthesiser import Synthesiser
from newsdial.tts.voices import SYSTEM, voice_names

_ANNOUNCEMENT = "This is a test of the loudspeaker and the microphone. If you can hear me, the loudspeaker works."
_MUTED_DB, _CLIPPED_DB = -70, -3
_LEAST_ROOM = 200_000_000  # bytes
_ECHOES = {
    "none": "The microphone does not hear the loudspeaker.",
    "cancelled": "The microphone hears the loudspeaker, and I can cancel that.",
    "uncancelled": "I cannot cancel my own voice, so it is hard to interrupt me. Use headphones, turn the volume down, "
    "or set push_to_talk = true.",
}

Echo = Literal["none", "cancelled", "uncancelled"]


@dataclass(frozen=True)
class Finding:
    part: str
    verdict: Literal["fine", "advice", "fault"]
    text: str


@dataclass(frozen=True)
class SoundCheck:
    microphone: str
    loudspeaker: str
    level_db: float  # of the loudest frame heard, relative to full scale
    echo: Echo
    notices: tuple[str, ...] = ()  # named devices that were missing


def findings(args: Namespace) -> Iterator[Finding]:
    checks: dict[str, Callable[[Namespace], Iterator[Finding]]] = {
        "Settings": _settings,
        "Home": _home,
        "Models": _models,
        "Recogniser": _recogniser,
        "Decoder": _decoder,
        "Voice": _voice,
        "Sound": _sound,
        "Feeds": _feeds,
    }
    for part, check in checks.items():
        try:
            yield from check(args)
        except Exception as error:  # one part that fails must not hide the others
            yield Finding(part, "fault", explained(error))


def trial_settings(args: Namespace) -> Settings:
    """The listener's own if they can be read, with a voice that needs no download."""
    settings = Settings()
    with suppress(Problem):
        settings = SettingsFile(args.home / "settings.toml").read()
    here = [name for name in voice_names() if name == SYSTEM or models.voice(name, download=False)]
    return settings if settings.voice in here else replace(settings, voice=here[0])


def _settings(args: Namespace) -> Iterator[Finding]:
    file = SettingsFile(args.home / "settings.toml")
    file.read()
    yield Finding("Settings", "fine", f"They are in {file.path}" if file.path.exists() else "They are the usual ones.")


def _home(args: Namespace) -> Iterator[Finding]:
    try:
        args.home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=args.home).close()
    except OSError as error:
        raise Problem(f"I cannot write in {args.home}: {error.strerror}. Name another folder with --home.") from error
    if (free := disk_usage(args.home).free) < _LEAST_ROOM:
        raise Problem(f"The disk that holds {args.home} has only {free / 1e6:.0f} megabytes free. Make some room.")
    yield Finding("Home", "fine", f"I can write in {args.home}")


def _models(args: Namespace) -> Iterator[Finding]:
    for model in wanted_models(args):
        if model.is_whole(thorough=True):
            yield Finding("Models", "fine", f"I have {model.purpose}.")
        elif model.folder.exists():
            yield Finding("Models", "fault", f"My copy of {model.purpose} is damaged. Run newsdial setup.")
        else:
            verdict: Literal["advice", "fault"] = "fault" if model is models.RECOGNISER else "advice"
            yield Finding("Models", verdict, f"I do not have {model.purpose}. Run newsdial setup.")
    if not find_spec("piper"):
        yield Finding("Models", "advice", 'For natural voices, install the extra "neural", as scripts/run.py does.')


def _recogniser(args: Namespace) -> Iterator[Finding]:
    if args.asr_model or models.RECOGNISER.is_whole():
        NewsRecogniser.load(folder := models.recogniser(args.asr_model))
        yield Finding("Recogniser", "fine", f"It loads from {folder}")


def _decoder(args: Namespace) -> Iterator[Finding]:
    load_decoder(args.home)
    yield Finding("Decoder", "fine", "It loads.")


def _voice(args: Namespace) -> Iterator[Finding]:
    with Synthesiser(args.home) as synthesiser:
        synthesiser.render("Hello.", settings := trial_settings(args))
        faults = [Finding("Voice", "fault", notice) for notice in synthesiser.notices()]
    yield from faults or [Finding("Voice", "fine", f"I can speak with the voice called {settings.voice}.")]


def _sound(args: Namespace) -> Iterator[Finding]:
    settings = trial_settings(args)
    speech = Sound(np.zeros(2 * SPEECH_RATE, np.float32), SPEECH_RATE)  # with no voice, the devices can still be tried
    with suppress(Problem), Synthesiser(args.home) as synthesiser:
        speech = synthesiser.render(_ANNOUNCEMENT, replace(settings, words_per_minute=Settings.words_per_minute))
    yield from sound_findings(check_sound(settings, speech))


def sound_findings(check: SoundCheck) -> Iterator[Finding]:
    yield from (Finding("Sound", "fault", f"{notice} Plug it in, or mend the settings.") for notice in check.notices)
    yield Finding("Loudspeaker", "fine", f"I played a test on {check.loudspeaker}. If it was silent, turn it up.")
    if check.level_db < _MUTED_DB:
        remedy = "Unmute it, and let this terminal use it in the system's privacy settings."
        yield Finding("Microphone", "fault", f"I hear nothing at all from {check.microphone}. {remedy}")
        return
    if check.level_db > _CLIPPED_DB:
        yield Finding("Microphone", "advice", f"{check.microphone} is overloaded. Turn its input level down.")
    else:
        yield Finding("Microphone", "fine", f"{check.microphone} peaked at {check.level_db:.0f} decibels.")
    yield Finding("Echo", "fault" if check.echo == "uncancelled" else "fine", _ECHOES[check.echo])


def _feeds(args: Namespace) -> Iterator[Finding]:
    with Newsroom.open(args.home, args.feed, args.sample, lambda: args.now or datetime.now().astimezone()) as newsroom:
        newsroom.wait_for_refresh(REFRESH_WAIT)
        faults, outlets = newsroom.notices(), newsroom.edition.outlets
    if outlets:
        yield Finding("Feeds", "fine", f"I have stories from {', '.join(outlets)}.")
    if faults or not outlets:
        remedy = "Check the network. To see each feed, run newsdial feeds list; to drop one, newsdial feeds remove."
        yield Finding("Feeds", "fault", f"{' '.join(faults) or 'I have no stories.'} {remedy}")


def check_sound(settings: Settings, speech: Sound) -> SoundCheck:
    """Plays `speech`, which should last four seconds or more, while listening."""
    reports: SimpleQueue[Report] = SimpleQueue()
    frames = []
    with SoundCard(DeviceNames(settings.microphone, settings.loudspeaker)) as card:
        opened = card.open()
        card.report_to(reports.put)
        card.play(0, speech)
        while isinstance(frame := reports.get(), Frame) and frame.position.clip == 0:
            frames.append(frame)
    if not isinstance(frame, Frame):
        raise Problem("The sound device stopped while I was trying it. Check its cable or its battery.")
    level = max(decibels(frame.microphone) for frame in frames)
    return SoundCheck(opened.microphone, opened.loudspeaker, level, _echo(frames), opened.notices)


def _echo(frames: list[Frame]) -> Echo:
    if uncancelled_echo(frames) is not None:
        return "uncancelled"
    removed = decibels(joined(f.microphone for f in frames)) - decibels(joined(f.cleaned for f in frames))
    return "cancelled" if removed > CANCELLED_DB / 2 else "none"
