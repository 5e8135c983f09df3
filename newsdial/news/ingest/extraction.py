"""The text of an article, out of its web page."""

import re
from itertools import takewhile

import trafilatura
from lxml import html

from newsdial.news.ingest import cleaning, markup
from newsdial.news.search.terms import content_terms, terms
from newsdial.text import words

_SHORTEST = 20  # words
_LONGEST_BARRIER = 200
_MOST_SCRAPS = 4  # more unfinished lines at the end are a list that belongs to the article
_BARRIER = re.compile(
    r"\b(?:enable (?:javascript|js|cookies)|(?:subscribe|sign in|log in|register) to (?:continue|keep reading|read)"
    r"|already a subscriber|verify (?:that )?you are (?:a )?human|not a robot"
    r"|(?:uses?|stores?|sets?|accept|reject) (?:all )?cookies|cookies and (?:similar|other)|(?:accept|reject) all"
    r"|(?:disable|turn off) (?:any|your) ad.?blocker|page (?:was )?not found|access denied)\b",
    re.IGNORECASE,
)
_CAPTIONS = "//figcaption | //*[contains(@class, 'caption') or contains(@class, 'credit')]"


def article_text(page: bytes, title: str) -> tuple[str, ...]:
    """Its paragraphs; none if the page holds no article."""
    if (tree := trafilatura.load_html(page)) is None:
        return ()
    unwanted = _texts(tree, f"//h1 | {_CAPTIONS}") | {words(title)}
    links, headings = _texts(tree, "//a"), _texts(tree, "//h2 | //h3 | //h4")
    text = trafilatura.extract(tree, include_comments=False, include_tables=False) or ""
    lines = (markup.plain(line).removeprefix("- ") for line in text.splitlines())
    kept = cleaning.body(line for line in lines if words(line) not in unwanted and not _is_teaser(line, links))
    scraps = len(list(takewhile(lambda line: words(line) in headings or _is_scrap(line), reversed(kept))))
    return _if_article(kept[: len(kept) - scraps] if scraps <= _MOST_SCRAPS else kept, title)


def _texts(tree: html.HtmlElement, path: str) -> set[tuple[str, ...]]:
    return {words(element.text_content()) for element in tree.xpath(path)}


def _is_teaser(line: str, links: set[tuple[str, ...]]) -> bool:
    """Another story's headline: all one link, or all in capitals."""
    return (words(line) in links and not line.endswith(".")) or (line.isupper() and len(line.split()) > 4)


def _is_scrap(line: str) -> bool:
    return not cleaning.is_finished(line) and len(line.split()) < 16


def _if_article(paragraphs: list[str], title: str) -> tuple[str, ...]:
    """A text that speaks of signing in or of cookies stands in for the article, if it is short or off the point."""
    text, subject = " ".join(paragraphs), content_terms(title)
    is_off_the_point = 3 * len(subject.intersection(terms(text))) < len(subject)
    barred = (len(text.split()) < _LONGEST_BARRIER or is_off_the_point) and _BARRIER.search(text)
    return () if barred or len(text.split()) < _SHORTEST else tuple(paragraphs)
