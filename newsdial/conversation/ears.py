"""Hears a turn."""

import math
from pathlib import Path

from newsdial.asr.hypotheses import Hypothesis, Recognition
from newsdial.asr.model import Model
from newsdial.asr.recogniser import UNKNOWN, Recogniser
from newsdial.slu.acts import Context
from newsdial.sound import SPEECH_RATE, Samples, Sound
from newsdial.text import words

LONGEST_UTTERANCE = 30.0


class Utterance:
    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser

    def feed(self, samples: Samples) -> None:
        self._recogniser.feed(samples)

    def guess(self) -> Recognition:
        return Recognition.of([(" ".join(w for w in self._recogniser.guess().result() if w != UNKNOWN), 0.5)])

    def finish(self) -> Recognition:
        found = self._recogniser.finish().result()
        weights = [math.exp(a.score - found[0].score) for a in found]
        return Recognition(
            tuple(
                Hypothesis(tuple(word for word in a.words if word.text != UNKNOWN), w / sum(weights))
                for a, w in zip(found, weights, strict=True)
            )
        )


class Ears:
    def __init__(self, model: Path) -> None:
        self._recogniser = Recogniser(Model(model))

    def learn(self, edition: object) -> None:
        pass

    def listen(self, context: Context) -> Utterance:
        self._recogniser.begin()
        return Utterance(self._recogniser)

    def listen_for(self, phrase: str) -> Utterance:
        self._recogniser.begin(lambda: (" ".join(words(phrase)), UNKNOWN))
        return Utterance(self._recogniser)

    def recognise(self, sound: Sound, context: Context) -> Recognition:
        utterance = self.listen(context)
        utterance.feed(sound.at(SPEECH_RATE))
        return utterance.finish()
