from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsdial.dialogue import manager
from newsdial.dialogue.acts import HANDLERS
from newsdial.dialogue.policy import Rules
from newsdial.dialogue.progress import advance
from newsdial.dialogue.reply import Progress
from newsdial.dialogue.scene import Scene
from newsdial.dialogue.state import State
from newsdial.news.newsroom import Newsroom
from newsdial.settings import RANGES
from newsdial.slu.acts import Act, Reading, Slot, Understanding
from newsdial.tts.wording import Wording

NOW = datetime(2026, 8, 13, 14, tzinfo=UTC)
SLOTS = [
    Slot("location", "Greece"),
    Slot("organization", "Bluebird Motors"),
    Slot("topic", "nothing {like} this"),
    Slot("source", "Harbor Radio"),
    Slot("source", "puddleby bugle"),
    Slot("genre", "sport"),
    Slot("when", "yesterday"),
    Slot("exclude", "Greece"),
    *(Slot("order", order, "nth") for order in (0, 1, 2, 5, 99)),
    *(Slot("position", position) for position in ("last", "this", "other")),
    *(Slot("minutes", minutes) for minutes in (0, 1, 9999)),
    Slot("rate", 9999),
]
acts = st.builds(
    Act,
    st.sampled_from([*HANDLERS, "NONE"]) | st.sampled_from(["LISTNEWS", "READNEWS", "AFFIRM", "NEGATE", "DEEPER"]),
    st.just(()) | st.lists(st.sampled_from(SLOTS), max_size=2).map(tuple),
    st.sampled_from(["", "continues", "corrects"]),
)
turns = st.tuples(acts, acts, st.sampled_from([(1, 0), (1, 0), (0.5, 0.4), (0.5, 0.1), (0.1, 0.1)]), st.integers(0, 12))


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with Newsroom.open(home, (), True, lambda: NOW) as newsroom:
        yield Scene(State(), newsroom, newsroom.edition, Wording(home), NOW, "some words")


def turn(scene, act, progress=None):
    state, reply = manager.step(scene, Understanding("", (Reading(act, 1),)), Rules())
    return replace(scene, state=advance(state, progress or Progress(len(reply.lines)))), reply


@settings(max_examples=150)
@given(st.lists(turns, min_size=8, max_size=30))
def test_any_sequence_of_acts_leaves_the_dialogue_sound(scene, dialogue):
    for first, second, chances, played in dialogue:
        readings = tuple(Reading(act, chance) for act, chance in zip((first, second), chances, strict=True))
        state, reply = manager.step(scene, Understanding("some words", readings), Rules())
        assert reply.lines or reply.action in ("stop", "ignore")
        assert all(line.text.strip() for line in reply.lines)
        if reply.action != "ignore":
            state = advance(state, Progress(min(played, len(reply.lines)), 1.5))
        if listing := state.listing:
            assert 0 <= listing.page.start < listing.page.stop <= listing.reached <= len(listing.stories)
        assert state.track is None or 0 <= state.track.cursor <= len(state.track.lines)
        assert state.bookmark is None or not state.bookmark.finished
        assert all(low <= getattr(state.preferences.settings, name) <= high for name, (low, high) in RANGES.items())
        assert len(state.context.titles) <= state.preferences.settings.list_length
        scene = replace(scene, state=state)


@pytest.mark.parametrize(("seconds", "index"), [(0.3, 0), (2.0, 1)])
def test_that_one_is_the_headline_being_read_unless_it_has_barely_begun(scene, seconds, index):
    _, listed = turn(scene, Act("LISTNEWS"))
    second_headline = next(n for n, line in enumerate(listed.lines) if line.story == listed.stories[1])
    scene, _ = turn(scene, Act("LISTNEWS"), Progress(second_headline, seconds))
    assert scene.state.heard == {listed.stories[0].id}
    assert turn(scene, Act("READNEWS", (Slot("position", "this"),)))[1].stories == (listed.stories[index],)


@pytest.mark.parametrize(("said", "number"), [("first", 4), ("one", 1)])
def test_on_a_later_page_first_means_that_page_and_one_means_one(scene, said, number):
    scene, _ = turn(turn(scene, Act("LISTNEWS"))[0], Act("MORE"))
    _, reply = turn(scene, Act("READNEWS", (Slot("order", 1, said),)))
    assert reply.stories == (scene.state.listing.stories[number - 1],)


@pytest.mark.parametrize("minutes", [1, 2, 5])
def test_a_briefing_is_planned_to_the_length_asked_for(scene, minutes):
    _, reply = turn(scene.having(warned=True), Act("BRIEF", (Slot("minutes", minutes),)))
    assert scene.seconds(reply.lines) == pytest.approx(60 * minutes, rel=0.06)


def test_the_first_news_from_the_sample_says_that_it_is_a_sample(scene):
    scene, reply = turn(scene, Act("LISTNEWS"))
    assert "sample" in reply.lines[0].text
    assert "sample" not in turn(scene, Act("LISTNEWS"))[1].text


def test_a_headline_from_another_day_comes_with_its_age(scene):
    _, reply = turn(replace(scene, now=NOW + timedelta(days=3)), Act("LISTNEWS"))
    assert reply.text.count("3 days ago") == len(reply.stories) == 3
