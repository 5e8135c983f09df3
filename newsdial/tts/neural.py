"""Piper's voices."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from newsdial.sound import Sound
from newsdial.tts.shaping import hastened, joined, trimmed


class NeuralVoice:
    def __init__(self, name: str, model: Path) -> None:
        config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._piper = PiperVoice(onnxruntime.InferenceSession(model, options), config)

    def say(self, words: str, words_per_minute: int) -> Sound:
        chunks = self._piper.synthesize(words, SynthesisConfig(normalize_audio=False))
        sounds = [trimmed(Sound(chunk.audio_float_array, chunk.sample_rate)) for chunk in chunks]
        return hastened(joined(sounds or [Sound(np.zeros(0, np.float32), 22050)], 0.25), words_per_minute / 165)

    def close(self) -> None:
        pass
