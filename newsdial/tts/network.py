"""A Piper network, run in two halves so that its memory does not grow with the sentence.

The first half, the planner, turns phonemes into frames. The second, the vocoder, turns frames into samples and
needs about 25 MB for each second. It looks only a few frames to each side, so it can be given a little at a time.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from newsdial.sound import Samples

_FIRST_OF_VOCODER = "dec.conv_pre.weight"
_CHUNK = 160  # frames
_REACH = 12  # frames; the vocoder's receptive field on each side


class Network:
    """Stands in for the onnxruntime session of a PiperVoice."""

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
