"""Turns of several parts, through the shipped decoder."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.slu.acts import Act, ActType, ScoredAct, Slot, Variety
from newsdial.slu.requests import requests_in

REQUESTS = {
    "speak up and go slower": "LOUDER() SLOWER()",
    "save that and give me the headlines": "SAVE() LISTNEWS(all)",
    "follow Japan and then mute football": "FOLLOW(about(LOCATION(Japan))) MUTE(about(TOPIC(football)))",
    "hello dear my son says you can read me the news": "LISTNEWS(all)",
    "I can't hear you, speak up": "LOUDER()",
    "oh how dreadful, what's the latest on that": "UPDATE()",
    "skip that, give me the sport": "LISTNEWS(of(GENRE(sport)))",
    "my sister used to live there you know, could you save that one": "SAVE()",
    "read the second one, oh no I've fallen and I can't get up": "NONE(emergency)",
}


@pytest.mark.parametrize(("text", "annotation"), REQUESTS.items())
def test_each_request_is_found_once_and_in_order(understand, text, annotation):
    assert understand(text, heard="story").annotation.replace("position(POSITION(this))", "") == annotation


def test_the_parse_accounts_for_every_word(understand):
    text = "oh those poor people save that and give me the headlines"
    parse = understand(text).parse
    assert " ".join(tagged.words for tagged in parse) == text
    assert list(dict.fromkeys(tagged.stack[0] for tagged in parse)) == ["NONE.sad", "SAVE", "LISTNEWS"]


def test_words_that_nothing_explains_lower_the_confidence(understand):
    plain, strange = understand("turn the volume up"), understand("turn the grommet flange volume up")
    assert strange.chance_of(ActType.LOUDER) < 0.9 * plain.chance_of(ActType.LOUDER)


def test_a_word_beside_a_section_is_not_dropped(understand):
    assert [slot.value for slot in understand("the latest on global warming").best.act.slots] == ["global warming"]


parts = st.builds(
    lambda *act: (ScoredAct(Act(*act, "some words"), 0.7), ScoredAct(Act(ActType.HELP), 0.2)),
    st.sampled_from(ActType) | st.just(ActType.LISTNEWS),
    st.lists(st.sampled_from([Slot("topic", "bees"), Slot("order", 2), Slot("source", "NPR")]), max_size=1).map(tuple),
    st.just(Variety.PLAIN) | st.sampled_from(Variety),
)


@given(st.lists(parts, min_size=1, max_size=5))
def test_any_parts_make_requests_that_were_in_them(parts):
    requests = requests_in(parts)
    assert 1 <= len(requests) <= len(parts)
    for readings in requests:
        assert sum(reading.probability for reading in readings) <= 1 + 1e-9
        assert readings[0].act.type in {part[0].act.type for part in parts}
        assert set(readings[0].act.slots) <= {slot for part in parts for slot in part[0].act.slots}
