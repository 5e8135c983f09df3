"""Fits the act classifier and the word tagger to sampled sentences, roughened so no one word is relied on."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from newsdial.slu.act_classifier import ActClassifier, features, nearest
from newsdial.slu.acts import ActType, Moment
from newsdial.slu.grammar.phrasings import act_of
from newsdial.slu.grammar.sampling import SampledTurn
from newsdial.slu.hvs.examples import Example
from newsdial.slu.hvs.model import UNKNOWN, Indices
from newsdial.slu.lexical_classes import words_in_file
from newsdial.slu.network import Weights, bags, fit, sigmoid, softmax
from newsdial.slu.tagger import TaggedPart
from newsdial.text import Words

# Set by hand; benchmarks.language shows the effect.
HIDDEN, EPOCHS = 96, 4
MIN_COUNT = 8  # of a pair of words; single words are all kept
ROUGHENED, CUT_SHORT = 0.4, 0.2  # shares of the sentences
PAIR_DROPOUT, DOUBT = 0.4, 0.02
ANY_MOMENT = 0.3  # the share of sentences that are given any moment, since anything can be said at any time
NO_FRAME = -1

_LINKS: tuple[Words, ...] = ((), (), (), ("and",), ("and",), ("and", "then"), ("then",))
_SHORT = 4  # words; half of the joined turns are of commands this short, which give the fewest clues
_NEVER_JOINED = ("NONE.talk", "NONE.noise", "LISTNEWS.bare")
_CALLS: tuple[Words, ...] = ((UNKNOWN,), ("um", UNKNOWN), ("hey", UNKNOWN), ("ok", UNKNOWN))
_ADDED_COPIES = 4  # a few samples of a new phrasing must outweigh the transformer, which has never met it


class _Case(NamedTuple):
    words: Words
    moment: Moment
    frame: int
    is_finished: bool
    is_added: bool = False


def train_classifier(
    phrased: Sequence[Example],
    added: Collection[Example],
    turns: Sequence[SampledTurn],
    known: Collection[str],
    delexicalise: Callable[[Words], Words],
) -> ActClassifier:
    """`added` are those of `phrased` that the transformer was not tuned on."""
    random = Random(0)
    examples = list(_with_moments(phrased, turns, random))
    frames = sorted({example.annotation.name for example, _ in examples})

    def ending(words: Words) -> Words:
        return tuple(nearest(symbol, known) for symbol in delexicalise(words)[-3 if len(words) < 4 else -2 :])

    cases = list(_cases(examples, set(phrased), added, frames, ending, random))
    cases += [case for case in cases if case.is_added] * _ADDED_COPIES
    described = [features(case.words, delexicalise(case.words), case.moment, known) for case in cases]
    index, inputs = bags(described, MIN_COUNT, PAIR_DROPOUT)
    wanted, flags = np.array([case.frame for case in cases]), np.array([case[-2:] for case in cases])

    def error(scores: Weights, batch: Indices) -> Weights:
        return np.hstack([_frame_error(scores[:, :-2], wanted[batch]), sigmoid(scores[:, -2:]) - flags[batch]])

    return ActClassifier(frames, index, fit((len(index), HIDDEN, len(frames) + 2), len(cases), inputs, error, EPOCHS))


def _with_moments(
    phrased: Sequence[Example], turns: Sequence[SampledTurn], random: Random
) -> Iterator[tuple[Example, Moment]]:
    """A phrasing has no moment of its own, so it borrows one from a turn with the same frame."""
    said = [(part, turn.moment) for turn in turns for part in turn.parts]
    moments = defaultdict(list)
    for part, moment in said:
        moments[part.annotation.name].append(moment)
    everywhere = [moment for _, moment in said] or [()]
    borrowed = [(example, random.choice(moments.get(example.annotation.name, everywhere))) for example in phrased]
    for example, moment in (*said, *borrowed):
        yield example, random.choice(everywhere) if random.random() < ANY_MOMENT else moment


def _cases(
    examples: Sequence[tuple[Example, Moment]],
    phrased: set[Example],
    added: Collection[Example],
    frames: list[str],
    ending: Callable[[Words], Words],
    random: Random,
) -> Iterator[_Case]:
    """The examples, and beginnings of them that do not end as any request does."""
    endings = {ending(e.words) for e, _ in examples if not e.annotation.name.startswith(ActType.NONE)}
    idle = words_in_file("function-words.txt")
    for example, moment in examples:
        words, frame = example.words, example.annotation.name
        if len(words) > 2 and random.random() < ROUGHENED:
            # Talk between people may hold any word of a request.
            for _ in range(1 + len(words) // 5 * (frame == "NONE.talk")):
                words = _roughen(words, random.choice(random.choice(examples)[0].words), random)
        # A stray "um" or "the" is NONE if nothing follows, but something may well follow.
        yield _Case(words, moment, frames.index(frame), frame != "NONE.noise", example in added)
        if len(example.words) > 1 and random.random() < CUT_SHORT:
            beginning = example.words[: random.randrange(1, len(example.words))]
            # Free talk can stop after almost any word of substance.
            is_open = beginning[-1] in idle or (example in phrased and beginning[-1] not in _valued(example))
            if is_open and ending(beginning) not in endings:
                yield _Case(beginning, moment, NO_FRAME, False)


def _valued(example: Example) -> set[str]:
    return {word for _, concept in example.annotation.flatten() for word in concept.value}


def _roughen(words: Words, stray: str, random: Random) -> Words:
    """One slip such as a speaker or a recogniser makes: a word added, doubled, garbled or lost."""
    at = random.randrange(len(words))
    word = words[at]
    slips = [(UNKNOWN, word), (stray, word), (word, word)] + [(UNKNOWN,), ()] * (len(words) > 4)
    return (*words[:at], *random.choice(slips), *words[at + 1 :])


def _frame_error(scores: Weights, frames: Indices) -> Weights:
    """The gradient of the cross-entropy, towards labels that leave a little doubt."""
    error = softmax(scores) - DOUBT / scores.shape[1]
    error[np.arange(len(frames)), frames] -= 1 - DOUBT
    return np.asarray(error * (frames != NO_FRAME)[:, None])


def tagged_turns(phrased: Sequence[Example], turns: Sequence[SampledTurn]) -> Iterator[Sequence[TaggedPart]]:
    """The turns as they were said, the phrasings alone, and turns made up by joining any two parts."""

    def tagged(example: Example) -> TaggedPart:
        valued = _valued(example) if act_of(example.annotation.name) != ActType.NONE else set()
        return TaggedPart(example.words, tuple(word in valued for word in example.words), example.annotation.name)

    def plain(words: Words) -> TaggedPart:
        return TaggedPart(words, (False,) * len(words), "NONE.remark")

    yield from (list(map(tagged, turn.parts)) for turn in turns)
    yield from ([tagged(example)] for example in phrased)
    random, examples = Random(0), (*(part for turn in turns for part in turn.parts), *phrased)
    whole = [tagged(example) for example in examples if example.annotation.name not in _NEVER_JOINED]
    short = [part for part in whole if len(part.words) <= _SHORT and not part.frame.startswith(ActType.NONE)]
    for number in range(len(whole) // 4):
        pool = whole if number % 2 else short
        link, second = plain(random.choice(_LINKS)), random.choice(pool)
        linked = TaggedPart(link.words + second.words, link.in_value + second.in_value, second.frame)
        yield [random.choice(pool), linked] if number % 12 else [plain(random.choice(_CALLS)), second]
