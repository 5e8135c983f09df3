"""What the HVS model and the flat tagger share: both learn from abstract annotations, with no word labelled."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from newsdial.lab.corpus import Chunk, kind_of
from newsdial.lab.decoders.tagging import Lesson
from newsdial.lab.ontology import STRANGE, Network, Ontology, best_words, certain, likeliest_paths, shape
from newsdial.slu.hvs.annotation import Concept
from newsdial.slu.hvs.examples import Example
from newsdial.slu.hvs.lexicon import Lexicon, LexiconEntry, Span
from newsdial.slu.hvs.model import UNKNOWN_WORDS
from newsdial.text import Words

ROOT = "S"
GAP = "_"  # a state pushes one concept a word, so a value needs a word before it to push its role
_PATHS = 4  # of a confusion network
_TRUST = 0.92  # about how often a chunk of the best parse is right
_LONGEST_STRANGE = 4


Filled = tuple[str, Concept]  # a role or "", and a lexical class with its value


def concepts_of(slot: str) -> tuple[str, str]:
    """Its role and its class. The date and the time of arriving have one role, as one word announces both."""
    role, _, kind = slot.rpartition(".")
    return role.partition("_")[0], kind


def _filled(slot: str, value: Words) -> Filled:
    role, kind = concepts_of(slot)
    return role, Concept(kind, value=value)


class Annotated:
    """The training sentences with their slots and values, in no order, and the lexical classes that those make."""

    def __init__(self, lessons: Sequence[Lesson], ontology: Ontology) -> None:
        self._ontology = ontology
        self._sentences = [(best_words(network), _said(network, chunks)) for network, chunks in lessons]
        slots = Counter(slot for _, said in self._sentences for slot, _ in said)
        self.slots = {concepts_of(slot): slot for slot, _ in reversed(slots.most_common())}
        self.usual = {kind_of(slot): slot for slot, _ in reversed(slots.most_common())}
        forms = Counter((kind_of(slot), form) for _, said in self._sentences for slot, form in said)
        forms.update((entry.kind, entry.form) for entry in ontology.entries if not ontology.is_open)
        sizes = Counter(kind for kind, _ in forms.elements())
        self._lexicon = Lexicon(
            LexiconEntry(kind, form, "", count / sizes[kind]) for (kind, form), count in forms.items()
        )
        # Good-Turing: a class takes new values as often as it had values that came only once.
        once = Counter(kind for (kind, _), count in forms.items() if count == 1 and ontology.is_open)
        self._novelty = {kind: count / sizes[kind] for kind, count in once.items()}

    def examples(self, annotate: Callable[[list[Filled]], Iterable[Concept]]) -> list[Example]:
        return [
            Example(self._spaced(words)[0], Concept(ROOT, tuple(annotate([_filled(*pair) for pair in said]))))
            for words, said in self._sentences
        ]

    def spans(self, words: Words) -> list[Span]:
        """The values that end with the last word: known ones, and runs that hold a strange word."""
        found, chance = self._lexicon.spans(words), 1.0
        for start in range(len(words) - 1, max(len(words) - _LONGEST_STRANGE, 0) - 1, -1):
            if not self._ontology.is_open or words[start] == GAP or words[start] in self._ontology.familiar:
                break
            chance /= UNKNOWN_WORDS / 10
            found += [Span(start, len(words), kind, "", chance * share) for kind, share in self._novelty.items()]
        return found

    def tag(self, network: Network, parse: Callable[[Words], Iterator[Chunk]]) -> list[Chunk]:
        """Parses the likeliest paths. A chunk is kept if the paths that have it outweigh the rest."""
        chances: dict[Chunk, float] = defaultdict(float)
        numbered = tuple(tuple((word and f"{word}@{at}", p) for word, p in arcs) for at, arcs in enumerate(network))
        for path, posterior in likeliest_paths(numbered, _PATHS):
            words, places = self._spaced(tuple(word.rpartition("@")[0] for word in path))
            bins = [int(path[place].rpartition("@")[2]) for place in places]
            for start, end, slot, _ in parse(words) if words else ():
                chances[Chunk(bins[start], bins[end - 1] + 1, slot)] += posterior
        return [chunk._replace(probability=chance * _TRUST) for chunk, chance in chances.items() if chance > 0.5]

    def _spaced(self, words: Words) -> tuple[Words, list[int]]:
        """With a GAP before each value that no plain word leads up to, and where each word came from."""
        longest = {m.start: m.end for m in sorted(self._ontology.mentions(certain(words))) if m.symbol != STRANGE}
        spaced: list[tuple[str, int]] = []
        value_end = 0
        for at, word in enumerate(words):
            if at in longest and at >= value_end:
                spaced += [(GAP, at)] * (at == value_end)
                value_end = longest[at]
            spaced.append((shape(word), at))
        return tuple(word for word, _ in spaced), [at for _, at in spaced]


def _said(network: Network, chunks: Sequence[Chunk]) -> list[tuple[str, Words]]:
    said = {(chunk.slot, tuple(map(shape, best_words(network[chunk.start : chunk.end])))) for chunk in chunks}
    return sorted(pair for pair in said if pair[1])
