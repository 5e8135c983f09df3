"""What each part of hearing is worth, found by putting the parts together one at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.hearing.speech import Room, spoken
from benchmarks.hearing.systems import Newsdial, begin
from benchmarks.hearing.tasks import Record, Task
from newsdial.asr.evidence import recognition
from newsdial.asr.hypotheses import Recognition
from newsdial.asr.judge import Judge
from newsdial.asr.matching import Matcher
from newsdial.asr.requests import Requests
from newsdial.asr.subjects import Subjects
from newsdial.conversation.expecting import moment
from newsdial.slu.acts import Act, Reading, Understanding

_NO_MATCHER = Matcher(Requests({}, {}, frozenset()), Subjects.of((), (), (), (), ()), ())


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
    utterance = system.ears.listen(context)
    utterance.feed(spoken(task.say, voice, room).samples)
    free, guided = utterance.paths()
    judge = system.ears.briefing().judge(moment(context))
    assert isinstance(judge, Judge), "the ablation needs a model that takes a grammar"
    heard = judge.weigh(free, guided)
    stages = {
        "top hypothesis": understand(recognition(free[:1])),
        "N-best list": _one_by_one(system, recognition(free)),
        "lattice": understand(recognition(free)),
        "+ today's grammar": understand(replace(judge, matcher=_NO_MATCHER).weigh(free, guided)),
        "+ sound matching": understand(heard),
    }
    for stage, understanding in stages.items():
        # Without a belief, the best reading is taken for the truth.
        certain = replace(understanding, readings=(replace(understanding.best, probability=1.0),))
        yield stage, system.plan(heard, certain)
    yield "+ belief", system.plan(heard, understand(heard))


def _one_by_one(system: Newsdial, heard: Recognition) -> Understanding:
    chances: dict[Act, float] = defaultdict(float, {Act("NONE"): 0.0})
    for hypothesis in heard.nbest:
        for reading in system.conversation.understand(Recognition((replace(hypothesis, posterior=0.999),))).readings:
            chances[reading.act] += hypothesis.posterior * reading.probability
    return Understanding(heard.text, (Reading(max(chances, key=chances.__getitem__), 1.0),))
