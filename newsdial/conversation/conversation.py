"""One conversation, behind every front: it understands, plans, and keeps what a turn changed."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from newsdial.asr.hypotheses import Recognition
from newsdial.conversation.keeper import Keeper
from newsdial.dialogue import manager
from newsdial.dialogue.acts import NEEDS_NEWS
from newsdial.dialogue.caveats import greet
from newsdial.dialogue.following import mention
from newsdial.dialogue.policy import Policy
from newsdial.dialogue.progress import advance
from newsdial.dialogue.repair import paraphrase
from newsdial.dialogue.reply import Line, Progress, Reply
from newsdial.dialogue.scene import Scene
from newsdial.dialogue.state import State
from newsdial.errors import Problem
from newsdial.names import Name
from newsdial.news.edition.edition import Edition
from newsdial.news.newsroom import Newsroom
from newsdial.sentences import split_sentences
from newsdial.settings import Settings
from newsdial.slu.acts import Act, Context, Decoder, Reading, Understanding
from newsdial.tts.wording import Wording

# Seconds to wait for a refresh under way, when the stored news is stale and when there is none.
_STALE_WAIT, _EMPTY_WAIT = 1.5, 8.0


@dataclass(frozen=True)
class Turn:
    recognition: Recognition
    understanding: Understanding
    reply: Reply
    belief: tuple[tuple[str, float], ...] = ()
    before: State = field(default_factory=State, repr=False)
    after: State = field(default_factory=State, repr=False)


class Conversation:
    def __init__(
        self,
        home: Path,
        newsroom: Newsroom,
        keeper: Keeper,
        decoder: Decoder,
        policy: Policy,
        now: Callable[[], datetime],
    ) -> None:
        self.home, self.newsroom, self.now = home, newsroom, now
        self._keeper, self._decoder, self._policy = keeper, decoder, policy
        self._wording = Wording(home)
        self._state = self._before_last = keeper.recall()
        self._learned: Edition | None = None
        self._learn_names()

    @property
    def settings(self) -> Settings:
        return self._state.preferences.settings

    @property
    def context(self) -> Context:
        return self._state.context

    def opening(self) -> Reply:
        self._become(greet(self._scene()))
        reply = self._state.airing.reply
        return replace(reply, lines=reply.lines + self.notices())

    def understand(self, recognition: Recognition, context: Context | None = None) -> Understanding:
        self._learn_names()
        return self._decoder.decode(recognition, context or self.context)

    def prepare(self, recognition: Recognition) -> Turn:
        """Plans a turn and changes nothing, so it can be done early and thrown away."""
        return self.plan(recognition, self.understand(recognition))

    def command(self, act: Act) -> Turn:
        return self.plan(Recognition.of([("", 1.0)]), Understanding("", (Reading(act, 1.0),)))

    def plan(self, recognition: Recognition, understanding: Understanding) -> Turn:
        if understanding.best.act.type in NEEDS_NEWS:
            self.newsroom.wait_for_news(_STALE_WAIT if self.newsroom.edition.outlets else _EMPTY_WAIT)
        typed = [hypothesis.posterior for hypothesis in recognition.nbest] == [1.0]
        scene = replace(self._scene(), heard=understanding.heard, typed=typed)
        after, reply = manager.step(scene, understanding, self._policy)
        goals = after.belief.goals if after is not scene.state else ()
        belief = tuple((paraphrase(scene, act), chance) for act, chance in goals)
        return Turn(recognition, understanding, reply, belief, scene.state, after)

    def commit(self, turn: Turn) -> Turn:
        """Makes a prepared turn real, and gives the turn to play. A change is confirmed only once it is on disk."""
        if turn.before is not self._state:
            turn = self.plan(turn.recognition, turn.understanding)
        self._before_last = self._state
        try:
            self._become(turn.after)
        except Problem as problem:
            self._state = self._scene().having(halted=True).tell("error", _lines(str(problem)))
            return replace(turn, reply=self._state.airing.reply, after=self._state)
        if turn.reply.action == "read" and turn.reply.stories:
            self.newsroom.prefetch(turn.reply.stories[0])
        return turn

    def retract(self) -> None:
        """Takes back the last turn, because the speaker had not finished."""
        self._become(self._before_last)

    def played(self, progress: Progress) -> None:
        self._become(advance(self._state, progress))

    def answer(self, recognition: Recognition) -> Turn:
        """A whole turn, counted as heard to its end."""
        turn = self.commit(self.prepare(recognition))
        if turn.reply.action in ("ignore", "stop"):
            return turn
        self.played(Progress(len(turn.reply.lines)))
        return replace(turn, reply=replace(turn.reply, lines=self.notices() + turn.reply.lines))

    def aside(self) -> Reply | None:
        """Something to say at a quiet moment. Never after "stop", nor while a question waits."""
        if self._state.halted or self._state.question:
            return None
        scene, news = mention(self._scene())
        if not (lines := self.notices() + news):
            return None
        self._become(scene.tell("aside", lines))
        return self._state.airing.reply

    def notices(self) -> tuple[Line, ...]:
        """Faults that the listener has yet to be told of."""
        return tuple(line for notice in (*self._keeper.notices(), *self.newsroom.notices()) for line in _lines(notice))

    def change_settings(self, **changes: Any) -> None:
        self._become(self._scene().having(preferences=self._state.preferences.with_settings(**changes)).state)

    def reset(self) -> None:
        self._become(State(self._state.preferences, hints=self._state.hints))

    def record(self, turn: Turn) -> dict[str, Any]:
        """A turn as other programs see it."""
        reading, reply = turn.understanding.best, turn.reply
        return {
            "heard": turn.understanding.heard,
            "act": reading.act.type,
            "confidence": round(reading.probability, 4),
            "annotation": reading.annotation,
            "slots": [asdict(slot) for slot in reading.act.slots],
            "action": reply.action,
            "stories": [{"title": s.title, "source": s.outlet, "link": s.link} for s in reply.stories],
            "say": reply.text,
            "spoken": " ".join(line.text if line.letters else self._wording.spoken(line.text) for line in reply.lines),
        }

    def _scene(self) -> Scene:
        return Scene(self._state, self.newsroom, self.newsroom.edition, self._wording, self.now())

    def _become(self, state: State) -> None:
        self._keeper.keep(self._state, state, self.now())
        self._state = state

    def _learn_names(self) -> None:
        if (edition := self.newsroom.edition) is not self._learned:
            self._decoder.learn_names((*(Name("MAGAZINE", outlet) for outlet in edition.outlets), *edition.names))
            self._learned = edition


def _lines(text: str) -> tuple[Line, ...]:
    return tuple(Line(sentence, opens="" if n else "paragraph") for n, sentence in enumerate(split_sentences(text)))
