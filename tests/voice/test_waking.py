"""Waking, in a simulated room with the real recogniser."""

import pytest

from benchmarks.talking.acoustics import Acoustics
from benchmarks.talking.simulation import Simulation
from newsdial.conversation.conversation import Options, open_conversation
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.tts.synthesiser import Synthesiser
from newsdial.voice.turn_taking import FloorState
from tests.audio.voices import said


@pytest.fixture(scope="module")
def room(tmp_path_factory, vosk_model):
    home = tmp_path_factory.mktemp("home")
    with open_conversation(Options(home, sample=True)) as conversation, Synthesiser(home) as synthesiser:
        yield Simulation(conversation, NewsRecogniser.load(vosk_model), synthesiser, Acoustics())


@pytest.mark.parametrize("voice", ["rms", "slt", "awb"])
@pytest.mark.parametrize(("text", "wakes"), [("are you there", True), ("help", True), ("yes", False), ("milk", False)])
def test_only_a_listener_who_is_lost_wakes_it(room, voice, text, wakes):
    room.type("stop")
    room.wait(3)
    room.loop.floor.state = FloorState.ASLEEP
    _, ended = room.say(said(text, voice))
    room.wait(1.5)
    assert bool(room.sounded(ended)) == wakes
