"""Weighs rival requests against the news itself, before the belief takes them in."""

from collections.abc import Hashable, Sequence

from newsdial.dialogue.belief import Scored
from newsdial.dialogue.scene import Scene
from newsdial.dialogue.subjects import query_for
from newsdial.slu.acts import Act

_LOOKED_UP = 6  # each takes a search
_FAINT = 0.02
_SAME_LIST = 2  # stories at the top
_NO_SUBJECT = 0.2  # plain "the news" is what is left of any request whose subject was lost in noise
_ODD_MIX = 0.3  # how much less likely it is that someone asks for several things that no story has together


def grounded(scene: Scene, evidence: Sequence[Scored]) -> list[Scored]:
    """Requests that would get the same answer are one request: it is not worth asking "export, or exports?"."""
    rivals = [act for act, chance in evidence if act.type == "LISTNEWS" and chance >= _FAINT][:_LOOKED_UP]
    if len(rivals) < 2:
        return list(evidence)
    likeliest: dict[Hashable, Act] = {}
    stand_ins: dict[Act, Scored] = {}
    for act in rivals:
        query = query_for(act, scene.now)
        top = tuple(story.id for story in scene.edition.search(query, _SAME_LIST).stories)
        is_odd = not top and len(query.topics) > 1
        stand_ins[act] = (
            likeliest.setdefault((top, is_odd, query.exclude), act),
            _ODD_MIX if is_odd else 1 if act.slots else _NO_SUBJECT,
        )
    weighed = [
        (stand_in, chance * odds) for act, chance in evidence for stand_in, odds in [stand_ins.get(act, (act, 1))]
    ]
    lost = sum(chance for _, chance in evidence) - sum(chance for _, chance in weighed)
    return [(act, chance / (1 - lost)) for act, chance in weighed]


def finds_nothing(scene: Scene, act: Act) -> bool:
    return act.type == "LISTNEWS" and not scene.edition.search(query_for(act, scene.now), 1).stories
