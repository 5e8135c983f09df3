"""Who has the floor. Events go in and commands come out; there is no clock, thread or device in here."""

from dataclasses import dataclass
from math import inf

from newsdial.audio.echo_detection import LATEST_ECHO
from newsdial.dialogue.reply import Reply
from newsdial.language import phrase
from newsdial.settings import Settings
from newsdial.slu.acts import Act, ActType
from newsdial.voice import endpointing
from newsdial.voice import events as s
from newsdial.voice.barge_in import Room

SLEEPS_AFTER = 60.0
OFFERED_FOR = 8.0  # how long the microphone stays open after the push-to-talk key
QUIET_MOMENT = 4.0
ECHO_NOTICE = phrase("device.echo")

Commands = list[s.Command]


@dataclass
class _Speech:
    began: float
    last_voice: float
    pause: int | None = None  # the pause that is being judged
    verdict: s.SpeculationResult | None = None


class Floor:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.asleep = settings.push_to_talk
        self._room = Room()
        self._speech: _Speech | None = None
        self._playing = False
        self._held = False  # playback is to go on, unless the speech proves to be a request
        self._silenced = False  # by a key or the sleep timer, so it must not speak unasked
        self._ends = False
        self._pauses = 0
        self._now = self._last_active = self._last_tidy = 0.0
        self._request_ended = -inf
        self._timer = inf

    def handle(self, event: s.Event) -> Commands:
        match event:
            case s.Tick():
                return self._tick(event)
            case s.SpeculationResult():
                return self._judged(event)
            case s.Answered(reply):
                return self._answered(reply)
            case s.Finished():
                self._playing, self._last_active = False, self._now
                return [s.Quit()] if self._ends else []
            case s.Pressed() | s.Typed():
                return self._keyed(event)
            case s.Notice(text, halts):
                return self._announce(text, halts)
            case s.StubbornEcho(delay):
                return self._give_up_cancelling(delay)

    def _tick(self, tick: s.Tick) -> Commands:
        self._now, voice = tick.now, self._room.hears_voice(tick)
        if self._now >= self._timer:
            self._timer, self.asleep = inf, True
            return self._silence()
        if self._speech:
            return self._speech_goes_on(self._speech) if voice else self._speech_pauses(self._speech)
        if voice and not (self.asleep and self.settings.push_to_talk):
            return self._speech_begins()
        return [] if self._playing else self._idle()

    def _speech_begins(self) -> Commands:
        self._speech = _Speech(self._now, self._now)
        hush = [] if self._room.crowded or self.asleep else self._hold()
        continues = self._now - self._request_ended < endpointing.SLOWEST * self.settings.patience
        return [*hush, s.Listen(self.asleep, self._held, continues)]

    def _speech_goes_on(self, speech: _Speech) -> Commands:
        if self._now - speech.began > (endpointing.LONGEST_INTERRUPTION if self._held else endpointing.LONGEST_REQUEST):
            return self._dismiss(speech, s.EndTurn(commit=False))
        if not speech.verdict and speech.pause and self._now - speech.last_voice > endpointing.OVERDUE:
            # "Stop" must work while an article is being fetched, so it is not added to the request for the article.
            self._request_ended = speech.last_voice
            return [s.EndTurn(commit=True), *self._speech_begins()]
        judging = speech.pause
        self._speech = _Speech(speech.began, self._now)
        return [s.CancelSpeculation()] if judging else []

    def _speech_pauses(self, speech: _Speech) -> Commands:
        quiet = self._now - speech.last_voice + 1e-6
        if not speech.pause and quiet >= endpointing.pause_worth_judging(speech.last_voice - speech.began):
            speech.pause = self._pauses = self._pauses + 1
            return [s.Speculate(speech.pause)]
        if speech.verdict and quiet >= endpointing.wait_after(speech.verdict, self.settings.patience):
            return self._end_turn(speech, speech.verdict.meaning)
        return []

    def _judged(self, verdict: s.SpeculationResult) -> Commands:
        if not self._speech or self._speech.pause != verdict.pause:
            return []
        self._speech.verdict = verdict
        return self._speech_pauses(self._speech)

    def _end_turn(self, speech: _Speech, meaning: s.Meaning) -> Commands:
        if meaning == "request":
            hush = self._hold()
            self._speech, self._held, self._request_ended = None, False, speech.last_voice
            self._wake()
            self.asleep = self.settings.push_to_talk
            return [*hush, s.EndTurn(commit=True)]
        if meaning == "wake":
            return self._keyed(s.Pressed("listen"))
        if meaning == "echo":
            self._speech = None
            notice = self._give_up_cancelling(LATEST_ECHO) if self._room.keeps_echoing(self._now) else []
            return [s.EndTurn(commit=False), *notice, *self._release()]
        return self._dismiss(speech, s.EndTurn(commit=meaning == "unmeant"))

    def _dismiss(self, speech: _Speech, close: s.EndTurn) -> Commands:
        if self._held:
            self._room.held_up(speech.last_voice - speech.began)
        self._speech, self._request_ended = None, -inf
        return [close, *self._release()]

    def _answered(self, reply: Reply) -> Commands:
        self._ends, self._playing, self._held = reply.ends, False, True
        if reply.sleep_after is not None:
            self._timer = self._now + (reply.sleep_after or inf)
        return [] if self._speech and not self._room.crowded else self._release()

    def _keyed(self, event: s.Pressed | s.Typed) -> Commands:
        response = self._response_to(event)
        self._wake()
        self.asleep = self.settings.push_to_talk and event != s.Pressed("listen")
        return [*self._silence(), *response]

    def _response_to(self, event: s.Pressed | s.Typed) -> Commands:
        match event:
            case s.Typed(text):
                return [s.Perform(text)]
            case s.Pressed(Act() as act):
                return [s.Perform(act)]
            case s.Pressed("toggle"):
                return [s.Perform(Act(ActType.PAUSE if self._playing or self._held else ActType.RESUME))]
        return [s.Chime("listening")] if event == s.Pressed("listen") else []

    def _idle(self) -> Commands:
        quiet = self._now - self._last_active
        if not self.asleep and quiet > (OFFERED_FOR if self.settings.push_to_talk else SLEEPS_AFTER):
            self.asleep = True
            return [s.Chime("asleep")]
        if min(quiet, self._now - self._last_tidy) > QUIET_MOMENT:
            self._last_tidy = self._now
            return [s.Idle(may_speak=quiet < SLEEPS_AFTER and not self._silenced)]
        return []

    def _give_up_cancelling(self, delay: float) -> Commands:
        noticed = self._room.relapses > 0
        self._room.distrust_cancelling(delay)
        return [] if noticed else self._announce(ECHO_NOTICE, halts=False)

    def _announce(self, text: str, halts: bool) -> Commands:
        goes_on = (self._playing or self._held) and not halts
        commands = [*self._silence(), s.Announce(text)]
        self._playing = True
        return [*commands, s.Play(self._room.listening_gap, notices_only=not goes_on)]

    def _wake(self) -> None:
        self._last_active = self._now
        self._room.forgive()

    def _hold(self) -> Commands:
        playing, self._playing = self._playing, False
        self._held |= playing
        return [s.Hush()] if playing else []

    def _release(self) -> Commands:
        if not self._held:
            return []
        self._playing, self._held, self._silenced = True, False, False
        return [s.Play(self._room.listening_gap)]

    def _silence(self) -> Commands:
        """Stops both playback and listening, with nothing left to go on by itself."""
        commands: Commands = [s.Hush(), s.EndTurn(commit=False)] if self._speech else [s.Hush()]
        self._speech, self._playing, self._held, self._ends, self._request_ended = None, False, False, False, -inf
        self._silenced = True
        return commands
