"""From the paths of two decoders to one N-best list with posteriors."""

import math
from collections.abc import Callable, Iterable, Sequence

from newsdial.asr.hypotheses import Hypothesis, Recognition, Word
from newsdial.asr.ngrams import Words
from newsdial.asr.recogniser import UNKNOWN, Alternative
from newsdial.text import words

Scorer = Callable[[Words], float]

_VOSK_WEIGHT = 0.9  # of the language model in a path's score
_SHARPNESS = 0.7  # frames are not independent, so raw scores are too sure of themselves
_DOUBT = 0.02  # the truth may be on no path at all, even when there is only one
_MOST_HYPOTHESES = 12


def acoustic(paths: Iterable[Alternative], language_model: Scorer) -> list[Alternative]:
    """With the score of the language model that found them taken out."""
    return [Alternative(path.words, path.score - _VOSK_WEIGHT * language_model(path.texts)) for path in paths]


def ranked(paths: Iterable[Alternative], prior: Scorer) -> list[Alternative]:
    """The best-sounding path for each wording, likeliest first."""
    distinct = {path.texts: path for path in sorted(paths, key=lambda path: path.score)}
    return sorted(distinct.values(), key=lambda path: -_joint(path, prior))


def recognition(paths: Iterable[Alternative], prior: Scorer = lambda _: 0.0) -> Recognition:
    best = ranked(paths, prior)[:_MOST_HYPOTHESES]
    weights = [math.exp(_SHARPNESS * (_joint(path, prior) - _joint(best[0], prior))) for path in best]
    scale = (1 - _DOUBT) / (sum(weights) or 1)
    return Recognition(
        tuple(Hypothesis(_written(path.words), weight * scale) for path, weight in zip(best, weights, strict=True))
    )


def _joint(path: Alternative, prior: Scorer) -> float:
    return path.score + prior(path.texts)


def _written(heard: Sequence[Word]) -> tuple[Word, ...]:
    """As typed words would be written. A sound that is no word is "unk" among words, and nothing on its own."""
    if all(word.text == UNKNOWN for word in heard):
        return ()
    return tuple(part for word in heard for part in Word.spread(words(word.text), word.start, word.end))
