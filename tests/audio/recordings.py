"""Recordings of a tone whose pitch rises by 10 Hz each second, from 200."""

import io

import av
import numpy as np
import soundfile

KINDS = ("mp3", "ogg", "flac", "wav", "adts", "mp4")  # the last two hold AAC


def encoded(kind, seconds, start=0, rate=48_000, channels=1, **options):
    time = start + np.arange(seconds * rate) / rate
    tone, file = (0.2 * np.sin(2 * np.pi * (200 + 5 * time) * time)).astype(np.float32), io.BytesIO()
    if kind in ("adts", "mp4"):
        frame = av.AudioFrame.from_ndarray(tone[None], "flt", "mono")
        frame.rate, frame.pts = rate, 0
        with av.open(file, "w", kind, options) as container:
            stream = container.add_stream("aac", rate, layout="mono")
            container.mux([*stream.encode(frame), *stream.encode(None)])
    else:
        soundfile.write(file, np.repeat(tone[:, None], channels, axis=1), rate, format=kind)
    return file.getvalue()


def second_of(sound):
    """How far into the tone its first quarter of a second is."""
    return (np.argmax(np.abs(np.fft.rfft(sound.samples[: sound.rate // 4], sound.rate))) - 200) / 10
