"""What the semantic decoder takes as context and hands on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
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
    UPDATE = "UPDATE"
    CATCH_UP = "CATCH_UP"
    COMPARE = "COMPARE"
    WHO_WROTE = "WHO_WROTE"
    COPY_LINK = "COPY_LINK"
    OPEN_LINK = "OPEN_LINK"
    TO_END = "TO_END"
    FIND = "FIND"
    COUNT = "COUNT"
    FOLLOWED_NEWS = "FOLLOWED_NEWS"
    LIST_SECTIONS = "LIST_SECTIONS"
    LIST_AUTHORS = "LIST_AUTHORS"
    LIST_HEARD = "LIST_HEARD"
    SET_VOLUME = "SET_VOLUME"
    SET_LIST_LENGTH = "SET_LIST_LENGTH"
    HINTS_OFF = "HINTS_OFF"
    HINTS_ON = "HINTS_ON"
    SHOW_SETTINGS = "SHOW_SETTINGS"
    NONE = "NONE"  # nothing that a news reader can do


class Variety(StrEnum):
    """A finer kind of act. A frame, such as LISTNEWS.continues, is an act with its variety."""

    PLAIN = ""
    BARE = auto()  # only a subject
    CONTINUES = auto()  # "what about Sudan?"
    CORRECTS = auto()  # "no, I said Malawi"
    FOCUS = auto()  # "anything else on him?"
    LIGHT = auto()  # "something cheerful"
    HEARD = auto()  # "the one I heard yesterday"
    HEADLINES = auto()  # and no summaries
    RESUME = auto()  # "back to the briefing"
    # Of ASK.
    WHO = auto()
    MEANING = auto()
    TRUE = auto()
    JUDGE = auto()  # asks for an opinion
    # Of HELP and HELLO.
    KEYS = auto()
    ABOUT = auto()
    HOW = auto()
    # Of NONE: words that ask for nothing,
    TALK = auto()  # to someone else
    NOISE = auto()
    REMARK = auto()
    SAD = auto()
    GLAD = auto()
    # and requests for other things.
    EMERGENCY = auto()
    TIME = auto()
    WEATHER = auto()
    MUSIC = auto()
    HOME = auto()
    MESSAGES = auto()
    DIARY = auto()
    LISTS = auto()
    FOOD = auto()
    TRAVEL = auto()
    SUMS = auto()
    LANGUAGE = auto()
    FACTS = auto()
    ERRAND = auto()


NEWS_REQUESTS = frozenset({ActType.LISTNEWS, ActType.READNEWS, ActType.ASK})
REACTIONS = frozenset({Variety.SAD, Variety.GLAD})
_UNADDRESSED = frozenset({Variety.PLAIN, Variety.TALK, Variety.NOISE, Variety.REMARK})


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
    variety: Variety = Variety.PLAIN
    words: str = field(default="", compare=False)  # the part of the turn that says it
    remarks: tuple[str, ...] = field(default=(), compare=False)  # those before it, which may say what "that" is

    @property
    def needs_no_reply(self) -> bool:
        return self.type == ActType.NONE and self.variety in _UNADDRESSED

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
    parse: tuple[Tagged, ...] = ()  # of its own part


Readings = tuple[ScoredAct, ...]  # of one request: best first and never empty, and summing to at most 1


@dataclass(frozen=True)
class SluResult:
    transcript: str
    readings: Readings  # of the turn's last request
    completeness: float = 1.0  # the chance that the speaker has finished, judged by the words
    earlier: tuple[Readings, ...] = ()  # the requests before that, in order
    greets: bool = False  # a hello came with them
    parse: tuple[Tagged, ...] = ()  # of the whole turn, remarks and all

    @property
    def best(self) -> ScoredAct:
        return self.readings[0]

    @property
    def annotation(self) -> str:
        return " ".join(readings[0].annotation for readings in (*self.earlier, self.readings))

    def chance_of(self, act_type: ActType) -> float:
        return sum(reading.probability for reading in self.readings if reading.act.type == act_type)


Moment = tuple[str, ...]  # where the dialogue stands: start, list or story, and then any question that is open


@dataclass(frozen=True)
class Context:
    """What the dialogue leads the recogniser and the decoder to expect."""

    question: Literal["", "yes_no", "choice", "spelling"] = ""
    titles: tuple[str, ...] = ()  # the headlines on offer
    heard: Literal["", "list", "story"] = ""  # what was last read out
    story: str = ""  # the title and summary of the story in focus

    @property
    def moment(self) -> Moment:
        return tuple(filter(None, (self.heard or "start", self.question)))


class Decoder(Protocol):
    def learn_names(self, names: Sequence[Name]) -> None:
        """Replaces today's names."""

    def decode(self, recognition: Recognition, context: Context) -> SluResult: ...
