"""Tries the microphone and the loudspeaker together."""

from dataclasses import dataclass
from queue import SimpleQueue
from typing import Literal

from newsdial.audio.card import Report, SoundCard
from newsdial.audio.devices import Wanted
from newsdial.audio.frames import Frame, decibels, joined
from newsdial.audio.own_voice import CANCELLED_DB, uncancelled_echo
from newsdial.errors import Problem
from newsdial.settings import Settings
from newsdial.sound import Sound

Echo = Literal["none", "cancelled", "uncancelled"]


@dataclass(frozen=True)
class SoundCheck:
    microphone: str
    loudspeaker: str
    level_db: float  # of the loudest frame heard, relative to full scale
    echo: Echo
    notices: tuple[str, ...] = ()  # named devices that were missing


def check_sound(settings: Settings, speech: Sound) -> SoundCheck:
    """Plays `speech`, which should last four seconds or more, while listening."""
    reports: SimpleQueue[Report] = SimpleQueue()
    frames = []
    with SoundCard(Wanted(settings.microphone, settings.loudspeaker)) as card:
        opened = card.open()
        card.report_to(reports.put)
        card.play(0, speech)
        while isinstance(frame := reports.get(), Frame) and frame.mark.clip == 0:
            frames.append(frame)
    if not isinstance(frame, Frame):
        raise Problem("The sound device stopped while I was trying it. Check its cable or its battery.")
    level = max(decibels(frame.microphone) for frame in frames)
    return SoundCheck(opened.microphone, opened.loudspeaker, level, _echo(frames), opened.notices)


def _echo(frames: list[Frame]) -> Echo:
    if uncancelled_echo(frames) is not None:
        return "uncancelled"
    removed = decibels(joined(f.microphone for f in frames)) - decibels(joined(f.heard for f in frames))
    return "cancelled" if removed > CANCELLED_DB / 2 else "none"
