from dataclasses import replace

import pytest

from newsdial.news.qa.reader import load_reader
from newsdial.news.stories import Inquiry

DOUBTFUL = (
    "is the captain sorry",
    "who owns the ferry",
    "which island was it going to",
    "are the passengers all right",
)


def ask(day, question, story=None, article=()):
    return day.edition.answer(Inquiry(question, story, article=tuple(article)), load_reader())


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("how many people died in the tonga ferry accident", ("12", "Twelve")),
        ("how many passengers were saved from the ferry", ("58",)),
        ("why did the ferry capsize", ("because of strong winds",)),
        ("who was the captain of the ferry", ("Sione Vakalahi",)),
        ("when was the captain arrested", ("Tuesday",)),
        ("how strong was the quake in colombia", ("magnitude 6.2",)),
        ("and do you know how old brandvold is", ("19",)),
        ("where will the sleeper trains run from", ("Adelaide", "Australia")),
    ],
)
def test_the_sentence_that_tells_is_quoted(day, question, answer):
    quote = ask(day, question)
    assert any(words in quote.sentence for words in answer)
    assert quote.sentence in f"{quote.story.title} {quote.story.summary}"


@pytest.mark.parametrize(
    "question",
    [
        "how many people were injured in the colombia earthquake",
        "how much does the malaria vaccine cost",
        "how old is ilse marchetti",
        "who makes the malaria vaccine",
        "what was the name of the ferry",
        "how many people died in the austria earthquake",
        "what is the capital of kenya",
        "how many died",
    ],
)
def test_nothing_is_quoted_when_the_news_does_not_tell(day, question):
    assert ask(day, question).sentence == ""


def test_the_nearest_sentence_to_an_answer_is_not_given_as_sure(day):
    assert ask(day, "how many died", day.story("quake")).is_sure
    quotes = [ask(day, question, day.story("ferry")) for question in DOUBTFUL]
    assert any(quote.sentence for quote in quotes)
    assert not any(quote.sentence and quote.is_sure for quote in quotes)


def test_a_bare_question_is_about_the_current_story(day):
    assert ask(day, "how many died", day.story("quake")).sentence == "Three people died."
    assert ask(day, "how many died", day.story("ferry")).story.id.startswith("ferry")
    assert ask(day, "how many died", day.story("tennis")).sentence == ""


def test_a_question_that_names_another_story_leaves_the_current_one(day):
    assert ask(day, "how many died in colombia", day.story("ferry")).story.id == "quake"


def test_the_article_is_read_too(day):
    article = ["The company is small. Marchetti, 41, trained in Milan."]
    quote = ask(day, "how old is she", day.story("ballet"), article)
    assert quote.sentence == "Marchetti, 41, trained in Milan."


def test_a_headline_in_title_case_is_read_as_any_other(day):
    story = replace(day.edition.stories[0], id="new", summary="Rescuers are racing against time.")
    story = replace(story, title="As Death Toll From Peru Landslide Rises to at Least 181, Rescuers Hunt for Survivors")
    assert ask(day, "how many died", story).sentence == story.title


def test_a_question_about_another_place_does_not_get_the_toll_of_the_current_story(with_meaning, day):
    assert ask(day, "how many people died in austria", day.story("ferry")).sentence == ""
