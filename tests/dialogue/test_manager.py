from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsdial.dialogue import manager
from newsdial.dialogue.handlers.lists import LONGEST
from newsdial.dialogue.policy import RulePolicy
from newsdial.dialogue.progress import advance
from newsdial.dialogue.reply import Progress
from newsdial.dialogue.state import State
from newsdial.dialogue.turn_context import TurnContext
from newsdial.news.newsroom import Newsroom
from newsdial.settings import RANGES
from newsdial.slu.acts import Act, ActType, ScoredAct, Slot, SluResult, Variety
from newsdial.slu.grammar.phrasings import act_of, read_phrasings
from newsdial.tts.normalisation import Normaliser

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
    Slot("author", "nobody at all"),
    *(Slot(name, number) for name in ("count", "level") for number in (0, 2, 9999)),
]
FRAMES = sorted({line.frame for line in read_phrasings(None).lines} - {"SLEEP_TIMER.cancels"})
acts = st.builds(
    lambda frame, slots: Act(act_of(frame), slots, Variety(frame.partition(".")[2]), "what about him"),
    st.sampled_from(FRAMES) | st.sampled_from(["LISTNEWS", "READNEWS", "AFFIRM", "NEGATE", "DEEPER"]),
    st.just(()) | st.lists(st.sampled_from(SLOTS), max_size=2).map(tuple),
)
turns = st.tuples(
    st.lists(acts, max_size=1),
    acts,
    acts,
    st.sampled_from([(1, 0), (1, 0), (0.5, 0.4), (0.5, 0.1), (0.1, 0.1)]),
    st.integers(0, 12),
)


@pytest.fixture(scope="module")
def ctx(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with Newsroom.open(home, (), True, lambda: NOW) as newsroom:
        yield TurnContext(State(), newsroom, newsroom.snapshot, Normaliser(home), NOW, "some words")


def turn(ctx, act, progress=None):
    state = manager.step(ctx, SluResult("", (ScoredAct(act, 1),)), RulePolicy())
    reply = state.last_reply.reply
    return replace(ctx, state=advance(state, progress or Progress(len(reply.lines)), NOW)), reply


@settings(max_examples=150)
@given(st.lists(turns, min_size=8, max_size=30))
def test_any_sequence_of_acts_leaves_the_dialogue_sound(ctx, dialogue):
    for earlier, first, second, chances, played in dialogue:
        readings = tuple(ScoredAct(act, chance) for act, chance in zip((first, second), chances, strict=True))
        state = manager.step(
            ctx, SluResult("some words", readings, 1, tuple((ScoredAct(act, 1),) for act in earlier)), RulePolicy()
        )
        reply = state.last_reply.reply
        assert reply.lines or reply.action == "stop"
        assert all(line.text.strip() for line in reply.lines)
        state = advance(state, Progress(min(played, len(reply.lines)), 1.5), NOW)
        if listing := state.listing:
            assert 0 <= listing.page.start < listing.page.stop <= listing.reached <= len(listing.stories)
        assert state.track is None or 0 <= state.track.cursor <= len(state.track.lines)
        assert state.bookmark is None or not state.bookmark.finished
        assert all(low <= getattr(state.preferences.settings, name) <= high for name, (low, high) in RANGES.items())
        assert len(state.context.titles) <= LONGEST
        ctx = replace(ctx, state=state)


@pytest.mark.parametrize(("seconds", "index"), [(0.3, 0), (2.0, 1)])
def test_that_one_is_the_headline_being_read_unless_it_has_barely_begun(ctx, seconds, index):
    _, listed = turn(ctx, Act(ActType.LISTNEWS))
    second_headline = next(n for n, line in enumerate(listed.lines) if line.story == listed.stories[1])
    ctx, _ = turn(ctx, Act(ActType.LISTNEWS), Progress(second_headline, seconds))
    assert ctx.state.heard.keys() == {listed.stories[0].id}
    assert turn(ctx, Act(ActType.READNEWS, (Slot("position", "this"),)))[1].stories == (listed.stories[index],)


@pytest.mark.parametrize(("said", "number"), [("first", 4), ("one", 1)])
def test_on_a_later_page_first_means_that_page_and_one_means_one(ctx, said, number):
    ctx, _ = turn(turn(ctx, Act(ActType.LISTNEWS))[0], Act(ActType.MORE))
    _, reply = turn(ctx, Act(ActType.READNEWS, (Slot("order", 1, said),)))
    assert reply.stories == (ctx.state.listing.stories[number - 1],)


@pytest.mark.parametrize(
    "minutes",
    [1, 2, 3, pytest.param(5, marks=pytest.mark.xfail(strict=True, reason="the sample runs out of unrepeated news"))],
)
def test_a_briefing_is_planned_to_the_length_asked_for(ctx, minutes):
    _, reply = turn(ctx.with_state(warned=True), Act(ActType.BRIEF, (Slot("minutes", minutes),)))
    assert ctx.seconds(reply.lines) == pytest.approx(60 * minutes, rel=0.06)


def test_a_briefing_is_not_padded_to_a_length_that_the_news_cannot_fill(ctx):
    _, reply = turn(ctx.with_state(warned=True), Act(ActType.BRIEF, (Slot("minutes", 10),)))
    assert f"I have only {round(ctx.seconds(reply.lines) / 60)} minutes" in reply.text


def test_the_first_news_from_the_sample_says_that_it_is_a_sample(ctx):
    ctx, reply = turn(ctx, Act(ActType.LISTNEWS))
    assert "sample" in reply.lines[0].text
    assert "sample" not in turn(ctx, Act(ActType.LISTNEWS))[1].text


def test_a_headline_from_another_day_comes_with_its_age(ctx):
    _, reply = turn(replace(ctx, now=NOW + timedelta(days=3)), Act(ActType.LISTNEWS))
    assert reply.text.count("3 days ago") == len(reply.stories) == 3
