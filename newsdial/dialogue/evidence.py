"""Reads scored acts against the dialogue and the news, before the belief takes them in."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from newsdial.dialogue.belief import Scored, goal_of
from newsdial.dialogue.handlers.reference_resolution import story_meant
from newsdial.dialogue.queries import in_context, named, query_for, without
from newsdial.dialogue.registry import CHANGES, REQUESTS
from newsdial.dialogue.reply import Action
from newsdial.dialogue.state import Question, State
from newsdial.dialogue.turn_context import TurnContext
from newsdial.slu.acts import Act, ActType, Slot, Variety
from newsdial.text import holds

# Set by hand; benchmarks.understanding shows the effect.
_LOOKED_UP = 6  # each takes a search
_FAINT = 0.02
_SAME_LIST = 2  # stories at the top
_NO_SUBJECT = 0.2  # plain "the news" is what is left of any request whose subject was lost in noise
_ODD_MIX = 0.3  # how much less likely it is that someone asks for several things that no story has together

_PICKING = (ActType.READNEWS, ActType.SUMMARY)
_HIGHEST_LIKELY = 15  # number of a story
_GO_ON = {ActType.MORE, ActType.DEEPER, ActType.RESUME, ActType.READNEWS}  # as good as a yes to an offer of news


def pooled_by_results(ctx: TurnContext, evidence: Sequence[Scored]) -> list[Scored]:
    """Requests that would get the same stories are one request: it is not worth asking "export, or exports?"."""
    rivals = [act for act, chance in evidence if chance >= _FAINT and _finds_stories(act)][:_LOOKED_UP]
    if len(rivals) < 2:
        return list(evidence)
    results = {act: _results(ctx, act) for act in rivals}
    pooled, lost = [], 0.0
    for act, chance in evidence:
        if act in results:
            likeliest = next(rival for rival in rivals if results[rival] == results[act])
            weighed = chance * _plausibility(act, results[act], rivals)
            pooled.append((likeliest, weighed))
            lost += chance - weighed
        else:
            pooled.append((act, chance))
    return [(act, chance / (1 - lost)) for act, chance in pooled]


def _finds_stories(act: Act) -> bool:
    return act.type in _PICKING or (act.type == ActType.LISTNEWS and act.variety != Variety.FOCUS)


class _Results(NamedTuple):
    top: tuple[str, ...]  # story ids
    is_odd_mix: bool
    excluded: tuple[str, ...]
    unresolved: Act | None = None


def _results(ctx: TurnContext, act: Act) -> _Results:
    if act.type in _PICKING:
        story = story_meant(ctx, act)
        return _Results((story.id,) if story else (), False, (), None if story else act)
    query = query_for(act, ctx.now)
    top = tuple(story.id for story in ctx.edition.search(query, _SAME_LIST).stories)
    return _Results(top, not top and len(query.topics) > 1, query.exclude)


def _plausibility(act: Act, results: _Results, rivals: Sequence[Act]) -> float:
    if results.is_odd_mix:
        return _ODD_MIX
    is_plain = act == Act(ActType.LISTNEWS)
    return _NO_SUBJECT if is_plain and any(map(named, rivals)) else 1.0


def finds_nothing(ctx: TurnContext, act: Act) -> bool:
    return act.type == ActType.LISTNEWS and not ctx.edition.search(query_for(act, ctx.now), 1).stories


def is_on_offer(ctx: TurnContext, act: Act) -> bool:
    """Whether it picks out one of the headlines that were just heard."""
    listing = ctx.state.listing
    if act.type != ActType.READNEWS or listing is None or act.value("order"):
        return False
    is_pointed_out = named(act) or act.remarks or len(listing.page) == 1
    return bool(is_pointed_out) and story_meant(ctx, act) in listing.offered


def interpreted(act: Act, state: State) -> Act:
    """An act as it reads after the last request and the last question."""
    if state.question and (answer := _answer(act, state.question)):
        return answer
    if named(act) and isinstance(order := act.value("order"), int) and order > _HIGHEST_LIKELY:
        act = without(act, "order")  # an age or a year
    if act.type == ActType.READNEWS and state.story is None and _is_the_news(act):
        return Act(ActType.LISTNEWS, words=act.words)
    if act.type == ActType.LISTNEWS and not act.slots and act.words.endswith("the latest") and _follows_a_story(state):
        return replace(act, type=ActType.UPDATE, variety=Variety.PLAIN)
    if act.type == ActType.OTHER_REPORTS and state.story is None:
        return replace(act, type=ActType.LISTNEWS)
    if act.type == ActType.OTHER_REPORTS and state.has_heard_a_page and [s.name for s in act.slots] == ["source"]:
        act = replace(act, type=ActType.LISTNEWS, variety=Variety.CONTINUES)  # "and NPR?" after a list
    if _asks_for_another_report(act, state):
        return replace(act, type=ActType.OTHER_REPORTS, variety=Variety.PLAIN)
    return in_context(act, state.request) if act.type in REQUESTS and (named(act) or act.value("when")) else act


def _is_the_news(act: Act) -> bool:
    """ "Read me the news" points at no story."""
    return act.slots == (Slot("position", "this"),) and not act.slots[0].words and "it" not in act.words.split()


def _asks_for_another_report(act: Act, state: State) -> bool:
    """ "And Al Jazeera?" after a story."""
    is_outlet = act.variety == Variety.CONTINUES and [slot.name for slot in act.slots] == ["source"]
    return is_outlet and state.context.heard == "story"


def _follows_a_story(state: State) -> bool:
    """A briefing ends on no story in particular."""
    is_briefing = state.briefing is not None and state.briefing[1] == state.listing
    return state.context.heard == "story" and state.last_reply.reply.action == Action.READ and not is_briefing


def _answer(act: Act, question: Question) -> Act | None:
    options = question.options
    if question.kind == "yes_no":
        goes_on = act.type in _GO_ON and all(slot.value == "this" for slot in act.slots)
        goes_on &= not question.in_doubt and options[0].type not in CHANGES
        return options[0] if act.type == ActType.AFFIRM or goes_on else None
    if question.kind == "choice" and question.in_doubt and act.type == ActType.AFFIRM:
        named_again = (option for option in options if any(holds(act.words, name) for name in named(option)))
        return next(named_again, options[0])
    if question.kind != "choice" or act.type not in (ActType.READNEWS, ActType.LISTNEWS):
        return None
    if not question.in_doubt:  # which story? Only words that point at one answer that
        return replace(options[0], slots=act.slots, words=act.words) if act.type == ActType.READNEWS else None
    said = {goal_of(act)}
    if not any(option.value("order") for option in options):
        order = len(options) if act.value("position") == "last" else act.value("order")
        said |= {goal_of(option) for number, option in enumerate(options, 1) if number == order}
    return next((option for option in options if goal_of(option) in said), None)
