"""A pretrained transformer, tuned on the labelled turns. It reads a whole turn, and knows words that they never had."""

import threading
from collections.abc import Sequence
from itertools import accumulate, chain
from pathlib import Path

import numpy as np

from newsdial import models
from newsdial.encoder import Tokeniser, Transformer
from newsdial.slu.acts import Moment
from newsdial.slu.network import Weights, softmax

FRAMES = 2  # the first of the frames' scores, after OPENS and IN_VALUE
_MOST_PIECES = 4  # of a word, so that a hundred words fit the model
_LOADING = threading.Lock()
_loaded: list[TransformerTagger] = []  # it is asked for on every path, and looking at its files is slow


class TransformerTagger:
    def __init__(self, folder: Path) -> None:
        self._model = Transformer(folder / "model.onnx", folder / "tokenizer.json")
        with np.load(str(models.TAGGER.adapter)) as saved:
            self._frames = saved["frames"].tolist()
        self.scores(("news",), ("start",))  # the first run is slow, and had better not be the listener's

    def scores(self, words: Sequence[str], moment: Moment) -> Weights:
        """[word, score]  The log odds of OPENS and of IN_VALUE, and then a score for each frame."""
        tokens, firsts = tokens_of(self._model.tokeniser, words, moment)
        return np.asarray(self._model.run(tokens)[firsts])

    def frames(self, scores: Weights) -> tuple[dict[str, float], float]:
        """For the part whose words have these scores: the probability of each frame, and how far the words disagree."""
        own = np.log(softmax(scores[:, FRAMES:]))
        shared = softmax(own.mean(axis=0))
        discord = np.sum(own.max(axis=1) - own[:, shared.argmax()])
        return dict(zip(self._frames, shared.tolist(), strict=True)), float(discord)


def tokens_of(tokeniser: Tokeniser, words: Sequence[str], moment: Moment) -> tuple[list[int], list[int]]:
    """The moment and then the words, and the place of each word's first token."""
    states = (state.partition("_")[0] for state in moment if state != "spelling")  # it was tuned on no such turn
    lead = tokeniser.tokens(" ".join(states))
    pieces = [tokeniser.tokens(word)[1:-1][:_MOST_PIECES] or lead[-1:] for word in words]
    return [*lead, *chain.from_iterable(pieces), lead[-1]], list(accumulate(map(len, pieces[:-1]), initial=len(lead)))


def tuned_phrasings() -> set[str]:
    """The text of those that it was tuned on. It cannot judge any that were added since, such as a listener's own."""
    with np.load(str(models.TAGGER.adapter)) as saved:
        return {text.decode() for text in saved["phrasings"].tolist()}


def load_transformer_tagger() -> TransformerTagger | None:
    """The model, if it has been downloaded. A second caller waits for the first."""
    with _LOADING:
        if not _loaded and (folder := models.tagger(download=False)):
            _loaded.append(TransformerTagger(folder))
        return next(iter(_loaded), None)
