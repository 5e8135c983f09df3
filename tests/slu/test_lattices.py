"""Decoding what a recogniser hands on, with today's names."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.asr.hypotheses import Recognition
from newsdial.names import Name
from newsdial.slu.acts import Context
from newsdial.slu.decoder import load_decoder


def readings(decoder, *alternatives):
    return {r.annotation: r.probability for r in decoder.decode(Recognition.of(alternatives), Context()).readings}


def test_equal_meanings_are_summed_and_can_outweigh_the_top_hypothesis(decoder):
    found = readings(decoder, ("read the first", 0.4), ("read the third", 0.3), ("read the third one", 0.3))
    assert next(iter(found)) == "READNEWS(order(NUMBER(3)))"
    assert found["READNEWS(order(NUMBER(3)))"] == pytest.approx(0.6, abs=0.03)
    assert found["READNEWS(order(NUMBER(1)))"] == pytest.approx(0.4, abs=0.03)


def test_the_recognisers_doubt_stays_doubt(decoder):
    assert sum(readings(decoder, ("next", 0.5)).values()) == pytest.approx(0.5, abs=0.02)


def test_a_value_is_matched_across_arcs_that_other_paths_share(decoder):
    found = readings(
        decoder, ("news from new york", 0.5), ("news from new zealand", 0.3), ("news from new york times", 0.2)
    )
    assert list(found)[:3] == [
        "LISTNEWS(at(LOCATION(New York)))",
        "LISTNEWS(at(LOCATION(New Zealand)))",
        "LISTNEWS(on(MAGAZINE(The New York Times)))",
    ]


def test_a_word_of_two_classes_takes_the_one_that_its_place_calls_for(understand):
    assert understand("what's happening in Jordan").best.act.value("location") == "Jordan"
    assert understand("what has Yahoo got on Peru").best.act.value("source") == "Yahoo News"


def test_the_parse_covers_the_words_with_vector_states(understand):
    parse = understand("list news on the New York Times").best.parse
    assert " ".join(step.words for step in parse) == "list news on the new york times"
    assert parse[-1].stack == ("LISTNEWS", "FROM", "MAGAZINE")


def test_todays_names_are_tagged_until_they_are_replaced():
    decoder = load_decoder(None)
    decoder.learn_names([Name("PERSON", "Iga Świątek", ("Świątek",), mentions=2)])
    assert "LISTNEWS(of(PERSON(Iga Świątek)))" in readings(decoder, ("any news about swiatek", 1))
    decoder.learn_names([])
    assert "LISTNEWS(about(TOPIC(swiatek)))" in readings(decoder, ("any news about swiatek", 1))


@pytest.mark.parametrize("command", ["next", "stop", "help", "more", "faster", "tell me more", "go back", "the news"])
def test_a_name_in_the_news_does_not_take_over_a_command(decoder, command):
    other = load_decoder(None)
    other.learn_names([Name("ORGANIZATION", command.title(), mentions=9)])
    assert next(iter(readings(other, (command, 1)))) == next(iter(readings(decoder, (command, 1))))


def test_a_flood_of_words_is_refused(understand):
    assert understand("news about " + "pensions " * 5000).best.act.type == "NONE"


WORDS = [
    "news",
    "about",
    "the",
    "read",
    "two",
    "no",
    "but",
    "bbc",
    "us",
    "unk",
    "xq",
    "7",
    "٣",
    "²",
    "9" * 30,
    "that",
    "'s",
]
SENTENCES = st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join) | st.text(max_size=20)
CONTEXTS = st.builds(Context, st.sampled_from(["", "yes_no", "choice", "spelling"]), st.lists(SENTENCES).map(tuple))


@given(st.lists(st.tuples(SENTENCES, st.floats(0, 0.2)), max_size=5), CONTEXTS)
def test_any_lattice_gives_ranked_distinct_readings(decoder, alternatives, context):
    understanding = decoder.decode(Recognition.of(alternatives), context)
    probabilities = [reading.probability for reading in understanding.readings]
    assert probabilities and probabilities == sorted(probabilities, reverse=True)
    assert sum(probabilities) <= (sum(p for _, p in alternatives) or 1) + 1e-6
    assert len({reading.act for reading in understanding.readings}) == len(probabilities)
    assert 0 <= understanding.completeness <= 1 + 1e-6
