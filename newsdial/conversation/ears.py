"""Hears a turn with two decoders at once: one open to any words, and one guided by today's news."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from threading import Lock

from newsdial.asr.briefing import Briefing, UnguidedBriefing
from newsdial.asr.evidence import recognition
from newsdial.asr.grammar import Grammar, background
from newsdial.asr.hypotheses import Recognition, Word
from newsdial.asr.model import Model
from newsdial.asr.recogniser import Alternative, Recogniser
from newsdial.asr.soundalikes import SoundAlikes
from newsdial.conversation.expecting import Repertoire, moment
from newsdial.errors import Problem
from newsdial.news.edition.edition import Edition
from newsdial.slu.acts import Context
from newsdial.sound import SPEECH_RATE, Samples, Sound
from newsdial.text import words

LONGEST_UTTERANCE = 30.0  # seconds
_WAKE_COPIES = 100

Paths = Sequence[Alternative]


class Utterance:
    """Only the newest utterance of an `Ears` is live. Feeding it never waits."""

    def __init__(self, recognisers: Sequence[Recogniser], weigh: Callable[..., Recognition]) -> None:
        self._recognisers, self._weigh = recognisers, weigh
        self._room = int(LONGEST_UTTERANCE * SPEECH_RATE)

    def feed(self, samples: Samples) -> None:
        """Whatever comes after the longest utterance is not heard."""
        if len(samples := samples[: self._room]):
            self._room -= len(samples)
            for recogniser in self._recognisers:
                recogniser.feed(samples)

    def guess(self) -> Recognition:
        """The words so far, from the last decoder, which is the quicker and the better informed."""
        heard = self._recognisers[-1].guess().result()
        return recognition([Alternative(Word.spread(heard, 0, len(heard)), 0.0)])

    def finish(self) -> Recognition:
        return self._weigh(*self.paths())

    def paths(self) -> list[Paths]:
        """Ends the utterance, and gives what each decoder heard before any weighing."""
        return [paths.result() for paths in [recogniser.finish() for recogniser in self._recognisers]]


class Ears:
    def __init__(self, model: Path, home: Path | None = None) -> None:
        """`home` may hold the listener's own phrasings and names."""
        self._model, self._home = Model(model), home
        self._free, self._guided, self._waking = (Recogniser(self._model) for _ in range(3))
        self._free.warm()
        self._learning = Lock()
        self._edition: Edition | None = None
        self._briefing: Briefing | UnguidedBriefing | None = None
        self._wake_grammar = lru_cache(maxsize=1)(self._grammar_for)

    def learn(self, edition: Edition) -> None:
        """May be called from any thread. An utterance that has begun keeps the news that it began with."""
        with self._learning:
            if edition is not self._edition:
                self._briefing, self._edition = self._brief(edition), edition

    def listen(self, context: Context) -> Utterance:
        judge = cache(lambda: self.briefing().judge(moment(context)))
        self._free.begin()
        if not self._model.english:
            return Utterance([self._free], lambda free: judge().weigh(free, ()))
        self._guided.begin(lambda: judge().sentences)
        return Utterance([self._free, self._guided], lambda free, guided: judge().weigh(free, guided))

    def listen_for(self, phrase: str) -> Utterance:
        """Cheap enough to run all day. Other speech comes out as common words, and the phrase as it is written."""
        if not self._model.english:
            self._free.begin()
            return Utterance([self._free], recognition)
        self._waking.begin(lambda: self._wake_grammar(phrase).sentences)
        return Utterance([self._waking], lambda paths: recognition(self._wake_grammar(phrase).restored(paths)))

    def recognise(self, sound: Sound, context: Context) -> Recognition:
        if sound.seconds > LONGEST_UTTERANCE:
            raise Problem(f"That is longer than the limit of {LONGEST_UTTERANCE:g} seconds for one request.")
        utterance = self.listen(context)
        utterance.feed(sound.at(SPEECH_RATE))
        return utterance.finish()

    def briefing(self) -> Briefing | UnguidedBriefing:
        """Speech that comes while the first edition is being learned waits for it."""
        if self._briefing is None:
            with self._learning:
                self._briefing = self._briefing or self._brief(None)
        return self._briefing

    def _brief(self, edition: Edition | None) -> Briefing | UnguidedBriefing:
        requests, subjects = self._repertoire.requests(edition), self._repertoire.subjects(edition)
        if english := self._model.english:
            return Briefing(requests, subjects, english, self._alikes)
        return UnguidedBriefing(requests, subjects)

    def _grammar_for(self, phrase: str) -> Grammar:
        assert self._model.english
        sentences = Counter({words(phrase): _WAKE_COPIES}) + background(self._model.english)
        return Grammar(sentences, self._alikes, frozenset())

    @cached_property
    def _repertoire(self) -> Repertoire:
        return Repertoire(self._home)

    @cached_property
    def _alikes(self) -> SoundAlikes:
        assert self._model.english
        return SoundAlikes(self._model.english)
