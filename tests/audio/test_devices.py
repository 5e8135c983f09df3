import sys
from types import SimpleNamespace

import pytest

from newsdial.audio.devices import open_device
from newsdial.errors import Problem


class PortAudioError(Exception):
    pass


def device(index, name, inputs, outputs, rate=48_000):
    channels = {"max_input_channels": inputs, "max_output_channels": outputs}
    return {"index": index, "name": name, "default_samplerate": float(rate), **channels}


@pytest.fixture
def plug_in(monkeypatch):
    def plug_in(*devices, busy=False):
        def stream(rate, _block, index, channels, **_):
            own = devices[index]
            if busy or rate != own["default_samplerate"] or channels < own["max_output_channels"]:
                raise PortAudioError("Device unavailable")
            return SimpleNamespace(start=lambda: None)

        streams = {"RawInputStream": stream, "RawOutputStream": stream, "PortAudioError": PortAudioError}
        default = SimpleNamespace(device={"input": 0, "output": 1})
        fake = SimpleNamespace(query_devices=lambda: devices, default=default, **streams)
        monkeypatch.setitem(sys.modules, "sounddevice", fake)

    return plug_in


LAPTOP = device(0, "Built-in Microphone", 1, 0), device(1, "Built-in Output", 0, 2, 44_100)


def test_a_device_is_chosen_by_part_of_its_name_and_opened_at_its_own_rate(plug_in):
    plug_in(*LAPTOP, device(2, "Orchard Headset", 1, 0, 8000))
    microphone, loudspeaker = open_device("microphone", "headset", print), open_device("loudspeaker", "", print)
    assert (microphone.name, microphone.rate, microphone.notices) == ("Orchard Headset", 8000, ())
    assert (loudspeaker.name, loudspeaker.rate) == ("Built-in Output", 44_100)


def test_a_named_device_that_is_unplugged_gives_way_to_the_usual_one_and_that_is_said(plug_in):
    plug_in(*LAPTOP)
    microphone = open_device("microphone", "headset", print)
    assert microphone.name == "Built-in Microphone"
    assert "called headset" in microphone.notices[0]


def test_a_missing_microphone_is_named(plug_in):
    plug_in(device(0, "Built-in Output", 0, 2))
    with pytest.raises(Problem, match="cannot find a microphone"):
        open_device("microphone", "", print)


def test_a_busy_device_is_named(plug_in):
    plug_in(*LAPTOP, busy=True)
    with pytest.raises(Problem, match=r"Built-in Output\. Device unavailable"):
        open_device("loudspeaker", "", print)
