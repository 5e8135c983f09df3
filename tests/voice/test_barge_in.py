"""The floor in a room whose echo it cannot trust, with scripted events on a fake clock."""

import pytest

from newsdial.dialogue.addressee import UtteranceKind
from newsdial.dialogue.reply import Action, Line, Reply
from newsdial.settings import Settings
from newsdial.slu.acts import Act, ActType
from newsdial.voice import events as e
from newsdial.voice.turn_taking import Floor


class Reading:
    def __init__(self):
        self.floor, self.frames = Floor(Settings), 0
        (opening,) = self.floor.begin()
        assert self.send(e.Answered(opening.turn, Reply(Action.READ, (Line("A story."),))))[-1] == e.Play()

    def send(self, event):
        return self.floor.handle(event)

    def voice(self, seconds, sounding=False):
        return [command for _ in range(round(seconds * 50)) for command in self._tick(True, sounding)]

    def quiet(self, seconds, kind=None, sounding=False):
        commands = []
        for _ in range(round(seconds * 50)):
            commands += (new := self._tick(False, sounding))
            if kind and new and isinstance(new[0], e.Speculate):
                commands += self.send(e.SpeculationResult(new[0].turn, kind))
        return commands

    def _tick(self, voice, sounding):
        self.frames += 1
        return self.send(e.Tick(self.frames / 50, voice, sounding))


@pytest.fixture
def reading():
    return Reading()


def kinds(commands):
    return [type(command) for command in commands]


def test_with_an_echo_that_cannot_be_cancelled_it_listens_only_between_items(reading):
    (play,) = reading.send(e.StubbornEcho(0.6))
    assert play.listening_gap > 2 and "my own voice" in play.notices[0]
    assert reading.voice(3, sounding=True) + reading.voice(0.8) + reading.quiet(0.3) == []
    assert kinds(reading.voice(0.1)) == [e.Hush, e.Listen]
    assert reading.send(e.Pressed(Act(ActType.NEXT)))[-1].request == Act(ActType.NEXT)


def test_it_can_be_interrupted_again_once_the_echo_has_gone_and_says_nothing_of_a_relapse(reading):
    reading.send(e.StubbornEcho(0.6))
    reading.quiet(21, sounding=True)
    assert kinds(reading.voice(0.1, sounding=True)) == [e.Hush, e.Listen]
    reading.quiet(2, UtteranceKind.NOISE)
    assert reading.send(e.StubbornEcho(0.6)) == []
    assert reading.quiet(21, sounding=True) + reading.voice(0.1, sounding=True) == []


def test_being_interrupted_by_its_own_voice_again_and_again_is_noticed(reading):
    commands = [command for _ in range(3) for command in reading.voice(0.2) + reading.quiet(2, UtteranceKind.ECHO)]
    assert [len(command.notices) for command in commands if isinstance(command, e.Play)] == [0, 0, 1]


def test_a_result_for_a_pause_that_was_not_the_end_is_dropped(reading):
    first = (reading.voice(0.4) + reading.quiet(0.1))[-1]
    second = (reading.voice(0.3) + reading.quiet(0.3))[-1]
    assert reading.send(e.SpeculationResult(first.turn, UtteranceKind.REQUEST)) == []
    assert e.Commit in kinds(reading.send(e.SpeculationResult(second.turn, UtteranceKind.REQUEST)))


def test_it_does_not_sleep_while_reading(reading):
    assert reading.quiet(100) == []
