import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.asr.g2p import features, sounds_of
from newsdial.asr.vosk.dual_decoding import acoustic
from newsdial.asr.vosk.kaldi import KaldiDecoder
from newsdial.asr.vosk.runtime_grammar import RuntimeGrammar, SoundAlikes
from newsdial.text import words


@pytest.fixture(scope="module")
def alikes(model):
    return SoundAlikes(model.english)


def decode(model, sound, sentences=()):
    recogniser = KaldiDecoder(model)
    recogniser.begin(sentences)
    recogniser.feed(sound.samples)
    return recogniser.finish().result()


def test_without_their_language_models_the_two_decoders_agree_on_a_path(model, alikes, say):
    said = ("what", "is", "happening", "in", "spain")
    sound = say(" ".join(said))
    grammar = RuntimeGrammar(
        Counter({said: 1, ("what", "else"): 30, ("in", "france", "today"): 200}), alikes, frozenset()
    )
    free, guided = decode(model, sound)[0], decode(model, sound, grammar.sentences)[0]
    assert free.texts == guided.texts == said
    assert guided.score - free.score > 4
    by_ear = acoustic([free], model.english.sentence)[0].score
    assert acoustic([guided], grammar.score)[0].score == pytest.approx(by_ear, abs=1)


def test_the_models_english_is_a_distribution_that_knows_word_order(model):
    english = model.english
    assert sum(math.exp(english.word(word)) for word in english.commonest(200_000)) == pytest.approx(1, abs=0.1)
    assert english.sentence(("thank", "you", "very", "much")) > english.sentence(("much", "very", "you", "thank")) + 5


def test_a_missing_word_gets_sound_alikes_that_vosk_has(alikes):
    assert ("kelsey",) in alikes.ways("kelce", is_acronym=False)
    assert alikes.ways("ferry", is_acronym=False) == [("ferry",)]


@given(st.text(max_size=30) | st.text("abcdefghijklmnopqrstuvwxyz0123456789' ", max_size=30))
def test_any_word_of_a_headline_can_be_put_to_vosk(model, alikes, text):
    for word in words(text):
        assert all(len(features(sound)) == 3 * len(sound) for sound in sounds_of(word))
        assert all(piece in model.english for way in alikes.ways(word, is_acronym=True) for piece in way)
