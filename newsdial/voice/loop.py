"""The live loop. It turns what happens into the floor's events, and carries out the floor's commands.

Its thread only hands work out and takes outcomes in, so nothing slow can keep it from falling silent.
"""

import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from queue import Empty
from typing import Protocol

from newsdial.audio.devices import DevicesOpened
from newsdial.audio.frames import FRAME_SECONDS, Frame, audible
from newsdial.audio.playback_buffer import Loudspeaker
from newsdial.audio.sound_card import DeviceLost, Report
from newsdial.conversation.conversation import Conversation
from newsdial.conversation.news_recogniser import NewsLearner, NewsRecogniser
from newsdial.conversation.turn import Turn
from newsdial.dialogue.reply import Action, Progress, Reply
from newsdial.errors import explained
from newsdial.language import phrase
from newsdial.news.edition import NewsSnapshot
from newsdial.settings import Settings
from newsdial.tts.synthesiser import Synthesiser
from newsdial.voice import events as e
from newsdial.voice.interpreter import Interpreter
from newsdial.voice.playback import PlaybackCallbacks, Player
from newsdial.voice.rendering import ReplyRenderer
from newsdial.voice.turn_taking import Floor, FloorState
from newsdial.voice.utterance import HISTORY
from newsdial.voice.workers import Inbox, Worker, ignore

_DEAD_MICROPHONE = 10.0  # seconds of digital silence from the start; any real one has some noise
_ONE_BIT = 2**-15
_log = logging.getLogger(__name__)


class Display(Protocol):
    """Called in order, on a thread of its own."""

    def turn(self, turn: Turn) -> None: ...
    def reply(self, reply: Reply) -> None: ...
    def resumed(self, reply: Reply) -> None:
        """A later reply to the last turn whose action was WAIT."""

    def notice(self, text: str) -> None: ...


@dataclass(frozen=True)
class Stages:
    conversation: Conversation
    recogniser: NewsRecogniser
    synthesiser: Synthesiser
    loudspeaker: Loudspeaker


@dataclass(frozen=True)
class Threads:
    """Each does one job at a time."""

    dialogue: Executor
    renderer: Executor
    biasing: Executor
    display: Executor


class Loop:
    """For use on the thread that calls `run`. Other threads reach it through `inbox`."""

    def __init__(self, stages: Stages, threads: Threads, display: Display, earcons: bool = True) -> None:
        self.inbox, self.ended = Inbox(), False
        self.floor = Floor(self._settings)
        self._stages, self._display, self._earcons = stages, display, earcons
        self._interpreter = Interpreter(stages.conversation, stages.recogniser)
        self._dialogue, self._biasing = Worker(threads.dialogue, self.inbox), Worker(threads.biasing, self.inbox)
        self._displaying = Worker(threads.display, self.inbox)
        callbacks = PlaybackCallbacks(self._played, partial(self.handle, e.Finished()), self._playback_failed)
        self._player = Player(stages.loudspeaker, Worker(threads.renderer, self.inbox), callbacks)
        self._history: deque[Frame] = deque(maxlen=HISTORY)
        self._frames = 0
        self._microphone_is_in_doubt = True  # until it gives a sound, or the listener has been told
        self._speculation: Future[Turn] | None = None
        self._news = stages.conversation.news  # the latest that has been sent to be learned
        self._learner = NewsLearner(stages.conversation.newsroom, stages.recogniser)
        self._is_mute = False  # playback has failed since the last turn
        stages.conversation.tasks.on_done = partial(self.inbox.put, self._task_ended)

    def begin(self, notices: tuple[str, ...] = ()) -> None:
        for command in self.floor.begin():
            self._obey(command)
        for notice in notices:
            self.handle(e.Notice(notice))
        # On the dialogue's own thread, so that a first request waits for today's names.
        self._think(lambda: self._interpreter.adopt(*self._learner.latest()))

    def run(self) -> None:
        try:
            while not self.ended:
                with suppress(Empty):
                    self.inbox.get(timeout=0.5)()  # on Windows, Ctrl-C cannot end a wait that has no limit
        finally:
            self._player.hush()

    def handle(self, event: e.Event) -> None:
        before, commands = self.floor.state, self.floor.handle(event)
        if commands or self.floor.state is not before:
            _log.info("%s: %s > %s %s", _named(event), before.name, self.floor.state.name, list(map(_named, commands)))
        for command in commands:
            self._obey(command)

    def report(self, report: Report) -> None:
        """From the sound card."""
        match report:
            case Frame():
                self._hear(report)
            case DeviceLost():
                self.handle(e.Pressed(e.Control.QUIET))
                self._show(self._display.notice, phrase("device.lost"))
            case DevicesOpened(notices=notices):
                self.handle(e.Notice(" ".join((*notices, phrase("device.found"))), halts=True))

    def _hear(self, frame: Frame) -> None:
        self._frames += 1
        self._history.append(frame)
        if self.floor.is_listening:
            self._think(partial(self._interpreter.hear, frame))
        self._player.follow(frame.position)
        self.handle(e.Tick(self._frames * FRAME_SECONDS, frame.voice, audible(frame.reference)))
        if frame.stubborn_echo is not None:
            self.handle(e.StubbornEcho(frame.stubborn_echo))
        if self._microphone_is_in_doubt:
            self._check_microphone(frame)
        if (news := self._stages.conversation.newsroom.snapshot) != self._news:
            self._news = news
            self._learn_news()

    def _check_microphone(self, frame: Frame) -> None:
        is_free = self.floor.state in (FloorState.IDLE, FloorState.ASLEEP)
        if abs(frame.microphone).max() > _ONE_BIT:
            self._microphone_is_in_doubt = False
        elif is_free and self._frames * FRAME_SECONDS > _DEAD_MICROPHONE:
            self._microphone_is_in_doubt = False
            self.handle(e.Notice(phrase("device.silent")))

    def _obey(self, command: e.Command) -> None:
        if isinstance(command, e.PlaybackCommand):
            self._obey_playback(command)
        elif isinstance(command, e.UtteranceCommand):
            self._obey_utterance(command)
        elif isinstance(command, e.Perform):
            self._answer(command.turn, partial(self._interpreter.perform, command.request), self._took)
        elif isinstance(command, e.Ask):
            show = self._display.resumed if command.prompt is e.Prompt.RESUME else self._display.reply
            self._answer(command.turn, partial(self._interpreter.prompt, command.prompt), partial(self._said, show))
        else:
            self.ended = True

    # Playback.

    def _obey_playback(self, command: e.PlaybackCommand) -> None:
        match command:
            case e.Hush():
                self._player.hush()
            case e.Load(reply):
                self._player.load(reply)
            case e.Play(notices, listening_gap):
                self._player.play(self._renderer(listening_gap), notices)
                for notice in notices:
                    self._show(self._display.notice, notice)
            case e.Chime(earcon):
                self._player.sound(self._renderer().chime(earcon))

    def _renderer(self, listening_gap: float = 0.0) -> ReplyRenderer:
        recordings = self._stages.conversation.newsroom.recordings
        return ReplyRenderer(self._stages.synthesiser, self._settings(), recordings, listening_gap)

    def _settings(self) -> Settings:
        settings = self._stages.conversation.settings
        return settings if self._earcons else replace(settings, earcons=False)

    def _played(self, reply: Reply, progress: Progress) -> None:
        self._think(partial(self._interpreter.played, reply, progress))
        for notice in self._stages.synthesiser.notices():
            self._stages.conversation.newsroom.notices.add(notice)

    def _playback_failed(self, error: Exception) -> None:
        if self._is_mute:  # it could not even say why
            self._obey(e.Chime("error"))
            self.handle(e.Finished())
        else:
            self._is_mute = True
            self._failed(error)

    # The dialogue.

    def _obey_utterance(self, command: e.UtteranceCommand) -> None:
        match command:
            case e.Listen():
                self._think(partial(self._interpreter.listen, command, tuple(self._history)))
            case e.Speculate(turn):
                then = partial(self._speculated, turn)
                self._speculation = self._dialogue.run(self._interpreter.speculate, then, self._failed)
            case e.CancelSpeculation() if self._speculation:
                self._speculation.cancel()
                self._think(self._interpreter.cancel_speculation)
            case e.Discard():
                self._think(self._interpreter.discard, self._discarded)
            case e.Commit(turn):
                self._answer(turn, self._interpreter.commit, self._took)

    def _discarded(self, side_talk: Turn | None) -> None:
        if side_talk:
            self._show(self._display.turn, side_talk)

    def _speculated(self, number: int, turn: Turn) -> None:
        _log.info("turn %d may be %s, %.2f complete", number, turn.kind, turn.completeness)
        # Rendering for a pause that has since ended would hold up the real reply.
        if self.floor.awaits(number) and turn.completeness > 0.5 and turn.reply.action != Action.WAIT:
            self._player.rehearse(self._renderer(), turn.reply)
        self.handle(e.SpeculationResult(number, turn.kind, turn.completeness))

    def _answer[Result](
        self, number: int, job: Callable[[], Result], to_play: Callable[[Result], Reply | None]
    ) -> None:
        """Whatever becomes of the job, the floor gets an answer."""

        def answered(outcome: tuple[Result, e.Waiting]) -> None:
            self.handle(e.Answered(number, to_play(outcome[0]), outcome[1]))

        def failed(error: Exception) -> None:
            self.handle(e.Notice(explained(error)))
            self.handle(e.Answered(number))

        self._dialogue.run(lambda: (job(), self._interpreter.waiting), answered, failed)

    def _took(self, turn: Turn) -> Reply | None:
        """Word of a wait is kept back, since most end within a moment."""
        self._is_mute = False
        self._show(self._display.turn, turn)
        return None if turn.reply.action == Action.WAIT else turn.reply

    def _said(self, show: Callable[[Reply], None], reply: Reply | None) -> Reply | None:
        if reply:
            self._show(show, reply)
        return reply

    def _show[Result](self, show: Callable[[Result], None], what: Result) -> None:
        self._displaying.run(partial(show, what), None, _reraise)

    def _think[Result](self, job: Callable[[], Result], then: Callable[[Result], object] | None = None) -> None:
        """For a job that nobody waits for."""
        self._dialogue.run(job, then, self._mention)

    # News and tasks.

    def _learn_news(self, then: Callable[[], object] = ignore) -> None:
        """Biasing takes a second or so, and the dialogue stays with the old news until that is done."""

        def adopt(learned: tuple[NewsSnapshot, NewsRecogniser]) -> None:
            self._think(partial(self._interpreter.adopt, *learned))
            then()

        self._biasing.run(self._learner.latest, adopt, _reraise)

    def _task_ended(self) -> None:
        """The news that a request was waiting for is learned before that request is served."""
        self._learn_news(then=partial(self._think, self._interpreter.collect_tasks, self._collected))

    def _collected(self, waiting: e.Waiting) -> None:
        if waiting is e.Waiting.READY:
            self.handle(e.TaskDone())

    # Faults.

    def _mention(self, error: Exception) -> None:
        """Once, with the next reply or at a quiet moment."""
        self._stages.conversation.newsroom.notices.add(explained(error))

    def _failed(self, error: Exception) -> None:
        self.handle(e.Notice(explained(error), halts=True))


def _named(signal: e.Event | e.Command) -> str:
    """Its kind and its turn, without any words that it holds."""
    return f"{type(signal).__name__} {getattr(signal, 'turn', '')}".strip()


def _reraise(error: Exception) -> None:
    raise error
