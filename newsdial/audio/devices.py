"""Finding and opening the microphone and the loudspeaker."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from newsdial.errors import Problem

_KINDS = {"microphone": "input", "loudspeaker": "output"}
_LATENCY = 0.02  # seconds each way; less than this drops out


@dataclass(frozen=True)
class Wanted:
    """Parts of the devices' names, or empty for the system's choice."""

    microphone: str | None  # None to play without listening
    loudspeaker: str


@dataclass(frozen=True)
class Opened:
    microphone: str
    loudspeaker: str
    notices: tuple[str, ...] = ()  # named devices that were missing


def open_stream(wanted: Wanted, callback: Callable[..., None]) -> tuple[Any, Opened]:
    """One stream serves both devices, so that each block heard is paired with the block that was played."""
    sounddevice, notices = _portaudio(), list[str]()
    loudspeaker = _choose(sounddevice, "loudspeaker", wanted.loudspeaker, notices)
    if wanted.microphone is None:
        stream = _first_that_opens(sounddevice.OutputStream, [loudspeaker], lambda *rest: callback(None, *rest))
        return stream, Opened("", loudspeaker["name"], tuple(notices))
    microphone = _choose(sounddevice, "microphone", wanted.microphone, notices)
    stream = _first_that_opens(sounddevice.Stream, [microphone, loudspeaker], callback)
    return stream, Opened(microphone["name"], loudspeaker["name"], tuple(notices))


def _portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise Problem("I have no sound, because PortAudio is missing. Install the package libportaudio2.") from error
    return sounddevice


def _choose(sounddevice: Any, role: str, name: str, notices: list[str]) -> Any:
    # Windows lists each device once for every host API, and a stream's two devices must share one.
    devices = [
        device
        for device in sounddevice.query_devices()
        if device[f"max_{_KINDS[role]}_channels"] and device["hostapi"] == sounddevice.default.hostapi
    ]
    if not devices:
        raise Problem(f"I cannot find a {role}. Plug one in, or switch it on in the system's sound settings.")
    usual = next((device for device in devices if device["index"] == sounddevice.default.device[_KINDS[role]]), None)
    named = next((device for device in devices if name and name.strip().casefold() in device["name"].casefold()), None)
    if name and not named:
        notices.append(f"I cannot find a {role} called {name}, so I am using the usual one.")
    return named or usual or devices[0]


def _first_that_opens(stream: Callable[..., Any], devices: list[Any], callback: Callable[..., None]) -> Any:
    indexes = [device["index"] for device in devices]
    settings = {"device": indexes if len(indexes) > 1 else indexes[0], "latency": _LATENCY, "callback": callback}
    own_rates = [round(device["default_samplerate"]) for device in devices]
    for rate in dict.fromkeys([48_000, *own_rates, 16_000]):
        for channels in (1, 2, (1, 2))[: len(devices) + 1]:
            try:
                return stream(samplerate=rate, blocksize=rate // 100, channels=channels, **settings)
            except _portaudio().PortAudioError as error:
                cause = error.args[0]
    names = " and ".join(dict.fromkeys(device["name"] for device in devices))
    raise Problem(f"I cannot open the sound device {names}. {cause}. Another program may be using it.")
