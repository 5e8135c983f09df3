"""What each part of hearing is worth, found by putting the parts together one at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.hearing.speech import Room, spoken
from benchmarks.hearing.systems import Newsdial, begin
from benchmarks.hearing.tasks import Record, Task
from newsdial.asr.biasing import Requests, Subjects
from newsdial.asr.hypotheses import Recognition
from newsdial.asr.phonetic_match import PhoneticMatcher
from newsdial.asr.rescoring import nbest_of
from newsdial.asr.vosk.dual_decoding import VoskRecogniser
from newsdial.conversation.news_recogniser import turn_bias
from newsdial.slu.acts import Act, ActType, ScoredAct, SluResult

_NO_MATCHER = PhoneticMatcher(Requests({}, {}, frozenset()), Subjects.of((), (), (), (), ()), ())


def ablated(system: Newsdial, task: Task, voice: str, room: Room) -> Counter[tuple[str, str]]:
    """Whether each stage gets the task "right", and whether it gives a "wrong" story without asking."""
    listed = begin(system, task.before)
    outcomes: Counter[tuple[str, str]] = Counter()
    for stage, reply in _replies(system, task, voice, room):
        outcomes[stage, "right"] = task.is_right(reply, listed)
        outcomes[stage, "wrong"] = task.is_wrong_story(reply, listed)
    return outcomes


def _replies(system: Newsdial, task: Task, voice: str, room: Room) -> Iterator[tuple[str, Record]]:
    context, understand = system.conversation.context, system.conversation.understand
    vosk = system.recogniser.recogniser
    assert isinstance(vosk, VoskRecogniser) and vosk.guidance, "the ablation needs a model that takes a grammar"
    utterance = vosk.listen(turn_bias(context))
    utterance.feed(spoken(task.say, voice, room).samples)
    free, guided = utterance.paths()
    heard = utterance.combine(free, guided)
    stages = {
        "top hypothesis": understand(nbest_of(free[:1])),
        "N-best list": _one_by_one(system, nbest_of(free)),
        "lattice": understand(nbest_of(free)),
        "+ today's grammar": understand(vosk.guidance.rescore(turn_bias(context), _NO_MATCHER, free, guided)),
        "+ sound matching": understand(heard),
    }
    for stage, understanding in stages.items():
        # Without a belief, the best reading is taken for the truth.
        certain = replace(understanding, readings=(replace(understanding.best, probability=1.0),))
        yield stage, system.plan(heard, certain)
    yield "+ belief", system.plan(heard, understand(heard))


def _one_by_one(system: Newsdial, heard: Recognition) -> SluResult:
    chances: dict[Act, float] = defaultdict(float, {Act(ActType.NONE): 0.0})
    for hypothesis in heard.nbest:
        for reading in system.conversation.understand(Recognition((replace(hypothesis, posterior=0.999),))).readings:
            chances[reading.act] += hypothesis.posterior * reading.probability
    return SluResult(heard.text, (ScoredAct(max(chances, key=chances.__getitem__), 1.0),))
