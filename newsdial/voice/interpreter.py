"""Works out what speech meant, and takes the turns. In the live loop it alone calls the conversation."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from newsdial.asr.biasing import HANGING
from newsdial.asr.hypotheses import Recognition
from newsdial.asr.recogniser import LONGEST_UTTERANCE
from newsdial.audio.frames import Frame, joined
from newsdial.conversation.conversation import Conversation
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.conversation.turn import Turn
from newsdial.dialogue.addressee import WAKING_PHRASES, AcousticCues, UtteranceKind
from newsdial.dialogue.reply import Action, Progress, Reply
from newsdial.news.edition import NewsSnapshot
from newsdial.settings import RANGES
from newsdial.slu.acts import NEWS_REQUESTS, Act, ActType, Context, Variety
from newsdial.sound import SPEECH_RATE, Samples, Sound
from newsdial.text import holds, words
from newsdial.voice.events import Listen, Prompt, Waiting
from newsdial.voice.utterance import Utterance

# Set by hand.
_CUT_OFFS, _IN_TURNS, _MORE_PATIENCE = 2, 8, 0.25  # so many cut-offs in so many turns add this to `patience`
_PLAUSIBLE = 0.3  # the probability that two parts need as one request
_LONGEST_FRAGMENT = 5  # words; more than this that are no request are a remark of their own
_SHORTEST_REQUEST = 0.5  # seconds, after the wake phrase
_ONE_WORD = 0.6  # seconds; keyword spotting is unsure of so little, and it is cheap to recognise in full
_OPEN_ENDED = {*NEWS_REQUESTS, ActType.NONE}  # what a loose phrase such as "from the BBC" is taken for
_MOST_SAMPLES = round(LONGEST_UTTERANCE * SPEECH_RATE)


@dataclass(frozen=True)
class _Spoken:
    turn: Turn
    samples: Samples  # of all its parts


class Interpreter:
    """For use on one thread. `speculate` only plans, so an utterance that is discarded leaves no trace."""

    def __init__(self, conversation: Conversation, recogniser: NewsRecogniser) -> None:
        self._conversation, self._recogniser = conversation, recogniser
        self._how = Listen()
        self._utterance: Utterance | None = None
        self._planned: _Spoken | None = None  # for the open utterance, if nothing has been said since
        self._last: _Spoken | None = None  # the last request, while the next utterance may continue it
        self._cut_offs: deque[bool] = deque(maxlen=_IN_TURNS)

    @property
    def waiting(self) -> Waiting:
        if not (wait := self._conversation.state.awaited):
            return Waiting.NO
        return Waiting.READY if wait.result else Waiting.YES

    def adopt(self, news: NewsSnapshot, recogniser: NewsRecogniser) -> None:
        """The recogniser, the decoder and the stories change together."""
        self._conversation.adopt(news)
        self._recogniser = recogniser

    def listen(self, how: Listen, history: Sequence[Frame]) -> None:
        conversation = self._conversation
        if how.asleep:
            begin = partial(self._recogniser.spot, (conversation.settings.wake_phrase, *WAKING_PHRASES))
        else:
            begin = partial(self._recogniser.listen, conversation.context)
        self._how, self._utterance, self._planned = how, Utterance(history, begin), None
        if not how.continues:
            self._last = None
        conversation.sync()

    def hear(self, frame: Frame) -> None:
        if self._utterance:
            self._utterance.add(frame)

    def speculate(self) -> Turn:
        assert self._utterance
        self._planned = (self._plan_asleep if self._how.asleep else self._plan_awake)(self._utterance)
        return self._planned.turn

    def cancel_speculation(self) -> None:
        self._planned = None

    def discard(self) -> Turn | None:
        """Gives the turn if it was other people's talk."""
        planned, self._utterance, self._planned = self._planned, None, None
        return planned.turn if planned and planned.turn.kind == UtteranceKind.SIDE_TALK else None

    def commit(self) -> Turn:
        if not self._planned:
            self.speculate()
        planned, self._utterance, self._planned = self._planned, None, None
        assert planned
        cut_off = bool(planned.turn.replaces) and self._conversation.state.last_reply.progress != Progress(0)
        turn = self._conversation.commit(planned.turn)
        self._last = replace(planned, turn=turn) if turn.kind == UtteranceKind.REQUEST else None
        self._grow_patient(cut_off)
        return turn

    def perform(self, request: Act | str) -> Turn:
        self._last, conversation = None, self._conversation
        if isinstance(request, Act):
            return conversation.commit(conversation.plan_act(request))
        return conversation.commit(conversation.plan(Recognition.typed(request)))

    def prompt(self, prompt: Prompt) -> Reply | None:
        match prompt:
            case Prompt.OPENING:
                return self._conversation.opening()
            case Prompt.ASIDE:
                return self._conversation.aside()
            case Prompt.RESUME:
                return self._conversation.resume()
            case Prompt.SUSPEND:
                self._conversation.suspend()
        return None

    def played(self, reply: Reply, progress: Progress) -> None:
        self._conversation.played(reply, progress)

    def collect_tasks(self) -> Waiting:
        self._conversation.sync()
        return self.waiting

    def _plan_asleep(self, utterance: Utterance) -> _Spoken:
        """Keyword spotting comes first, so that a television costs little."""
        spotted, samples = utterance.recognise(), utterance.samples
        ended = _end_of_phrase(spotted, self._conversation.settings.wake_phrase)
        cues = AcousticCues(utterance.seconds, asleep=True, after_wake_phrase=ended is not None)
        recognition = Recognition(())
        if ended is not None:
            samples = samples[round(ended * SPEECH_RATE) :]
            if len(samples) > _SHORTEST_REQUEST * SPEECH_RATE:
                recognition = self._recognise(samples, self._conversation.context)
        elif utterance.seconds < _ONE_WORD or any(holds(spotted.text, waking) for waking in WAKING_PHRASES):
            recognition = self._recogniser.verify(Sound(samples, SPEECH_RATE), WAKING_PHRASES)
        return _Spoken(self._conversation.plan(recognition, cues=cues), samples)

    def _plan_awake(self, utterance: Utterance) -> _Spoken:
        cues = utterance.cues(self._how)
        turn = self._conversation.plan(utterance.recognise(), cues=cues)
        alone = _Spoken(turn, utterance.samples)
        if self._last and _may_continue(self._last.turn, turn):
            return self._as_one_request(self._last, alone) or alone
        return alone

    def _as_one_request(self, first: _Spoken, second: _Spoken) -> _Spoken | None:
        """The plan for both parts together, if the speaker had only paused."""
        samples = joined([first.samples, second.samples])
        recognition = self._recognise(samples, first.turn.before.context)
        whole = self._conversation.plan(recognition, replaces=first.turn)
        return _Spoken(whole, samples) if _adds_to(first.turn, whole) else None

    def _recognise(self, samples: Samples, context: Context) -> Recognition:
        return self._recogniser.recognise(Sound(samples[-_MOST_SAMPLES:], SPEECH_RATE), context)

    def _grow_patient(self, cut_off: bool) -> None:
        self._cut_offs.append(cut_off)
        if sum(self._cut_offs) >= _CUT_OFFS:
            self._cut_offs.clear()
            patience = min(self._conversation.settings.patience + _MORE_PATIENCE, RANGES["patience"][1])
            self._conversation.change_settings(patience=patience)


def _may_continue(first: Turn, second: Turn) -> bool:
    """A command that stands by itself, such as "stop", is never the rest of a request."""
    act, said = second.slu.best.act, second.slu.transcript.split()
    is_fragment = second.kind == UtteranceKind.SIDE_TALK and len(said) <= _LONGEST_FRAGMENT
    if not (second.kind == UtteranceKind.REQUEST or is_fragment):
        return False
    if first.reply.action == Action.STOP or act.variety == Variety.CORRECTS:
        return False
    return act.type in _OPEN_ENDED and not _opens_a_request(act, said)


def _opens_a_request(act: Act, said: list[str]) -> bool:
    """Such as "news about China", but not "and China", "China" or "news"."""
    values = [word for slot in act.slots for word in slot.words.split()]
    return bool(act.slots) and said[0] not in HANGING and said[0] not in values


def _adds_to(first: Turn, whole: Turn) -> bool:
    """A lasting change gives way only to a fuller one of its own kind: "follow Japan ... and China"."""
    before, after = first.slu.best, whole.slu.best
    if whole.kind != UtteranceKind.REQUEST or after.act == before.act or after.probability <= _PLAUSIBLE:
        return False
    return first.reply.action != Action.SET or (whole.reply.action == Action.SET and after.act.type == before.act.type)


def _end_of_phrase(recognition: Recognition, phrase: str) -> float | None:
    """When the phrase ended, if it was said."""
    heard, wanted = recognition.nbest[0].words if recognition.nbest else (), words(phrase)
    for end in range(len(wanted), len(heard) + 1):
        if wanted and tuple(word.text for word in heard[end - len(wanted) : end]) == wanted:
            return heard[end - 1].end
    return None
