"""Piper's voices."""

import json
import logging
import math
from pathlib import Path

from piper import PiperConfig, PiperVoice, SynthesisConfig

from newsdial.errors import Problem
from newsdial.sound import Sound
from newsdial.tts.network import Network
from newsdial.tts.shaping import hastened, joined, trimmed

# Words a minute on news text at each length scale; both voices measure the same. Below 0.8 they slur, so the
# nearest of these is used and the sound is stretched the rest of the way.
_RATES = {1.3: 134, 1.0: 163, 0.8: 188}
# A letter alone is unlike anything that the voices were trained on. It is clearest with no randomness.
_SPELLING = SynthesisConfig(length_scale=1.0, noise_scale=0.0, noise_w_scale=0.0)
_SENTENCE_GAP = 0.25  # seconds


class NeuralVoice:
    def __init__(self, model: Path) -> None:
        logging.getLogger("piper").setLevel(logging.ERROR)  # it warns of each foreign sound that it skips
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            network = Network(model)
        except Exception as error:  # the libraries raise every kind
            raise Problem("Its model does not load. Run newsdial setup to mend it.") from error
        self._piper = PiperVoice(network, config)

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
