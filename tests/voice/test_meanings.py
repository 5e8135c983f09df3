from newsdial.slu.acts import Act, ScoredAct, SluResult
from newsdial.voice.addressee import is_residue


def heard(act, probability):
    return SluResult("", (ScoredAct(Act(act), probability),))


def test_a_faint_unclear_sound_over_its_own_voice_is_what_is_left_of_the_echo():
    assert is_residue(30, heard("NONE", 0.99))
    assert is_residue(30, heard("AFFIRM", 0.5))


def test_a_loud_sound_or_a_clear_request_is_the_listener():
    assert not is_residue(3, heard("NONE", 0.99))
    assert not is_residue(30, heard("STOP", 0.95))
