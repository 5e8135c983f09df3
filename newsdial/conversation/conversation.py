"""One conversation, behind every front: it understands, plans, and keeps what a turn changed."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from newsdial.asr.hypotheses import Recognition
from newsdial.conversation.profile_store import ProfileStore
from newsdial.dialogue import manager
from newsdial.dialogue.announcements import greet, mention
from newsdial.dialogue.clarification import paraphrase
from newsdial.dialogue.policy import LearnedPolicy, Policy, RulePolicy
from newsdial.dialogue.progress import advance
from newsdial.dialogue.registry import NEEDS_NEWS
from newsdial.dialogue.reply import Action, Line, Progress, Reply
from newsdial.dialogue.state import State
from newsdial.dialogue.turn_context import TurnContext
from newsdial.errors import Problem
from newsdial.names import Name
from newsdial.news.edition import Edition
from newsdial.news.newsroom import Newsroom
from newsdial.sentences import split_sentences
from newsdial.settings import Settings
from newsdial.slu.acts import Act, Context, Decoder, ScoredAct, SluResult
from newsdial.slu.decoder import load_decoder
from newsdial.tts.normalisation import Normaliser

# Seconds to wait for a refresh under way, when the stored news is stale and when there is none.
_STALE_WAIT, _EMPTY_WAIT = 1.5, 8.0


@dataclass(frozen=True)
class Turn:
    recognition: Recognition
    understanding: SluResult
    reply: Reply
    belief: tuple[tuple[str, float], ...] = ()
    before: State = field(default_factory=State, repr=False)
    after: State = field(default_factory=State, repr=False)


class Conversation:
    def __init__(
        self,
        home: Path,
        newsroom: Newsroom,
        keeper: ProfileStore,
        decoder: Decoder,
        policy: Policy,
        now: Callable[[], datetime],
    ) -> None:
        self.home, self.newsroom, self.now = home, newsroom, now
        self._keeper, self._decoder, self._policy = keeper, decoder, policy
        self._normaliser = Normaliser(home)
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
        self._become(greet(self._turn_context()))
        reply = self._state.last_reply.reply
        return replace(reply, lines=reply.lines + self.notices())

    def understand(self, recognition: Recognition, context: Context | None = None) -> SluResult:
        self._learn_names()
        return self._decoder.decode(recognition, context or self.context)

    def prepare(self, recognition: Recognition) -> Turn:
        """Plans a turn and changes nothing, so it can be done early and thrown away."""
        return self.plan(recognition, self.understand(recognition))

    def command(self, act: Act) -> Turn:
        return self.plan(Recognition.of([("", 1.0)]), SluResult("", (ScoredAct(act, 1.0),)))

    def plan(self, recognition: Recognition, understanding: SluResult) -> Turn:
        if understanding.best.act.type in NEEDS_NEWS:
            self.newsroom.wait_for_news(_STALE_WAIT if self.newsroom.edition.outlets else _EMPTY_WAIT)
        typed = [hypothesis.posterior for hypothesis in recognition.nbest] == [1.0]
        ctx = replace(self._turn_context(), transcript=understanding.transcript, typed=typed)
        after, reply = manager.step(ctx, understanding, self._policy)
        goals = after.belief.goals if after is not ctx.state else ()
        belief = tuple((paraphrase(ctx, act), chance) for act, chance in goals)
        return Turn(recognition, understanding, reply, belief, ctx.state, after)

    def commit(self, turn: Turn) -> Turn:
        """Makes a prepared turn real, and gives the turn to play. A change is confirmed only once it is on disk."""
        if turn.before is not self._state:
            turn = self.plan(turn.recognition, turn.understanding)
        self._before_last = self._state
        try:
            self._become(turn.after)
        except Problem as problem:
            self._state = self._turn_context().with_state(halted=True).tell(Action.ERROR, _lines(str(problem)))
            return replace(turn, reply=self._state.last_reply.reply, after=self._state)
        if turn.reply.action == Action.READ and turn.reply.stories:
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
        if turn.reply.action in (Action.IGNORE, Action.STOP):
            return turn
        self.played(Progress(len(turn.reply.lines)))
        return replace(turn, reply=replace(turn.reply, lines=self.notices() + turn.reply.lines))

    def aside(self) -> Reply | None:
        """Something to say at a quiet moment. Never after "stop", nor while a question waits."""
        if self._state.halted or self._state.question:
            return None
        ctx, news = mention(self._turn_context())
        if not (lines := self.notices() + news):
            return None
        self._become(ctx.tell(Action.ASIDE, lines))
        return self._state.last_reply.reply

    def notices(self) -> tuple[Line, ...]:
        """Faults that the listener has yet to be told of."""
        return tuple(line for notice in (*self._keeper.notices(), *self.newsroom.notices()) for line in _lines(notice))

    def change_settings(self, **changes: Any) -> None:
        self._become(
            self._turn_context().with_state(preferences=self._state.preferences.with_settings(**changes)).state
        )

    def reset(self) -> None:
        self._become(State(self._state.preferences, hints=self._state.hints))

    def record(self, turn: Turn) -> dict[str, Any]:
        """A turn as other programs see it."""
        reading, reply = turn.understanding.best, turn.reply
        return {
            "heard": turn.understanding.transcript,
            "act": reading.act.type,
            "confidence": round(reading.probability, 4),
            "annotation": reading.annotation,
            "slots": [asdict(slot) for slot in reading.act.slots],
            "action": reply.action,
            "stories": [{"title": s.title, "source": s.outlet, "link": s.link} for s in reply.stories],
            "say": reply.text,
            "spoken": " ".join(
                line.text if line.letters else self._normaliser.spoken(line.text) for line in reply.lines
            ),
        }

    def _turn_context(self) -> TurnContext:
        return TurnContext(self._state, self.newsroom, self.newsroom.edition, self._normaliser, self.now())

    def _become(self, state: State) -> None:
        self._keeper.keep(self._state, state, self.now())
        self._state = state

    def _learn_names(self) -> None:
        if (edition := self.newsroom.edition) is not self._learned:
            self._decoder.learn_names((*(Name("MAGAZINE", outlet) for outlet in edition.outlets), *edition.names))
            self._learned = edition


def _lines(text: str) -> tuple[Line, ...]:
    return tuple(Line(sentence, opens="" if n else "paragraph") for n, sentence in enumerate(split_sentences(text)))


@dataclass(frozen=True)
class Options:
    home: Path
    feeds: tuple[str, ...] = ()
    sample: bool = False
    now: datetime | None = None
    asr_model: Path | None = None
    policy: str = "learned"


@contextmanager
def open_conversation(options: Options, decoder: Decoder | None = None) -> Iterator[Conversation]:
    now = _clock(options.now)
    policy = LearnedPolicy.read() if options.policy == "learned" else RulePolicy()
    with (
        Newsroom.open(options.home, options.feeds, options.sample, now) as newsroom,
        closing(ProfileStore(options.home, newsroom)) as keeper,
    ):
        yield Conversation(options.home, newsroom, keeper, decoder or load_decoder(options.home), policy, now)


def _clock(start: datetime | None) -> Callable[[], datetime]:
    """Local time, running on from `start` if one is given."""
    if start is None:
        return lambda: datetime.now().astimezone()
    began = time.monotonic()
    return lambda: start.astimezone() + timedelta(seconds=time.monotonic() - began)
