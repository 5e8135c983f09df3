"""Stories as lines to be read out."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from newsdial.dialogue.phrases import age, outlet_name, phrase, say
from newsdial.dialogue.reply import Line
from newsdial.news.stories import Story
from newsdial.sentences import split_sentences

_CURRENT = timedelta(days=1)


def full_stopped(text: str) -> str:
    return text if text.rstrip("'\"’”").endswith((".", "?", "!")) else f"{text}."


def headline(story: Story, number: int | None = None) -> Line:
    title = full_stopped(story.title)
    return Line(f"{number}. {title}" if number else title, story, opens="story")


def credit(story: Story, now: datetime) -> Line:
    key = "story.credit" if story.dated else "story.credit_undated"
    return Line(phrase(key, outlet=outlet_name(story.outlet), age=age(story.published, now)), story)


def entry(story: Story, number: int, now: datetime, outlet_known: bool) -> tuple[Line, ...]:
    """A numbered headline. Its age is said unless it is current, and its outlet unless that goes without saying."""
    if now - story.published < _CURRENT:
        after = "" if outlet_known else phrase("story.outlet", outlet=story.outlet)
    else:
        after = say("story.age", age=age(story.published, now))[0].text if outlet_known else credit(story, now).text
    return (headline(story, number), Line(after, story)) if after else (headline(story, number),)


def body(story: Story, paragraphs: Iterable[str]) -> tuple[Line, ...]:
    return tuple(
        Line(sentence, story, opens="" if index else "paragraph")
        for paragraph in paragraphs
        for index, sentence in enumerate(split_sentences(paragraph))
    )


def summary(story: Story) -> tuple[Line, ...]:
    return body(story, story.summary.splitlines())


def report(story: Story, now: datetime) -> tuple[Line, ...]:
    return headline(story), credit(story, now), *summary(story)
