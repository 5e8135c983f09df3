"""Turn-taking, with scripted events on a fake clock."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.dialogue.reply import Action, Line, Reply
from newsdial.settings import Settings
from newsdial.slu.acts import Act, ActType
from newsdial.voice import events as s
from newsdial.voice.turn_taking import ECHO_NOTICE, Floor

STORY = Reply(Action.READ, (Line("A story."),))
COMMIT, DISCARD = s.EndTurn(commit=True), s.EndTurn(commit=False)


class Script:
    def __init__(self, **settings):
        self.floor, self.frames = Floor(Settings(**settings)), 0

    def send(self, event):
        return self.floor.handle(event)

    def voice(self, seconds, sounding=False):
        return [command for _ in range(round(seconds * 50)) for command in self._tick(True, sounding)]

    def quiet(self, seconds, meaning=None, completeness=1.0, sounding=False):
        """With a meaning, each pause is judged at once."""
        commands = []
        for _ in range(round(seconds * 50)):
            commands += (new := self._tick(False, sounding))
            if meaning and new and isinstance(new[0], s.Speculate):
                commands += self.send(s.SpeculationResult(new[0].pause, meaning, completeness))
        return commands

    def _tick(self, voice, sounding):
        self.frames += 1
        return self.send(s.Tick(self.frames / 50, voice, sounding))


@pytest.fixture
def idle():
    return Script()


@pytest.fixture
def reading(idle):
    assert idle.send(s.Answered(STORY)) == [s.Play()]
    return idle


def kinds(commands):
    return [type(command) for command in commands]


def test_a_complete_request_is_answered_at_once(idle):
    assert idle.voice(0.4) == [s.Listen()]
    assert idle.quiet(0.2, "request") == [s.Speculate(1), COMMIT]


def test_an_unfinished_request_is_waited_for_and_then_heard_as_one(idle):
    idle.voice(0.8)
    assert idle.quiet(1.8, "request", completeness=0.1) == [s.Speculate(1)]
    assert idle.voice(0.5) == [s.CancelSpeculation()]
    assert idle.quiet(0.2, "request") == [s.Speculate(2), COMMIT]


@pytest.mark.parametrize(("patience", "wait"), [(1.0, 2.5), (2.0, 5.0)])
def test_the_wait_for_an_unfinished_request_ends_and_scales_with_patience(patience, wait):
    script = Script(patience=patience)
    script.voice(0.8)
    assert COMMIT not in script.quiet(wait - 0.1, "request", completeness=0.1)
    assert script.quiet(0.2) == [COMMIT]


def test_a_verdict_on_a_pause_that_was_not_the_end_is_dropped(idle):
    idle.voice(0.4), idle.quiet(0.1), idle.voice(0.3), idle.quiet(0.3)
    assert idle.send(s.SpeculationResult(1, "request")) == []
    assert idle.send(s.SpeculationResult(2, "request")) == [COMMIT]


def test_going_on_just_after_the_answer_began_hushes_it_and_may_continue_the_request(idle):
    idle.voice(0.6), idle.quiet(0.3, "request"), idle.send(s.Answered(STORY)), idle.quiet(0.4)
    assert idle.voice(0.1) == [s.Hush(), s.Listen(interrupts=True, continues=True)]


def test_a_reply_that_arrives_while_someone_speaks_waits_for_them(idle):
    idle.voice(0.3)
    assert idle.send(s.Answered(STORY)) == []
    assert idle.quiet(1, "noise")[-1] == s.Play()


def test_stop_is_heard_by_itself_while_an_article_is_being_fetched(idle):
    idle.voice(0.6), idle.quiet(2)
    assert idle.voice(0.3) == [COMMIT, s.Listen(continues=True)]
    idle.quiet(1)
    assert idle.send(s.Answered(STORY)) == []
    assert idle.send(s.SpeculationResult(2, "request")) == [COMMIT]
    assert s.Play() not in idle.quiet(3)


@pytest.mark.parametrize(("meaning", "close"), [("noise", DISCARD), ("echo", DISCARD), ("unmeant", COMMIT)])
def test_it_falls_silent_at_a_voice_and_goes_on_if_that_was_no_request(reading, meaning, close):
    assert reading.voice(0.02) == [s.Hush(), s.Listen(interrupts=True)]
    assert reading.quiet(1, meaning) == [s.Speculate(1), close, s.Play()]


def test_endless_talk_is_read_over_but_a_request_in_it_is_still_obeyed(reading):
    commands = reading.voice(40)
    assert kinds(commands).count(s.Hush) == kinds(commands).count(s.Play) == 1
    assert reading.quiet(1, "request")[-2:] == [s.Hush(), COMMIT]


def test_it_yields_at_once_again_when_the_talk_is_over(reading):
    reading.voice(12), reading.quiet(11, "unmeant")
    assert reading.voice(0.02)[0] == s.Hush()


def test_an_echo_that_cannot_be_cancelled_is_mentioned_once_and_it_then_listens_between_items(reading):
    hush, announce, play = reading.send(s.StubbornEcho(0.6))
    assert (hush, announce) == (s.Hush(), s.Announce(ECHO_NOTICE))
    assert play.listening_gap > 2 and not play.notices_only
    assert reading.send(s.StubbornEcho(0.6)) == []
    assert reading.voice(3, sounding=True) + reading.voice(0.8) + reading.quiet(0.3) == []
    assert kinds(reading.voice(0.1)) == [s.Hush, s.Listen]
    assert s.Perform(Act(ActType.NEXT)) in reading.send(s.Pressed(Act(ActType.NEXT)))


def test_it_can_be_interrupted_again_once_the_echo_has_gone_and_says_nothing_of_a_relapse(reading):
    reading.send(s.StubbornEcho(0.6))
    reading.quiet(21, sounding=True)
    assert kinds(reading.voice(0.1, sounding=True)) == [s.Hush, s.Listen]
    reading.quiet(2, "noise")
    assert reading.send(s.StubbornEcho(0.6)) == []
    assert reading.quiet(21, sounding=True) + reading.voice(0.1, sounding=True) == []


def test_being_interrupted_by_its_own_voice_again_and_again_is_noticed(reading):
    commands = [command for _ in range(3) for command in reading.voice(0.2) + reading.quiet(2, "echo")]
    assert commands.count(s.Announce(ECHO_NOTICE)) == 1


def test_it_sleeps_after_a_minute_and_wakes_at_its_phrase(idle):
    assert s.Chime("asleep") not in idle.quiet(59)
    assert s.Chime("asleep") in idle.quiet(2)
    assert idle.voice(1) == [s.Listen(asleep=True)]
    idle.quiet(1, "noise")
    assert idle.voice(1) == [s.Listen(asleep=True)]
    assert s.Chime("listening") in idle.quiet(1, "wake")
    assert idle.voice(1) == [s.Listen()]


def test_it_does_not_sleep_while_reading_and_a_key_wakes_it(reading):
    assert reading.quiet(100) == []
    reading.send(s.Finished()), reading.quiet(61), reading.send(s.Pressed("listen"))
    assert reading.voice(1) == [s.Listen()]


def test_with_push_to_talk_it_listens_for_one_turn_after_the_key():
    script = Script(push_to_talk=True)
    assert script.voice(1) == []
    script.send(s.Pressed("listen"))
    assert script.voice(1) + script.quiet(0.3, "request") == [s.Listen(), s.Speculate(1), COMMIT]
    assert script.voice(1) == []


def test_the_sleep_timer_outlasts_other_replies_and_ends_in_silence(idle):
    idle.send(s.Answered(Reply(Action.SET, sleep_after=30))), idle.send(s.Answered(STORY))
    assert idle.quiet(29) == []
    assert set(idle.quiet(100)) == {s.Hush(), s.Idle(may_speak=False)}
    assert idle.floor.asleep


def test_the_sleep_timer_can_be_cancelled(idle):
    idle.send(s.Answered(Reply(Action.SET, sleep_after=5))), idle.send(s.Answered(Reply(Action.SET, sleep_after=0)))
    assert idle.quiet(10) == []


def test_the_space_bar_pauses_and_then_carries_on(reading):
    assert reading.send(s.Pressed("toggle")) == [s.Hush(), s.Perform(Act(ActType.PAUSE))]
    assert reading.send(s.Pressed("toggle")) == [s.Hush(), s.Perform(Act(ActType.RESUME))]


def test_goodbye_is_said_to_its_end_before_quitting(idle):
    assert idle.send(s.Answered(Reply(Action.GOODBYE, STORY.lines, ends=True))) == [s.Play()]
    assert idle.send(s.Finished()) == [s.Quit()]


def test_it_speaks_unasked_only_at_a_quiet_moment(reading):
    reading.send(s.Finished())
    assert reading.quiet(5) == [s.Idle(may_speak=True)]
    reading.send(s.Pressed("quiet"))
    assert reading.quiet(5) == [s.Idle(may_speak=False)]


STEPS = st.one_of(
    st.tuples(st.just("voice"), st.sampled_from([0.02, 0.5, 10])),
    st.tuples(
        st.just("quiet"),
        st.sampled_from([0.1, 1, 3]),
        st.sampled_from([None, "request", "wake", "unmeant", "noise", "echo"]),
    ),
    st.tuples(
        st.just("send"),
        st.sampled_from(
            [s.Answered(STORY), s.Finished(), s.Pressed("toggle"), s.Typed("next"), s.Notice("Oh."), s.StubbornEcho(1)]
        ),
    ),
)


@given(st.lists(STEPS, max_size=25))
def test_whatever_happens_one_utterance_is_open_at_a_time_and_is_closed_in_the_end(steps):
    script = Script()
    commands = [command for step, *rest in steps for command in getattr(script, step)(*rest)]
    commands += script.voice(0.1) + script.quiet(5, "noise")
    listening = False
    for command in commands:
        if isinstance(command, s.Listen | s.Speculate | s.CancelSpeculation | s.EndTurn):
            assert listening != isinstance(command, s.Listen)
            listening = not isinstance(command, s.EndTurn)
    assert not listening
