"""Decodes a recording as it is read, with FFmpeg: MP3, AAC, Ogg, Opus, FLAC and WAV."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby
from typing import Any, Protocol

import av
import numpy as np

from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.sound import Samples, Sound

_RATE = 48_000  # what most devices take, so that no chunk is resampled on its own
_CHUNK = 2 * _RATE  # samples
_PRE_ROLL = 1.0  # seconds; an MP3 frame draws on those before it
_OPTIONS = {
    # A playlist from a feed would have FFmpeg open other files and addresses.
    "format_whitelist": "mp3,aac,mov,ogg,flac,wav,matroska",
    "protocol_whitelist": "none",
    "fflags": "ignidx",  # or an M4A would be searched to its end for further indexes before it plays
    "analyzeduration": "500000",  # microseconds; the usual five seconds would delay a slow download's first sound
}


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...
    def seek(self, offset: int, whence: int, /) -> int: ...
    def tell(self) -> int: ...


def decoded(file: Readable, start: float = 0.0) -> Iterator[Sound]:
    """The sound from `start` seconds on, in chunks. Raises Problem if the file holds none."""
    pieces: list[Samples] = []
    length = 0
    for piece in _mono(_frames(file, start)):
        pieces.append(piece)
        length += len(piece)
        if length >= _CHUNK:
            yield Sound(np.concatenate(pieces), _RATE)
            pieces, length = [], 0
    if pieces:
        yield Sound(np.concatenate(pieces), _RATE)


def duration(file: Readable) -> float:
    return max((reached for reached, _ in _packets(file)), default=0.0)


def _frames(file: Readable, start: float) -> Iterator[av.AudioFrame]:
    for reached, packet in _packets(file):
        with suppress(av.FFmpegError):  # a spliced file has tags between its parts
            frames = packet.decode() if reached >= start - _PRE_ROLL else []
            yield from frames if reached >= start else []


def _packets(file: Any) -> Iterator[tuple[float, Any]]:
    """Each with the time at its end. They are counted, since a spliced MP3's header tells only of its first part."""
    try:
        with av.open(file, "r", options=_OPTIONS) as container:
            if not container.streams.audio:
                raise Problem(phrase("bulletin.unplayable"))
            stream, reached = container.streams.audio[0], 0.0
            tick = float(stream.time_base or 0)
            for packet in container.demux(stream):
                reached += (packet.duration or 0) * tick
                yield reached, packet
    except av.FFmpegError as error:
        raise Problem(phrase("bulletin.unplayable")) from error


def _mono(frames: Iterator[av.AudioFrame]) -> Iterator[Samples]:
    """The parts of a spliced file may differ in rate and channels, and a resampler takes only one kind."""
    for _, part in groupby(frames, key=lambda frame: (frame.rate, frame.layout.name, frame.format.name)):
        resampler = av.AudioResampler("fltp", rate=_RATE)
        for frame in chain(part, [None]):  # None flushes it
            for resampled in resampler.resample(frame):
                yield np.asarray(resampled.to_ndarray().mean(axis=0), np.float32)
