"""A small sentence model: texts that mean the same get vectors that point the same way."""

import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from newsdial import models

Floats = NDArray[np.float32]
WIDTH = 384
_STEPS = 320  # a stored vector is one byte a dimension; those of a unit vector stay within 127 / 320
_LONGEST = 500  # characters: a story's opening says what it is about
_LOADING = threading.Lock()


class Meaning:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the audio needs the other cores
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self.vector = lru_cache(maxsize=1000)(self._vector)

    def _vector(self, text: str) -> Floats:
        # One text at a time: a quantised model's output depends on what else is in the batch.
        ids = np.array([self._tokenizer.encode(text[:_LONGEST], padding=None).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(self._session.run(None, inputs)[0][0].mean(axis=0))


def load_meaning() -> Meaning | None:
    """The model, if it has been downloaded. A second caller waits for the first."""
    with _LOADING:
        files = models.meaning(download=False)
        return _load(*files) if files else None


_load = cache(Meaning)


def unit(vector: Floats) -> Floats:
    return (vector / np.linalg.norm(vector)).astype(np.float32)


def packed(vector: Floats) -> bytes:
    return np.clip(np.rint(vector * _STEPS), -127, 127).astype(np.int8).tobytes()


def unpacked(blobs: Sequence[bytes | None]) -> Floats:
    """One row for each blob; zeros for a story that has no vector yet."""
    blank = bytes(WIDTH)
    steps = np.frombuffer(b"".join(blob or blank for blob in blobs), dtype=np.int8).reshape(-1, WIDTH)
    return np.multiply(steps, 1 / _STEPS, dtype=np.float32)
