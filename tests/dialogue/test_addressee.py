import pytest

from newsdial.dialogue.addressee import AcousticCues, UtteranceKind, classify
from newsdial.dialogue.reply import Action, Line, Reply
from newsdial.dialogue.state import LastReply, State
from newsdial.slu.acts import Act, ActType, ScoredAct, SluResult

ASKING = State(last_reply=LastReply(Reply(Action.CONFIRM, (Line("Say yes or no."),))))


def heard(act, probability, cues, transcript="word"):
    kind, slu = classify(SluResult(transcript, (ScoredAct(Act(act), probability),)), ASKING, cues)
    return slu.best.act.type if kind == UtteranceKind.REQUEST else kind


@pytest.mark.parametrize(
    ("act", "probability", "below_echo", "taken_as"),
    [
        (ActType.NONE, 0.99, 30, UtteranceKind.NOISE),
        (ActType.AFFIRM, 0.5, 30, UtteranceKind.NOISE),
        (ActType.STOP, 0.95, 30, ActType.STOP),
        (ActType.NONE, 0.99, 3, ActType.STOP),
        (ActType.NEXT, 0.9, 3, ActType.NEXT),
    ],
)
def test_a_short_word_over_its_voice_is_stop_unless_it_is_clear_or_faint(act, probability, below_echo, taken_as):
    assert heard(act, probability, AcousticCues(0.4, below_echo_db=below_echo, barges_in=True)) == taken_as


def test_a_long_or_uninterrupting_remark_is_side_talk():
    assert heard(ActType.NONE, 0.99, AcousticCues(2, barges_in=True)) == UtteranceKind.SIDE_TALK
    assert heard(ActType.NONE, 0.99, AcousticCues(0.4)) == UtteranceKind.SIDE_TALK


def test_its_own_words_are_an_echo_only_if_they_sound_like_it_too():
    assert heard(ActType.AFFIRM, 0.9, AcousticCues(0.4, echo_score=-0.05), "yes") == UtteranceKind.ECHO
    assert heard(ActType.AFFIRM, 0.9, AcousticCues(0.4, echo_score=-0.05), "yeah") == ActType.AFFIRM
    assert heard(ActType.AFFIRM, 0.9, AcousticCues(0.4, echo_score=-0.4), "yes") == ActType.AFFIRM
