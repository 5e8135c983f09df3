"""Piper's voices."""

import json
import logging
import math
from pathlib import Path

import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from newsdial.errors import Problem
from newsdial.sound import Sound
from newsdial.tts.shaping import hastened, joined, trimmed

# Words a minute on news text at each length scale; both voices measure the same. Below 0.8 they slur, so the
# nearest of these is used and the sound is stretched the rest of the way.
_RATES = {1.3: 134, 1.0: 163, 0.8: 188}
# A letter alone is unlike anything that the voices were trained on. Slow and without chance, it comes out clear.
_SPELLING = SynthesisConfig(length_scale=1.3, noise_scale=0.0, noise_w_scale=0.0)
_SENTENCE_GAP = 0.25  # seconds


class NeuralVoice:
    def __init__(self, model: Path) -> None:
        logging.getLogger("piper").setLevel(logging.ERROR)  # it warns of each foreign sound that it skips
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            session = onnxruntime.InferenceSession(model, _options(), providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise Problem("Its model is damaged. Run newsdial setup to mend it.") from error
        self._piper = PiperVoice(session, config)

    def say(self, words: str, words_per_minute: int) -> Sound:
        scale = min(_RATES, key=lambda scale: abs(math.log(_RATES[scale] / words_per_minute)))
        sound = self._synthesised(words, SynthesisConfig(length_scale=scale))
        return hastened(sound, words_per_minute / _RATES[scale])

    def spell(self, letter: str) -> Sound:
        return self._synthesised(f"{letter},", _SPELLING)

    def close(self) -> None:
        """The model is freed with this object."""

    def _synthesised(self, words: str, config: SynthesisConfig) -> Sound:
        try:
            chunks = list(self._piper.synthesize(words, config))
        except Exception as error:
            raise Problem("It failed while speaking.") from error
        return joined([trimmed(Sound(chunk.audio_float_array, chunk.sample_rate)) for chunk in chunks], _SENTENCE_GAP)


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 2
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the recogniser needs those cycles
    options.enable_mem_pattern = False  # no two sentences have the same shape
    options.log_severity_level = 4
    return options
