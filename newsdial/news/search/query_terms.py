"""Turns a listener's words into query terms: the names and words to look for, each in all of its forms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from text_to_num import alpha2digit

from newsdial.language import ONTOLOGY, word_set
from newsdial.names import Name, read_class
from newsdial.news.entities.gazetteer import Key, key, known_by_form
from newsdial.news.search.embeddings import StoryEmbeddings
from newsdial.news.search.genres import genre_called
from newsdial.news.search.terms import FUNCTION_WORDS, is_common, is_proper, term, terms, tokens

MOST_WORDS = 40  # longer than any headline
_LONGEST_NAME = 6
_FILLER = FUNCTION_WORDS | word_set("search.filler")
_VAGUE = word_set("search.vague")
_ACRONYMS_ONLY = word_set("search.acronyms_only")

# Set by hand; benchmarks.search shows the effect.
RELATED = 0.9  # what a listed synonym is worth beside the word itself
SYNONYM = 0.7  # the cosine at which another word is as good as a listed one
_NO_SYNONYM = 0.4


@dataclass(frozen=True)
class QueryTerm:
    said: str
    forms: tuple[str, ...]
    related: tuple[str, ...] = ()  # a mention of one of these also counts, for less
    named: bool = False  # only its forms will do: nothing stands in for a name
    vague: bool = False
    genre: str = ""
    kind: str = ""  # of name, if it is a known one
    namesakes: tuple[str, ...] = ()  # others in the news with this person's surname

    @property
    def unmistakable(self) -> tuple[str, ...]:
        """Its forms, and the related names: "NBA" has no other sense, as "train" has."""
        return self.forms + tuple(form for form in self.related if not form.islower())


class QueryParser:
    """Knows the ontology's names and those of one edition."""

    def __init__(self, todays: Sequence[Name]) -> None:
        self._todays: dict[Key, list[Name]] = defaultdict(list)
        self._bearers: dict[str, list[str]] = defaultdict(list)  # by surname
        for name in todays:
            for form in name.forms:
                self._todays[key(form)].append(name)
            if len(full := key(name.value)) > 1:
                self._bearers[term(full[-1])].append(name.value)

    def query_terms(self, topic: str) -> list[QueryTerm]:
        said = tokens(topic)[:MOST_WORDS]
        found = list(self._read(said if self._names(said) else tokens(_with_digits(" ".join(said)))))
        if all(query_term.vague for query_term in found):
            return [QueryTerm(query_term.said, query_term.forms) for query_term in found]
        return found

    def is_name(self, text: str) -> bool:
        return bool(self._names(tokens(text)))

    def _read(self, said: list[str]) -> Iterator[QueryTerm]:
        start, after_first_name = 0, False
        while start < len(said):
            run = self._longest_run(said[start : start + _LONGEST_NAME])
            word = run[0].lower()
            is_acronym = word in _ACRONYMS_ONLY and (start == 0 or said[start - 1].lower() == "the" or word == "us")
            if len(run) > 1 or word not in _FILLER or is_acronym or (run[0].isupper() and len(word) > 1):
                yield self._query_term([word.upper()] if is_acronym and len(run) == 1 else run, after_first_name)
            after_first_name = len(run) == 1 and is_proper(word) and not is_common(word) and not self._is_place(run)
            start += len(run)

    def _longest_run(self, said: list[str]) -> list[str]:
        runs = (said[:length] for length in range(len(said), 1, -1) if said[0].lower() != "the")
        return next((run for run in runs if self._names(run) or terms(" ".join(run).lower()) in _related()), said[:1])

    def _query_term(self, run: list[str], after_first_name: bool) -> QueryTerm:
        said = " ".join(run)
        names = self._names(run)
        if len(run) == 1 and said.islower() and _is_plain(said) and not (after_first_name and is_proper(said)):
            names = [name for name in names if name.kind in ("LOCATION", "PERSON") or said.upper() in name.forms]
            named = any(name.kind == "LOCATION" for name in names)
        else:
            named = bool(names) or (len(run) == 1 and not said.isdigit() and not genre_called(said))
        forms = [said, *(form for name in names for form in name.forms)]
        forms += [said.upper()] * (said.islower() and is_common(said))
        related = _related_to([said.lower(), *(name.value.lower() for name in names)])
        genre = genre_called(said)
        kind = names[0].kind if names else ""
        namesakes = self._namesakes(names[0]) if kind == "PERSON" and len(run) > 1 else ()
        return QueryTerm(said, _distinct(forms), related, named and not genre, said in _VAGUE, genre, kind, namesakes)

    def _names(self, run: list[str]) -> list[Name]:
        form = key(" ".join(run))
        return [*self._todays.get(form, ())[:1], *known_by_form().get(form, ())[:1]]

    def _is_place(self, run: list[str]) -> bool:
        return any(name.kind != "PERSON" for name in self._names(run))

    def _namesakes(self, person: Name) -> tuple[str, ...]:
        others = self._bearers.get(term(key(person.value)[-1]), ())
        return tuple(other for other in others if key(other) not in map(key, person.forms))


def _is_plain(word: str) -> bool:
    """The dictionary lacks newer words, such as "chatbot"."""
    return is_common(word) or (
        terms(word) in _related_words() and not is_proper(word) and key(word) not in known_by_form()
    )


def _with_digits(text: str) -> str:
    return re.sub(r"\b(19|20) (\d\d)\b", r"\1\2", alpha2digit(text, "en", threshold=13))


def _related_to(forms: Iterable[str]) -> tuple[str, ...]:
    return _distinct(other for form in forms for other in _related().get(terms(form), ()))


def _distinct(forms: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(forms))


@cache
def _related_words() -> frozenset[Key]:
    return frozenset(terms(form) for forms in _related().values() for form in forms if form.islower())


@cache
def _related() -> dict[Key, list[str]]:
    related: dict[Key, list[str]] = defaultdict(list)
    for entry in read_class("TOPIC", ONTOLOGY / "related.txt"):
        for topic in entry.value.split(","):
            related[terms(topic.lower())] += [*entry.value.split(", "), *entry.aliases]
    return dict(related)


@dataclass(frozen=True)
class TermMatcher:
    query_term: QueryTerm
    worths: Mapping[str, float]  # of each run of terms that could express it

    @classmethod
    def of(cls, query_term: QueryTerm, embeddings: StoryEmbeddings | None = None) -> Self:
        near = embeddings.near_terms(query_term.said) if embeddings and not query_term.named else {}
        worths = {run: float(np.interp(cosine, (_NO_SYNONYM, SYNONYM), (0, RELATED))) for run, cosine in near.items()}
        worths |= {" ".join(terms(form)): RELATED for form in query_term.related}
        return cls(query_term, worths | {" ".join(terms(form)): 1 for form in query_term.forms})

    def worth_in(self, text: str) -> float:
        runs = f" {' '.join(terms(text))} "
        return max((worth for run, worth in self.worths.items() if f" {run} " in runs), default=0)
