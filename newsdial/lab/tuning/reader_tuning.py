"""Tunes the reader on made-up stories, with questions as listeners put them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from newsdial.encoder import Tokeniser
from newsdial.lab.tuning.lora import Case, FrozenModel, Tensors
from newsdial.lab.tuning.mishearing import Mishearing
from newsdial.language import GRAMMARS
from newsdial.news.qa.reader import ReaderInput, reader_input
from newsdial.text import words

QUESTIONS = GRAMMARS / "questions"
# Set by hand; benchmarks.conversation.answers shows the effect.
_RANK, _RATE, _PASSES = 16, 8e-4, 2
_KEPT = 0.6  # of the change; real news is read better from part of the way between the two models
_MISHEARD = 0.15  # the share of questions
_FURTHER = 0.5  # the share of an event's further reports that are read for a question in each pass
_UNRELATED = 0.08  # the share that are also asked of some other event's report
_LONGEST = 192  # tokens


class Question(NamedTuple):
    text: str
    answers: list[tuple[int, str]]  # the number of a sentence, and the words in it
    stands_alone: bool


class Event(NamedTuple):
    reports: list[dict[int, str]]  # the sentences of each, by number
    questions: list[Question]


def events() -> Iterator[Event]:
    for file in sorted(QUESTIONS.glob("*.txt")):
        for block in file.read_text("utf-8").strip().split("\n\n"):
            event = Event([], [])
            for line in block.splitlines():
                if sentence := re.fullmatch(r"(# )?(\d+) (.+)", line):
                    event.reports.extend([{}] if sentence[1] else [])
                    event.reports[-1][int(sentence[2])] = sentence[3]
                else:
                    text, *answers = (field.strip() for field in line[1:].split("|"))
                    spans = [(int(number), span) for number, _, span in (answer.partition(" ") for answer in answers)]
                    event.questions.append(Question(text, spans, line[0] == "!"))
            yield event


def tune(folder: Path) -> Tensors:
    model, tokeniser, random = FrozenModel(folder), Tokeniser(folder / "tokenizer.json"), Random(0)
    found = list(events())
    mishearing = Mishearing(
        {word for event in found for asked in event.questions for word in words(asked.text)}, random
    )
    cases = []
    for question, report, heard in (reading for _ in range(_PASSES) for reading in _readings(found, random)):
        said = words(question.text)
        said = sum(map(mishearing.heard, said), ()) if random.random() < _MISHEARD else said
        given = reader_input(tokeniser, " ".join(said) or question.text, heard, list(report.values()))
        cases.append(Case(given.tokens, _labels(tokeniser, given, list(report), question.answers)))
    head = model.weights["qa_outputs.weight"].T
    adapter = model.tuned(head, [case for case in cases if len(case.tokens) <= _LONGEST], _loss, _RANK, _RATE)
    return {name: tensor * _KEPT if name.endswith(".up") else tensor for name, tensor in adapter.items()}


def _readings(found: Sequence[Event], random: Random) -> Iterator[tuple[Question, dict[int, str], str]]:
    """A question, a report to read, and the headline that was heard if it was another's."""
    for event in found:
        for question in event.questions:
            other = random.choice(random.choice([other for other in found if other is not event]).reports)
            heard = event.reports[0][1]
            yield question, event.reports[0], ""
            yield from ((question, report, heard) for report in event.reports[1:] if random.random() < _FURTHER)
            if question.stands_alone:
                yield from ((question, report, next(iter(other.values()))) for report in event.reports)
            if random.random() < _UNRELATED:
                yield question._replace(answers=[]), other, heard


def _labels(
    tokeniser: Tokeniser, given: ReaderInput, numbers: Sequence[int], answers: Sequence[tuple[int, str]]
) -> np.ndarray:
    """[token, start or end]  Marks each right span, or the first token if there is none."""
    labels = np.zeros((len(given.tokens), 2), np.float32)
    for number, span in answers:
        if number in numbers:
            inside = given.sentences[numbers.index(number)]
            starts = [at for at in inside if span.lower() in tokeniser.text(given.tokens[at : inside.stop]).lower()]
            start = max(starts, default=inside.start)
            ends = (at for at in inside if span.lower() in tokeniser.text(given.tokens[start : at + 1]).lower())
            labels[start, 0] = labels[next(ends, inside[-1]), 1] = 1
    labels[0] = not labels.any()
    return labels


def _loss(scores: jax.Array, labels: jax.Array, mask: jax.Array) -> jax.Array:
    """Any right span will do. Each case is counted at its first token."""
    within = jnp.where(mask[..., None], scores[:, None], -1e9)
    errors = jax.nn.logsumexp(within, axis=2) - jax.nn.logsumexp(within - 1e9 * (1 - labels[:, None]), axis=2)
    is_counted = (jnp.tril(mask, -1).sum(axis=-1) == 0) & (mask * labels[:, None, :, 0]).any(axis=-1)
    return jnp.where(is_counted, errors.mean(axis=-1), 0).sum() / is_counted.sum()
