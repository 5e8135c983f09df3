"""One conversation, behind every front. Planning a turn is pure; committing it stores it and starts its effects."""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from newsdial.asr.hypotheses import Recognition
from newsdial.conversation.profile_store import ProfileStore
from newsdial.conversation.tasks import Tasks
from newsdial.conversation.turn import Turn, record_of
from newsdial.dialogue import manager
from newsdial.dialogue.addressee import AcousticCues, UtteranceKind, classify
from newsdial.dialogue.announcements import greet, mention
from newsdial.dialogue.clarification import paraphrase
from newsdial.dialogue.effects import AwaitNews, FetchArticle, FetchBulletin, ForgetFetched, Task
from newsdial.dialogue.nlg import as_lines, say
from newsdial.dialogue.policy import LearnedPolicy, Policy, RulePolicy
from newsdial.dialogue.progress import advance, owing
from newsdial.dialogue.reply import Action, Lines, Progress, Reply
from newsdial.dialogue.state import State
from newsdial.dialogue.turn_context import TurnContext
from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.names import Name
from newsdial.news.edition import Edition, NewsSnapshot
from newsdial.news.newsroom import Newsroom
from newsdial.settings import Settings
from newsdial.slu.acts import Act, Context, Decoder, ScoredAct, SluResult, Variety
from newsdial.slu.decoder import load_decoder
from newsdial.tts.normalisation import Normaliser

MOMENT = 0.7  # seconds; people take a longer silence for trouble, so a wait that lasts this long is explained
_MOST_TASKS = 8

_log = logging.getLogger(__name__)


class Conversation:
    """Owns the dialogue's state, and the news that it is about. For use on one thread; `state` may be read on any.

    A front that can wait calls `take` or `answer`. The live loop calls their steps, and never waits for a task.
    """

    def __init__(
        self,
        home: Path,
        newsroom: Newsroom,
        profile: ProfileStore,
        tasks: Tasks,
        decoder: Decoder,
        policy: Policy,
        now: Callable[[], datetime],
    ) -> None:
        self.home, self.newsroom, self.tasks, self.now = home, newsroom, tasks, now
        self._profile, self._decoder, self._policy = profile, decoder, policy
        self._normaliser = Normaliser(home)
        self.state = profile.synced(State())
        self.news = newsroom.snapshot
        self._learn_names(self.news.edition)

    @property
    def settings(self) -> Settings:
        return self.state.preferences.settings

    @property
    def context(self) -> Context:
        return self.state.context

    # Planning, which changes nothing and may be thrown away.

    def understand(self, recognition: Recognition, context: Context | None = None) -> SluResult:
        return self._decoder.decode(recognition, context or self.context)

    def plan(
        self,
        recognition: Recognition,
        slu: SluResult | None = None,
        cues: AcousticCues | None = None,
        replaces: Turn | None = None,
    ) -> Turn:
        """With `replaces`, it is planned as if that turn, the last one, had not been taken."""
        before = replaces.taken_back(self.state) if replaces else self.state
        slu = slu or self.understand(recognition, before.context)
        kind, served = classify(slu, before, cues)
        turn = Turn(recognition, slu, Reply(Action.IGNORE), kind, cues, replaces, self.state, before, before)
        if kind in (UtteranceKind.REQUEST, UtteranceKind.SIDE_TALK):
            turn = replace(turn, completeness=served.completeness)
        if kind != UtteranceKind.REQUEST:
            key = "manners.remark" if slu.best.act.variety == Variety.REMARK else "manners.only_news"
            refusal = say(key) if recognition.is_typed and slu.transcript else ()
            return replace(turn, reply=Reply(Action.IGNORE, refusal))
        ctx = replace(self._context(before), transcript=slu.transcript, typed=recognition.is_typed)
        after = manager.step(ctx, served, self._policy)
        confirmation = tuple(line for line in after.owed if line not in before.owed and after.changes != before.changes)
        for change in replaces.changes if replaces else ():
            if not change.holds_in(after.preferences):
                after = owing(after, as_lines(change.undone))
        belief = tuple((paraphrase(ctx, act), chance) for act, chance in after.belief.goals)
        return replace(turn, reply=after.last_reply.reply, after=after, confirmation=confirmation, belief=belief)

    def plan_act(self, act: Act) -> Turn:
        """For a key, which needs no understanding."""
        return self.plan(Recognition.typed(""), SluResult("", (ScoredAct(act, 1.0),)))

    # Committing.

    def commit(self, turn: Turn) -> Turn:
        """Makes a planned turn real, and gives the turn to play. A change is confirmed only once it is on disk."""
        self.sync()
        if turn.planned_on is not self.state:
            turn = self.plan(turn.recognition, turn.slu, turn.cues, turn.replaces)
        if turn.kind == UtteranceKind.REQUEST:
            turn = replace(turn, reply=self._enact(turn.after), after=self.state, replaces=None)
        _log.info("committed %s as %s, at %.2f", turn.slu.best.act.type, turn.reply.action, turn.slu.best.probability)
        return turn

    def resume(self) -> Reply | None:
        """The reply to the request that waits for a task, or a reminder of that; None if no request does."""
        self.sync()
        return (
            self._enact(manager.resume(self._context(self.state), wait, self._policy))
            if (wait := self.state.awaited)
            else None
        )

    def suspend(self) -> None:
        """Sets aside any request that waits for a task, until "carry on"."""
        if self.state.awaited:
            self._become(replace(self.state, halted=True))

    def opening(self) -> Reply:
        return self._enact(greet(self._context(self.state)))

    def aside(self) -> Reply | None:
        """Something to say at a quiet moment. Never after "stop", nor while a question or a request waits."""
        self.sync()
        if self.state.halted or self.state.question or self.state.wait:
            return None
        ctx, news = mention(self._context(self.state))
        lines = self._notices() + news
        return self._enact(ctx.tell(Action.ASIDE, lines)) if lines else None

    def played(self, reply: Reply, progress: Progress) -> None:
        """Progress in any reply but the last comes too late to count."""
        if reply is self.state.last_reply.reply:
            self._become(advance(self.state, progress, self.now()))

    def change_settings(self, **changes: Any) -> None:
        self._become(replace(self.state, preferences=self.state.preferences.with_settings(**changes)))

    def reset(self) -> None:
        self.sync()
        self._become(State(self.state.preferences, hints=self.state.hints))

    # What happens outside the dialogue.

    def sync(self) -> None:
        """Takes in what other instances have stored, and what tasks have brought."""
        self.state = self._profile.synced(self.state)
        # A request that waited for news is not served until that news has been adopted.
        for result in self.tasks.collect(leaving=[AwaitNews()] if self.news.is_overdue else []):
            task = result.task
            is_for_saving = task in self.state.preferences.missing_articles
            if isinstance(task, FetchArticle) and is_for_saving and not result.article:
                self.newsroom.notices.add(phrase("profile.summary_only", title=task.story.title))
            self._become(manager.with_result(self.state, result))

    def adopt(self, news: NewsSnapshot) -> None:
        """From now on the dialogue is about this news, and the decoder knows its names."""
        if news.edition is not self.news.edition:
            self._learn_names(news.edition)
        self.news = news

    # Whole turns, for a front that can wait.

    def take(self, recognition: Recognition, meanwhile: Callable[[Reply], object] = lambda _: None) -> Turn:
        """Waits for the turn's tasks. If that is slow, `meanwhile` is given a reply that explains."""
        self.catch_up()
        turn = self.commit(self.plan(recognition))
        while turn.reply.action == Action.WAIT and (wait := self.state.awaited):
            if not self.tasks.wait([wait.task], MOMENT):
                meanwhile(turn.reply)
                self._wait_for({wait.task})
            self.catch_up()
            turn = replace(turn, reply=self.resume() or turn.reply, after=self.state)
        self._wait_for(self.state.preferences.missing_articles)  # the front may close after this turn
        self.sync()
        return turn

    def answer(self, recognition: Recognition, meanwhile: Callable[[Reply], object] = lambda _: None) -> Turn:
        """The same, counted as heard to its end."""
        turn = self.take(recognition, meanwhile)
        self.played(turn.reply, Progress(len(turn.reply.lines)))
        return turn

    def catch_up(self) -> None:
        self.sync()
        self.adopt(self.newsroom.snapshot)

    def record(self, turn: Turn) -> dict[str, Any]:
        """Safe on any thread."""
        return record_of(turn, self._normaliser)

    def _wait_for(self, tasks: Collection[Task]) -> None:
        while not self.tasks.wait(tasks, MOMENT):  # on Windows, Ctrl-C cannot end a wait that has no limit
            pass

    def _enact(self, state: State) -> Reply:
        """Stores the state, starts its effects, and opens its reply with any fault that has yet to be told."""
        old, effects = self.state, state.effects
        try:
            if ForgetFetched() in effects:
                self.tasks.cancel_unless(())
                self.newsroom.forget_fetched()
            self._become(replace(state, effects=()))
        except Problem as problem:
            self.state = self._context(old).with_state(halted=True).tell(Action.ERROR, as_lines(str(problem)))
        else:
            for effect in effects:
                if not isinstance(effect, ForgetFetched):
                    self.tasks.start(effect)
        for_now = say("profile.not_lasting") if self._profile.will_lose(old, self.state) else ()
        self.state = owing(self.state, self._notices() + for_now)
        return self.state.last_reply.reply

    def _become(self, state: State) -> None:
        self._profile.keep(self.state, state, self.now())
        self.state = state
        self._cancel_unwanted()

    def _cancel_unwanted(self) -> None:
        """A task goes on for a request that waits, for a saved story, and for the story being read."""
        state, wait = self.state, self.state.awaited
        wanted: set[Task] = {*state.preferences.missing_articles}
        if wait:
            wanted.add(wait.task)
        if state.story and not state.halted:
            wanted.add(FetchArticle(state.story))
        self.tasks.cancel_unless(wanted)
        if not (wait and isinstance(wait.task, FetchBulletin)):
            self.newsroom.recordings.cancel_unless(state.track.recording if state.track else None)

    def _notices(self) -> Lines:
        lines = (line for notice in self.newsroom.notices.drain() for line in as_lines(notice))
        return tuple(replace(line, must_hear=True) for line in lines)

    def _context(self, state: State) -> TurnContext:
        return TurnContext(state, self.newsroom, self.news, self._normaliser, self.now())

    def _learn_names(self, edition: Edition) -> None:
        self._decoder.learn_names((*(Name("MAGAZINE", outlet) for outlet in edition.outlets), *edition.names))


@dataclass(frozen=True)
class Options:
    home: Path
    feeds: tuple[str, ...] = ()
    sample: bool = False
    now: datetime | None = None
    policy: str = "rules"


@contextmanager
def open_conversation(
    options: Options, decoder: Decoder | None = None, executor: Executor | None = None
) -> Iterator[Conversation]:
    """`executor` runs the tasks."""
    now = _clock(options.now)
    policy = LearnedPolicy.read() if options.policy == "learned" else RulePolicy()
    with (
        Newsroom.open(options.home, options.feeds, options.sample, now) as newsroom,
        closing(ProfileStore(options.home, newsroom)) as profile,
        closing(Tasks(newsroom, executor or ThreadPoolExecutor(_MOST_TASKS, "task"))) as tasks,
    ):
        decoder = decoder or load_decoder(options.home, newsroom.notices.add)
        yield Conversation(options.home, newsroom, profile, tasks, decoder, policy, now)


def _clock(start: datetime | None) -> Callable[[], datetime]:
    """Local time, running on from `start` if one is given."""
    if start is None:
        return lambda: datetime.now().astimezone()
    began = time.monotonic()
    return lambda: start.astimezone() + timedelta(seconds=time.monotonic() - began)
