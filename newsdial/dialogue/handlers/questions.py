"""Questions about the news. An answer is quoted from a report, and never composed."""

from dataclasses import replace

from rapidfuzz import fuzz

from newsdial.dialogue.effects import FetchReader, FindAnswer
from newsdial.dialogue.focus import names_in_focus, referent
from newsdial.dialogue.handlers.reading import read_chosen
from newsdial.dialogue.nlg import about_story, credit, full_stopped, headline, listed, outlet_name, say
from newsdial.dialogue.queries import TOPIC_SLOTS, values
from newsdial.dialogue.reply import Action, Line, Lines
from newsdial.dialogue.state import State
from newsdial.dialogue.turn_context import TurnContext
from newsdial.language import phrase
from newsdial.names import Name, gloss
from newsdial.news.search.terms import tokens
from newsdial.news.stories import Answer, Inquiry, Story
from newsdial.slu.acts import Act, ActType, Slot
from newsdial.text import holds

_NAMING = TOPIC_SLOTS | {"source"}
_LONGEST_ACRONYM = 5
_SAME_NAME = 80  # of 100


def ask(ctx: TurnContext, act: Act) -> State:
    return _look_up(ctx, act.words, say("answer.unknown"))


def who_is(ctx: TurnContext, act: Act) -> State:
    """The name, and then how the reports describe its bearer."""
    if said := " ".join(values(act, _NAMING)):
        name, lead = _in_full(ctx, said.title() if said.islower() else said), Lines()
    elif bearer := _named_in(ctx, act.words):
        name, lead = bearer.value, Lines()
    elif meant := referent(ctx, act, otherwise="PERSON"):
        name, lead = meant.value, say("answer.name", name=meant.value)
    else:
        return _look_up(ctx, act.words, say("answer.nobody"))
    if known := gloss(name):
        return ctx.interject(Action.ANSWER, say("answer.gloss", name=name, gloss=known))
    return _look_up(ctx, phrase("answer.who", name=name), say("answer.undescribed", name=name), lead, name)


def meaning(ctx: TurnContext, act: Act) -> State:
    if not (term := _term(ctx, act)):
        return _explain(ctx)
    for name in (term.removeprefix("the "), *values(act, _NAMING)):
        if known := gloss(name) or ctx.edition.spelled_out(name, ctx.state.story):
            return ctx.interject(Action.ANSWER, say("answer.gloss", name=_as_written(ctx, name), gloss=known))
    return _look_up(ctx, act.words, say("answer.undefined", name=_as_written(ctx, term)), mentioning=term)


def _term(ctx: TurnContext, act: Act) -> str:
    """Letters that have just been read count too, since "what does WHO mean?" seems to name nothing."""
    letters = (word for word in act.words.split()[1:] if _as_written(ctx, word).isupper() and len(word) > 1)
    said = (word for slot in act.slots if slot.name in _NAMING | {"genre"} for word in slot.words.split())
    return " ".join(dict.fromkeys(said)) or next(letters, "")


def _as_written(ctx: TurnContext, said: str) -> str:
    written = (token for token in tokens(ctx.state.context.story) if token.lower() == said.lower())
    return next(written, said.upper() if len(said) <= _LONGEST_ACRONYM and gloss(said) else said)


def _explain(ctx: TurnContext) -> State:
    """ "What does that mean?" of a headline is best answered by its summary."""
    story = ctx.state.story
    if story and ctx.state.context.heard == "list":
        return read_chosen(ctx, story)
    return ctx.interject(Action.EMPTY, say("answer.unexplained" if story else "choose.no_story"))


def verify(ctx: TurnContext, story: Story) -> State:
    others = dict.fromkeys(report.outlet for report in ctx.edition.related(story) if report.outlet != story.outlet)
    key = "answer.corroborated" if others else "answer.alone"
    lines = say(key, outlet=outlet_name(story.outlet), others=listed([outlet_name(outlet) for outlet in others]))
    return ctx.interject(Action.ANSWER, about_story(story, lines))


def judge(ctx: TurnContext, act: Act) -> State:
    return ctx.interject(Action.ANSWER, say("answer.no_opinion"))


def _named_in(ctx: TurnContext, said: str) -> Name | None:
    """A name that was just read, however the question was put. Not "WHO", which every such question has."""
    named = (name for name in names_in_focus(ctx) for form in name.forms if not form.isupper() and holds(said, form))
    return next(named, None)


def _in_full(ctx: TurnContext, said: str) -> str:
    """A name that was just read is likelier than one that is merely like it."""
    scored = [
        (fuzz.ratio(said.lower(), form.lower()), name.value) for name in names_in_focus(ctx) for form in name.forms
    ]
    likeness, name = max(scored, default=(0, ""))
    return name if likeness >= _SAME_NAME else said


def _look_up(ctx: TurnContext, question: str, unknown: Lines, lead: Lines = (), mentioning: str = "") -> State:
    if not ctx.news.has_reader:
        return ctx.wait_for(FetchReader())
    story, listing = ctx.state.story, ctx.state.listing
    nearby = tuple(listing.stories[index] for index in listing.page) if listing else ()
    in_focus = None if ctx.state.has_heard_a_page else story
    article = (ctx.article(in_focus) or ()) if in_focus else ()
    if not (ctx.result and isinstance(ctx.result.task, FindAnswer)):
        return ctx.wait_for(FindAnswer(Inquiry(question, in_focus, nearby, article, mentioning), ctx.edition))
    answer = ctx.result.answer
    if not answer.is_sure and answer.story and in_focus and not _is_same_event(ctx, answer.story, in_focus):
        answer = Answer()  # not worth leaving the story for
    if mentioning and answer.sentence and answer.story and story and not _is_same_event(ctx, answer.story, story):
        # The whole sentence would be news of something else.
        described = say("answer.described", name=mentioning, outlet=outlet_name(answer.story.outlet), span=answer.span)
        return ctx.interject(Action.ANSWER, unknown if holds(mentioning, answer.span) else described)
    if answer.sentence and answer.story:
        return _quoted(ctx, answer, answer.story, lead if lead or answer.is_sure else say("answer.unsure"), in_focus)
    if answer.story and not (mentioning and story) and not _is_same_event(ctx, answer.story, in_focus):
        lines = unknown + say("answer.nearest") + (headline(answer.story),) + say("ask.read_on")
        return ctx.offer(Action.EMPTY, lines, Act(ActType.READNEWS, (Slot("story", answer.story.id),)))
    return ctx.interject(Action.ANSWER if lead else Action.EMPTY, lead + unknown)


def _quoted(ctx: TurnContext, answer: Answer, story: Story, lead: Lines, in_focus: Story | None) -> State:
    """The focus moves only when the answer is about another event."""
    sentence = Line(full_stopped(answer.sentence), story, opens="paragraph")
    lines = (*lead, sentence)
    if story != in_focus:
        lines += (credit(story, ctx.now),)
    if _is_same_event(ctx, story, in_focus):
        return ctx.with_state(quoted=replace(sentence, story=in_focus)).interject(Action.ANSWER, lines)
    ctx = ctx.with_state(story=story, track=None, quoted=sentence)
    return ctx.offer(Action.ANSWER, lines + say("ask.read_on"), Act(ActType.WHOLE, (Slot("position", "this"),)))


def _is_same_event(ctx: TurnContext, story: Story, other: Story | None) -> bool:
    return other is not None and (story == other or story in ctx.edition.related(other))
