"""What is being talked about: the story, and the people and places that have just been mentioned in it."""

from collections.abc import Iterator

from newsdial.dialogue.queries import TOPIC_SLOTS, values
from newsdial.dialogue.turn_context import TurnContext
from newsdial.language import word_table
from newsdial.names import Name
from newsdial.slu.acts import Act, Variety

_ANAPHORS = word_table("dialogue.anaphors")  # the kinds of name that each can stand for, likeliest first
_OTHER_REPORTS = 3


def names_in_focus(ctx: TurnContext) -> tuple[Name, ...]:
    """The most salient first."""
    return tuple(dict.fromkeys(name for text in _texts(ctx) for name in ctx.edition.names_in(text)))


def _texts(ctx: TurnContext) -> Iterator[str]:
    state = ctx.state
    if state.story is None:
        return
    if state.quoted and state.quoted.story == state.story:
        shared = set(ctx.edition.names_in(state.quoted.text)).intersection(ctx.edition.names_in(state.story.title))
        yield from (state.story.title, state.quoted.text) if shared else (state.quoted.text,)
    if state.track and state.track.kind == "article" and not state.track.finished:
        yield from (line.text for line in state.track.lines[: state.track.cursor + 1][::-1][:3])
    for report in (state.story, *ctx.edition.related(state.story)[:_OTHER_REPORTS]):
        yield from (report.title, report.summary)


def referent(ctx: TurnContext, act: Act, otherwise: str = "") -> Name | None:
    """What the act's last "he", "they" or "there" stands for. With none of those, a name of the kinds `otherwise`."""
    kinds = _kinds_pointed_at(act) or otherwise
    names = names_in_focus(ctx) if kinds else ()
    return next((name for kind in kinds.split() for name in names if name.kind == kind), None)


def points_at_a_person(act: Act) -> bool:
    return _kinds_pointed_at(act) in ("PERSON", "AUTHOR")


def _kinds_pointed_at(act: Act) -> str:
    return next((_ANAPHORS[word] for word in reversed(act.words.split()) if word in _ANAPHORS), "")


def subject_in_focus(ctx: TurnContext, act: Act) -> str:
    """What "that" or "him" would be searched for as. Empty if nothing is in focus."""
    state, byline = ctx.state, ctx.state.story.byline if ctx.state.story else ""
    if act.variety == Variety.FOCUS and act.remarks and (said := ctx.edition.names_in_talk(act.remarks[-1])):
        return said[-1]
    if _kinds_pointed_at(act) == "AUTHOR" or (
        points_at_a_person(act) and byline and byline in state.last_reply.reply.text
    ):
        return byline
    if name := referent(ctx, act):
        return name.value
    if points_at_a_person(act):
        return ""
    asked = " ".join(values(state.request, TOPIC_SLOTS)) if state.request else ""
    if state.story is None or (asked and state.context.heard == "list"):
        return asked
    return ctx.edition.subject_of(state.story)
