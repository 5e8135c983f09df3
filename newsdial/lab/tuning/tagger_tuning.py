"""Tunes the transformer tagger on the labelled turns and the phrasings, some of them misheard on purpose."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import jax
import numpy as np
import optax

from newsdial.asr.g2p import dictionary
from newsdial.encoder import Tokeniser
from newsdial.lab.tuning.lora import Case, FrozenModel, Tensors
from newsdial.lab.tuning.mishearing import Mishearing
from newsdial.names import Name
from newsdial.slu.acts import Moment
from newsdial.slu.classifier_training import ANY_MOMENT, tagged_turns
from newsdial.slu.grammar.phrasings import Phrasings, read_phrasings
from newsdial.slu.grammar.sampling import SampledTurn, Sampler
from newsdial.slu.hvs.model import UNKNOWN
from newsdial.slu.lexical_classes import ENTITIES, class_names
from newsdial.slu.tagger import TaggedPart
from newsdial.slu.transformer_tagger import FRAMES, tokens_of

# Set by hand; benchmarks.conversation.experts shows the effect.
_RANK, _RATE, _DOUBT = 32, 2.5e-3, 0.02
_PASSES, _PHRASED = 5, 36_000
_MISHEARD, _RECOMBINED, _WITH_A_REMARK = 0.3, 0.5, 0.08  # shares of the turns
_LONGEST = 64  # tokens


def tune(folder: Path) -> Tensors:
    phrasings = read_phrasings(None)
    frames = sorted({line.frame for line in phrasings.lines})
    random, model, tokeniser = Random(0), FrozenModel(folder), Tokeniser(folder / "tokenizer.json")
    cases = [_case(tokeniser, moment, parts, frames) for moment, parts in _turns(phrasings, random)]
    head = np.zeros((model.config["hidden_size"], FRAMES + len(frames)), np.float32)
    adapter = model.tuned(head, [case for case in cases if len(case.tokens) <= _LONGEST], _loss, _RANK, _RATE)
    return adapter | {
        "frames": np.array(frames),
        "phrasings": np.array([line.text.encode() for line in phrasings.lines]),
    }


def _turns(phrasings: Phrasings, random: Random) -> Iterator[tuple[Moment, Sequence[TaggedPart]]]:
    """Any word of the dictionary may be a name, since tomorrow's names will be others."""
    strange, names = [word for word in dictionary() if word.isalpha() and len(word) > 3], class_names(None)
    for kind in ENTITIES:
        names[kind] += tuple(
            Name(kind, " ".join(random.sample(strange, 1 + n % 2))) for n in range(len(names[kind]) * 3 // 2)
        )
    affairs = list(phrasings.rules["AFFAIR"].words())
    sampler = Sampler(phrasings, names, (*affairs * 10, *random.sample(strange, len(affairs) * 10)))
    turns = list(_recombined(sampler.turns(_PASSES * len(phrasings.turns)), random))
    mishearing = Mishearing(phrasings.vocabulary(), random)
    for number, parts in enumerate(tagged_turns(sampler.phrased(_PHRASED), turns)):
        moment = (
            turns[number] if number < len(turns) and random.random() > ANY_MOMENT else random.choice(turns)
        ).moment
        parts = [p._replace(words=tuple(random.choice(strange) if w == UNKNOWN else w for w in p.words)) for p in parts]
        yield moment, [_misheard(part, mishearing) for part in parts] if random.random() < _MISHEARD else parts


def _recombined(turns: Sequence[SampledTurn], random: Random) -> Iterator[SampledTurn]:
    """Parts are swapped for others of their frame, so that where one ends cannot be learned by heart."""
    by_frame = defaultdict(list)
    for part in (part for turn in turns for part in turn.parts):
        by_frame[part.annotation.name].append(part)
    for turn in turns:
        parts = turn.parts
        if len(parts) > 1 and random.random() < _RECOMBINED:
            parts = tuple(random.choice(by_frame[part.annotation.name]) for part in parts)
        elif len(parts) == 1 and random.random() < _WITH_A_REMARK:
            parts = (random.choice(by_frame["NONE.remark"]), *parts)
        yield SampledTurn(turn.moment, parts)


def _misheard(part: TaggedPart, mishearing: Mishearing) -> TaggedPart:
    pairs = [
        (new, flag) for word, flag in zip(part.words, part.in_value, strict=True) for new in mishearing.heard(word)
    ]
    said, in_value = zip(*pairs, strict=True) if len(pairs) > 2 else part[:2]
    return TaggedPart(said, in_value, part.frame)


def _case(tokeniser: Tokeniser, moment: Moment, parts: Sequence[TaggedPart], frames: Sequence[str]) -> Case:
    """A word's labels stand at its first token, with its weight. The words of a long part each count for less."""
    tokens, firsts = tokens_of(tokeniser, [word for part in parts for word in part.words], moment)
    labels = np.zeros((len(tokens), 4), np.float32)
    labels[firsts] = [
        (at == 0 and number > 0, in_value, frames.index(part.frame), len(part.words) ** -0.5)
        for number, part in enumerate(parts)
        for at, in_value in enumerate(part.in_value)
    ]
    return Case(tokens, labels)


def _loss(scores: jax.Array, labels: jax.Array, mask: jax.Array) -> jax.Array:
    frame, weight = labels[..., 2], labels[..., 3]
    flags = optax.sigmoid_binary_cross_entropy(scores[..., :FRAMES], labels[..., :FRAMES]).sum(axis=-1)
    wanted = optax.smooth_labels(jax.nn.one_hot(frame, scores.shape[-1] - FRAMES), _DOUBT)
    errors: jax.Array = flags * (weight > 0) / 2 + optax.softmax_cross_entropy(scores[..., FRAMES:], wanted) * weight
    return errors.sum() / weight.sum()
