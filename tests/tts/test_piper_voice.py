import shutil

import numpy as np
import onnxruntime
import pytest

from newsdial import models
from newsdial.tts.piper_voice import _SplitModel


def test_the_halves_sound_the_same_as_the_whole_even_after_damage(tmp_path):
    pytest.importorskip("onnx")
    model = shutil.copy(models.voice("ljspeech") or pytest.skip("needs the voice's model"), tmp_path / "voice.onnx")
    _SplitModel(model)
    half = tmp_path / "vocoder.onnx"
    half.write_bytes(half.read_bytes()[:1_000_000])
    phonemes = np.random.default_rng(0).integers(14, 38, (1, 160))
    inputs = {"input": phonemes, "input_lengths": np.array([160]), "scales": np.array([0, 1.3, 0], np.float32)}
    whole = onnxruntime.InferenceSession(model).run(None, inputs)[0].ravel()
    assert len(whole) > 50_000  # more than one chunk
    np.testing.assert_allclose(_SplitModel(model).run(None, inputs)[0], whole, atol=1e-4)
