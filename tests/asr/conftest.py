import shutil
import subprocess

import pytest

from newsdial.asr.model import Model
from newsdial.conversation.ears import Ears
from newsdial.sound import Sound
from tests.asr.news import TODAY


@pytest.fixture(scope="session")
def say(tmp_path_factory):
    if not shutil.which("flite"):
        pytest.skip("needs the flite voices")
    path = tmp_path_factory.mktemp("speech") / "speech.wav"

    def spoken(text):
        subprocess.run(["flite", "-voice", "rms", "-t", text, "-o", path], check=True)
        return Sound.read(path, 60)

    return spoken


@pytest.fixture(scope="session")
def model(vosk_model):
    return Model(vosk_model)


@pytest.fixture(scope="session")
def shared_ears(vosk_model):
    return Ears(vosk_model)


@pytest.fixture
def ears(shared_ears):
    shared_ears.learn(TODAY)
    return shared_ears
