"""What is said before a request may say what it is about."""

import pytest

from newsdial.asr.hypotheses import Recognition
from newsdial.conversation.conversation import Options, open_conversation


@pytest.fixture
def say(tmp_path):
    with open_conversation(Options(tmp_path, sample=True)) as conversation:
        yield lambda text: conversation.answer(Recognition.typed(text)).reply.text


def test_a_remark_picks_one_of_the_headlines(say):
    say("what is there on Bluebird Motors")
    assert "2,500 jobs" in say("my nephew used to work in a battery factory, read me that one")


def test_a_remark_picks_an_earlier_headline_over_the_story_just_read(say):
    say("what is there on Bluebird Motors")
    say("number one")
    assert say("you said something about driverless taxis, may I hear that").startswith("Bluebird Motors tests")


def test_a_remark_does_not_change_which_story_is_saved(say):
    say("what is there on Bluebird Motors")
    say("number one")
    say("my nephew used to work in a battery factory, save that")
    assert "recalls" in say("my saved stories")


def test_a_name_in_a_remark_is_what_the_news_is_wanted_on(say):
    assert "Floods force" in say("my sister has just moved to Malawi, have you got anything on that")


def test_a_story_read_before_another_request_is_in_the_history(say):
    say("read the story about the ferry and tell me who reported it")
    assert "ferry" in say("what have I heard")


def test_muting_twice_offers_to_unmute(say):
    say("mute Harbor Radio")
    assert "already muted" in say("mute Harbor Radio")
    assert "No longer muting" in say("yes")


def test_another_outlet_after_a_list_gives_its_list(say):
    say("headlines from Harbor Radio")
    assert say("and the Morning Compass").startswith("Top stories from The Morning Compass")
