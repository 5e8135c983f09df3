"""The reasoning behind a turn, as lines that read well aloud."""

from collections.abc import Iterable, Iterator

from newsdial.asr.network import confusion_network
from newsdial.cli.explain.parts import SHOWN, act_text
from newsdial.conversation.conversation import Turn


def describe(turn: Turn) -> Iterator[str]:
    best = turn.understanding.best
    yield from _ranked("Hypothesis", ((each.text, each.posterior) for each in turn.recognition.nbest))
    for place, rivals in enumerate(confusion_network(turn.recognition), 1):
        if len(rivals) > 1:
            yield f"Word {place}: " + "; or ".join(_weighed(word, posterior) for word, posterior in rivals[:SHOWN])
    for tagged in best.parse:
        yield f"State of {tagged.words}: {', '.join(tagged.stack)}"
    if best.annotation:
        yield f"Annotation: {best.annotation}"
    yield from _ranked("Reading", ((act_text(each.act), each.probability) for each in turn.understanding.readings))
    yield from _ranked("Belief", turn.belief)
    yield f"Action: {turn.reply.action}"


def _ranked(title: str, rivals: Iterable[tuple[str, float]]) -> Iterator[str]:
    for rank, (text, probability) in enumerate(list(rivals)[:SHOWN], 1):
        yield f"{title} {rank}: {_weighed(text, probability)}"


def _weighed(text: str, probability: float) -> str:
    return f"{text or 'nothing'}, {probability:.0%}"
