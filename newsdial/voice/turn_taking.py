"""Turn-taking as a state machine. Events go in and commands come out; there is no clock, thread or device in here."""

from collections.abc import Callable
from enum import Enum, auto
from itertools import count
from math import inf

from newsdial.audio.echo_detection import LATEST_ECHO
from newsdial.conversation.conversation import MOMENT
from newsdial.dialogue.addressee import UtteranceKind
from newsdial.dialogue.reply import Action
from newsdial.language import phrase
from newsdial.settings import Settings
from newsdial.slu.acts import Act, ActType
from newsdial.voice import events as e
from newsdial.voice.barge_in import Room
from newsdial.voice.endpointing import LONGEST_INTERRUPTION, LONGEST_REQUEST, SLOWEST, Endpointer

# Seconds, set by hand.
_SLEEPS_AFTER = 60.0
_OFFERED_FOR = 8.0  # how long the microphone stays open after the push-to-talk key
_QUIET_MOMENT = 4.0  # before it says anything unasked
_TRAILS_WITHIN = 0.8  # longer than the pause at a comma, and too short to have heard a reply and turned against it
_REMINDS_AFTER = 6.0  # of silence, while a task goes on

Commands = list[e.Command]


class FloorState(Enum):
    ASLEEP = auto()  # only waking words count; with push-to-talk, no words do
    IDLE = auto()
    LISTENING = auto()
    THINKING = auto()  # a reply is due, from the dialogue or after a task
    SPEAKING = auto()  # an utterance may be open too, if other people keep talking
    HELD = auto()  # listening, with a reply to go on with unless this proves to be a request


class Floor:
    """Says who may speak. At most one utterance is open, and only the reply to the latest turn is ever played."""

    def __init__(self, settings: Callable[[], Settings]) -> None:
        self.state = FloorState.IDLE
        self._settings, self._room, self._turns = settings, Room(), count(1)
        self._utterance: Endpointer | None = None
        self._due: int | None = None  # the turn whose reply is to come
        self._notices: list[str] = []  # to be said before anything else
        self._silenced = False  # by the listener or the sleep timer, so it must not speak unasked
        self._ends = False  # when the loaded reply has been played
        # Moments.
        self._now = self._last_active = self._last_aside = 0.0
        self._request_ended = -inf
        self._resumes_at = inf  # when to return to a request that waits for a task; -inf is at once
        self._timer = inf

    @property
    def is_listening(self) -> bool:
        """Whether an utterance is open."""
        return self._utterance is not None

    def awaits(self, speculation: int) -> bool:
        """Whether the pause that it was made for still lasts."""
        return self._utterance is not None and self._utterance.turn == speculation

    def begin(self) -> Commands:
        self.state = FloorState.THINKING
        return [e.Ask(self._expect_reply(), e.Prompt.OPENING)]

    def handle(self, event: e.Event) -> Commands:
        match event:
            case e.Tick():
                return self._tick(event)
            case e.SpeculationResult():
                return self._speculated(event)
            case e.Answered():
                return self._answered(event)
            case e.TaskDone():
                return self._task_done()
            case e.Finished():
                return self._finished()
            case e.Pressed() | e.Typed():
                return self._keyed(event)
            case e.Notice(text, halts):
                return self._announce(text, halts)
            case e.StubbornEcho(delay):
                return self._give_up_cancelling(delay)

    def _tick(self, tick: e.Tick) -> Commands:
        self._now, voice = tick.now, self._room.hears_voice(tick)
        if self._now >= self._timer:
            commands = self._suspend()
            self._timer, self.state = inf, FloorState.ASLEEP
            return commands
        if self._utterance:
            return self._speech_goes_on(self._utterance) if voice else self._speech_pauses(self._utterance)
        is_unused = self.state is FloorState.IDLE and self._now - self._last_active > _QUIET_MOMENT
        if (self.state is FloorState.THINKING or is_unused) and self._due is None and self._now >= self._resumes_at:
            self.state = FloorState.THINKING
            return [e.Ask(self._expect_reply(), e.Prompt.RESUME)]
        if voice and (self.state is FloorState.IDLE or not self._settings().push_to_talk):
            return self._speech_begins()
        return self._idle() if self.state in (FloorState.IDLE, FloorState.ASLEEP) else []

    # The listener speaks.

    def _speech_begins(self) -> Commands:
        self._utterance = Endpointer(self._now, self._now)
        commands: Commands = []
        if self.state in (FloorState.IDLE, FloorState.THINKING):
            self.state = FloorState.LISTENING
        elif self.state is FloorState.SPEAKING and not self._room.crowded:
            self.state, commands = FloorState.HELD, [e.Hush()]
        pause, asleep = self._now - self._request_ended, self.state is FloorState.ASLEEP
        continues = pause < SLOWEST * self._settings().patience
        held, trails = self.state is FloorState.HELD, pause < _TRAILS_WITHIN
        follows_reply = held or self._now - self._last_active < _OFFERED_FOR
        return [*commands, e.Listen(asleep, held, continues, trails, follows_reply)]

    def _speech_goes_on(self, utterance: Endpointer) -> Commands:
        if self._now - utterance.began > (LONGEST_INTERRUPTION if self.state is FloorState.HELD else LONGEST_REQUEST):
            return self._dismiss(utterance)
        if utterance.is_overdue(self._now) and self.state is FloorState.LISTENING:
            return [*self._commit(utterance), *self._speech_begins()]
        self._utterance = Endpointer(utterance.began, self._now)
        return [] if utterance.turn is None else [e.CancelSpeculation()]

    def _speech_pauses(self, utterance: Endpointer) -> Commands:
        if utterance.should_speculate(self._now):
            utterance.turn = next(self._turns)
            return [e.Speculate(utterance.turn)]
        match utterance.ended_as(self._now, self._settings().patience):
            case None:
                return []
            case UtteranceKind.REQUEST:
                return self._commit(utterance)
            case UtteranceKind.WAKE:
                return self._woken()
            case UtteranceKind.ECHO:
                notice = self._give_up_cancelling(LATEST_ECHO) if self._room.keeps_echoing(self._now) else []
                return [*notice, *self._close()]
            case _:
                return self._dismiss(utterance)

    def _speculated(self, result: e.SpeculationResult) -> Commands:
        if not (self._utterance and self.awaits(result.turn)):
            return []
        self._utterance.result = result
        return self._speech_pauses(self._utterance)

    def _commit(self, utterance: Endpointer) -> Commands:
        self._utterance = None
        commands = self._silence()
        self._think()
        self._request_ended = utterance.last_voice
        return [*commands, e.Commit(self._expect_reply())]

    def _dismiss(self, utterance: Endpointer) -> Commands:
        if self.state is FloorState.HELD:
            self._room.held_up(utterance.length)
        self._request_ended = -inf
        return self._close()

    def _close(self) -> Commands:
        self._utterance = None
        if self.state is FloorState.LISTENING:
            self._rest()
        return [e.Discard(), *(self._play() if self.state is FloorState.HELD else [])]

    # The listener presses a key.

    def _keyed(self, event: e.Pressed | e.Typed) -> Commands:
        request = event.text if isinstance(event, e.Typed) else event.key
        if request is e.Control.TOGGLE:
            return self._toggle()
        if request is e.Control.LISTEN:
            return self._attend()
        if request is e.Control.QUIET:
            self._wake()
            return self._suspend()
        commands = self._silence()
        self._think()
        self._silenced = request == Act(ActType.PAUSE)
        return [*commands, e.Perform(self._expect_reply(), request)]

    def _attend(self) -> Commands:
        """Falls silent to listen. A task goes on, and is returned to if nothing is said."""
        commands = self._silence()
        self._wake()
        self.state, self._silenced = FloorState.IDLE, True
        return [*commands, e.Ask(self._expect_reply(), e.Prompt.STATUS), e.Chime("listening")]

    def _woken(self) -> Commands:
        commands = self._attend()
        if not self._settings().earcons:
            self._notices.append(phrase("manners.listening"))
            self._silenced = False
        return commands

    def _toggle(self) -> Commands:
        """A request that has just been made is taken before it is paused, so that the next press plays its reply."""
        taken = self._commit(self._utterance) if self._utterance and self._utterance.may_be_request else []
        is_quiet = self._silenced or self.state in (FloorState.IDLE, FloorState.ASLEEP)
        return [*taken, *self._keyed(e.Pressed(Act(ActType.RESUME if is_quiet else ActType.PAUSE)))]

    # newsdial speaks.

    def _answered(self, answer: e.Answered) -> Commands:
        reply = answer.reply
        if reply and reply.sleep_after is not None:
            self._timer = self._now + (reply.sleep_after or inf)
        if answer.turn != self._due:
            return []
        self._due = None
        self._resumes_at = {e.Waiting.NO: inf, e.Waiting.YES: self._now + MOMENT, e.Waiting.READY: -inf}[answer.waiting]
        if reply and reply.action == Action.STOP:
            self._silenced = True
        if reply and reply.lines:
            self._ends, self._silenced = reply.ends, False
            return [e.Load(reply), *self._play_when_free()]
        if self._notices and not self._silenced:
            return self._play_when_free()
        if self.state is FloorState.THINKING:
            self._rest()
        return []

    def _task_done(self) -> Commands:
        if self._resumes_at < inf:
            self._resumes_at = -inf
        return []

    def _finished(self) -> Commands:
        self._last_active = self._now
        if self._resumes_at > -inf:
            self._resumes_at = max(self._resumes_at, self._now + _REMINDS_AFTER)
        self._rest()
        return [e.Quit()] if self._ends else []

    def _announce(self, text: str, halts: bool) -> Commands:
        commands = self._suspend() if halts else []
        self._notices.append(text)
        self._silenced &= not halts
        return commands if self._due is not None else self._play_when_free()

    def _give_up_cancelling(self, delay: float) -> Commands:
        is_first = self._room.relapses == 0
        self._room.distrust_cancelling(delay)
        return self._announce(phrase("device.echo"), halts=False) if is_first else []

    def _play_when_free(self) -> Commands:
        if self._utterance is None or self._room.crowded:
            return self._play()
        self.state = FloorState.HELD
        return [e.Hush()]

    def _play(self) -> Commands:
        notices, self._notices = tuple(self._notices), []
        self.state = FloorState.SPEAKING
        return [e.Play(notices, self._room.listening_gap)]

    # Nobody speaks.

    def _idle(self) -> Commands:
        quiet = self._now - self._last_active
        if self.state is FloorState.IDLE and quiet > (_OFFERED_FOR if self._settings().push_to_talk else _SLEEPS_AFTER):
            self.state = FloorState.ASLEEP
            return [e.Chime("asleep")]
        is_moment = _QUIET_MOMENT < quiet < _SLEEPS_AFTER and self._now - self._last_aside > _QUIET_MOMENT
        if is_moment and not self._silenced and self._due is None:
            self._last_aside = self._now
            return [e.Ask(self._expect_reply(), e.Prompt.ASIDE)]
        return []

    def _expect_reply(self) -> int:
        """A new turn. The reply to any earlier one will now come too late."""
        self._due = next(self._turns)
        return self._due

    def _rest(self) -> None:
        """The state in which nothing is being said."""
        if self._utterance:
            self.state = FloorState.LISTENING
        elif self._due is not None or self._resumes_at < inf:
            self.state = FloorState.THINKING
        else:
            self.state = FloorState.ASLEEP if self._settings().push_to_talk else FloorState.IDLE

    def _wake(self) -> None:
        self._last_active = self._now
        self._room.forgive()

    def _think(self) -> None:
        self._wake()
        self.state, self._silenced = FloorState.THINKING, False

    def _silence(self) -> Commands:
        """Stops playing and listening, with nothing left to go on by itself. The caller sets the state."""
        commands: Commands = [e.Load(None), e.Discard()] if self._utterance else [e.Load(None)]
        self._utterance, self._ends = None, False
        self._request_ended, self._resumes_at = -inf, inf
        return commands

    def _suspend(self) -> Commands:
        commands = self._silence()
        self.state, self._silenced = FloorState.THINKING, True
        return [*commands, e.Ask(self._expect_reply(), e.Prompt.SUSPEND)]
