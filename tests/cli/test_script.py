import re
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest

from newsdial.cli.inputs import SoundInput
from newsdial.cli.script_format import Expectation, read_script, unmet
from newsdial.cli.script_runner import open_synthetic_user
from newsdial.errors import Problem
from tests.cli.world import write_feed

MANUAL = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```\n(edition.*?)```", MANUAL, re.DOTALL)[1]
RECORD = {
    "act": "LISTNEWS",
    "action": "list",
    "slots": [{"name": "location", "value": "São Tomé"}, {"name": "order", "value": 2}],
    "stories": [{"title": "Ferry returns"}, {"title": "Bridge opens"}],
    "say": "Here are two stories.\nFerry returns.",
}


@pytest.fixture
def script(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "script.txt").write_bytes(text.encode(encoding))
        return tmp_path / "script.txt"

    return write


@pytest.mark.parametrize(
    ("keyword", "right", "wrong"),
    [
        ("act", "listnews", "READNEWS"),
        ("action", "read | list", "read | clarify"),
        ("slot", "location = sao tome", "location = sao"),
        ("slot", "order=2", "order = 3"),
        ("slot", "order", "none"),
        ("story", "BRIDGE", "bridge closes"),
        ("stories", "2", "3"),
        ("says", "stories, ferry", "two stor"),
        ("never says", "three", "three | two"),
    ],
)
def test_an_expectation_can_hold_and_can_fail(keyword, right, wrong):
    assert not unmet((Expectation(7, keyword, right),), RECORD)
    [(line, complaint)] = unmet((Expectation(7, keyword, wrong),), RECORD)
    assert line == 7 and complaint.startswith(f"expected {keyword}: {wrong}, but")


def test_stories_must_come_in_order():
    ferry, bridge = Expectation(1, "story", "ferry"), Expectation(2, "story", "bridge")
    assert not unmet((ferry, bridge), RECORD)
    assert unmet((bridge, ferry), RECORD)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_script_reads_the_same_as_windows_saves_it(script, encoding):
    text = EXAMPLE + "user: what’s new at the café\n"
    clean = read_script(script(text))
    assert read_script(script(text.replace("user:", "User :").replace("\n", " \r\n"), encoding)) == clean
    assert clean[1].delay == timedelta(hours=10)


@pytest.mark.parametrize(
    "mistake",
    [
        "sayz: hello",
        "says:",
        "says: a |",
        "edition: sample",
        "new run: soon",
        "unsure: next | text",
        "unsure: next 1.5",
    ],
)
def test_a_mistake_is_named_by_line(script, mistake):
    with pytest.raises(Problem, match=r"script\.txt:3: "):
        read_script(script(f"# comment\nuser: news\n{mistake}"))


@pytest.mark.parametrize(
    ("text", "cause"), [("# nothing", "no dialogue"), ("#" * 2_000_001, "limit")], ids=["empty", "huge"]
)
def test_an_empty_or_huge_script_is_refused(script, text, cause):
    with pytest.raises(Problem, match=cause):
        read_script(script(text))


def test_the_manuals_example_passes_and_leaves_the_listeners_home_alone(newsdial, script, tmp_path):
    result = newsdial("script", script(EXAMPLE))
    assert result.status == 0, result.out
    assert not (tmp_path / "home").exists()


def test_a_failure_is_named_and_the_next_script_still_runs(newsdial, script, tmp_path):
    write_feed(tmp_path / "feed.xml", "Bridge opens")
    failing = script("feed: feed.xml\nuser: what's the news\nstory: bridge\naction: help\ninterrupted after: 99")
    result = newsdial("script", tmp_path / "absent.txt", failing)
    assert result.status == 1 and "0 passed, 2 failed" in result.out
    assert re.findall(r"script\.txt:(\d): ", result.out) == ["4", "5"]


def test_the_user_sounds_the_same_at_every_run():
    takes = []
    for _ in range(2):
        with open_synthetic_user(SoundInput(None, None)) as speaker:
            takes.append(speaker.say("next").samples)
    assert np.array_equal(*takes)


def test_spoken_turns_go_through_the_recogniser(newsdial, script, vosk_model):
    file = script("user: what is the news about Greece\nact: LISTNEWS\nstory: ferry")
    assert newsdial("script", file, "--spoken", "--asr-model", vosk_model).status == 0
    assert "no Vosk model" in newsdial("script", file, "--spoken", "--asr-model", file.parent).out
