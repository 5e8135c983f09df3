from unittest.mock import Mock

import numpy as np
import pytest

from newsdial.audio.frames import FRAME, FRAME_SECONDS, Frame
from newsdial.audio.playback_buffer import PlaybackPosition
from newsdial.voice.utterance import Utterance


def frames(count, level, voice):
    samples = np.full(FRAME, level, np.float32)
    return [Frame(samples, samples, 0 * samples, voice, PlaybackPosition())] * count


def test_a_blip_just_after_a_request_does_not_take_in_the_end_of_that_request():
    utterance = Utterance([*frames(30, 0.5, True), *frames(12, 0.0, False), *frames(1, 0.1, True)], Mock)
    assert utterance.seconds == pytest.approx(FRAME_SECONDS)
    assert utterance.samples.max() == pytest.approx(0.1)
