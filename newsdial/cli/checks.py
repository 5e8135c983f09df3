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
from newsdial.files import make_private
from newsdial.language import phrase
from newsdial.news.newsroom import Newsroom
from newsdial.settings import Settings, SettingsFile
from newsdial.slu.decoder import load_decoder
from newsdial.slu.grammar.phrasings import read_phrasings
from newsdial.sound import SPEECH_RATE, Sound
from newsdial.tts.synthesiser import Synthesiser
from newsdial.voice.output_only import offline_settings

_ANNOUNCEMENT = phrase("doctor.test")
_MUTED_DB, _CLIPPED_DB = -70, -3
_LEAST_ROOM = 200_000_000  # bytes
_ECHOES = {
    "none": phrase("doctor.echo_none"),
    "cancelled": phrase("doctor.echo_cancelled"),
    "uncancelled": phrase("doctor.echo_uncancelled"),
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


def _settings(args: Namespace) -> Iterator[Finding]:
    file = SettingsFile(args.home / "settings.toml")
    file.read()
    yield Finding(
        "Settings",
        "fine",
        phrase("doctor.settings", path=file.path) if file.path.exists() else phrase("doctor.usual_settings"),
    )


def _home(args: Namespace) -> Iterator[Finding]:
    try:
        make_private(args.home)
        tempfile.TemporaryFile(dir=args.home).close()
    except OSError as error:
        raise Problem(phrase("doctor.home_unwritable", home=args.home, cause=error.strerror)) from error
    if (free := disk_usage(args.home).free) < _LEAST_ROOM:
        raise Problem(phrase("doctor.disk_full", home=args.home, megabytes=free / 1e6))
    yield Finding("Home", "fine", phrase("doctor.home", home=args.home))


def _models(args: Namespace) -> Iterator[Finding]:
    for model in wanted_models(args):
        if model.is_whole(thorough=True):
            yield Finding("Models", "fine", phrase("doctor.model", purpose=model.purpose))
        elif model.folder.exists():
            key = "doctor.model_outdated" if model.is_outdated() else "doctor.model_damaged"
            yield Finding("Models", "fault", phrase(key, purpose=model.purpose))
        else:
            verdict: Literal["advice", "fault"] = "fault" if model is models.RECOGNISER else "advice"
            yield Finding("Models", verdict, phrase("doctor.model_missing", purpose=model.purpose))
    if not find_spec("piper_tts"):
        yield Finding("Models", "advice", phrase("doctor.no_neural"))


def _recogniser(args: Namespace) -> Iterator[Finding]:
    if args.asr_model or models.RECOGNISER.is_whole():
        NewsRecogniser.load(folder := models.recogniser(args.asr_model))
        yield Finding("Recogniser", "fine", phrase("doctor.recogniser", folder=folder))


def _decoder(args: Namespace) -> Iterator[Finding]:
    read_phrasings(args.home)
    load_decoder(args.home)
    yield Finding("Decoder", "fine", phrase("doctor.decoder"))


def _voice(args: Namespace) -> Iterator[Finding]:
    with Synthesiser(args.home) as synthesiser:
        synthesiser.render("Hello.", settings := offline_settings(args.home))
        faults = [Finding("Voice", "fault", notice) for notice in synthesiser.notices()]
    yield from faults or [Finding("Voice", "fine", phrase("doctor.voice", voice=settings.voice))]


def _sound(args: Namespace) -> Iterator[Finding]:
    settings = offline_settings(args.home)
    speech = Sound(np.zeros(2 * SPEECH_RATE, np.float32), SPEECH_RATE)  # with no voice, the devices can still be tried
    with suppress(Problem), Synthesiser(args.home) as synthesiser:
        speech = synthesiser.render(_ANNOUNCEMENT, replace(settings, words_per_minute=Settings.words_per_minute))
    yield from sound_findings(check_sound(settings, speech))


def sound_findings(check: SoundCheck) -> Iterator[Finding]:
    yield from (Finding("Sound", "fault", phrase("doctor.device_missing", notice=notice)) for notice in check.notices)
    yield Finding("Loudspeaker", "fine", phrase("doctor.loudspeaker", loudspeaker=check.loudspeaker))
    if check.level_db < _MUTED_DB:
        remedy = phrase("doctor.unmute")
        yield Finding("Microphone", "fault", phrase("doctor.muted", microphone=check.microphone, remedy=remedy))
        return
    if check.level_db > _CLIPPED_DB:
        yield Finding("Microphone", "advice", phrase("doctor.overloaded", microphone=check.microphone))
    else:
        yield Finding(
            "Microphone", "fine", phrase("doctor.microphone", microphone=check.microphone, level_db=check.level_db)
        )
    yield Finding("Echo", "fault" if check.echo == "uncancelled" else "fine", _ECHOES[check.echo])


def _feeds(args: Namespace) -> Iterator[Finding]:
    with Newsroom.open(args.home, args.feed, args.sample, lambda: args.now or datetime.now().astimezone()) as newsroom:
        newsroom.wait_for_refresh(REFRESH_WAIT)
        faults, outlets = newsroom.notices.drain(), newsroom.edition.outlets
    if outlets:
        yield Finding("Feeds", "fine", phrase("doctor.feeds", outlets=", ".join(outlets)))
    if faults or not outlets:
        remedy = phrase("doctor.mend_feeds")
        yield Finding("Feeds", "fault", f"{' '.join(faults) or phrase('doctor.no_stories')} {remedy}")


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
        raise Problem(phrase("doctor.device_stopped"))
    level = max(decibels(frame.microphone) for frame in frames)
    return SoundCheck(opened.microphone, opened.loudspeaker, level, _echo(frames), opened.notices)


def _echo(frames: list[Frame]) -> Echo:
    if uncancelled_echo(frames) is not None:
        return "uncancelled"
    removed = decibels(joined(f.microphone for f in frames)) - decibels(joined(f.cleaned for f in frames))
    return "cancelled" if removed > CANCELLED_DB / 2 else "none"
