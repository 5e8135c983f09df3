"""Works out what speech meant, and takes the turn. It alone calls the conversation, and always from one thread."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from newsdial.asr.hypotheses import Recognition
from newsdial.audio.frames import Frame
from newsdial.conversation.conversation import Conversation, Turn
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.dialogue.reply import Action, Progress, Reply
from newsdial.settings import RANGES
from newsdial.slu.acts import Act, SluResult
from newsdial.sound import SPEECH_RATE, Sound
from newsdial.voice import addressee
from newsdial.voice.events import Listen, Meaning
from newsdial.voice.utterance import Utterance

_CUT_OFFS, _IN_TURNS, _MORE_PATIENCE = 2, 8, 0.25


@dataclass(frozen=True)
class Judgement:
    meaning: Meaning
    turn: Turn | None = None

    @property
    def completeness(self) -> float:
        return self.turn.understanding.completeness if self.turn else 1.0


class Interpreter:
    def __init__(self, conversation: Conversation, recogniser: NewsRecogniser) -> None:
        self._conversation, self.recogniser = conversation, recogniser
        self._how = Listen()
        self._speech: Utterance | None = None
        self._judgement: Judgement | None = None
        self._last_request: tuple[Utterance, Turn] | None = None
        self._airing: Reply | None = None
        self._progress = Progress(0)
        self._cut_off = False
        self._cut_offs: deque[bool] = deque(maxlen=_IN_TURNS)

    def opening(self) -> Reply:
        return self._air(self._conversation.opening())

    def aside(self) -> Reply | None:
        reply = self._conversation.aside()
        return reply and self._air(reply)

    def listen(self, how: Listen, history: Sequence[Frame]) -> None:
        conversation = self._conversation
        for_wake_phrase = partial(self.recogniser.spot, [conversation.settings.wake_phrase])
        self._speech = Utterance(
            history, for_wake_phrase if how.asleep else lambda: self.recogniser.listen(conversation.context)
        )
        self._how, self._judgement = how, None
        if not how.continues:
            self._last_request = None

    def hear(self, frame: Frame) -> None:
        if self._speech:
            self._speech.add(frame)

    def judge(self) -> Judgement:
        assert self._speech
        recognition = self._speech.recognise()
        self._judgement = (self._judge_asleep if self._how.asleep else self._judge_awake)(self._speech, recognition)
        return self._judgement

    def close(self, commit: bool) -> Turn | None:
        turn = (self._judgement or self.judge()).turn if commit else None
        speech, self._speech = self._speech, None
        if not (speech and turn):
            return None
        turn = self._commit(turn)
        self._last_request = None if turn.reply.action == Action.IGNORE else (speech, turn)
        self._grow_patient()
        return turn

    def perform(self, request: Act | str) -> Turn:
        self._last_request = None
        if isinstance(request, Act):
            return self._commit(self._conversation.command(request))
        return self._commit(self._conversation.prepare(Recognition.of([(request, 1.0)])))

    def played(self, reply: Reply, progress: Progress) -> None:
        if reply is self._airing:
            self._progress = progress
            self._conversation.played(progress)

    def _judge_asleep(self, speech: Utterance, recognition: Recognition) -> Judgement:
        if (ended := addressee.end_of_phrase(recognition, self._conversation.settings.wake_phrase)) is None:
            return Judgement("noise")
        rest = Sound(speech.samples[round(ended * SPEECH_RATE) :], SPEECH_RATE)
        request = self.recogniser.recognise(rest, self._conversation.context)
        turn = self._conversation.prepare(request) if rest.seconds > 0.5 and request.text else None
        return Judgement("request", turn) if turn and turn.reply.action != Action.IGNORE else Judgement("wake")

    def _judge_awake(self, speech: Utterance, recognition: Recognition) -> Judgement:
        if addressee.is_own_voice(speech.likeness_to_playback(), recognition, self._lines_just_played()):
            return Judgement("echo")
        if speech.seconds < addressee.SHORTEST_WORD:
            return Judgement("noise")
        if addressee.is_phrase(recognition, self._conversation.settings.wake_phrase):
            return Judgement("wake")
        understanding = self._conversation.understand(recognition)
        if self._how.interrupts and addressee.is_residue(speech.decibels_below_echo(), understanding):
            return Judgement("noise")
        if whole := self._as_one_request(speech, understanding):
            return Judgement("request", whole)
        if self._how.interrupts and addressee.may_be_stop(speech.seconds, understanding):
            return Judgement("request", self._conversation.plan(recognition, addressee.as_stop(understanding)))
        if not recognition.text:
            return Judgement("noise")
        turn = self._conversation.plan(recognition, understanding)
        if turn.reply.action == Action.IGNORE:
            return Judgement("unmeant", replace(turn, reply=Reply(Action.IGNORE)))
        return Judgement("request", turn)

    def _as_one_request(self, speech: Utterance, second: SluResult) -> Turn | None:
        """The turn for this speech and the last together, if the speaker had only paused."""
        if not self._last_request or not addressee.may_continue(self._last_request[1].understanding, second):
            return None
        both = Sound(speech.after(self._last_request[0]), SPEECH_RATE)
        recognition = self.recogniser.recognise(both, self._last_request[1].before.context)
        if not addressee.adds_to(self._last_request[1].understanding, self._conversation.understand(recognition)):
            return None
        speech.follow(self._last_request[0])
        self._conversation.retract()
        self._cut_off = self._progress != Progress(0)
        self._last_request = self._airing = None
        return self._conversation.prepare(recognition)

    def _lines_just_played(self) -> str:
        lines = self._airing.lines if self._airing else ()
        return " ".join(line.text for line in lines[max(self._progress.lines - 1, 0) : self._progress.lines + 1])

    def _commit(self, turn: Turn) -> Turn:
        turn = self._conversation.commit(turn)
        if turn.reply.action != Action.IGNORE:
            self._air(turn.reply)
        return turn

    def _air(self, reply: Reply) -> Reply:
        self._airing, self._progress = reply, Progress(0)
        return reply

    def _grow_patient(self) -> None:
        self._cut_offs.append(self._cut_off)
        self._cut_off = False
        if sum(self._cut_offs) >= _CUT_OFFS:
            self._cut_offs.clear()
            patience = min(self._conversation.settings.patience + _MORE_PATIENCE, RANGES["patience"][1])
            self._conversation.change_settings(patience=patience)
