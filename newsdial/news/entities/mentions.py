"""Which of today's names a text holds, and what the letters in it stand for."""

import re
from collections.abc import Iterable, Sequence

from newsdial.names import Name
from newsdial.news.entities.gazetteer import key
from newsdial.news.entities.linking import find_names
from newsdial.news.search.terms import FUNCTION_WORDS, tokens

_LONGEST = 5  # words
_CAPITALISED_RUN = re.compile(r"[A-Z][a-z]+(?: (?:(?:of|and|for|the) )*[A-Z][a-z]+)+")


class NameFinder:
    """Knows one edition's names, by all their forms."""

    def __init__(self, names: Sequence[Name]) -> None:
        self._by_form = {key(form): name for name in reversed(names) for form in name.forms}

    def names_in(self, text: str) -> list[Name]:
        """In order. An article brings names that no headline or summary had, so those are looked for too."""
        local = {key(form): name for name in find_names([("", text)]) for form in name.forms}
        said, found, start = tokens(text), [], 0
        while start < len(said):
            runs = (said[start:end] for end in range(min(start + _LONGEST, len(said)), start, -1))
            named = ((run, self._by_form.get(form := key(" ".join(run))) or local.get(form)) for run in runs)
            run, name = next(((r, n) for r, n in named if n and _is_written_as(n, r)), (said[:1], None))
            found += [name] if name else []
            start += len(run)
        return found


def _is_written_as(name: Name, run: list[str]) -> bool:
    """ "Who" is not the WHO, nor "us" the US."""
    return len(run) > 1 or run[0].isupper() or any(run[0] == form.removeprefix("the ") for form in name.forms)


def spelled_out(letters: str, texts: Iterable[str]) -> str:
    """The first run of capitalised words that has these initials."""
    wanted = "".join(letters.split()).upper()
    for run in (run.split() for text in texts for run in _CAPITALISED_RUN.findall(text)) if len(wanted) > 1 else ():
        for start in range(len(run)):
            for end in range(start + len(wanted), len(run) + 1):
                if "".join(word[0] for word in run[start:end] if word.lower() not in FUNCTION_WORDS) == wanted:
                    return " ".join(run[start:end])
    return ""
