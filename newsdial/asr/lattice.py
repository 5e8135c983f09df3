"""A word lattice, merged from the time-aligned paths of an N-best list, since Vosk's Python API returns none."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from newsdial.asr.hypotheses import Hypothesis, Recognition

_Exit = tuple[str, int, float]  # a word, the node that it leads to, and its probability
_Future = tuple[float, tuple[_Exit, ...]]  # when a node is left, and all the ways to leave it


@dataclass(frozen=True)
class Arc:
    source: int
    target: int
    word: str  # empty on the arcs into the last node, and only there
    probability: float  # of leaving `source` by this arc


@dataclass(frozen=True)
class Lattice:
    """Paths run from node 0 to node `end`. Arcs lead to higher nodes and are sorted by source."""

    arcs: tuple[Arc, ...]
    end: int


def merge(recognition: Recognition) -> Lattice:
    """Paths share a node until their words part, and again from the moment when their futures are the same.

    So no path is invented, and the product along each is its hypothesis's posterior. The doubt that the list
    leaves is missing from the arcs out of node 0; the arcs out of any other node sum to 1.
    """
    nodes: dict[_Future, int] = {}
    paths = [hypothesis for hypothesis in recognition.nbest if hypothesis.posterior > 0]
    end = _node(paths or [Hypothesis((), 1.0)], 0, 1.0, nodes)
    # Nodes were numbered from the end backwards, so turning the numbers round puts them in order.
    arcs = (
        Arc(end - node, end - target, word, probability)
        for (_, exits), node in reversed(nodes.items())
        for word, target, probability in exits
    )
    return Lattice(tuple(arcs), end)


def _node(paths: Sequence[Hypothesis], depth: int, mass: float, nodes: dict[_Future, int]) -> int:
    """The node that `paths` reach after the `depth` words that they share."""
    branches = defaultdict(list)
    for path in paths:
        branches[path.words[depth].text if depth < len(path.words) else ""].append(path)
    exits = []
    for word, branch in branches.items():
        share = sum(path.posterior for path in branch)
        exits.append((word, _node(branch, depth + 1, share, nodes) if word else 0, share / mass))
    time = min((path.words[depth].start for path in paths if depth < len(path.words)), default=0.0)
    return nodes.setdefault((round(time, 2), tuple(exits)), len(nodes) + 1)
