"""Decodes a lattice into scored acts:  P(act | sound) = sum over paths W of  P(W | sound) P(act | W)."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from newsdial.asr.biasing import HANGING
from newsdial.asr.hypotheses import Recognition
from newsdial.asr.lattice import Lattice, merge
from newsdial.names import Name
from newsdial.slu import context as contextual
from newsdial.slu.acts import Act, ActType, Context, ScoredAct, Slot, SluResult, Tagged
from newsdial.slu.lexical_classes import LexicalClasses, class_names
from newsdial.slu.model_io import load
from newsdial.slu.parser import HvsParser, Parser, spellings
from newsdial.slu.slots import NONE, act_from, annotate
from newsdial.text import Words

MAX_WORDS = 50  # anything longer is not a request
MAX_PATHS = 24
NEGLIGIBLE = 0.005  # the share of the lattice's mass below which a path or a frame is left as doubt
OUT_OF_GRAMMAR = "unk"  # what a recogniser writes for speech that it has no words for
_WITH_SUBJECTS = (ActType.LISTNEWS, ActType.READNEWS, ActType.ASK, ActType.FOLLOW, ActType.MUTE, ActType.NONE)
_WHOLE_AFTER = frozenset({"going", "it", "that", "this"})
_BARE = ("LISTNEWS.bare", "NONE.talk", "NONE.noise")


def load_decoder(home: Path | None, announce: Callable[[str], object] = print) -> "LatticeDecoder":
    trained = load(home, announce)
    values = LexicalClasses(class_names(home), trained.classifier.index)
    return LatticeDecoder(HvsParser(trained.hvs, trained.classifier, values), values, spellings(trained.hvs))


class LatticeDecoder:
    """For use on one thread. Its readings sum to at most 1, and the rest is doubt."""

    def __init__(self, parser: Parser, values: LexicalClasses, spellings: Mapping[str, str]) -> None:
        self._parser, self._values, self._spellings = parser, values, spellings

    def learn_names(self, names: Sequence[Name]) -> None:
        self._values.learn(names)
        self._parser.forget()

    def decode(self, recognition: Recognition, context: Context) -> SluResult:
        bounded = Recognition(tuple(replace(h, words=h.words[: MAX_WORDS + 1]) for h in recognition.nbest))
        paths = sorted(_paths(merge(bounded)).items(), key=lambda path: -path[1])[:MAX_PATHS]
        mass = sum(posterior for _, posterior in paths)
        readings, finished = [], 0.0
        for words, posterior in paths:
            if posterior >= NEGLIGIBLE * mass:
                found, whole = self._read(words, context, NEGLIGIBLE * mass / posterior)
                readings += [replace(reading, probability=reading.probability * posterior) for reading in found]
                finished += whole * posterior / mass
        return SluResult(recognition.text, _summed(readings), finished)

    def _read(self, words: Words, context: Context, least: float) -> tuple[list[ScoredAct], float]:
        """The readings of one path, and the chance that it is a whole utterance."""
        if not 0 < len(words) <= MAX_WORDS:
            return [ScoredAct(NONE, 1)], float(bool(words))
        if context.question == "spelling" and (act := contextual.spelt(words)):
            return [ScoredAct(act, 1)], 0.0  # another letter may always follow
        words = tuple(self._spellings.get(word, word) for word in words)
        if context.titles:
            words = contextual.join_quotation(contextual.as_number(words), context.titles, self._values.function_words)
        scores, whole = self._parser.frames(words)
        frames = _expected(scores, context)
        least = min(least, max(frames.values()))
        whole *= not _is_hanging(words, max(frames, key=frames.__getitem__))
        return [self._reading(words, frame, p, context) for frame, p in frames.items() if p >= least], whole

    def _reading(self, words: Words, frame: str, probability: float, context: Context) -> ScoredAct:
        parse = self._parser.parse(words, frame)
        act = act_from(frame, parse, words)
        if frame in _BARE and contextual.is_from_title(words, context.titles, self._values.function_words):
            act = Act(ActType.READNEWS, (Slot("topic", " ".join(words), " ".join(words)),))
        if any(OUT_OF_GRAMMAR in slot.words.split() for slot in act.slots):
            act = NONE
        tagged = tuple(Tagged(" ".join(words[span.start : span.end]), stack) for stack, span in parse)
        return ScoredAct(act, probability, parse=tagged)


def _paths(lattice: Lattice) -> dict[Words, float]:
    """The words of each path, with its posterior."""
    reaching: dict[int, dict[Words, float]] = defaultdict(lambda: defaultdict(float), {0: {(): 1.0}})
    for arc in lattice.arcs:
        for words, posterior in reaching[arc.source].items():
            reaching[arc.target][(*words, *arc.word.split())] += posterior * arc.probability
    return reaching[lattice.end]


def _is_hanging(words: Words, frame: str) -> bool:
    """The classifier has met only some of the ways to break off. "Carry on" and "what's going on" are whole."""
    return words[-1] in HANGING and frame.startswith(_WITH_SUBJECTS) and not _WHOLE_AFTER.intersection(words[-2:-1])


def _expected(scores: dict[str, float], context: Context) -> dict[str, float]:
    scores = {frame: score * contextual.expectation(frame, context) for frame, score in scores.items()}
    scores = scores or {"NONE.talk": 1}
    total = sum(scores.values())
    return {frame: score / total for frame, score in scores.items()}


def _summed(readings: list[ScoredAct]) -> tuple[ScoredAct, ...]:
    """One reading for each meaning, worded as its likeliest."""
    alike: dict[tuple[str, str, frozenset[Slot]], list[ScoredAct]] = defaultdict(list)
    for reading in sorted(readings, key=lambda reading: -reading.probability):
        alike[reading.act.type, reading.act.relation, frozenset(reading.act.slots)].append(reading)
    summed = (
        replace(same[0], probability=min(sum(r.probability for r in same), 1), annotation=annotate(same[0].act))
        for same in alike.values()
    )
    return tuple(sorted(summed, key=lambda reading: -reading.probability))
