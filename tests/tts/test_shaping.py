import numpy as np
import pytest

from newsdial.settings import Settings
from newsdial.sound import Sound
from newsdial.tts.shaping import at_volume, time_stretched, trimmed
from newsdial.tts.voices import pause_before

RATE = 22050


def tone(size=0.3, seconds=1):
    return Sound((size * np.sin(2 * np.pi * 180 * np.arange(seconds * RATE) / RATE)).astype(np.float32), RATE)


@pytest.mark.parametrize("speed", [0.8, 1.5, 2.5])
def test_speed_changes_the_length_and_not_the_pitch(speed):
    sound = time_stretched(tone(seconds=2), speed)
    spectrum = np.abs(np.fft.rfft(sound.samples))
    assert sound.seconds == pytest.approx(2 / speed, abs=0.03)
    assert spectrum.argmax() / sound.seconds == pytest.approx(180, abs=3)


def test_each_step_of_volume_is_louder_and_none_clips():
    sounds = [at_volume(tone(0.6), volume).samples for volume in range(1, 11)]
    assert np.all(np.diff([samples.std() for samples in sounds]) > 0)
    assert np.abs(sounds[-1]).max() < 1


def test_silence_is_trimmed_from_both_ends():
    assert trimmed(Sound(np.pad(tone().samples, RATE), RATE)).seconds == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("length", [0, 1, 500])
def test_silence_comes_to_nothing(length):
    assert time_stretched(trimmed(Sound(np.zeros(length, np.float32), RATE)), 2).seconds == 0


def test_pauses_follow_the_structure_and_the_setting():
    usual = [pause_before(opens, Settings()) for opens in ("", "paragraph", "story")]
    assert usual == sorted(set(usual))
    assert pause_before("story", Settings(pause=2)) == 2 * usual[-1]
