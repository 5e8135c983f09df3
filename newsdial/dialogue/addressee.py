"""Addressee detection: was that for me? Every front asks here, and nothing else decides it."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

from newsdial.asr.biasing import HANGING
from newsdial.dialogue.state import State
from newsdial.language import word_list
from newsdial.slu.acts import REACTIONS, Act, ActType, ScoredAct, SluResult, Variety
from newsdial.text import holds, words

# Chosen on the tuning half of benchmarks.barge_in, which has people saying "stop" over its voice, and bystanders.
_SHORTEST_WORD, _LONGEST_WORD = 0.07, 0.8  # seconds
_QUOTATION = 0.08  # what saying its own words adds to the echo score
_RESIDUE_DB = 14.0  # a sound so far below the echo is what cancelling left of it
_UNMISTAKABLE = 0.9  # a request so clear is obeyed however faint it is
_CLEAR = 0.6
# These follow from the cost of a mistake.
_SIDE_TALK = 0.45  # speech that is about as likely as not for someone else gets no reply
_LONG_TALK = 8  # words; nor does so much, if talk is its likeliest reading
_MAYBE_STOP = 0.3  # falling silent by mistake costs only a "carry on"
_MAYBE_EMERGENCY = 0.3
_MAYBE_QUESTION = 0.2  # straight after a reply, where a question is seldom for anyone else

WAKING_PHRASES = word_list("speech.waking")
_WAKING = {ActType.RESUME, ActType.HELLO, ActType.HELP}


class UtteranceKind(StrEnum):
    REQUEST = auto()
    WAKE = auto()  # the wake phrase, and no request with it
    SIDE_TALK = auto()  # meant for someone else
    NOISE = auto()
    ECHO = auto()  # its own voice


@dataclass(frozen=True)
class AcousticCues:
    """What the live loop knows of an utterance besides its words."""

    seconds: float
    echo_score: float = -1.0  # above 0, it sounds like what was being played
    below_echo_db: float = 0.0
    barges_in: bool = False
    trails: bool = False  # it began so soon after the last request that it is likely the end of it, such as "please"
    follows_reply: bool = False  # newsdial was speaking, or had only just finished
    asleep: bool = False
    after_wake_phrase: bool = False  # the words are those that followed it


def classify(slu: SluResult, state: State, cues: AcousticCues | None = None) -> tuple[UtteranceKind, SluResult]:
    """What kind of utterance it was, and the acts to serve if it was a request."""
    if _is_emergency(slu) and not (cues and cues.echo_score > 0):
        return UtteranceKind.REQUEST, _only(slu, Act(ActType.NONE, variety=Variety.EMERGENCY))
    if cues and (kind := _by_sound(slu, state, cues)):
        return kind, slu
    if cues and cues.barges_in and not cues.trails and _may_be_stop(slu, cues):
        return UtteranceKind.REQUEST, _only(slu, Act(ActType.STOP))
    if cues and cues.barges_in and slu.best.act.variety in REACTIONS:  # it need not break off to agree
        return UtteranceKind.SIDE_TALK, slu
    if not _is_request(slu) and state.story and (not cues or cues.follows_reply) and (question := _question_in(slu)):
        return UtteranceKind.REQUEST, _only(slu, question)
    if cues and _is_tag(slu, cues):
        return UtteranceKind.SIDE_TALK, replace(slu, completeness=1.0)
    if not _is_request(slu):
        return UtteranceKind.SIDE_TALK if slu.transcript else UtteranceKind.NOISE, slu
    if state.interrupted and slu.chance_of(ActType.STOP) >= _MAYBE_STOP:
        return UtteranceKind.REQUEST, _only(slu, Act(ActType.STOP))
    return UtteranceKind.REQUEST, slu


def _is_request(slu: SluResult) -> bool:
    unmeant = [each.probability for each in slu.readings if each.act.needs_no_reply]
    is_talk = slu.best.act.needs_no_reply and len(slu.transcript.split()) >= _LONG_TALK
    return not is_talk and sum(unmeant) < _SIDE_TALK and len(unmeant) < len(slu.readings)


def _is_emergency(slu: SluResult) -> bool:
    return sum(each.probability for each in slu.readings if each.act.variety == Variety.EMERGENCY) >= _MAYBE_EMERGENCY


def _question_in(slu: SluResult) -> Act | None:
    asked = (each.act for each in slu.readings if each.act.type == ActType.ASK)
    return next(asked) if slu.chance_of(ActType.ASK) >= _MAYBE_QUESTION else None


def _by_sound(slu: SluResult, state: State, cues: AcousticCues) -> UtteranceKind | None:
    """None leaves it to the words."""
    if cues.after_wake_phrase:
        return None if _is_request(slu) else UtteranceKind.WAKE
    if cues.asleep:
        return None if _wakes(slu, state) else UtteranceKind.NOISE
    # Words alone cannot tell an echo, because "yes" is the right answer to "yes or no?".
    quotes = bool(slu.transcript) and holds(
        " ".join(line.text for line in state.last_reply.just_played), slu.transcript
    )
    if cues.echo_score + _QUOTATION * quotes > 0:
        return UtteranceKind.ECHO
    if cues.seconds < _SHORTEST_WORD:
        return UtteranceKind.NOISE
    if words(slu.transcript) == words(state.preferences.settings.wake_phrase):
        return UtteranceKind.WAKE
    if cues.barges_in and cues.below_echo_db > _RESIDUE_DB and not _is_clear(slu, _UNMISTAKABLE):
        return UtteranceKind.NOISE
    return None


def _wakes(slu: SluResult, state: State) -> bool:
    """ "Carry on" wakes it only if there is something to carry on with."""
    can_resume = state.halted or state.interrupted or state.bookmark is not None
    act = slu.best.act.type
    is_waking = act in _WAKING and any(holds(slu.transcript, phrase) for phrase in WAKING_PHRASES)
    return is_waking and _is_clear(slu, _CLEAR) and (act != ActType.RESUME or can_resume)


def _may_be_stop(slu: SluResult, cues: AcousticCues) -> bool:
    """One short word that was not clearly something else. Wrongly going on is worse than wrongly stopping."""
    return cues.seconds <= _LONGEST_WORD and bool(slu.transcript) and not _is_clear(slu, _CLEAR)


def _is_tag(slu: SluResult, cues: AcousticCues) -> bool:
    """ "... wasn't there" ends the last request. It may sound like an answer or a hello, but neither is due."""
    is_answer = slu.best.act.type in (ActType.AFFIRM, ActType.NEGATE, ActType.HELLO)
    is_hanging = not slu.transcript or slu.transcript.split()[-1] in HANGING
    return cues.trails and not is_hanging and (is_answer or not _is_request(slu)) and not _is_clear(slu, _UNMISTAKABLE)


def _is_clear(slu: SluResult, least: float) -> bool:
    return not slu.best.act.needs_no_reply and slu.best.probability >= least


def _only(slu: SluResult, act: Act) -> SluResult:
    """The turn as this one act. A question may yet go on, but a stop or a call for help cannot wait."""
    return SluResult(slu.transcript, (ScoredAct(act, 1.0),), slu.completeness if act.type == ActType.ASK else 1.0)
