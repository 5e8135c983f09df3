"""Which of a report's sentences are worth saying: those that tell something, and that have not been said already."""

import re
from collections.abc import Iterator, Sequence

from newsdial.dialogue.nlg import full_stopped, summary
from newsdial.dialogue.reply import Line
from newsdial.dialogue.turn_context import TurnContext
from newsdial.language import word_list
from newsdial.news.events.tolls import is_overtaken, tolls
from newsdial.news.search.terms import share_of
from newsdial.news.stories import Story

# Set by hand; benchmarks.storylines shows the effect.
_SAME_FACT = 0.5  # the share of the shorter sentence's words that the other has too
_KNOWN = 0.35  # the share of its own words
_PARAPHRASE = 0.58
_BRIEF = 12  # words; so short a sentence tells little but its toll
_FEWEST_WORDS, _MOST_WORDS = 5, 45
_TELLS_NOTHING = re.compile(rf"(?i)[?…:]\W*$|\.\.\W*$|•|^[^\"“]*\b(?:{'|'.join(word_list('prose.teasing'))})\b")


def facts(ctx: TurnContext, story: Story) -> Iterator[Line]:
    """The sentences of its summary, but for teasers and any with a toll that has since risen."""
    latest = ctx.edition.coverage.latest_tolls(story)
    for line in summary(story):
        is_whole = _FEWEST_WORDS <= len(line.text.split()) <= _MOST_WORDS
        if is_whole and not _TELLS_NOTHING.search(line.text.replace("’", "'")) and not is_overtaken(line.text, latest):
            yield Line(full_stopped(line.text), story)


def has_current_headline(ctx: TurnContext, story: Story) -> bool:
    return not is_overtaken(story.title, ctx.edition.coverage.latest_tolls(story))


def can_stand_alone(ctx: TurnContext, story: Story) -> bool:
    """Whether its headline tells something, in English, that is still true."""
    return not story.language and not _TELLS_NOTHING.search(story.title) and has_current_headline(ctx, story)


def adds_to(ctx: TurnContext, sentence: str, told: Sequence[str]) -> bool:
    """Whether it is new beside what has been told of its story, in its words and in its meaning."""
    if share_of(sentence, " ".join(told)) >= _KNOWN or any(repeats(sentence, said) for said in told):
        return False
    return all(ctx.edition.cosine(sentence, said) + share_of(said, sentence) / 2 < _PARAPHRASE for said in told)


def repeats(sentence: str, said: str) -> bool:
    has_same_toll = not tolls(sentence).items().isdisjoint(tolls(said).items()) and len(sentence.split()) < _BRIEF
    return has_same_toll or max(share_of(sentence, said), share_of(said, sentence)) >= _SAME_FACT
