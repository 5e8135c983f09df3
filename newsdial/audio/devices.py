"""Finding and opening the microphone and the loudspeaker."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from newsdial.errors import Problem
from newsdial.language import phrase

Role = Literal["microphone", "loudspeaker"]

_KINDS = {"microphone": "input", "loudspeaker": "output"}
_BLOCKS_A_SECOND = {"microphone": 50, "loudspeaker": 100}  # each callback costs CPU, and a frame needs 20 ms anyway
_LATENCY = 0.02  # seconds each way; less than this drops out


@dataclass(frozen=True)
class DeviceNames:
    """Parts of the devices' names, or empty for the system's choice."""

    microphone: str | None  # None to play without listening
    loudspeaker: str


@dataclass(frozen=True)
class DevicesOpened:
    microphone: str
    loudspeaker: str
    notices: tuple[str, ...] = ()  # named devices that were missing


@dataclass(frozen=True)
class Device:
    name: str
    rate: int
    start: Callable[[], None]
    notices: tuple[str, ...]


def open_device(role: Role, name: str, callback: Callable[..., None]) -> Device:
    """The callback gets a buffer of interleaved float32 samples, and their count for each channel.

    Each device has a stream of its own. A duplex one never catches up with the microphone after a stall.
    """
    sounddevice = _portaudio()
    usual, named = _find(sounddevice, role, name)
    notices = () if named or not name else (phrase("device.not_named", role=role, name=name),)
    device = named or usual
    opener = sounddevice.RawInputStream if role == "microphone" else sounddevice.RawOutputStream
    for rate, channels in product((48_000, round(device["default_samplerate"]), 16_000), (1, 2)):
        try:
            block = rate // _BLOCKS_A_SECOND[role]
            stream = opener(rate, block, device["index"], channels, latency=_LATENCY, callback=callback)
        except sounddevice.PortAudioError as error:
            cause = error.args[0]
        else:
            return Device(device["name"], rate, stream.start, notices)
    raise Problem(phrase("device.cannot_open", role=role, name=device["name"], cause=cause))


def _portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise Problem(phrase("device.no_portaudio")) from error
    return sounddevice


def _find(sounddevice: Any, role: Role, name: str) -> tuple[Any, Any]:
    """The system's choice, and the first device whose name holds `name`, if any does."""
    devices = [device for device in sounddevice.query_devices() if device[f"max_{_KINDS[role]}_channels"]]
    if not devices:
        raise Problem(phrase("device.missing", role=role))
    usual = (device for device in devices if device["index"] == sounddevice.default.device[_KINDS[role]])
    named = (device for device in devices if name and name.casefold() in device["name"].casefold())
    return next(usual, devices[0]), next(named, None)
