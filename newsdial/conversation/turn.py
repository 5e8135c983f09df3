"""One turn: what was heard, what it meant, the reply, and the states on each side of it."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from newsdial.asr.hypotheses import Recognition
from newsdial.dialogue.addressee import AcousticCues, UtteranceKind
from newsdial.dialogue.reply import Lines, Reply
from newsdial.dialogue.state import Change, State
from newsdial.slu.acts import Act, ActType, ScoredAct, SluResult
from newsdial.tts.normalisation import Normaliser


@dataclass(frozen=True)
class Turn:
    """Until it is committed, a turn is only a plan."""

    recognition: Recognition
    slu: SluResult
    reply: Reply
    kind: UtteranceKind = UtteranceKind.REQUEST
    cues: AcousticCues | None = None
    replaces: Turn | None = None  # the turn that it continues
    planned_on: State = field(default_factory=State, repr=False)  # if that is no longer the state, it is planned again
    before: State = field(default_factory=State, repr=False)  # the same, less the turn that it replaces
    after: State = field(default_factory=State, repr=False)
    confirmation: Lines = ()  # the lines that say what it changed
    completeness: float = 1.0  # the chance that the speaker has finished
    belief: tuple[tuple[str, float], ...] = ()

    @classmethod
    def wordless(cls, reply: Reply) -> Self:
        """One in which the listener said nothing."""
        return cls(Recognition(()), SluResult("", (ScoredAct(Act(ActType.NONE), 0.0),)), reply)

    @property
    def changes(self) -> tuple[Change, ...]:
        """What it changed in the preferences, as far as that can be undone."""
        return tuple(new for new in self.after.changes if not any(new is old for old in self.before.changes))

    def taken_back(self, now: State) -> State:
        """The state without this turn. What has been heard since, or changed by others, stays."""
        preferences = now.preferences
        for change in reversed(self.changes):
            preferences = change.undo(preferences)
        owed = tuple(line for line in now.owed if line not in self.confirmation)
        return replace(
            self.before, preferences=preferences, heard=now.heard, history=now.history, warned=now.warned, owed=owed
        )


def record_of(turn: Turn, normaliser: Normaliser) -> dict[str, Any]:
    """A turn as other programs see it."""
    reading, reply = turn.slu.best, turn.reply
    return {
        "heard": turn.slu.transcript,
        "act": reading.act.type.value,
        "confidence": round(reading.probability, 4),
        "annotation": turn.slu.annotation,
        "slots": [asdict(slot) for slot in reading.act.slots],
        "action": reply.action.value,
        "stories": [{"title": story.title, "source": story.outlet, "link": story.link} for story in reply.stories],
        "say": reply.text,
        "spoken": " ".join(line.text if line.letters else normaliser.spoken(line.text) for line in reply.lines),
    }
