import json
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import vosk

from newsdial import models
from newsdial.errors import Problem
from newsdial.settings import Settings
from newsdial.sound import SPEECH_RATE, Sound
from newsdial.tts.synthesiser import Synthesiser, open_voice
from newsdial.tts.voices import SYSTEM, seconds_to_say, voice_names

NEWS = (
    "The council has agreed to repair the harbour wall before the winter storms arrive, "
    "and ferry passengers should expect longer journeys until the work is finished in November."
)
needs_piper = pytest.mark.skipif(len(voice_names()) == 1, reason="needs the neural extra")


@pytest.fixture(scope="module", params=voice_names())
def voice(request):
    if request.param != SYSTEM and not models.voice(request.param):
        pytest.skip("needs the voice's model")
    return request.param


@pytest.fixture(scope="module")
def synthesiser(tmp_path_factory):
    with Synthesiser(tmp_path_factory.mktemp("home")) as synthesiser:
        yield synthesiser
        assert synthesiser.notices() == []


@pytest.fixture(scope="module")
def hear(vosk_model):
    model = vosk.Model(str(vosk_model))

    def hear(sound, choices):
        recogniser = vosk.KaldiRecognizer(model, SPEECH_RATE, json.dumps(choices))
        recogniser.AcceptWaveform((np.pad(sound.at(SPEECH_RATE), 3200) * 30000).astype(np.int16).tobytes())
        return json.loads(recogniser.FinalResult())["text"]

    return hear


@pytest.mark.parametrize("rate", [120, 175, 450])
def test_a_voice_keeps_to_the_rate(synthesiser, voice, rate):
    settings = Settings(voice=voice, words_per_minute=rate)
    assert synthesiser.render(NEWS, settings).seconds == pytest.approx(seconds_to_say(NEWS, settings), rel=0.2)


def test_speech_begins_at_once_and_keeps_its_first_word(synthesiser, voice, hear):
    sound = synthesiser.render("No survivors were found.", Settings(voice=voice, volume=10))
    assert 0.01 < np.abs(sound.samples[: sound.rate // 10]).max() <= np.abs(sound.samples).max() < 1
    assert hear(sound, ["no survivors were found", "survivors were found"]) == "no survivors were found"


def test_every_letter_is_clear_at_any_speed(synthesiser, voice, hear):
    sound = synthesiser.render("L, Y, E, L, L.", Settings(voice=voice, words_per_minute=450), letters=True)
    assert hear(sound, list("aeilmorsuy")) == "l y e l l"


def test_nothing_to_say_is_no_sound(synthesiser, voice):
    assert synthesiser.render("🎉 ...", Settings(voice=voice)).seconds == 0


class FakeVoice:
    def __init__(self, broken=False):
        self.said, self.closed, self.broken = [], False, broken
        self.busy, self.go_on = threading.Event(), threading.Event()

    def say(self, words, words_per_minute):
        if self.broken:
            raise Problem("It broke.")
        if words == "Slow.":
            self.busy.set()
            self.go_on.wait()
        self.said.append(words)
        return Sound(np.ones(100, np.float32), SPEECH_RATE)

    def close(self):
        self.closed = True


@pytest.fixture
def fakes():
    return {name: FakeVoice() for name in voice_names()}


@pytest.fixture
def faked(tmp_path, fakes):
    return Synthesiser(tmp_path, lambda name: fakes.get(name) or open_voice(name))


def test_a_phrase_is_rendered_once_however_much_is_read_between(faked, fakes):
    for number in range(50):
        faked.render("Ready.", Settings(volume=1 + number % 10))
        faked.render(f"{NEWS} {number}", Settings())
    assert fakes[voice_names()[0]].said.count("Ready.") == 1


def test_a_reply_does_not_wait_for_a_long_sentence(faked, fakes):
    best = fakes[voice_names()[0]]
    with ThreadPoolExecutor() as threads:
        threads.submit(faked.render, "Slow.", Settings())
        best.busy.wait()
        try:
            threads.submit(faked.render, "Quick.", Settings()).result(timeout=20)
        finally:
            best.go_on.set()
    assert best.said == ["Quick.", "Slow."]


@needs_piper
def test_a_voice_that_fails_gives_way_with_one_notice(faked, fakes):
    for name in models.VOICES:
        fakes[name].broken = True
    faked.render("One.", Settings())
    faked.render("Two.", Settings())
    assert fakes[SYSTEM].said == ["One.", "Two."]
    assert faked.notices() == ["I cannot use the voice ljspeech. It broke."]
    assert faked.notices() == []


@needs_piper
def test_only_one_voice_stays_loaded(faked, fakes):
    faked.render("One.", Settings(voice="John"))
    faked.render("One.", Settings(voice=SYSTEM))
    assert (fakes["john"].closed, fakes[SYSTEM].closed) == (True, False)


def test_an_unknown_voice_is_named(faked):
    assert faked.render("One.", Settings(voice="hal")).seconds
    assert "voice hal" in faked.notices()[0]


def test_with_no_voice_it_says_why_and_recovers_later(faked, fakes):
    for fake in fakes.values():
        fake.broken = True
    with pytest.raises(Problem, match="It broke"):
        faked.render("One.", Settings())
    fakes[SYSTEM].broken = False
    assert faked.render("One.", Settings()).seconds
