"""Piper with its randomness taken out, so that a spoken script sounds the same at every run."""

from dataclasses import replace

from piper import SynthesisConfig

from newsdial.sound import Sound
from newsdial.tts.neural import NeuralVoice


class SteadyVoice(NeuralVoice):
    def _synthesised(self, words: str, config: SynthesisConfig) -> Sound:
        return super()._synthesised(words, replace(config, noise_scale=0.0, noise_w_scale=0.0))
