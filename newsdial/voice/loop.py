"""Carries out the floor's commands. Nothing here waits for anything, so falling silent is never delayed."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import partial
from typing import Protocol, TypeVar

from newsdial.audio.devices import DevicesOpened
from newsdial.audio.frames import FRAME_SECONDS, Frame, audible
from newsdial.audio.playback_buffer import Loudspeaker
from newsdial.audio.sound_card import DeviceLost, Report
from newsdial.conversation.conversation import Conversation, Turn
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.dialogue.reply import Action, Progress, Reply
from newsdial.language import phrase
from newsdial.tts.synthesiser import Synthesiser
from newsdial.voice import events as s
from newsdial.voice.interpreter import Interpreter, Judgement
from newsdial.voice.playback import PlaybackCallbacks, Player, Speaker
from newsdial.voice.turn_taking import Floor
from newsdial.voice.utterance import HISTORY
from newsdial.voice.workers import Inbox, Worker, ignore

Result = TypeVar("Result")

LOST = phrase("device.lost")
FOUND = phrase("device.found")


class Display(Protocol):
    def turn(self, turn: Turn) -> None: ...
    def reply(self, reply: Reply) -> None: ...
    def notice(self, text: str) -> None: ...
    def explain(self, error: Exception) -> str: ...


@dataclass(frozen=True)
class Stages:
    conversation: Conversation
    recogniser: NewsRecogniser
    synthesiser: Synthesiser
    loudspeaker: Loudspeaker


@dataclass(frozen=True)
class Threads:
    interpreter: Executor
    renderer: Executor
    learner: Executor


class Loop:
    def __init__(self, stages: Stages, threads: Threads, display: Display, earcons: bool = True) -> None:
        self.inbox, self.ended = Inbox(), False
        self._stages, self._display = stages, display
        self._thinker, self._learner = Worker(threads.interpreter, self.inbox), Worker(threads.learner, self.inbox)
        renderer = Worker(threads.renderer, self.inbox)
        self._floor = Floor(stages.conversation.settings)
        self._interpreter = Interpreter(stages.conversation, stages.recogniser)
        audience = PlaybackCallbacks(self._played, partial(self.handle, s.Finished()), self._playback_failed)
        self._player = Player(stages.loudspeaker, renderer, audience)
        self._speaker = Speaker(self._player, stages.synthesiser, renderer, earcons)
        self._history: deque[Frame] = deque(maxlen=HISTORY)
        self._frames = 0
        self._recognising = False
        self._judging: Future[Judgement] | None = None
        self._said_faults: set[str] = set()
        self._dumb = False  # playback has failed since the last reply

    def begin(self, notices: tuple[str, ...] = ()) -> None:
        for notice in notices:
            self._obey(s.Announce(notice))
        self._learn()
        self._think(self._interpreter.opening, self._said_unasked)

    def end(self) -> None:
        self._player.hush()

    def handle(self, event: s.Event) -> None:
        for command in self._floor.handle(event):
            self._obey(command)

    def report(self, report: Report) -> None:
        match report:
            case Frame():
                self._hear(report)
            case DeviceLost():
                self.handle(s.Pressed("quiet"))
                self._display.notice(LOST)
            case DevicesOpened(notices=notices):
                self.handle(s.Notice(" ".join((*notices, FOUND)), halts=True))

    def _hear(self, frame: Frame) -> None:
        self._frames += 1
        self._history.append(frame)
        if self._recognising:
            self._think(partial(self._interpreter.hear, frame))
        self._player.follow(frame.position)
        self.handle(s.Tick(self._frames * FRAME_SECONDS, frame.voice, audible(frame.reference)))
        if frame.stubborn_echo is not None:
            self.handle(s.StubbornEcho(frame.stubborn_echo))

    def _obey(self, command: s.Command) -> None:
        match command:
            case s.Announce(text):
                self._display.notice(text)
                self._speaker.obey(command, self._floor.settings)
            case s.Hush() | s.Play() | s.Chime():
                self._speaker.obey(command, self._floor.settings)
            case s.Listen() | s.Speculate() | s.CancelSpeculation() | s.EndTurn():
                self._recognise(command)
            case s.Perform(request):
                self._think(partial(self._interpreter.perform, request), self._took)
            case s.Idle(may_speak):
                self._tidy(may_speak)
            case s.Quit():
                self.ended = True

    def _recognise(self, command: s.Listen | s.Speculate | s.CancelSpeculation | s.EndTurn) -> None:
        self._recognising = not isinstance(command, s.EndTurn)
        match command:
            case s.Listen():
                self._think(partial(self._interpreter.listen, command, tuple(self._history)))
            case s.Speculate(pause):
                self._judging = self._think(self._interpreter.judge, partial(self._judged, pause))
            case s.CancelSpeculation() if self._judging:
                self._judging.cancel()
            case s.EndTurn(commit):
                self._think(partial(self._interpreter.close, commit), self._took)

    def _judged(self, pause: int, judgement: Judgement) -> None:
        if judgement.turn and judgement.completeness > 0.5:
            self._speaker.rehearse(judgement.turn.reply, self._floor.settings)
        self.handle(s.SpeculationResult(pause, judgement.meaning, judgement.completeness))

    def _took(self, turn: Turn | None) -> None:
        if turn:
            self._air(turn.reply)
            self._display.turn(turn)

    def _said_unasked(self, reply: Reply | None) -> None:
        if reply:
            self._air(reply)
            self._display.reply(reply)

    def _air(self, reply: Reply) -> None:
        self._floor.settings, self._dumb = self._stages.conversation.settings, False
        if reply.action != Action.IGNORE:
            self._player.load(reply)
            self.handle(s.Answered(reply))
        elif reply.lines:
            self.handle(s.Notice(reply.text))

    def _tidy(self, may_speak: bool) -> None:
        self._learn()
        if may_speak and (notices := self._stages.synthesiser.notices()):
            self.handle(s.Notice(" ".join(notices)))
        elif may_speak:
            self._thinker.run(self._interpreter.aside, self._said_unasked, self._failed_unasked)

    def _learn(self) -> None:
        edition = self._stages.conversation.newsroom.edition
        self._learner.run(
            partial(self._interpreter.recogniser.adapted, edition),
            partial(setattr, self._interpreter, "recogniser"),
            self._failed_unasked,
        )

    def _played(self, reply: Reply, progress: Progress) -> None:
        self._thinker.run(partial(self._interpreter.played, reply, progress), ignore, self._failed_unasked)

    def _think(self, job: Callable[[], Result], then: Callable[[Result], object] = ignore) -> Future[Result]:
        return self._thinker.run(job, then, self._failed)

    def _failed(self, error: Exception) -> None:
        self.handle(s.Notice(self._display.explain(error), halts=True))

    def _failed_unasked(self, error: Exception) -> None:
        if repr(error) not in self._said_faults:
            self._said_faults.add(repr(error))
            self.handle(s.Notice(self._display.explain(error)))

    def _playback_failed(self, error: Exception) -> None:
        if self._dumb:  # it could not even say why
            self._obey(s.Chime("error"))
            self.handle(s.Finished())
        else:
            self._dumb = True
            self._failed(error)
