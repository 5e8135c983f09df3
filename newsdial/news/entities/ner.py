"""Named entity recognition (NER) by capitals. A capital proves nothing in title case or at a sentence's start."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from newsdial.language import word_set
from newsdial.news.entities.gazetteer import Key, key, known_by_form
from newsdial.news.search.terms import FUNCTION_WORDS, is_common, is_proper, is_title_case, undotted

ROLES = word_set("names.roles")
_NOT_NAMES = FUNCTION_WORDS | word_set("names.not_names")
_JOINERS = word_set("names.joiners")
_OF_TAKERS = word_set("names.before_of")
_ABBREVIATION = re.compile(r"\b(Mr|Mrs|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Col|Capt|Sgt|Lt|Rev|St|Mt|Jr|[A-Z])\.")
_CLAUSE_END = re.compile(r"[.!?](?:\s|$)|[:|\n“\"–—]|(?<!\w)['‘]| - ")
_PIECE = re.compile(r"['’]s\b|[^\W_]+(?:(?:-(?=[A-Z\d])|['’](?!s\b)|(?<=\b[ae]l)-)[^\W_]+)*|\S")
_SMALL_START = re.compile(r"(?:[ae]l-|[iex])[A-Z]")  # al-Assad, iPhone
_LONGEST = 5


@dataclass(frozen=True)
class Mention:
    story: int
    text: str
    before: str  # the word before it, in lower case
    after: str
    sure: bool  # its capitals are not explained by where it stands


def mentions_in(stories: Sequence[tuple[str, str]]) -> list[Mention]:
    """Names in running text are found first, and are then looked for in the title-case headlines."""
    clauses = [(n, c) for n, story in enumerate(stories) for text in story for c in _clauses(text[:600])]
    plain = [mention for n, (pieces, cased) in clauses if not cased for mention in _in_prose(n, pieces)]
    seen = {key(mention.text) for mention in plain if mention.sure}
    titled = [mention for n, (pieces, cased) in clauses if cased for mention in _in_title(n, pieces, seen)]
    return plain + titled


def _clauses(text: str) -> Iterator[tuple[list[str], bool]]:
    """The pieces of each clause, and whether the text is in title case."""
    cased = is_title_case(text)
    for clause in _CLAUSE_END.split(_ABBREVIATION.sub(r"\1", undotted(text))):
        yield _PIECE.findall(clause.title() if clause.isupper() and " " in clause.strip() else clause), cased


def _in_prose(story: int, pieces: list[str]) -> Iterator[Mention]:
    start = 0
    while start < len(pieces):
        end = _run_end(pieces, start)
        if end > start:
            yield from (_mention(story, pieces, *span, span[0] > 0) for span in _split(pieces, start, end))
        start = max(end, start + 1)


def _run_end(pieces: list[str], start: int) -> int:
    end = start
    while end < len(pieces):
        if _is_capitalised(pieces[end]) or (end > start and _joins(pieces, end)):
            end += 1
        else:
            break
    return end


def _joins(pieces: list[str], place: int) -> bool:
    followed = place + 1 < len(pieces) and _is_capitalised(pieces[place + 1])
    return followed and pieces[place] in _JOINERS and (pieces[place] != "of" or pieces[place - 1].lower() in _OF_TAKERS)


def _is_capitalised(piece: str) -> bool:
    if not (piece[0].isupper() or _SMALL_START.match(piece)) or piece.endswith(("n't", "n’t")):
        return False
    return piece.lower() not in _NOT_NAMES or piece in ("US", "WHO")


def _split(pieces: list[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cuts "US President Donald Trump" into its names."""
    if start == end:
        return
    if _is_known(pieces[start:end]):
        yield start, end
    elif roles := [place for place in range(start, end) if pieces[place].lower() in ROLES]:
        yield from ((start, cut) for cut in _known_ends(pieces, start, roles[0])[:1])
        yield from _split(pieces, roles[-1] + 1, end)
    elif start == 0 and _is_ordinary(pieces[0]) and not _known_ends(pieces, 0, end):
        yield from _split(pieces, 1, end)
    elif cuts := [cut for cut in range(start + 1, end) if _starts_anew(pieces[start:cut], pieces[cut:end])]:
        yield from _split(pieces, start, cuts[0])
        yield from _split(pieces, cuts[0], end)
    elif end - start <= _LONGEST and len(pieces[end - 1]) > 1 and pieces[start] not in _JOINERS:
        yield start, end


def _is_ordinary(word: str) -> bool:
    return is_common(word) and not is_proper(word) and not word.isupper()


def _starts_anew(first: list[str], rest: list[str]) -> bool:
    """As in "Israeli Benjamin Netanyahu", but not in "Buffalo Bills" or "Bank of England"."""
    known = known_by_form().get(key(" ".join(first)), ())
    after_place = any(name.kind == "LOCATION" for name in known) and not is_common(rest[-1])
    return len(rest) > 1 and first[-1] not in _JOINERS and (after_place or _is_known(rest))


def _in_title(story: int, pieces: list[str], seen: set[Key]) -> Iterator[Mention]:
    start = 0
    while start < len(pieces):
        ends = range(min(_run_end(pieces, start), start + _LONGEST), start, -1)
        end = next((end for end in ends if _stands_out(pieces[start:end], seen)), None)
        if end:
            yield _mention(story, pieces, start, end, sure=False)
        start = end or start + 1


def _stands_out(run: list[str], seen: set[Key]) -> bool:
    form = key(" ".join(run))
    if len(run) > 1:
        return form in seen or form in known_by_form()
    if len(run[0]) < 2 or run[0].lower() in ROLES:
        return False
    return run[0].isupper() or form in seen or not any(map(is_common, form))


def _known_ends(pieces: list[str], start: int, limit: int) -> list[int]:
    return [end for end in range(limit, start, -1) if _is_known(pieces[start:end])]


def _is_known(run: list[str]) -> bool:
    return key(" ".join(run)) in known_by_form()


def _mention(story: int, pieces: list[str], start: int, end: int, sure: bool) -> Mention:
    before = pieces[start - 1].lower() if start else ""
    return Mention(story, " ".join(pieces[start:end]), before, "".join(pieces[end : end + 1]).lower(), sure)
