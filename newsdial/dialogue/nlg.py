"""Natural language generation (NLG): the system's own phrases, and stories as lines to be read out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from newsdial.dialogue.reply import Line, Lines
from newsdial.language import phrase, phrases, sentences_of
from newsdial.news.stories import Story
from newsdial.sentences import split_sentences

_UNITS = (("year", 365 * 86_400), ("month", 30 * 86_400), ("day", 86_400), ("hour", 3_600), ("minute", 60))

_CURRENT = timedelta(days=1)


def say(key: str, **values: object) -> Lines:
    """A phrase as a paragraph of its own."""
    first, *rest = (sentence[:1].upper() + sentence[1:] for sentence in sentences_of(key, **values))
    is_prompt = key.startswith(("ask.", "hint."))
    return (Line(first, opens="paragraph", is_prompt=is_prompt), *(Line(text, is_prompt=is_prompt) for text in rest))


def insist(key: str, **values: object) -> Lines:
    """A phrase that the listener must hear, such as the confirmation of a lasting change."""
    return tuple(replace(line, must_hear=True) for line in say(key, **values))


def insist_on(text: str) -> Lines:
    return tuple(replace(line, opens="", must_hear=True) for line in as_lines(text))


def as_lines(text: str) -> Lines:
    """Any text as a paragraph."""
    return tuple(Line(sentence, opens="" if n else "paragraph") for n, sentence in enumerate(split_sentences(text)))


def about_story(story: Story, lines: Lines) -> Lines:
    return tuple(replace(line, story=story) for line in lines)


def listed(items: Sequence[str], last: str = "list.and") -> str:
    return f" {phrase(last)} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, thing: str) -> str:
    return phrase(f"one.{thing}") if count == 1 else phrase(f"many.{thing}", count=count)


def outlet_name(outlet: str) -> str:
    """An outlet as it is named in a sentence."""
    return phrases().get(f"outlets.{outlet}", outlet)


def genre_news(genre: str) -> str:
    """Such as "sport news" or "obituaries"."""
    return phrases().get(f"subject.{genre}") or phrase("subject.genre", genre=genre)


def duration(seconds: float) -> str:
    unit, size = next((unit for unit in _UNITS if seconds >= unit[1]), ("second", 1))
    return counted(round(seconds / size), unit)


def age(then: datetime, now: datetime) -> str:
    if now - then < timedelta(minutes=2):
        return phrase("age.new")
    if now - then >= timedelta(days=1) and (now.date() - then.astimezone(now.tzinfo).date()).days == 1:
        return phrase("age.yesterday")
    return phrase("age.ago", time=duration((now - then).total_seconds()))


def day_of(story: Story, now: datetime) -> str:
    """Such as "on Monday", to follow a verb."""
    then = story.published.astimezone(now.tzinfo)
    match (now.date() - then.date()).days:
        case days if days <= 0:
            return age(then, now) if story.dated else phrase("day.today")
        case 1:
            return phrase("age.yesterday")
        case days:
            return phrase("day.on", day=f"{then:%A}" if days < 7 else day_and_time(then, now)[0])


def day_and_time(then: datetime, now: datetime) -> tuple[str, str]:
    then = then.astimezone(now.tzinfo)
    day = f"{then:%A} {then.day} {then:%B}" + (f" {then.year}" if then.year != now.year else "")
    return day, f"{then.hour % 12 or 12}:{then:%M} {'am' if then.hour < 12 else 'pm'}"


def full_stopped(text: str) -> str:
    return text if text.rstrip("'\"’”").endswith((".", "?", "!")) else f"{text}."


def headline(story: Story, number: int | None = None) -> Line:
    title = phrase("story.foreign", language=story.language) if story.language else full_stopped(story.title)
    return Line(f"{number}. {title}" if number else title, story, opens="story")


def credit(story: Story, now: datetime) -> Line:
    key = "story.credit" if story.dated else "story.credit_undated"
    return Line(phrase(key, outlet=outlet_name(story.outlet), age=age(story.published, now)), story)


def entry(story: Story, number: int, now: datetime, outlet_known: bool) -> Lines:
    """A numbered headline. Its age is said unless it is current, and its outlet unless that goes without saying."""
    if now - story.published < _CURRENT:
        after = "" if outlet_known else phrase("story.outlet", outlet=story.outlet)
    else:
        after = say("story.age", age=age(story.published, now))[0].text if outlet_known else credit(story, now).text
    return (headline(story, number), Line(after, story)) if after else (headline(story, number),)


def body(story: Story, paragraphs: Iterable[str]) -> Lines:
    return tuple(
        Line(sentence, story, opens="" if index else "paragraph")
        for paragraph in paragraphs
        for index, sentence in enumerate(split_sentences(paragraph))
    )


def summary(story: Story) -> Lines:
    return () if story.language else body(story, story.summary.splitlines())


def report(story: Story, now: datetime) -> Lines:
    return headline(story), credit(story, now), *summary(story)
