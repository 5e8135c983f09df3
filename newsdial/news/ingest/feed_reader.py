"""From a feed's bytes to clean items, each with an identity and an outlet."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime

from newsdial.news import links
from newsdial.news.ingest import cleaning, formats, junk, markup, outlets
from newsdial.news.ingest.formats import RawEntry
from newsdial.news.ingest.languages import foreign_language
from newsdial.news.stories import Contents, Feed, Item
from newsdial.sentences import split_sentences
from newsdial.text import words

_LONGEST_FIELD = 200_000  # characters of HTML
_LONGEST_TITLE = 5_000
_LONGEST_BYLINE = 300
_BETWEEN_AUTHORS = re.compile(r"(?i)^by |[,;|&]| and ")
_SHORTEST_ARTICLE = 150  # words
_SUMMARY_PARAGRAPHS = 8
_LIVE_BLOG_POST = re.compile(r"/live/\d{4}/\d\d/")
_NAMES_ONE_THING = re.compile(r"\d|[-_]\w+[-_]")  # a number, or several words
_DAY_IN_LINK = re.compile(r"/(20\d\d)/(\d\d?)/(\d\d?)/")


def read_contents(feed: Feed, data: bytes, content_type: str = "") -> Contents:
    document = formats.parse(data, content_type)
    base = document.link if feed.is_local else feed.address
    entries = [
        replace(entry, link=links.absolute(entry.link, base), audio=links.absolute(entry.audio, base))
        for entry in document.entries
    ]
    title = markup.plain(document.title)
    outlet = feed.outlet or outlets.name_of_feed(
        title, [document.link, feed.address], [entry.link for entry in entries]
    )
    shared = _shared_pages(entries)
    items = _distinct(filter(None, (_item(entry, outlet, _page(entry.link) in shared) for entry in entries)))
    genre = feed.genre or outlets.genre_of_feed(title, feed.address, document.link)
    videos_last = sorted(items, key=lambda item: junk.is_video(item.link))
    return Contents(outlet, genre, _without_boilerplate(videos_last))


def _item(entry: RawEntry, feed_outlet: str, shares_page: bool) -> Item | None:
    credited = _credit(entry)
    outlet = outlets.name_of_credit(credited, entry.source_link) if credited else outlets.name_of_link(entry.link)
    outlet = outlet or feed_outlet
    # An aggregator's summary is only a list of other headlines.
    opening = [] if credited else markup.paragraphs(entry.summary[:_LONGEST_FIELD])[:_SUMMARY_PARAGRAPHS]
    written = markup.plain(entry.title[:_LONGEST_TITLE]) or _first_sentence(opening)
    title = cleaning.headline(written, (credited, outlet))
    categories = tuple(dict.fromkeys(markup.plain(category[:100]) for category in entry.categories[:30]))
    summary = cleaning.summary(opening, written, excerpt=bool(_LIVE_BLOG_POST.search(entry.link)))
    summary = "" if junk.only_describes_video(summary, entry.link) else summary
    if not words(title) or junk.is_advert(title, summary, entry.link, categories):
        return None
    return Item(
        page=_page_id(entry, outlet, title, shares_page),
        title=title,
        summary=summary,
        link=entry.link,
        outlet=outlet,
        published=entry.published or _day_in(entry.link),
        categories=categories,
        article=() if entry.audio else _article(entry.content or entry.summary),
        audio=entry.audio,
        byline=_byline(entry, outlet),
        language=foreign_language(f"{title} {summary}"),
        mark=_mark(entry, title),
    )


def _distinct(items: Iterable[Item]) -> Iterator[Item]:
    seen: set[tuple[str, str]] = set()
    for item in items:
        if seen.isdisjoint(own := {(item.page, item.mark), (item.page, item.title)}):
            seen |= own
            yield item


def _byline(entry: RawEntry, outlet: str) -> str:
    """Its writers, with commas between. An address, a user name or the outlet itself is no byline."""
    written = markup.plain(", ".join(entry.authors)[:_LONGEST_BYLINE])
    names = (name.strip() for name in _BETWEEN_AUTHORS.split(written))
    return ", ".join(dict.fromkeys(name for name in names if " " in name and "@" not in name and name != outlet))


def _credit(entry: RawEntry) -> str:
    """The outlet that an aggregator names."""
    _, dash, ending = entry.title.rpartition(" - ")
    return markup.plain(entry.source or (ending if dash else "")) if outlets.is_aggregator(entry.link) else ""


def _page_id(entry: RawEntry, outlet: str, title: str, shares_page: bool) -> str:
    """The link, wherever it tells stories apart: GUIDs and headlines both change."""
    if links.page(entry.link) and not shares_page:
        return links.story_id(_page(entry.link))
    return links.story_id(outlet, links.page(entry.audio) or title)


def _mark(entry: RawEntry, title: str) -> str:
    """Its own GUID, or its anchor on the page. A page with a short name, such as /warnings, may be any story's."""
    guid = entry.guid.partition("#")[0]
    if guid and _page(guid) != _page(entry.link):
        return guid
    anchor = entry.link.partition("#")[2]
    return (
        anchor if _NAMES_ONE_THING.search(anchor) else "" if _NAMES_ONE_THING.search(links.page(entry.link)) else title
    )


def _page(link: str) -> str:
    return outlets.main_site(link) + links.page(link)


def _shared_pages(entries: list[RawEntry]) -> set[str]:
    """Pages that hold many stories, as a day's blog or a programme's does. Two headlines alone are a rewrite."""
    counts = Counter(page for page, _ in {(_page(entry.link), entry.title or entry.summary) for entry in entries})
    programmes = {_page(entry.link) for entry in entries if entry.audio}
    return {page for page, count in counts.items() if count > (1 if page in programmes else 2)}


def _day_in(link: str) -> datetime | None:
    day = _DAY_IN_LINK.search(link)
    try:
        return datetime(int(day[1]), int(day[2]), int(day[3]), tzinfo=UTC) if day else None
    except ValueError:
        return None


def _first_sentence(paragraphs: list[str]) -> str:
    return next((sentence for text in cleaning.body(paragraphs) for sentence in split_sentences(text)), "")


def _article(content: str) -> tuple[str, ...]:
    """A feed's text is the article only if it is long, in paragraphs, and does not send the reader on for the rest."""
    if len(content.split()) < _SHORTEST_ARTICLE or len(content) > _LONGEST_FIELD:
        return ()
    if any(map(cleaning.is_cut_short, markup.paragraphs(content, links=True)[-3:])):
        return ()
    text = cleaning.body(markup.paragraphs(content))
    return tuple(text) if len(text) > 2 and len(" ".join(text).split()) >= _SHORTEST_ARTICLE else ()


def _without_boilerplate(items: list[Item]) -> tuple[Item, ...]:
    """A line that a feed adds to story after story is about none of them."""
    counts = Counter(line for item in items for line in item.summary.splitlines()[1:])
    stock = {line for line, count in counts.items() if count > 2}
    return tuple(
        replace(item, summary="\n".join(line for line in item.summary.splitlines() if line not in stock))
        for item in items
    )
