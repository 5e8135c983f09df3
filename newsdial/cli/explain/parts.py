"""What both forms of an explanation are made from."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from newsdial.slu.acts import Act, Tagged

SHOWN = 5  # of each kind of rival


@dataclass(frozen=True)
class Branch:
    concept: str
    words: str  # only a leaf has any
    children: tuple["Branch", ...] = ()


def branches(parse: Sequence[Tagged], depth: int = 0) -> tuple[Branch, ...]:
    """Turns vector states back into a tree: neighbours whose stacks agree this deep share a branch."""
    grown = []
    for concept, run in groupby(parse, key=lambda tagged: tagged.stack[depth : depth + 1]):
        span = list(run)
        if concept and any(len(tagged.stack) > depth + 1 for tagged in span):
            grown.append(Branch(concept[0], "", branches(span, depth + 1)))
        else:
            grown.append(Branch("".join(concept), " ".join(tagged.words for tagged in span)))
    return tuple(grown)


def act_text(act: Act) -> str:
    slots = ", ".join(f"{slot.name} = {slot.value}" for slot in act.slots)
    return act.type + (f"({slots})" if slots else "") + (f", which {act.relation} the last" if act.relation else "")
