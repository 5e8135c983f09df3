"""The live loop, as a listener meets it."""

import logging
from dataclasses import replace

import pytest

from newsdial.audio.devices import DevicesOpened
from newsdial.audio.sound_card import DeviceLost
from newsdial.errors import Problem
from newsdial.voice.events import StubbornEcho
from newsdial.voice.turn_taking import FloorState
from tests.voice.harness import ARTICLE, COUGH

SIDE_TALK = "she left the shopping in the back of the car"


def answer(talk, request):
    talk.say(request, then=0)
    return talk.hear_it_out()


def start_reading(talk):
    talk.say("keep reading", then=3)
    assert talk.state is FloorState.SPEAKING


# Endpointing


def test_a_whole_request_is_answered_after_a_fifth_of_a_second(talk):
    talk.say("news about Peru", then=0)
    assert talk.is_silent_for(0.14) and not talk.is_silent_for(0.08)


def test_an_unfinished_request_is_waited_for_and_then_heard_as_one(talk):
    talk.say("any news about", then=0)
    assert talk.is_silent_for(1.8)
    assert answer(talk, "Peru").startswith("News on Peru")
    assert [turn.slu.transcript for turn in talk.notes.turns] == ["any news about peru"]


@pytest.mark.parametrize(("patience", "wait"), [(1.0, 2.5), (2.0, 5.0)])
def test_the_wait_for_an_unfinished_request_ends_and_scales_with_patience(launch, patience, wait):
    with launch(patience=patience) as talk:
        talk.hear_it_out()
        talk.say("any news about", then=wait - 0.1)
        assert talk.state is FloorState.LISTENING
        talk.wait(0.2)
        assert talk.state is not FloorState.LISTENING


def test_a_plan_for_a_pause_that_was_not_the_end_changes_nothing(talk):
    talk.say("follow Japan", then=0.1)
    talk.say("was what my mother always told us to do when we were small", then=3)
    assert talk.stored("followed") == set() and not talk.notes.obeyed


# Continuing a request


def test_going_on_just_after_the_answer_began_makes_one_request(talk):
    talk.say("follow Japan", then=1.2)
    assert answer(talk, "and China").startswith("Following Japan and China")
    assert talk.stored("followed") == {"Japan", "China"}
    talk.wait(3)
    answer(talk, "undo that")
    assert talk.stored("followed") == set()


@pytest.mark.parametrize("tail", ["please", "wasn't there"])
def test_a_word_that_trails_after_a_request_does_not_stop_its_reply(talk, tail):
    talk.say("news about Norway", then=0.4)
    assert "Bakers in Norway" in answer(talk, tail)


def test_a_whole_request_just_after_another_is_a_new_one(talk):
    talk.say("news about Norway", then=1.2)
    assert answer(talk, "news about Japan").startswith("News on Japan.")


def test_what_was_confirmed_stands_when_the_rest_proves_to_be_side_talk(talk):
    talk.say("follow Japan", then=1.8)
    talk.say("and China", then=0.1)  # planned as one request here
    talk.say("was what my mother kept in that cupboard", then=3)
    assert "Following Japan." in talk.aloud and "and China" not in talk.aloud
    assert talk.stored("followed") == {"Japan"}


def test_after_side_talk_the_numbers_are_those_of_the_list_that_was_heard(talk):
    answer(talk, "news about Norway")
    talk.wait(3)
    talk.say("top stories", then=1)
    talk.say("and China", then=0.1)
    talk.say("was what my mother kept in that cupboard", then=0)
    talk.hear_it_out()
    second = talk.notes.obeyed[-1].reply.stories[1]
    assert second.title in answer(talk, "the second one")


def test_a_confirmation_that_a_continuation_replaces_is_taken_back_aloud(talk):
    talk.say("follow New York", then=1.2)
    assert answer(talk, "Times").startswith("Not following New York. Following The New York Times")
    assert talk.stored("followed") == {"The New York Times"}


def test_a_request_of_another_kind_never_takes_a_change_back(talk):
    talk.say("mute Japan", then=1.2)
    answer(talk, "what is the news from Peru")
    assert talk.stored("muted") == {"Japan"}


def test_it_grows_patient_with_someone_whom_it_keeps_cutting_off(talk):
    for place in ("Peru", "China"):
        talk.say("tell me the news", then=0.8)
        assert place in answer(talk, f"about {place}")
    assert talk.conversation.settings.patience == 1.25


# Downloads


def test_a_slow_download_is_explained_and_everything_is_obeyed_meanwhile(talk):
    talk.say("play the bulletin", then=2.5)
    assert talk.said[-1] == "Fetching the bulletin." and talk.state is FloorState.THINKING
    assert answer(talk, "louder") == "Volume 8."
    talk.wait(7)
    assert talk.said[-1] == "Fetching the bulletin."
    talk.finish_downloads()
    assert "News at nine" in talk.hear_it_out()


def test_a_quick_download_is_not_mentioned(talk):
    talk.say("play the bulletin", then=0.3)
    talk.finish_downloads()
    assert talk.hear_it_out().startswith("News at nine")


@pytest.mark.parametrize(
    "stop", [lambda talk: talk.say("stop"), lambda talk: talk.press(" "), lambda talk: talk.press("t")]
)
def test_stopping_cancels_a_download_and_carry_on_asks_again(talk, stop):
    talk.say("play the bulletin", then=3)
    stop(talk)
    talk.wait(0.1)
    assert all(future.cancelled() for future, *_ in talk.network.jobs)
    talk.finish_downloads()
    assert talk.is_silent_for(15)
    talk.say("carry on")
    talk.finish_downloads()
    assert "News at nine" in talk.hear_it_out()


@pytest.mark.parametrize("said", ["okay", "where am I", "hello news"])
def test_a_word_in_passing_does_not_cancel_a_download(talk, said):
    talk.say("play the bulletin", then=3)
    talk.say(said, then=5)
    talk.finish_downloads()
    assert "News at nine" in talk.hear_it_out()


def test_another_request_replaces_one_that_waits(talk):
    talk.say("play the bulletin", then=3)
    talk.say("news about Peru", then=0.3)
    talk.finish_downloads()
    assert "News at nine" not in talk.hear_it_out() and talk.is_silent_for(10)


def test_a_download_that_ends_while_the_listener_speaks_waits_for_them(talk):
    talk.say("play the bulletin", then=3)
    talk.say("no please", then=0)
    talk.finish_downloads()
    talk.said.clear()
    talk.say("stop", then=5)
    assert not talk.said


def test_nothing_is_fetched_for_a_plan(talk):
    talk.say("play the bulletin", then=0.1)
    assert talk.state is FloorState.LISTENING and not talk.network.jobs
    talk.wait(0.1)
    assert len(talk.network.jobs) == 1


def test_only_a_story_that_was_chosen_has_its_page_fetched_ahead(talk):
    answer(talk, "brief me")
    assert not talk.network.jobs
    answer(talk, "read the story about Peru")
    talk.finish_downloads()
    assert ARTICLE[1] in answer(talk, "tell me more")


def test_a_story_is_saved_at_once_and_gets_its_article_later(talk):
    answer(talk, "read the story about Peru")
    assert answer(talk, "save that").startswith("Saved")
    answer(talk, "news about Japan")
    talk.finish_downloads()
    talk.wait(0.1)
    assert [kept.article for kept in talk.conversation.state.preferences.saved] == [ARTICLE]


def test_a_question_about_the_story_goes_back_into_it_after_a_download(talk):
    talk.say("read the story about Peru", then=4.5)
    talk.say("how long is it", then=3)
    talk.finish_downloads()
    assert "in full" in (said := talk.hear_it_out()) and "Roads are cut" in said


# New news


def test_a_new_name_is_recognised_from_the_next_turn_however_busy_the_listener(talk, editions):
    talk.say("any news about Dorvanek", then=1)
    assert talk.notes.turns[-1].slu.transcript == "any news about door"
    talk.newsroom.snapshot = editions[1]
    talk.say("stop")
    assert "harp prize" in answer(talk, "any news about Dorvanek")


def test_the_stories_do_not_change_before_the_recogniser_knows_them(talk, editions):
    talk.biasing.stalled, talk.newsroom.snapshot = True, editions[1]
    assert "harp" not in answer(talk, "keep reading")
    assert talk.conversation.news is editions[0]


def test_a_request_waits_for_overdue_news_and_is_served_from_it(launch, editions):
    with launch(replace(editions[0], is_overdue=True)) as talk:
        talk.hear_it_out()
        assert answer(talk, "news about harps") == "Fetching the news."
        talk.newsroom.snapshot = editions[1]
        talk.finish_downloads()
        assert "harp prize" in talk.hear_it_out()


def test_a_request_that_waited_for_news_is_not_served_before_the_recogniser_has_it(launch, editions):
    with launch(replace(editions[0], is_overdue=True)) as talk:
        talk.hear_it_out()
        talk.biasing.stalled = True
        talk.say("news about harps")
        talk.newsroom.snapshot = editions[1]
        talk.finish_downloads()
        talk.wait(1)
        talk.biasing.stalled = False
        assert "harp prize" in talk.hear_it_out()


# Keys, and replies that come late


@pytest.mark.parametrize("delay", [0.1, 0.3, 1.0])
def test_space_just_after_a_request_pauses_and_then_plays_its_reply(talk, delay):
    talk.say("news about Peru", then=0)
    talk.renderer.stalled = True
    talk.wait(delay)
    talk.press(" ")
    talk.renderer.stalled = False
    assert talk.is_silent_for(10)
    talk.press(" ")
    assert "Floods close schools" in talk.hear_it_out()


@pytest.mark.parametrize("key", [" ", "t", "z"])
def test_a_reply_that_comes_after_a_key_is_not_played(talk, key):
    talk.dialogue.stalled = True
    talk.type("top stories")
    talk.wait(1)
    assert talk.state is FloorState.THINKING
    talk.press(key)
    talk.dialogue.stalled = False
    assert talk.is_silent_for(10)


def test_a_confirmation_that_was_never_played_opens_the_next_reply_and_only_that(talk):
    talk.type("follow Japan")
    talk.press("z")
    assert talk.is_silent_for(3)
    assert answer(talk, "news about Peru").startswith("Following Japan. News on Peru")
    assert "Following" not in answer(talk, "read it")


def test_coughs_do_not_end_the_reading_while_the_dialogue_is_late(talk):
    start_reading(talk)
    talk.dialogue.stalled = True
    talk.say(COUGH, then=1)
    talk.say(COUGH, then=0.1)
    talk.dialogue.stalled = False
    assert "Norway" in talk.hear_it_out()


def test_a_notice_is_said_again_after_a_cough(talk):
    talk.press("?")
    talk.wait(0.3)
    talk.say(COUGH, then=0.1)
    assert talk.hear_it_out().startswith("Space pauses")


def test_with_no_earcons_the_wake_phrase_gets_a_word(launch):
    with launch(earcons=False) as talk:
        talk.wait(80)
        assert answer(talk, "hello news") == "Yes?"


def test_stop_is_heard_by_itself_while_the_dialogue_is_late(talk):
    talk.dialogue.stalled = True
    talk.say("top stories", then=2)
    talk.say("stop")
    talk.dialogue.stalled = False
    assert talk.is_silent_for(10)
    assert [turn.slu.transcript for turn in talk.notes.turns] == ["top stories", "stop"]


def test_a_reply_that_arrives_while_someone_speaks_waits_for_them(talk):
    talk.type("top stories")
    talk.dialogue.stalled = True
    talk.say("she left", then=0)
    talk.dialogue.stalled, talk.said = False, []
    talk.say("the shopping in the back of the car", then=0)
    assert not talk.said and talk.state is FloorState.HELD
    talk.wait(3)
    assert talk.said[0] == "Top stories."


def test_goodbye_is_said_to_its_end_before_quitting(talk):
    talk.say("goodbye", then=0.3)
    assert talk.said[-1] == "Goodbye." and not talk.loop.ended
    talk.wait(1)
    assert talk.loop.ended


# Barge-in


@pytest.mark.parametrize("sound", [COUGH, SIDE_TALK])
def test_it_falls_silent_at_a_voice_and_goes_on_if_that_was_no_request(talk, sound):
    start_reading(talk)
    began = talk.now
    talk.say(sound, then=0)
    assert talk.state is FloorState.HELD and talk.last_sound <= began + 0.03
    assert not talk.is_silent_for(3)


def test_endless_talk_is_read_over_but_a_request_in_it_is_still_obeyed(talk):
    start_reading(talk)
    talk.say(" ".join([SIDE_TALK] * 5), then=0.7)
    talk.say("she left the shopping", then=0)
    assert talk.state is FloorState.SPEAKING
    talk.wait(2.6)
    talk.say("stop")
    assert talk.is_silent_for(5)


def test_it_yields_at_once_again_when_the_talk_is_over(talk):
    start_reading(talk)
    talk.say(" ".join([SIDE_TALK] * 5), then=11)
    talk.say("she", then=0)
    assert talk.state is FloorState.HELD


def test_an_echo_that_cannot_be_cancelled_is_mentioned_once_and_the_reading_goes_on(talk):
    start_reading(talk)
    talk.loop.handle(StubbornEcho(0.6))
    talk.wait(4)
    talk.loop.handle(StubbornEcho(0.6))
    talk.wait(4)
    assert talk.aloud.count("my own voice") == 1 and talk.state is FloorState.SPEAKING


# Sleep


def test_it_sleeps_after_a_minute_and_wakes_at_its_phrase(talk):
    talk.wait(61)
    assert talk.state is FloorState.ASLEEP
    assert answer(talk, "top stories") == ""
    talk.say("hello news", then=1)
    assert answer(talk, "top stories").startswith("Top stories")


def test_the_wake_phrase_and_a_request_may_come_in_one_breath(talk):
    talk.wait(61)
    assert answer(talk, "hello news what is the news about Peru").startswith("News on Peru")


def test_asleep_after_a_pause_it_carries_on(talk):
    start_reading(talk)
    talk.say("hang on someone's at the door", then=70)
    assert talk.state is FloorState.ASLEEP
    assert "Bread is scarce" in answer(talk, "okay I'm back carry on")


@pytest.mark.parametrize(("said", "reply"), [("are you there", "Hello."), ("help", "Ask for the news")])
def test_asleep_it_answers_a_listener_who_is_lost(talk, said, reply):
    talk.wait(61)
    assert answer(talk, said).startswith(reply)


@pytest.mark.parametrize("said", ["carry on", "hello", "they had no help from the council last winter"])
def test_asleep_with_nothing_paused_it_stays_out_of_other_talk(talk, said):
    talk.wait(61)
    talk.say(said, then=0)
    assert talk.is_silent_for(4) and talk.state is FloorState.ASLEEP


def test_with_push_to_talk_it_listens_for_one_turn_after_the_key(launch):
    with launch(push_to_talk=True) as talk:
        talk.hear_it_out()
        assert answer(talk, "top stories") == ""
        talk.press("\n")
        assert answer(talk, "top stories").startswith("Top stories")
        assert answer(talk, "help") == ""


def test_the_sleep_timer_outlasts_other_replies_and_ends_in_silence(talk):
    answer(talk, "stop in one minute")
    talk.wait(50)
    start_reading(talk)
    talk.wait(7)
    assert talk.state is FloorState.ASLEEP and talk.is_silent_for(30)


def test_the_sleep_timer_can_be_cancelled(talk):
    answer(talk, "stop in one minute")
    answer(talk, "cancel the sleep timer")
    talk.wait(48)
    start_reading(talk)
    talk.wait(7)
    assert talk.state is FloorState.SPEAKING


# Faults


def test_it_speaks_unasked_only_at_a_quiet_moment_and_never_after_a_key_for_silence(talk):
    talk.newsroom.notices.add("A feed is down.")
    assert talk.is_silent_for(2) and not talk.is_silent_for(2)
    talk.press("t")
    talk.newsroom.notices.add("Another is too.")
    assert talk.is_silent_for(20)


def test_a_microphone_that_gives_only_zeros_is_named_once(launch):
    with launch() as talk:
        talk.microphone *= 0
        talk.wait(50)
        assert talk.aloud.count("nothing at all from the microphone") == 1


def test_a_lost_device_silences_it_and_its_return_is_told(talk):
    start_reading(talk)
    talk.loop.report(DeviceLost())
    talk.loop.report(DevicesOpened("mic", "speaker"))
    assert talk.hear_it_out().endswith("Say carry on to go on.")
    assert "Bread is scarce" in answer(talk, "carry on")


def test_with_no_voice_a_fault_is_shown_and_the_next_turn_is_still_taken(talk):
    talk.voice.fault = Problem("No voice works.")
    answer(talk, "top stories")
    assert talk.notes.notices == ["No voice works."] and talk.state is FloorState.IDLE
    talk.voice.fault = None
    assert answer(talk, "news about Peru").startswith("News on Peru")


def test_diagnostics_hold_states_and_turns_but_no_words(talk, caplog):
    with caplog.at_level(logging.INFO, "newsdial"):
        answer(talk, "read the story about Peru")
        talk.type("follow Norway")
        talk.say(SIDE_TALK, then=3)
    assert "LISTENING > THINKING" in caplog.text and "FetchArticle started" in caplog.text
    assert not {"peru", "norway", "shopping", "floods"} & set(caplog.text.lower().replace("'", " ").split())
