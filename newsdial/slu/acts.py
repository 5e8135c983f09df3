"""What the semantic decoder takes as context and hands on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from newsdial.asr.hypotheses import Recognition
from newsdial.names import Name


@dataclass(frozen=True)
class Slot:
    name: str
    value: str | int
    words: str = field(default="", compare=False)  # the listener's own


@dataclass(frozen=True)
class Act:
    """Equal acts mean the same, however they were worded."""

    type: str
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


@dataclass(frozen=True)
class Context:
    """What the dialogue leads the recogniser and the decoder to expect."""

    question: Literal["", "yes_no", "choice", "spelling"] = ""
    titles: tuple[str, ...] = ()  # the headlines on offer


class Decoder(Protocol):
    def learn_names(self, names: Sequence[Name]) -> None:
        """Replaces today's names."""

    def decode(self, recognition: Recognition, context: Context) -> SluResult: ...
