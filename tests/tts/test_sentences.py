import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.sentences import LONGEST_SENTENCE, in_pieces, split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Mr. Okoro Jr. paid $2.5m in 1987 for a Henry VIII letter.",
        "Rain is due.|Roads may flood.",
        "Gov. Hale met Sen. Ruiz of the U.S. Senate on Aug. 3.|They agreed.",
        "It opens in May.|He said no.|It was me.|No.|We went to LA.|Crews are glad.",
        "It was Lee vs. Tam for no. 1, and so on.",
        "She left the U.S.|Then it rained.",
        "It opens at 5 p.m. Monday.|The No. 3 seed plays first.",
        "He said: “It is over.|We lost.”|Nobody moved.",
        '"Why?" she asked.|"Because."',
        "J. K. Lee cited Roe v. Wade.|20 people left.",
        "The council voted to... do nothing.",
        "Café 🎉 opens.|It’s the firms’ first.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    assert split_sentences(marked.replace("|", " ")) == marked.split("|")


def test_the_end_of_a_paragraph_ends_a_sentence():
    assert split_sentences("A standfirst with no stop\r\n\r\nthe story.") == ["A standfirst with no stop", "the story."]


def test_text_without_stops_is_still_cut_up():
    assert max(map(len, split_sentences("word " * 5000))) <= LONGEST_SENTENCE


def test_long_text_is_cut_after_a_clause():
    assert in_pieces("The ferry is late, and the bus is full", 30) == ["The ferry is late,", "and the bus is full"]


@given(st.text() | st.text("Aab .!?\"“”'\n(3"))
def test_splitting_loses_nothing(text):
    sentences = split_sentences(text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
