"""A sub-editor's rules: say nothing twice, and nothing that is not news."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from newsdial.language import phrase
from newsdial.news.ingest import junk
from newsdial.sentences import split_sentences
from newsdial.text import words

_LONGEST_TITLE = 300  # characters
_LONGEST_PARAGRAPH = 10_000
_SUMMARY_WORDS = 80  # it ends with the sentence that passes this
_CUT_LENGTH = 280  # an unfinished summary this long was cut to fit, where a shorter one just lacks its full stop
_DASH = r"(?:\s*[–—]+\s*|\s+-+\s+|\s*--\s*)"

_TITLE_LABEL = re.compile(
    r"""^(?:breaking(?:\ news)?|exclusive|just\ in|updated?)\s*[:|]\s* | ^[★☆•]\s*
      | (?:\ ?[|:,.]|\ [–—-])[ ]
        (?:watch(?:\ video)?|see\ pics|update|as\ it\ happened|(?:check\ )?details\ (?:here|inside))$""",
    re.IGNORECASE | re.VERBOSE,
)
_DATELINE = re.compile(
    rf"""^(?: [A-Z][\w.,'’/ ]{{1,45}}\((?:[A-Z]{{2,6}}|Reuters|Xinhua|Bloomberg)\)(?:{_DASH}|:\s)
            | \([A-Z][\w ]{{1,20}}\){_DASH}
            | [A-Z][A-Z.'’]{{3,}}(?:[ /-][A-Z.'’]{{2,}}){{0,3}}
              (?:,\ [A-Z][\w. ]{{1,20}}){{0,2}}(?:\ \([\w .]+\))?{_DASH}
            | (?:NEW|LOS|LAS|SAN|ST\.|EL)\ [A-Z ]{{3,20}}(?:,\ [A-Z][\w. ]{{1,20}})?{_DASH}
          )(?=["“‘'A-Z\d])""",
    re.VERBOSE,
)
_CREDIT = re.compile(
    r"""\ ?[(\[](?:(?:AP\ |file\ )?(?:image|photo|picture|photograph)s?(?:\ credit|\ by|\ courtesy)?\s*[:/]
                 |credit:|reporting\ by\ )
        [^()\[\]]{0,200}[)\]] | (?<=\.)\ From\ a\ report:""",
    re.IGNORECASE | re.VERBOSE,
)
_READ_ON = re.compile(
    r"""(?:(?<=[.…!?\]”"])|^)\ ?[\[(]?
        (?:(?:continue|keep)\ reading|read\ (?:more|on|(?:the\ )?(?:full|rest|whole|entire)[\w ]{0,20})
          |full\ story|more(?!\ (?:at|on)))
        (?:(?:\ at|\ on|\ of\ this\ story\ at|:)\ .{0,120})?[ .…»›→>\])]*$""",
    re.IGNORECASE | re.VERBOSE,
)
_FOOTER = re.compile(r"(?<= )The post .{1,400} (?:appeared first|first appeared) on .{1,100}$")
_ELLIPSIS = re.compile(r" ?(?:\[(?:…|\.\.\.)\]|…|\.\.\.)$")
_FINISHED = re.compile(r"[.!?…:。！？][\"”’')\]]*$|[\"”]$")
_DANGLING = re.compile(r"(?:[,;(]|\b(?:a|an|the|and|or|but|of|to|that|with|its|their))$")
_RUN_TOGETHER = re.compile(
    r"(?:(?<=[a-z]{2}[.!?])|(?<=[a-z][.!?][\"”]))(?=[A-Z][a-z’']*[ ,-]|[A-Z][a-z]{1,3}$)"
    r"|(?<=[A-Z]\.)(?=(?:The|This|But|It) )"
)
_ADDRESS = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)\S*[^\s.,;:!?)”\"]")


def headline(text: str, outlets: Iterable[str]) -> str:
    """Without labels, and without a closing ' - Outlet'."""
    for outlet in outlets:
        for separator in (" - ", " | ", " – ", " — "):
            text = text.removesuffix(separator + outlet)
    text = _TITLE_LABEL.sub("", _ADDRESS.sub("", text[: 2 * _LONGEST_TITLE]).strip()).replace(" | ", ": ")
    return text if len(text) <= _LONGEST_TITLE else text[:_LONGEST_TITLE].rsplit(" ", 1)[0] + "…"


def body(paragraphs: Iterable[str]) -> list[str]:
    """Without datelines, credits, promotions and repeats."""
    pieces = (piece for text in paragraphs for piece in _pieces(text))
    kept = (_without_promotions(_trimmed(text)) for text in pieces if not junk.is_furniture(text))
    return list(dict.fromkeys(text for text in kept if any(map(str.isalnum, text))))


def summary(paragraphs: Iterable[str], title: str, excerpt: bool = False) -> str:
    """The opening sentences that add to the headline, one paragraph a line. An `excerpt` may stop anywhere."""
    texts = body(takewhile(lambda text: not text.lower().startswith("sponsored by"), paragraphs))
    texts = [text for text in texts if not _repeats_headline(text, title)]
    lines, room = [], _SUMMARY_WORDS
    for number, paragraph in enumerate(texts):
        kept = []
        for sentence in _whole_sentences(paragraph, first=number == 0, excerpt=excerpt):
            if room > 0 and words(sentence) != words(title):
                kept.append(sentence)
                room -= len(sentence.split())
        lines.append(" ".join(kept))
    lines = [line for line in lines if line]
    return "\n".join(lines[:-1] if len(lines) > 1 and lines[-1].endswith(":") else lines)


def is_cut_short(paragraph: str) -> bool:
    return bool(_READ_ON.search(paragraph) or _ELLIPSIS.search(paragraph))


def is_finished(paragraph: str) -> bool:
    return bool(_FINISHED.search(paragraph))


def _pieces(paragraph: str) -> Iterator[str]:
    """Keeps the patterns quick on a page that is all one paragraph."""
    while len(paragraph) > _LONGEST_PARAGRAPH:
        end = paragraph.rfind(". ", 0, _LONGEST_PARAGRAPH) + 1 or _LONGEST_PARAGRAPH
        yield paragraph[:end]
        paragraph = paragraph[end:].lstrip()
    yield paragraph


def _trimmed(paragraph: str) -> str:
    paragraph = _DATELINE.sub("", _READ_ON.sub("", _CREDIT.sub("", _FOOTER.sub("", paragraph))))
    return (
        ""
        if _ADDRESS.fullmatch(paragraph)
        else _RUN_TOGETHER.sub(" ", _ADDRESS.sub(phrase("story.website"), paragraph))
    )


def _without_promotions(paragraph: str) -> str:
    return " ".join(sentence for sentence in split_sentences(paragraph) if not junk.is_promotion(sentence))


def _whole_sentences(paragraph: str, first: bool, excerpt: bool) -> list[str]:
    """A sentence that breaks off is kept, with an ellipsis, only if it is all that there is."""
    sentences = split_sentences(_ELLIPSIS.sub("…", paragraph))
    if not _ELLIPSIS.search(paragraph):
        if is_finished(paragraph):
            return sentences
        if excerpt or (not first and len(paragraph.split()) <= 5):  # a scrap, a heading or an agency's credit
            return sentences[:-1]
        if len(paragraph) < _CUT_LENGTH and not _DANGLING.search(paragraph):
            return sentences
        sentences[-1] = sentences[-1].rsplit(" ", 1)[0] + "…"
    return sentences if first and len(sentences) == 1 else sentences[:-1]


def _repeats_headline(paragraph: str, title: str) -> bool:
    """Whether it is the headline again, perhaps with figures or marks left out."""
    repeat, original = "".join(words(paragraph)), "".join(words(title))
    letters = iter(original)
    return original.startswith(repeat) or (
        2 * len(repeat) >= len(original) and all(letter in letters for letter in repeat)
    )
