"""Piper's voices."""

import json
import logging
import math
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from piper_tts import PiperConfig, PiperVoice, SynthesisConfig

from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.sound import Samples, Sound
from newsdial.tts.shaping import time_stretched, trimmed, with_gaps

# Words a minute on news text at each length scale; both voices measure the same. Below 0.8 they slur, so the
# nearest of these is used and the sound is stretched the rest of the way.
_RATES = {1.3: 134, 1.0: 163, 0.8: 188}
# A letter alone is unlike anything that the voices were trained on. It is clearest with no randomness.
_SPELLING = SynthesisConfig(length_scale=1.0, noise_scale=0.0, noise_w_scale=0.0)
_SENTENCE_GAP = 0.25  # seconds

_FIRST_OF_VOCODER = "dec.conv_pre.weight"
_CHUNK = 160  # frames
_REACH = 12  # frames; the vocoder's receptive field on each side


class NeuralVoice:
    """A `Voice` that several threads may use at once. Every failure is a Problem."""

    def __init__(self, model: Path, repeatable: bool = False) -> None:
        """A `repeatable` voice has its randomness taken out, so that it sounds the same at every run."""
        self._noise = 0.0 if repeatable else None
        logging.getLogger("piper").setLevel(logging.ERROR)  # it warns of each foreign sound that it skips
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            network = _SplitModel(model)
        except Exception as error:  # the libraries raise every kind
            raise Problem(phrase("tts.model")) from error
        self._piper = PiperVoice(network, config)

    def say(self, words: str, words_per_minute: int) -> Sound:
        scale = min(_RATES, key=lambda scale: abs(math.log(_RATES[scale] / words_per_minute)))
        sound = self._synthesised(
            words, SynthesisConfig(length_scale=scale, noise_scale=self._noise, noise_w_scale=self._noise)
        )
        return time_stretched(sound, words_per_minute / _RATES[scale])

    def spell(self, letter: str) -> Sound:
        return self._synthesised(f"{letter},", _SPELLING)

    def close(self) -> None:
        """The model is freed with this object."""

    def _synthesised(self, words: str, config: SynthesisConfig) -> Sound:
        try:
            chunks = list(self._piper.synthesize(words, config))
        except Exception as error:
            raise Problem(phrase("tts.failed")) from error
        return with_gaps(
            [trimmed(Sound(chunk.audio_float_array, chunk.sample_rate)) for chunk in chunks], _SENTENCE_GAP
        )


class _SplitModel:
    """Stands in for a PiperVoice's onnxruntime session, so that its memory does not grow with the sentence.

    The first half, the planner, turns phonemes into frames. The second, the vocoder, turns frames into samples and
    needs about 25 MB for each second. It looks only a few frames to each side, so it can be given a little at a time.
    """

    def __init__(self, path: Path) -> None:
        """Cutting the model takes a second, so the halves are kept beside it."""
        kept = (path.with_name("planner.onnx"), path.with_name("vocoder.onnx"))
        try:
            self._planner, self._vocoder = map(_session, kept)
        except Exception:  # missing or half written; onnxruntime's errors share no narrower base
            halves = _halves(path)
            self._planner, self._vocoder = map(_session, halves)
            with suppress(OSError):
                for file, half in zip(kept, halves, strict=True):
                    file.write_bytes(half)

    def run(self, _outputs: None, inputs: dict[str, Any]) -> list[Samples]:
        (frames,) = self._planner.run(None, inputs)
        return [np.concatenate([self._samples(frames, start) for start in range(0, frames.shape[2], _CHUNK)])]

    def _samples(self, frames: Samples, start: int) -> Samples:
        lead = min(start, _REACH)
        window = frames[:, :, start - lead : start + _CHUNK + _REACH]
        (samples,) = self._vocoder.run(None, {self._vocoder.get_inputs()[0].name: window})
        kept: Samples = samples.reshape(window.shape[2], -1)[lead : lead + _CHUNK].ravel()
        return kept


def _halves(path: Path) -> list[bytes]:
    import onnx

    model = onnx.load(path)
    graph = model.graph
    seam = next(node.input[0] for node in graph.node if _FIRST_OF_VOCODER in node.input)
    frames = onnx.helper.make_tensor_value_info(seam, onnx.TensorProto.FLOAT, [1, "channels", "frames"])
    graph.value_info.append(frames)
    extractor = onnx.utils.Extractor(model)
    inputs, outputs = ([value.name for value in values] for values in (graph.input, graph.output))
    return [extractor.extract_model(*ends).SerializeToString() for ends in ((inputs, [seam]), ([seam], outputs))]


def _session(model: Path | bytes) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 2
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the recogniser needs those cycles
    options.enable_mem_pattern = False  # no two sentences have the same shape
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
