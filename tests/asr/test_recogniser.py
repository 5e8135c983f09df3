import shutil

import numpy as np
import pytest

from newsdial.asr.recogniser import LONGEST_UTTERANCE
from newsdial.asr.vosk import kaldi
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.errors import Problem
from newsdial.names import Name
from newsdial.slu.acts import Context
from newsdial.sound import SPEECH_RATE, Sound
from tests.asr.news import TODAY, FakeEdition


def misheard(*values, as_):
    return pytest.param(*values, marks=pytest.mark.xfail(strict=True, reason=f"heard as: {as_}"))


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        ("any news about zelensky", "any news about zelenskyy"),
        ("tell me about corvatsky", "tell me about korvatski"),
        ("any news about glow beetles", "any news about glowbeetles"),
        ("tell me about the lantern eleven", "tell me about the lantern 11"),
        ("any news about kay vee tee oh", "any news about kvto"),
    ],
)
def test_words_that_vosk_lacks_are_heard_as_the_news_writes_them(recogniser, say, said, heard):
    assert recogniser.recognise(say(said), Context()).text == heard


@pytest.mark.parametrize(
    "subject", ["gambia", "namibia", "stravinsky", misheard("tchaikovsky", as_="dc ha ha korvatski y"), "penguins"]
)
def test_a_subject_that_is_not_in_the_news_does_not_turn_into_one_that_is(recogniser, say, subject):
    assert recogniser.recognise(say(f"any news about {subject}"), Context()).text == f"any news about {subject}"


@pytest.mark.parametrize(
    "talk",
    [
        "she left her coat on the kitchen table",
        misheard("she left her umbrella behind the kitchen door", as_="umbrella of behind"),
    ],
)
def test_other_talk_is_not_forced_into_a_request(recogniser, say, talk):
    assert recogniser.recognise(say(talk), Context()).text == talk


def test_a_turn_has_rival_hypotheses_with_times_and_some_doubt(recogniser, say):
    sound = say("read the third one")
    recogniser.recognise(sound, Context())
    nbest = recogniser.recognise(sound, Context()).nbest
    posteriors = [hypothesis.posterior for hypothesis in nbest]
    assert len({hypothesis.text for hypothesis in nbest}) == len(nbest) > 2
    assert posteriors == sorted(posteriors, reverse=True)
    assert 0.9 < sum(posteriors) < 1
    assert 0 <= nbest[0].words[0].start < nbest[0].words[-1].end <= sound.seconds


def test_a_title_on_offer_is_heard_though_it_is_not_among_todays_headlines(recogniser, say):
    sound = say("the one about brimblewick")
    assert "brimblewick" not in recogniser.recognise(sound, Context()).text
    assert (
        recogniser.recognise(sound, Context("choice", ("Brimblewick opens a pier",))).text
        == "the one about brimblewick"
    )


def test_letters_are_heard_when_a_spelling_was_asked_for(recogniser, say):
    assert recogniser.recognise(say("em, ay, el, eye"), Context("spelling")).text == "m a l i"


def test_a_faint_microphone_is_heard(recogniser, say):
    faint = Sound(say("tell me about corvatsky").samples / 100, SPEECH_RATE)
    assert recogniser.recognise(faint, Context()).text == "tell me about korvatski"


@pytest.mark.parametrize(
    "samples",
    [np.zeros(0), np.zeros(SPEECH_RATE), np.full(800, np.nan), np.random.default_rng(1).normal(0, 0.05, 16_000)],
)
def test_silence_and_noise_have_no_words(recogniser, samples):
    assert recogniser.recognise(Sound(samples.astype(np.float32), SPEECH_RATE), Context()).text == ""


def test_an_abandoned_utterance_leaves_nothing_in_the_next(recogniser, say):
    abandoned = recogniser.listen(Context())
    abandoned.feed(say("what is happening in zambia").samples)
    assert recogniser.recognise(say("stop"), Context()).text == "stop"


def test_news_that_arrives_during_an_utterance_counts_from_the_next(recogniser, say):
    sound = say("any news about dorvanek")
    utterance = recogniser.listen(Context())
    utterance.feed(sound.samples[:8000])
    adapted = recogniser.adapted(FakeEdition((Name("PERSON", "Dorvanek"),), ()))
    utterance.feed(sound.samples[8000:])
    before = utterance.finish().text
    assert before.startswith("any news about ") and "dorvanek" not in before
    assert adapted.recognise(sound, Context()).text == "any news about dorvanek"


def test_the_wake_phrase_is_heard_only_when_it_is_said(recogniser, say):
    def heard(text):
        utterance = recogniser.spot(["Hey Newsdial"])
        utterance.feed(say(text).samples)
        return utterance.finish().text

    assert heard("hey news dial") == "hey newsdial"
    assert "newsdial" not in heard("they knew it was a trial")


def test_a_recording_past_the_limit_is_refused(recogniser):
    with pytest.raises(Problem, match="30 seconds"):
        recogniser.recognise(Sound(np.zeros(int(LONGEST_UTTERANCE + 1) * 8000, np.float32), 8000), Context())


@pytest.fixture(scope="module")
def unguided(vosk_model):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kaldi, "is_readable", lambda path: False)
        return NewsRecogniser.load(vosk_model).adapted(TODAY)


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        ("tell me about corvatsky", "tell me about korvatski"),
        ("any news about penguins", "any news about penguins"),
        misheard("any news about zelensky", "any news about zelenskyy", as_="as alinsky"),
    ],
)
def test_a_model_that_takes_no_grammar_still_finds_names_by_sound(unguided, say, said, heard):
    assert unguided.recognise(say(said), Context()).text == heard


def test_a_model_in_an_awkward_folder_works_before_any_news_and_is_left_as_it_was(vosk_model, say, tmp_path):
    folder = shutil.copytree(vosk_model, tmp_path / "mes modèles" / "petit é")
    recogniser = NewsRecogniser.load(folder).adapted(FakeEdition((), ()))
    assert recogniser.recognise(say("read the second one"), Context()).text == "read the second one"
    assert (folder / "conf" / "model.conf").read_bytes() == (vosk_model / "conf" / "model.conf").read_bytes()


def test_a_folder_that_is_not_a_model_is_named(tmp_path):
    with pytest.raises(Problem, match="not a Vosk model"):
        NewsRecogniser.load(tmp_path)


@pytest.mark.parametrize("file", ["am/final.mdl", "graph/Gr.fst", "graph/HCLr.fst"])
def test_a_half_copied_model_is_called_damaged(vosk_model, tmp_path, file):
    folder = shutil.copytree(vosk_model, tmp_path / "model")
    whole = (folder / file).read_bytes()
    (folder / file).write_bytes(whole[: len(whole) // 2])
    with pytest.raises(Problem, match="damaged"):
        NewsRecogniser.load(folder)
