"""Groups reports into events, and events into storylines, by agglomerative clustering.

    similarity(A, B)  =  (w words(A, B) + (1 - w) meaning(A, B)) * fading(days apart) * (whether they share names)

`words` and `meaning` are dot products of the clusters' summed tf-idf and sentence vectors. Divided by their sizes
they would give average linkage, which leaves a big event in pieces, and by their lengths centroid linkage, which lets
it swallow its neighbours. `centroid` says how far to go from the first towards the second.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product
from statistics import fmean
from typing import NamedTuple, Self

from newsdial.news.events.reports import Reports, Weights
from newsdial.news.events.tolls import is_overtaken, tolls
from newsdial.news.search.embeddings import Floats


@dataclass(frozen=True)
class Linkage:
    threshold: float
    words_share: float  # w above
    centroid: float
    fade_days: float  # similarity falls to about a third for clusters this far apart
    strangers: float  # what is left of it when they share no name: two fires, or two arrests, read alike
    same_outlet: float  # and of two items from one outlet, which share its style
    side_piece: float  # is added to it for a column or a feature, which is about an event without retelling it
    words_alone: float  # brings word overlap to the scale of similarity while vectors are missing


# From a search on the tuning week of benchmarks.storylines.
EVENTS = Linkage(0.48, 0.5, 0.4, 2.5, 0.85, 0.88, 0.45, 1.5)
STORYLINES = Linkage(0.34, 0.5, 0.45, 13, 0.85, 1, 0.15, 1.5)
_COMPARED = 3  # reports of each cluster, in looking for two that must stay apart


class Place(NamedTuple):
    event: int  # the number of its first report
    storyline: int  # likewise
    typical: float  # 1 for the report that is most like the event's others
    overtaken: bool  # another report of its storyline has a higher toll


@dataclass(frozen=True, eq=False)
class _Cluster:
    rows: list[int]
    words: Weights
    vector: Floats
    names: Counter[str]
    day: float
    plainness: float  # the mean of its reports'
    lengths: tuple[float, float]  # of `words` and `vector`; the second is 0 if there is no vector yet

    @classmethod
    def of(cls, reports: Reports, rows: list[int]) -> Self:
        words: Weights = defaultdict(float)
        for row in rows:
            for stem, weight in reports.words[row].items():
                words[stem] += weight
        vector, names = reports.vectors[rows].sum(axis=0), Counter(name for row in rows for name in reports.names(row))
        lengths = math.hypot(*words.values()), math.sqrt(vector @ vector)
        day, plainness = (
            fmean(reports.days[row] for row in rows),
            fmean(reports.appraisals[row].plainness for row in rows),
        )
        return cls(rows, words, vector, names, day, plainness, lengths)


def regroup(reports: Reports) -> Iterator[tuple[int, Place]]:
    """Each row whose storyline has a waiting report, with its place. Clusters that were settled are never split."""
    waiting, rows = set(reports.waiting), range(len(reports.numbers))
    links = {(row, other) for row in waiting for other in reports.neighbours(row)}
    settled = _partition(rows, (-row - 1 if row in waiting else reports.events[row] for row in rows))
    events = _agglomerated(reports, settled, links, EVENTS)
    event_of = {row: event for event in events for row in event}
    storylines = (next((reports.storylines[r] for r in event if r not in waiting), -event[0] - 1) for event in events)
    settled = [sorted(row for index in joined for row in events[index]) for joined in _partition(count(), storylines)]
    for storyline in _agglomerated(reports, settled, links, STORYLINES):
        if not waiting.isdisjoint(storyline):
            overtaken = set(_overtaken(reports, storyline))
            for event in (event_of[row] for row in storyline if event_of[row][0] == row):
                for row, typical in zip(event, _typicality(reports, event), strict=True):
                    yield (
                        row,
                        Place(reports.numbers[event[0]], reports.numbers[storyline[0]], typical, row in overtaken),
                    )


def _partition(members: Iterable[int], labels: Iterable[Hashable]) -> list[list[int]]:
    groups = defaultdict(list)
    for member, label in zip(members, labels, strict=False):
        groups[label].append(member)
    return list(groups.values())


def _agglomerated(
    reports: Reports, groups: Sequence[list[int]], links: Iterable[tuple[int, int]], linkage: Linkage
) -> list[list[int]]:
    """Merges the likest two groups until none are alike enough. Only groups with linked reports are compared."""
    group_of = {row: number for number, group in enumerate(groups) for row in group}
    linked: dict[int, set[int]] = defaultdict(set)
    for one, other in ((group_of[row], group_of[neighbour]) for row, neighbour in links):
        if one != other:
            linked[one].add(other)
            linked[other].add(one)
    untouched = [group for number, group in enumerate(groups) if number not in linked]
    clusters = {number: _Cluster.of(reports, groups[number]) for number in linked}
    numbers, queue = count(len(groups)), list[tuple[float, int, int]]()

    def compare(one: int) -> None:
        for other in linked[one]:
            if other < one and (alike := _similarity(reports, clusters[one], clusters[other], linkage)):
                heapq.heappush(queue, (-alike, one, other))

    for number in clusters:
        compare(number)
    while queue:
        _, one, other = heapq.heappop(queue)
        if one in clusters and other in clusters:
            merged = next(numbers)
            clusters[merged] = _Cluster.of(reports, sorted(clusters.pop(one).rows + clusters.pop(other).rows))
            linked[merged] = (linked.pop(one) | linked.pop(other)) & clusters.keys()
            for neighbour in linked[merged]:
                linked[neighbour].add(merged)
            compare(merged)
    return untouched + [cluster.rows for cluster in clusters.values()]


def _similarity(reports: Reports, one: _Cluster, other: _Cluster, linkage: Linkage) -> float:
    """0 if they are not to be merged."""
    sizes = len(one.rows) * len(other.rows)

    def scaled(dot: float, part: int) -> float:
        return dot and dot / sizes * (sizes / one.lengths[part] / other.lengths[part]) ** linkage.centroid

    alike = scaled(sum(one.words[stem] * other.words[stem] for stem in one.words.keys() & other.words.keys()), 0)
    if one.lengths[1] and other.lengths[1]:
        alike = linkage.words_share * alike + (1 - linkage.words_share) * scaled(float(one.vector @ other.vector), 1)
    else:
        alike *= linkage.words_alone
    alike *= math.exp(-(((one.day - other.day) / linkage.fade_days) ** 2))
    alike *= 1 + linkage.side_piece * (1 - min(one.plainness, other.plainness))
    if one.names and other.names and one.names.keys().isdisjoint(other.names):
        alike *= linkage.strangers
    if len({reports.outlets[row] for row in (*one.rows[:_COMPARED], *other.rows[:_COMPARED])}) == 1:
        alike *= linkage.same_outlet
    if alike < linkage.threshold:
        return 0
    apart = [reports.share_a_template(*pair) for pair in product(one.rows[:_COMPARED], other.rows[:_COMPARED])]
    return 0 if 2 * sum(apart) >= len(apart) else alike


def _typicality(reports: Reports, rows: list[int]) -> list[float]:
    if len(rows) < 3:
        return [1] * len(rows)
    event = _Cluster.of(reports, rows)
    shares = [
        sum(weight * event.words[stem] for stem, weight in reports.words[row].items())
        + reports.vectors[row] @ event.vector
        for row in rows
    ]
    return [float(share / (max(shares) or 1)) for share in shares]


def _overtaken(reports: Reports, storyline: list[int]) -> Iterator[int]:
    """An outlet that is slow with a toll can publish a low one after a higher, so those of one day count as later."""
    with_tolls = sorted((row for row in storyline if tolls(reports.text(row))), key=reports.days.__getitem__)
    later, latest = list(with_tolls), dict[str, int]()
    for row in reversed(with_tolls):
        while later and reports.days[later[-1]] >= reports.days[row] - 0.5:
            latest = dict(sorted([*latest.items(), *tolls(reports.text(later.pop())).items()]))
        if is_overtaken(reports.text(row), latest):
            yield row
