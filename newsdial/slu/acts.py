"""What the semantic decoder takes as context and hands on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, Protocol

from newsdial.asr.hypotheses import Recognition
from newsdial.names import Name


class ActType(StrEnum):
    """What a listener can mean. grammars/ has a heading for each, and dialogue/registry.py a handler."""

    LISTNEWS = "LISTNEWS"
    READNEWS = "READNEWS"
    ASK = "ASK"
    STOP = "STOP"
    PAUSE = "PAUSE"
    RESUME = "RESUME"
    NEXT = "NEXT"
    PREVIOUS = "PREVIOUS"
    REPEAT = "REPEAT"
    RESTART = "RESTART"
    MORE = "MORE"
    BACK_SENTENCE = "BACK_SENTENCE"
    FORWARD_SENTENCE = "FORWARD_SENTENCE"
    BACK_PARAGRAPH = "BACK_PARAGRAPH"
    FORWARD_PARAGRAPH = "FORWARD_PARAGRAPH"
    BACK_TO_LIST = "BACK_TO_LIST"
    WHATS_NEW = "WHATS_NEW"
    SUMMARY = "SUMMARY"
    DEEPER = "DEEPER"
    WHOLE = "WHOLE"
    OTHER_REPORTS = "OTHER_REPORTS"
    KEEP_READING = "KEEP_READING"
    BRIEF = "BRIEF"
    BULLETIN = "BULLETIN"
    WHERE = "WHERE"
    LENGTH = "LENGTH"
    WHO_REPORTED = "WHO_REPORTED"
    WHEN_REPORTED = "WHEN_REPORTED"
    SPELL = "SPELL"
    SPELL_PHONETIC = "SPELL_PHONETIC"
    SAVE = "SAVE"
    LIST_SAVED = "LIST_SAVED"
    LIST_SOURCES = "LIST_SOURCES"
    LIST_FOLLOWED = "LIST_FOLLOWED"
    LIST_MUTED = "LIST_MUTED"
    FASTER = "FASTER"
    SLOWER = "SLOWER"
    LOUDER = "LOUDER"
    QUIETER = "QUIETER"
    LONGER_PAUSES = "LONGER_PAUSES"
    SHORTER_PAUSES = "SHORTER_PAUSES"
    HELP = "HELP"
    HELLO = "HELLO"
    THANKS = "THANKS"
    AFFIRM = "AFFIRM"
    NEGATE = "NEGATE"
    FOLLOW = "FOLLOW"
    UNFOLLOW = "UNFOLLOW"
    MUTE = "MUTE"
    UNMUTE = "UNMUTE"
    UNSAVE = "UNSAVE"
    ADD_SOURCE = "ADD_SOURCE"
    DROP_SOURCE = "DROP_SOURCE"
    CLEAR_HISTORY = "CLEAR_HISTORY"
    UNDO = "UNDO"
    SET_SPEED = "SET_SPEED"
    OTHER_VOICE = "OTHER_VOICE"
    SLEEP_TIMER = "SLEEP_TIMER"
    GOODBYE = "GOODBYE"
    NONE = "NONE"  # not meant for a news reader


NEWS_REQUESTS = frozenset({ActType.LISTNEWS, ActType.READNEWS, ActType.ASK})


@dataclass(frozen=True)
class Slot:
    name: str
    value: str | int
    words: str = field(default="", compare=False)  # the listener's own


@dataclass(frozen=True)
class Act:
    """Equal acts mean the same, however they were worded."""

    type: ActType
    slots: tuple[Slot, ...] = ()
    # "What about Sudan?" continues the last request, and "no, I said Malawi" corrects it.
    relation: Literal["", "continues", "corrects"] = ""

    def value(self, name: str) -> str | int | None:
        return next((slot.value for slot in self.slots if slot.name == name), None)


@dataclass(frozen=True)
class Tagged:
    words: str
    stack: tuple[str, ...]  # the vector state, root first


@dataclass(frozen=True)
class ScoredAct:
    act: Act
    probability: float
    annotation: str = ""
    parse: tuple[Tagged, ...] = ()


@dataclass(frozen=True)
class SluResult:
    transcript: str
    readings: tuple[ScoredAct, ...]  # best first and never empty; the probabilities sum to at most 1
    completeness: float = 1.0  # the chance that the speaker has finished, judged by the words

    @property
    def best(self) -> ScoredAct:
        return self.readings[0]

    def chance_of(self, act_type: ActType) -> float:
        return sum(reading.probability for reading in self.readings if reading.act.type == act_type)


@dataclass(frozen=True)
class Context:
    """What the dialogue leads the recogniser and the decoder to expect."""

    question: Literal["", "yes_no", "choice", "spelling"] = ""
    titles: tuple[str, ...] = ()  # the headlines on offer


class Decoder(Protocol):
    def learn_names(self, names: Sequence[Name]) -> None:
        """Replaces today's names."""

    def decode(self, recognition: Recognition, context: Context) -> SluResult: ...
