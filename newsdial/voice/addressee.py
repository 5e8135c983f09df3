"""Judgements about what was heard that only a spoken conversation needs."""

from dataclasses import replace

from newsdial.asr.hypotheses import Recognition
from newsdial.slu.acts import Act, ActType, ScoredAct, SluResult
from newsdial.text import words

_OWN_WORDS = 0.08  # what they add to the likeness of the sound
SHORTEST_WORD, _LONGEST_WORD = 0.07, 0.8  # seconds
_SURE = 0.6
_RESIDUE_DB = 14.0
_PLAIN = 0.9  # a request so clear is obeyed however faint it is
_OPEN_ENDED = {
    ActType.LISTNEWS,
    ActType.READNEWS,
    ActType.ASK,
    ActType.NONE,
}  # what a loose phrase such as "from the BBC" is taken for


def is_own_voice(likeness: float, recognition: Recognition, playing: str) -> bool:
    """Words alone cannot tell, because "yes" is the right answer to "yes or no?"."""
    quotes = bool(recognition.text) and _holds(words(playing), words(recognition.text))
    return likeness + _OWN_WORDS * quotes > 0


def is_residue(below_echo: float, understanding: SluResult) -> bool:
    """What cancelling leaves of the echo can sound like a short word, but is far fainter than the echo was."""
    best = understanding.best
    return below_echo > _RESIDUE_DB and (best.act.type == ActType.NONE or best.probability < _PLAIN)


def may_be_stop(seconds: float, understanding: SluResult) -> bool:
    """One short word that was not clearly something else. Wrongly going on is worse than wrongly stopping."""
    best = understanding.best
    clear = best.act.type != ActType.NONE and best.probability >= _SURE
    return seconds <= _LONGEST_WORD and bool(understanding.transcript) and not clear


def as_stop(understanding: SluResult) -> SluResult:
    return replace(understanding, readings=(ScoredAct(Act(ActType.STOP), 1.0, ActType.STOP),), completeness=1.0)


def may_continue(first: SluResult, second: SluResult) -> bool:
    """A command that stands by itself, such as "stop", is never the rest of a request."""
    act = second.best.act
    if not second.transcript or first.best.act.type == ActType.STOP or act.relation == "corrects":
        return False
    return act.type in _OPEN_ENDED and not (act.type == ActType.READNEWS and second.transcript.startswith("read"))


def adds_to(first: SluResult, whole: SluResult) -> bool:
    return whole.best.act.type != ActType.NONE and whole.best.act != first.best.act and whole.best.probability > 0.3


def is_phrase(recognition: Recognition, phrase: str) -> bool:
    return words(recognition.text) == words(phrase)


def end_of_phrase(recognition: Recognition, phrase: str) -> float | None:
    """When the phrase ended, if it was said."""
    heard, wanted = recognition.nbest[0].words if recognition.nbest else (), words(phrase)
    ends = range(len(wanted), len(heard) + 1)
    return next((heard[n - 1].end for n in ends if tuple(w.text for w in heard[n - len(wanted) : n]) == wanted), None)


def _holds(text: tuple[str, ...], part: tuple[str, ...]) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(text)} "
