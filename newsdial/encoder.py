"""Sentence embeddings: texts that mean the same get vectors that point the same way."""

import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsdial import models

Vector = NDArray[np.float32]
WIDTH = 384
_LONGEST_TEXT = 500  # characters: a story's opening says what it is about
_LOADING = threading.Lock()


class Tokeniser:
    def __init__(self, file: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(file)).compile()

    def tokens(self, text: str) -> list[int]:
        """With the marks of its start and its end."""
        return list(self._tokenizer.encode(text, padding=None).ids)

    def text(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens)).strip()


class Transformer:
    """An ONNX model and its tokeniser, on one core. Safe on several threads."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the audio needs the other cores
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.tokeniser = Tokeniser(tokenizer)

    def run(self, tokens: list[int]) -> NDArray[Any]:
        # One text at a time: a quantised model's output depends on what else is in the batch.
        ids = np.array([tokens], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.asarray(self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0])


class SentenceEncoder:
    """MiniLM. `vector` gives a text's unit vector, and remembers recent ones."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        self._model = Transformer(model, tokenizer)
        self.vector = lru_cache(maxsize=1000)(self._vector)

    def _vector(self, text: str) -> Vector:
        return unit(self._model.run(self._model.tokeniser.tokens(text[:_LONGEST_TEXT])).mean(axis=0))


def load_encoder() -> SentenceEncoder | None:
    """The model, if it has been downloaded. A second caller waits for the first."""
    with _LOADING:
        files = models.encoder(download=False)
        return _load(*files) if files else None


_load = cache(SentenceEncoder)


def unit(vector: Vector) -> Vector:
    return (vector / np.linalg.norm(vector)).astype(np.float32)
