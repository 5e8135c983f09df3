"""N-best rescoring: the paths of several decoders become one list with posteriors.

    P(W | sound)  is proportional to  (P(sound | W) P(W)) ^ _SHARPNESS

P(sound | W) is a path's acoustic score, and P(W) comes from the one language model that judges every path.
"""

import math
from collections.abc import Callable, Iterable, Sequence

from newsdial.asr.hypotheses import UNKNOWN, Hypothesis, Recognition, ScoredPath, Word
from newsdial.asr.phonetic_match import PhoneticMatcher
from newsdial.text import Words, words

Scorer = Callable[[Words], float]  # a natural log probability

# Set by hand; benchmarks.understanding shows the effect.
_SHARPNESS = 0.7  # frames are not independent, so raw scores are too sure of themselves
_DOUBT = 0.02  # the truth may be on no path at all, even when there is only one
_NAME_CREDIT = 8.0  # how much likelier today's name is than the words that a general language model put in its place
_MOST_HYPOTHESES = 12
_MATCHED_PATHS = 4  # of each decoder


def rescored(decoded: Sequence[Iterable[ScoredPath]], lm: Scorer, matcher: PhoneticMatcher) -> Recognition:
    """`decoded` holds each decoder's paths, with their acoustic scores alone."""
    rankings = [_ranked(paths, lm) for paths in decoded]
    heard = [path for ranking in rankings for path in ranking]
    variants = matcher.variants([path for ranking in rankings for path in ranking[:_MATCHED_PATHS]])
    measured = {path.texts for path in heard}  # a score that was measured is better than one that is estimated
    return nbest_of([*heard, *(path for path in variants if path.texts not in measured)], lm)


def with_names_by_sound(paths: Sequence[ScoredPath], matcher: PhoneticMatcher) -> Recognition:
    """For a decoder whose language model cannot be taken out. Its own scores stand."""
    best = {path.texts for path in paths[:1]}
    variants = (path for path in matcher.variants(paths[:_MATCHED_PATHS]) if path.texts not in best)
    return nbest_of([*paths, *(ScoredPath(path.words, path.score + _NAME_CREDIT) for path in variants)])


def nbest_of(paths: Iterable[ScoredPath], lm: Scorer = lambda _: 0.0) -> Recognition:
    best = _ranked(paths, lm)[:_MOST_HYPOTHESES]
    weights = [math.exp(_SHARPNESS * (_joint(path, lm) - _joint(best[0], lm))) for path in best]
    scale = (1 - _DOUBT) / (sum(weights) or 1)
    return Recognition(
        tuple(Hypothesis(_written(path.words), weight * scale) for path, weight in zip(best, weights, strict=True))
    )


def _ranked(paths: Iterable[ScoredPath], lm: Scorer) -> list[ScoredPath]:
    """The best-sounding path for each wording, likeliest first."""
    distinct = {path.texts: path for path in sorted(paths, key=lambda path: path.score)}
    return sorted(distinct.values(), key=lambda path: -_joint(path, lm))


def _joint(path: ScoredPath, lm: Scorer) -> float:
    return path.score + lm(path.texts)


def _written(heard: Sequence[Word]) -> tuple[Word, ...]:
    """As typed words would be written. A sound that is no word is "unk" among words, and nothing on its own."""
    if all(word.text == UNKNOWN for word in heard):
        return ()
    return tuple(part for word in heard for part in Word.spread(words(word.text), word.start, word.end))
