import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.audio.frames import FRAME, decibels, joined
from newsdial.audio.frontend import Framer, Resampler
from newsdial.audio.playback_buffer import PlaybackBuffer, PlaybackPosition
from newsdial.sound import SPEECH_RATE, Sound


def ramp(start, count):
    return np.arange(start, start + count, dtype=np.float32)


@given(st.lists(st.integers(0, 400), max_size=6), st.integers(1, 300))
def test_clips_are_played_whole_and_without_gaps_whatever_the_block_size(lengths, block):
    buffer = PlaybackBuffer(SPEECH_RATE)
    for clip, length in enumerate(lengths):
        buffer.play(clip, Sound(ramp(1 + sum(lengths[:clip]), length), SPEECH_RATE))
    blocks, marks = zip(*(buffer.draw(block) for _ in range(sum(lengths) // block + 2)), strict=True)
    assert list(np.trim_zeros(joined(blocks), "b")) == list(ramp(1, sum(lengths)))
    assert marks[-1] == PlaybackPosition(len(lengths), 0)


def test_hushing_fades_out_within_one_block_and_drops_the_queue():
    buffer = PlaybackBuffer(SPEECH_RATE)
    for clip in range(2):
        buffer.play(clip, Sound(np.ones(SPEECH_RATE, np.float32), SPEECH_RATE))
    assert buffer.draw(160)[1] == PlaybackPosition(0, 0.01)
    buffer.hush()
    assert np.abs(np.diff(buffer.draw(160)[0])).max() < 0.05
    assert not buffer.draw(SPEECH_RATE)[0].any()


@pytest.mark.parametrize("rate", [8000, 16000, 22050, 44100, 48000, 96000])
def test_any_sample_rate_keeps_its_pitch_and_its_length(rate):
    resampler, tone = Resampler(rate), np.sin(2 * np.pi * 1000 * np.arange(rate) / rate).astype(np.float32)
    samples = joined(resampler.resample(block) for block in np.array_split(tone, 100))
    assert len(samples) == pytest.approx(SPEECH_RATE, abs=8)
    assert np.argmax(np.abs(np.fft.rfft(samples, SPEECH_RATE))) == 1000


def test_sound_too_high_to_keep_does_not_fold_into_the_speech():
    whistle = np.sin(2 * np.pi * 13_000 * np.arange(48_000) / 48_000).astype(np.float32)
    assert decibels(Resampler(48_000).resample(whistle)) < -45


def test_the_microphone_is_never_held_up_by_a_stalled_loudspeaker():
    [(heard, played)] = Framer().heard(ramp(1, FRAME))
    assert list(heard) == list(ramp(1, FRAME))
    assert not played.any()


def test_the_two_stay_in_step_through_jitter_and_regain_it_after_the_microphone_loses_samples():
    framer, pairs = Framer(), []
    for start in range(0, 800 * FRAME, 2 * FRAME):
        framer.played(ramp(start, 2 * FRAME))
        if not 100 * FRAME <= start < 120 * FRAME:
            pairs += framer.heard(ramp(start, FRAME)) + framer.heard(ramp(start + FRAME, FRAME))
    in_step = [heard[0] == played[0] for heard, played in pairs]
    assert all(in_step[:100]) and not in_step[100] and all(in_step[-300:])
