"""Decodes a lattice into scored acts:  P(act | sound) = sum over paths W of  P(W | sound) P(act | W)."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from newsdial.asr.biasing import HANGING
from newsdial.asr.hypotheses import Recognition
from newsdial.asr.lattice import Lattice, merge
from newsdial.names import Name
from newsdial.slu import context as contextual
from newsdial.slu.acts import REACTIONS, Act, ActType, Context, Readings, ScoredAct, Slot, SluResult, Tagged, Variety
from newsdial.slu.lexical_classes import ENTITIES, LexicalClasses, class_names
from newsdial.slu.model_io import load
from newsdial.slu.parser import HvsParser, Parser, Part, spellings
from newsdial.slu.requests import greets, requests_in
from newsdial.slu.slots import NONE, act_from, annotate
from newsdial.slu.transformer_tagger import load_transformer_tagger
from newsdial.text import Words

MAX_WORDS = 100  # anything longer is a speech, not a turn
_BUDGET, _PER_PATH = 70, 8  # the time for reading paths, and what each costs beyond its length, both in words
NEGLIGIBLE = 0.005  # the share of the lattice's mass below which a path or a frame is left as doubt
OUT_OF_GRAMMAR = "unk"  # what a recogniser writes for speech that it has no words for
# Set by hand; benchmarks.conversation shows the effect.
_AGREED = 0.4
_PER_LEFTOVER = 0.9  # what is left of a request's probability for each word in it that nothing explains
_WITH_SUBJECTS = (ActType.LISTNEWS, ActType.READNEWS, ActType.ASK, ActType.FOLLOW, ActType.MUTE, ActType.NONE)
_WHOLE_AFTER = frozenset({"going", "it", "that", "this"})
_BARE = ("LISTNEWS.bare", "NONE.talk", "NONE.noise", "NONE.remark")


def load_decoder(home: Path | None, announce: Callable[[str], object] = print) -> LatticeDecoder:
    threading.Thread(target=load_transformer_tagger, name="load-tagger").start()
    trained = load(home, announce)
    values = LexicalClasses(class_names(home), trained.classifier.index)
    return LatticeDecoder(HvsParser(trained, values), values, spellings(trained.hvs))


class _Analysis(NamedTuple):
    """One segmentation of one path."""

    requests: Sequence[Readings]
    chance: float
    completeness: float
    greets: bool = False
    parse: tuple[Tagged, ...] = ()


class LatticeDecoder:
    """For use on one thread. Its readings sum to at most 1, and the rest is doubt."""

    def __init__(self, parser: Parser, values: LexicalClasses, spellings: Mapping[str, str]) -> None:
        self._parser, self._values, self._spellings = parser, values, spellings

    def learn_names(self, names: Sequence[Name]) -> None:
        self._values.learn(names)
        self._parser.forget()

    def decode(self, recognition: Recognition, context: Context) -> SluResult:
        bounded = Recognition(tuple(replace(h, words=h.words[: MAX_WORDS + 1]) for h in recognition.nbest))
        paths = _within_budget(_paths(merge(bounded)))
        mass = sum(paths.values()) or 1
        analyses = [
            analysis._replace(chance=analysis.chance * posterior)
            for words, posterior in paths.items()
            for analysis in self._analyses(words, context, max(posterior / mass, NEGLIGIBLE))
        ]
        leader = _leader(analyses)
        *earlier, last = (_summed(_rivals(analyses, leader, at)) for at in range(len(leader.requests)))
        earlier = [readings for readings in earlier if _is_agreed_on(readings)]
        finished = sum(analysis.completeness * analysis.chance for analysis in analyses) / mass
        return SluResult(recognition.text, last, finished, tuple(earlier), leader.greets, leader.parse)

    def _analyses(self, words: Words, context: Context, share: float) -> Iterator[_Analysis]:
        """`share` is the path's, of the whole lattice."""
        if not 0 < len(words) <= MAX_WORDS:
            yield _Analysis([(ScoredAct(NONE, 1),)], 1, bool(words))
            return
        if context.question == "spelling" and (act := contextual.spelt(words)):
            yield _Analysis([(ScoredAct(act, 1),)], 1, 0)  # another letter may always follow
            return
        words = tuple(self._spellings.get(word, word) for word in words)
        if context.titles:
            words = contextual.join_quotation(contextual.as_number(words), context.titles, self._values.function_words)
        ways = self._parser.segmentations(words, context.moment)
        for segmentation, chance in ways:
            if chance * share >= NEGLIGIBLE or chance == max(chance for _, chance in ways):
                parts, wholes = zip(*(self._read(part, context, share * chance) for part in segmentation), strict=True)
                requests = requests_in(parts)
                yield _Analysis(
                    requests, chance, wholes[-1], greets(parts, requests), sum((p[0].parse for p in parts), ())
                )

    def _read(self, part: Part, context: Context, share: float) -> tuple[Readings, float]:
        """The readings of one part, and the chance that it is whole."""
        scores, whole = self._parser.frames(part, context.moment)
        scores = scores or {"NONE.talk": 1}
        total, best = sum(scores.values()), max(scores, key=scores.__getitem__)
        likely = (frame for frame in scores if frame == best or scores[frame] / total * share >= NEGLIGIBLE)
        readings = [self._reading(part, frame, scores[frame] / total, context) for frame in likely]
        return _summed(readings), whole * (not _is_hanging(part.words, best))

    def _reading(self, part: Part, frame: str, probability: float, context: Context) -> ScoredAct:
        words, idle, parse = part.words, self._values.function_words, self._parser.parse(part, frame)
        act, said = act_from(frame, parse, words), " ".join(words)
        is_quotation = (len(words) == 1 and " " in said) or (frame == ActType.ASK and idle.isdisjoint(words))
        if (frame in _BARE or is_quotation) and contextual.is_from_title(words, context.titles, idle):
            act = Act(ActType.READNEWS, (Slot("topic", said, said),), words=said)
        elif frame == ActType.READNEWS and context.titles and _is_bare_name(act, context.titles, idle):
            act = replace(act, type=ActType.LISTNEWS, variety=Variety.BARE)
        elif act.type not in (ActType.ASK, ActType.NONE):  # any words may stand in those
            probability *= _PER_LEFTOVER ** sum(step.is_novel and step.span.symbol not in idle for step in parse)
        if any(OUT_OF_GRAMMAR in slot.words.split() for slot in act.slots):
            act = replace(NONE, words=said)
        tagged = tuple(Tagged(" ".join(words[span.start : span.end]), stack) for stack, span, _ in parse)
        return ScoredAct(act, probability, parse=tagged)


def _leader(analyses: Sequence[_Analysis]) -> _Analysis:
    """The likeliest of those with the likeliest number of requests."""
    counts: dict[int, float] = defaultdict(float)
    for analysis in analyses:
        counts[len(analysis.requests)] += analysis.chance
    return max(analyses, key=lambda analysis: (counts[len(analysis.requests)], analysis.chance))


def _is_agreed_on(readings: Readings) -> bool:
    """Whether enough of the analyses have this request for it to be served."""
    act = readings[0].act
    return not act.needs_no_reply and sum(r.probability for r in readings if r.act.type == act.type) >= _AGREED


def _rivals(analyses: Sequence[_Analysis], leader: _Analysis, at: int) -> Iterator[ScoredAct]:
    """What each analysis has in the place of one of the leader's requests. One that has nothing there adds doubt."""
    wanted = leader.requests[at][0].act.type
    for analysis in analyses:
        alike = (readings for readings in analysis.requests if readings[0].act.type == wanted)
        readings = analysis.requests[at] if len(analysis.requests) == len(leader.requests) else next(alike, ())
        yield from (replace(reading, probability=reading.probability * analysis.chance) for reading in readings)


def _paths(lattice: Lattice) -> dict[Words, float]:
    """The words of each path, with its posterior."""
    reaching: dict[int, dict[Words, float]] = defaultdict(lambda: defaultdict(float), {0: {(): 1.0}})
    for arc in lattice.arcs:
        for words, posterior in reaching[arc.source].items():
            reaching[arc.target][(*words, *arc.word.split())] += posterior * arc.probability
    return reaching[lattice.end]


def _within_budget(paths: Mapping[Words, float]) -> dict[Words, float]:
    """The likeliest paths. Each of the rest adds to the most like it, as far as they agree, and otherwise to doubt."""
    ranked, mass = sorted(paths, key=lambda words: -paths[words]), sum(paths.values())
    most = max(_BUDGET // (_PER_PATH + len(ranked[0])), 1)
    kept = {words: paths[words] for words in ranked[:most] if words is ranked[0] or paths[words] >= NEGLIGIBLE * mass}
    for words in ranked[len(kept) :]:
        likeness, nearest = max((Levenshtein.normalized_similarity(words, other), other) for other in kept)
        kept[nearest] += paths[words] * likeness**2
    return kept


def _is_bare_name(act: Act, titles: tuple[str, ...], idle: Collection[str]) -> bool:
    """A name on its own, and in none of the titles on offer."""
    is_name = act.slots[0].name.upper() in ENTITIES and act.slots[0].words == act.words
    return is_name and not contextual.is_from_title(tuple(act.words.split()), titles, idle)


def _is_hanging(words: Words, frame: str) -> bool:
    """The classifier has met only some of the ways to break off. "Carry on" and "what's going on" are whole."""
    return words[-1] in HANGING and frame.startswith(_WITH_SUBJECTS) and not _WHOLE_AFTER.intersection(words[-2:-1])


def _summed(readings: Iterable[ScoredAct]) -> Readings:
    """One reading for each meaning, worded as its likeliest."""
    alike: dict[Hashable, list[ScoredAct]] = defaultdict(list)
    for reading in sorted(readings, key=lambda reading: -reading.probability):
        alike[_meaning(reading.act)].append(reading)
    summed = (
        replace(same[0], probability=min(sum(r.probability for r in same), 1), annotation=annotate(same[0].act))
        for same in alike.values()
    )
    return tuple(sorted(summed, key=lambda reading: -reading.probability))


def _meaning(act: Act) -> Hashable:
    if act.type == ActType.NONE:  # which thing it cannot do matters less than that it cannot
        return act.needs_no_reply, act.variety in REACTIONS, act.variety == Variety.EMERGENCY
    return act.type, Variety.PLAIN if act.variety == Variety.BARE else act.variety, frozenset(act.slots)
