import shutil
import subprocess

import pytest

from newsdial.asr.vosk.kaldi import VoskModel
from newsdial.conversation.news_recogniser import NewsRecogniser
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
    return VoskModel(vosk_model)


@pytest.fixture(scope="session")
def shared_recogniser(vosk_model):
    return NewsRecogniser.load(vosk_model)


@pytest.fixture(scope="session")
def recogniser(shared_recogniser):
    return shared_recogniser.adapted(TODAY)
