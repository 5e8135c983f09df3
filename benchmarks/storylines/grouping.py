"""B-cubed and pairwise scores of a grouping against labelled groups."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence


def tallies(labelled: Iterable[Sequence[str]], found: Mapping[str, Hashable]) -> Counter[str]:
    """`found` gives the group of each report of one day. Tallies of several days add up."""
    true: dict[str, Hashable] = {key: number for number, group in enumerate(labelled) for key in group}
    pairs = Counter((true.get(key, key), group) for key, group in found.items())
    true_sizes, found_sizes = Counter(true.get(key, key) for key in found), Counter(found.values())
    sums: dict[str, float] = defaultdict(float)
    for (label, group), both in pairs.items():
        if true_sizes[label] > 1:
            sums["reports"] += both
            sums["precision"] += both * both / found_sizes[group]
            sums["recall"] += both * both / true_sizes[label]
        sums["right pairs"] += both * (both - 1)
        sums["true pairs"] += both * (true_sizes[label] - 1)
        sums["found pairs"] += both * (found_sizes[group] - 1)
    return Counter(sums)


def scores(sums: Counter[str]) -> tuple[float, float, float, float]:
    """B-cubed precision and recall over the reports that the labels group, then pairwise ones over all reports."""
    return (
        sums["precision"] / sums["reports"],
        sums["recall"] / sums["reports"],
        sums["right pairs"] / max(sums["found pairs"], 1),
        sums["right pairs"] / sums["true pairs"],
    )
