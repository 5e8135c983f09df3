"""Slips in typing the words of a request. Misspelt names are left for the search to mend."""

from collections.abc import Iterator

import numpy as np

from newsdial.slu.hvs.model import Model

FREQUENT = 250  # rarer words are too often one slip from some other real word


def spellings(model: Model) -> dict[str, str]:
    """What each slip should have been."""
    symbols = list(model.vocabulary)
    frequent = (symbols[w] for w in np.argsort(-model.background, kind="stable")[:FREQUENT])
    mended = {slip: word for word in frequent if word.isalpha() for slip in _slips(word)}
    mended |= {word.replace("'", ""): word for word in symbols if "'" in word and len(word) > 4}
    return {slip: word for slip, word in mended.items() if slip not in model.vocabulary}


def _slips(word: str) -> Iterator[str]:
    """Two inner letters swapped, or in a long word one left out."""
    for at in range(1, len(word) - 1):
        if len(word) > 3 or word == "the":
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        if len(word) > 7:
            yield word[:at] + word[at + 1 :]
