"""From the parts of a turn to its requests. Courtesies and remarks fall away, and what is said twice counts once."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from newsdial.language import word_list, word_table
from newsdial.slu.acts import REACTIONS, Act, ActType, Readings, ScoredAct, Slot, Tagged, Variety
from newsdial.slu.lexical_classes import ENTITIES
from newsdial.slu.slots import role

_COURTESIES = (ActType.HELLO, ActType.THANKS)
_ANSWERS = (ActType.AFFIRM, ActType.NEGATE)
_TAKE_SEVERAL = (ActType.FOLLOW, ActType.UNFOLLOW, ActType.MUTE, ActType.UNMUTE)  # "follow Japan, and China"
_NEWS = {ActType.LISTNEWS, ActType.READNEWS, ActType.WHATS_NEW, ActType.FOLLOWED_NEWS, ActType.BRIEF, ActType.CATCH_UP}
# "Skip that, give me the sport" does not ask to hear the next story first.
_LEAVING = {ActType.NEXT, ActType.STOP, ActType.PAUSE, ActType.BACK_TO_LIST, ActType.RESUME}
_ON_A_STORY = {ActType.SAVE, ActType.WHO_WROTE, ActType.WHO_REPORTED, ActType.WHEN_REPORTED, ActType.COPY_LINK}
# With only one subject between them, the first of a pair says all that the second does.
_INCLUDES = {
    (ActType.WHOLE, ActType.READNEWS),
    (ActType.WHOLE, ActType.DEEPER),
    (ActType.SUMMARY, ActType.READNEWS),
    (ActType.READNEWS, ActType.DEEPER),
    (ActType.WHATS_NEW, ActType.LISTNEWS),
    (ActType.CATCH_UP, ActType.LISTNEWS),
    (ActType.CATCH_UP, ActType.UPDATE),
    (ActType.BRIEF, ActType.LISTNEWS),
    (ActType.MORE, ActType.NEXT),
    (ActType.GOODBYE, ActType.STOP),
    (ActType.STOP, ActType.PAUSE),
    (ActType.SET_SPEED, ActType.FASTER),
    (ActType.SET_SPEED, ActType.SLOWER),
    (ActType.SET_VOLUME, ActType.LOUDER),
    (ActType.SET_VOLUME, ActType.QUIETER),
}
_CONVINCING = 0.6  # a request with less doubt than this keeps more of its probability; set by hand
_CLEAR_LAST, _CLEAR_EARLIER, _CLEAR_REFUSAL = 0.4, 0.55, 0.7  # set by hand; benchmarks.conversation shows the effect
_ANAPHORS = word_table("dialogue.anaphors")
_POINTING = tuple(f" {words}" for words in word_list("dialogue.pointing"))
_THIS = Slot("position", "this")


def requests_in(parts: Sequence[Readings]) -> list[Readings]:
    """In order, and never empty: a turn that asks for nothing is its weightiest part."""
    if calls := [part for part in parts if part[0].act.variety == Variety.EMERGENCY]:
        return calls[:1]
    requests: list[Readings] = []
    asked = [part for part in parts if _weight(part[0].act) > _weight(Act(ActType.NEGATE))]
    for part in [part for part in asked if _is_more_than_a_remark(part, part is asked[-1])] or asked[-1:]:
        request = _in_its_turn(part, parts)
        if requests and (act := _as_one(requests[-1][0].act, request[0].act)):
            requests[-1] = _agreeing(act, requests[-1], request)
        else:
            requests.append(request)
    requests = requests or [max(parts, key=lambda part: (_weight(part[0].act), len(part[0].act.words)))]
    # A yes may answer a question, which the dialogue knows. A no is put aside by the request that follows it.
    opening = next((part for part in parts if part[0].act.type in _ANSWERS or part in asked), requests[0])
    if opening[0].act.type == ActType.NEGATE and (best := requests[0][0]).act.type == ActType.READNEWS:
        variety = best.act.variety or Variety.CORRECTS
        requests[0] = (replace(best, act=replace(best.act, variety=variety)), *requests[0][1:])
    says_yes = opening[0].act.type == ActType.AFFIRM and opening is not requests[0]
    return [_doubted(readings, parts) for readings in [opening] * says_yes + requests]


def greets(parts: Sequence[Readings], requests: Sequence[Readings]) -> bool:
    is_request = requests[-1][0].act.type not in (*_COURTESIES, ActType.GOODBYE)
    return is_request and any(part[0].act.type == ActType.HELLO for part in parts)


def _weight(act: Act) -> int:
    if act.needs_no_reply:
        return 0
    if act.variety in REACTIONS:
        return 1
    # Beside a request, a strange word on its own is more often what the speaker calls us than a subject.
    if act.type in _COURTESIES or (act.variety == Variety.BARE and all(slot.name == "topic" for slot in act.slots)):
        return 2
    return 3 if act.type in _ANSWERS else 4


def _is_more_than_a_remark(part: Readings, is_last: bool) -> bool:
    """A faint request beside a clear one is seldom a request at all. People come to the point at the end."""
    act = part[0].act
    chance = sum(reading.probability for reading in part if reading.act.type == act.type)
    return chance >= (_CLEAR_REFUSAL if act.type == ActType.NONE else _CLEAR_LAST if is_last else _CLEAR_EARLIER)


def _in_its_turn(part: Readings, parts: Sequence[Readings]) -> Readings:
    """With the remarks that lead up to it."""
    earlier = [other[0] for other in takewhile(lambda other: other is not part, parts)]
    remarks = [remark for remark in earlier if _weight(remark.act) < _weight(Act(ActType.NEGATE))]
    remarks = [remark for remark in remarks if remark.act.variety != Variety.TALK]
    said, tags = tuple(remark.act.words for remark in remarks), [tag for remark in remarks for tag in remark.parse]
    return tuple(replace(each, act=_with_antecedent(replace(each.act, remarks=said), tags)) for each in part)


def _with_antecedent(act: Act, remarks: Sequence[Tagged]) -> Act:
    """ "My sister lives in Mexico, is there any news from there?" """
    if act.slots or act.type not in (ActType.LISTNEWS, ActType.UPDATE, ActType.CATCH_UP, *_TAKE_SEVERAL):
        return act
    anaphors = (_ANAPHORS[word].split() for word in reversed(act.words.split()[1:]) if word in _ANAPHORS)
    points_back = act.variety == Variety.FOCUS or (act.type == ActType.LISTNEWS and act.words.endswith(_POINTING))
    kinds = next(anaphors, ENTITIES if points_back else ())
    if not (names := [tagged.words for tagged in remarks if tagged.stack[-1] in kinds]):
        return replace(act, variety=Variety.FOCUS) if points_back and remarks else act
    kind = ActType.LISTNEWS if act.type == ActType.UPDATE else act.type
    return replace(act, type=kind, slots=(Slot("topic", names[-1], names[-1]),), variety=Variety.PLAIN)


def _as_one(first: Act, second: Act) -> Act | None:
    """The one request that two in a row make, if they do."""
    words = f"{first.words} {second.words}"
    if second.variety == Variety.CORRECTS and first.slots:
        kept = tuple(slot for slot in first.slots if role(slot) not in map(role, second.slots))
        return replace(first, slots=kept + second.slots, words=words)
    if first.type in _TAKE_SEVERAL and first.slots and second.variety == Variety.CONTINUES:
        return replace(first, slots=first.slots + second.slots, words=words)
    if (
        first.type in _ON_A_STORY
        and not first.slots
        and second.type == ActType.READNEWS
        and second.words.startswith("the ")
    ):
        return replace(first, slots=second.slots, words=words)  # "who wrote that, the second one?"
    if first.type in _LEAVING and second.type in _NEWS:
        return second
    if first.type in (ActType.ASK, ActType.NONE) or second.type in (ActType.ASK, ActType.NONE):
        is_same = first == second and (first.type == ActType.NONE or first.variety)
        return first if is_same else None
    named = [tuple(slot for slot in act.slots if slot != _THIS) for act in (first, second)]
    slots = tuple(dict.fromkeys(named[0] + named[1]))
    are_two = all(named) and set(named[0]) != set(named[1])
    if first.type == second.type:
        are_rivals = are_two and not set(map(role, named[0])).isdisjoint(map(role, named[1]))
        variety = max(first.variety, second.variety, key=lambda variety: variety not in (Variety.PLAIN, Variety.BARE))
        return None if are_rivals else replace(first, slots=slots or first.slots, variety=variety, words=words)
    for wider, other in ((first, second), (second, first)):
        if (wider.type, other.type) in _INCLUDES and not are_two:
            return replace(wider, slots=slots or wider.slots, words=words)
    return None


def _agreeing(act: Act, first: Readings, second: Readings) -> Readings:
    """Saying a thing twice leaves less doubt than saying it once."""
    main, other = (second, first) if second[0].act.type == act.type else (first, second)
    left = 1 - other[0].probability if other[0].act.type == act.type else 1
    best = ScoredAct(act, 1 - (1 - main[0].probability) * left)
    return best, *(replace(reading, probability=reading.probability * left) for reading in main[1:])


def _doubted(readings: Readings, parts: Sequence[Readings]) -> Readings:
    """What only seems a request, in the midst of talk to someone else, is likely to be more of that talk."""
    lengths = [len(part[0].act.words.split()) for part in parts]
    talk = sum(
        n * part[0].probability for n, part in zip(lengths, parts, strict=True) if part[0].act.variety == Variety.TALK
    )
    doubt = talk / (sum(lengths) or 1) * min((1 - readings[0].probability) / _CONVINCING, 1)
    if readings[0].act.needs_no_reply or not doubt:
        return readings
    aside = ScoredAct(Act(ActType.NONE, variety=Variety.TALK), doubt)
    return *(replace(reading, probability=reading.probability * (1 - doubt)) for reading in readings), aside
