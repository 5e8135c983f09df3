import numpy as np
import pytest

from benchmarks.talking.acoustics import Acoustics, Air, reverberant
from newsdial.audio.echo_detection import echo_match
from newsdial.audio.frames import FRAME, FRAME_SECONDS, decibels, joined
from newsdial.audio.frontend import AudioFrontEnd
from newsdial.audio.playback_buffer import PlaybackPosition
from newsdial.sound import SPEECH_RATE
from tests.audio.voices import reading, said

ROOMS = {
    "plain copy": Acoustics(-6),
    "reverberant": Acoustics(0, reverberant()),
    "late": Acoustics(0, reverberant(), delay=0.25),
    "clipping": Acoustics(0, reverberant(), clipping=0.3),
    "drifting": Acoustics(0, reverberant(), drift=100),
}


def hear(acoustics, played, mouth=None, frontend=None):
    air, frontend = Air(acoustics), frontend or AudioFrontEnd()
    mouth = np.zeros_like(played) if mouth is None else mouth
    pairs = zip(played.reshape(-1, FRAME), mouth.reshape(-1, FRAME), strict=True)
    return [frontend.hear(air.microphone(out) + spoken, out, PlaybackPosition()) for out, spoken in pairs]


def placed(samples, at, length):
    return np.pad(samples, (round(at * SPEECH_RATE), round(length * SPEECH_RATE)))[: round(length * SPEECH_RATE)]


def voiced(frames):
    return [(number + 1) * FRAME_SECONDS for number, frame in enumerate(frames) if frame.voice]


def removed(frames):
    return decibels(joined(f.microphone for f in frames)) - decibels(joined(f.cleaned for f in frames))


@pytest.mark.parametrize("room", ROOMS)
def test_its_own_reading_is_not_a_voice_but_a_word_said_over_it_is(room):
    frames = hear(ROOMS[room], reading(12), placed(said("stop").samples, 11, 12))
    assert removed(frames[400:550]) > 10
    assert 11 < voiced(frames)[0] < 11.3
    assert not any(frame.stubborn_echo for frame in frames)


@pytest.mark.parametrize(("gain_db", "is_voice"), [(-12, True), (-34, False)])
def test_speech_as_faint_as_what_cancelling_leaves_does_not_break_off_the_reading(gain_db, is_voice):
    played = np.pad(reading(9.5), (0, SPEECH_RATE // 2))
    mouth = placed(said("six").samples * 10 ** (gain_db / 20), 9.55, 10)
    assert bool(voiced(hear(ROOMS["plain copy"], 2 * played, mouth.astype(np.float32)))) == is_voice


def test_a_word_said_over_the_reading_is_left_intact():
    mouth = placed(said("stop").samples, 9, 10)
    heard = joined(frame.cleaned for frame in hear(ROOMS["reverberant"], reading(10), mouth))
    word = slice(9 * SPEECH_RATE, round(9.3 * SPEECH_RATE))
    assert decibels(mouth[word]) - decibels((heard - mouth)[word]) > 10


def test_the_canceller_recovers_when_a_dropout_shifts_the_echo():
    frontend = AudioFrontEnd()
    hear(Acoustics(-6), reading(8), frontend=frontend)
    assert removed(hear(Acoustics(-6, delay=0.11), reading(6), frontend=frontend)[200:]) > 12


@pytest.mark.parametrize("slide", [-20, 3, 11.5])
def test_a_reply_after_a_silence_is_no_voice_though_the_echo_has_slid_by_some_samples(slide):
    frontend = AudioFrontEnd()
    hear(Acoustics(-6, delay=0.04), np.pad(reading(8), (0, 5 * SPEECH_RATE)), frontend=frontend)
    frames = hear(Acoustics(-6, delay=0.04 + slide / SPEECH_RATE), reading(1), frontend=frontend)
    assert removed(frames[:25]) > 12
    assert not voiced(frames)


def test_an_echo_too_late_to_cancel_is_reported_with_its_delay():
    delays = [f.stubborn_echo for f in hear(Acoustics(0, reverberant(), delay=0.8), reading(9)) if f.stubborn_echo]
    assert delays == [pytest.approx(0.8, abs=0.03)]


def test_the_end_of_speech_is_noticed_at_once():
    speech = said("any news about the ferry")
    times = voiced(hear(Acoustics(), np.zeros(4 * SPEECH_RATE, np.float32), placed(speech.samples, 1, 4)))
    assert times[-1] == pytest.approx(1 + speech.seconds, abs=0.1)


def test_a_word_is_still_heard_after_a_long_stretch_of_noise_and_the_noise_is_not():
    noisy = Acoustics(noise=np.random.default_rng(1).normal(0, 0.025, 99_999).astype(np.float32))
    times = voiced(hear(noisy, np.zeros(32 * SPEECH_RATE, np.float32), placed(said("next").samples, 30, 32)))
    assert 30 < times[0] <= times[-1] < 30.7


def test_an_echo_is_like_what_was_played_and_other_speech_is_not():
    played = reading(3)
    echo = joined(frame.microphone for frame in hear(Acoustics(0, reverberant(), 0.6, clipping=0.2), played))
    assert echo_match(echo[-16000:], played).score > 0 > echo_match(said("go back").samples, played).score
