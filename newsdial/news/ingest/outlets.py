"""What a listener would call the outlet behind a feed or a link, and what a feed's section is."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import PurePath

from newsdial.language import word_set
from newsdial.names import known_names
from newsdial.news import links
from newsdial.news.catalogue import catalogue, everyday_name, name_key
from newsdial.text import words

_SEPARATOR = re.compile(r"\s+[-–—|>»·•/]+\s+|\s*::?\s+|\s*\|\s*")
_FEED_WORDS = re.compile(
    r"(?:\s+(?:rss|atom|feeds?|headlines|latest(?: news)?|top stories|(?<=news )agency))+$", re.IGNORECASE
)
_SECTION = re.compile(
    r"(?:(?:all|latest|top|breaking|home|front|page|news|stories|posts|content|rss|feed)\b\s*)+", re.IGNORECASE
)
_DOMAIN_ENDING = re.compile(r"\.(com|org|net)\b")
_FRONT_PAGE = word_set("feeds.front_page")
_LONGEST_NAME = 5  # words


def name_of_link(link: str) -> str:
    """Empty unless the link leads to an outlet in the catalogue."""
    host = "." + links.host(link)
    return next(
        (outlet.name for outlet in catalogue().values() for site in outlet.sites if host.endswith("." + site)), ""
    )


def main_site(link: str) -> str:
    """One name for the sites that serve the same pages, as bbc.com and bbc.co.uk do."""
    site = links.site(link)
    return next((outlet.sites[0] for outlet in catalogue().values() if site in outlet.sites), site)


def is_aggregator(link: str) -> bool:
    return links.host(link) == "news.google.com"


def name_of_credit(credited: str, link: str) -> str:
    return name_of_link(link) or _name_in_title(credited, [])


def name_of_feed(title: str, own_links: Sequence[str], story_links: Sequence[str]) -> str:
    sites = Counter(map(links.site, story_links))
    usual = [f"https://{site}" for site, count in sites.items() if site and count > len(story_links) / 2]
    addresses = [link for link in (*own_links, *usual) if links.is_web(link)]
    if any(map(is_aggregator, addresses)):
        return "Google News"
    listed = next(filter(None, map(name_of_link, addresses)), "")
    return listed or _name_in_title(title, addresses) or PurePath(own_links[-1]).stem


def genre_of_feed(title: str, *addresses: str) -> str:
    """The one genre that the title, or else an address, names."""
    genres = _genres()
    sections = [part for part in _SEPARATOR.split(title) if len(words(part)) <= 3]
    tails = [links.page(address) if links.is_web(address) else PurePath(address).stem for address in addresses]
    # A title in one part is a name: the Financial Times is not all business.
    for text in (" ".join(sections) if _SEPARATOR.search(title) else "", *tails):
        if len(named := {genres[word] for word in words(text) if word in genres}) == 1:
            return named.pop()
        if _FRONT_PAGE.intersection(words(text)):
            return "top"
    return genres.get(title.lower(), "")


@cache
def _genres() -> dict[str, str]:
    return {form.lower(): name.value for name in known_names("GENRE") for form in name.forms}


def _name_in_title(title: str, addresses: Sequence[str]) -> str:
    """The part of the title that is a known outlet, or that matches the site's name; failing those, the first."""
    parts = [_FEED_WORDS.sub("", _DOMAIN_ENDING.sub("", part).strip()) for part in _SEPARATOR.split(title)]
    parts = [part for part in parts if words(part) and not _SECTION.fullmatch(part)]
    labels = [label for address in addresses if (label := _label(address))]
    known = (everyday_name(name) for name in (*parts, *labels))
    like_site = (_name_like_site(part, label) for label in labels for part in parts)
    short = (part for part in parts if len(part.split()) <= _LONGEST_NAME)
    spelled = (label.upper() if len(label) <= 4 else label.title() for label in labels)
    cut = (" ".join(part.split()[:_LONGEST_NAME]) for part in parts)
    return next(filter(None, (*known, *like_site, *short, *spelled, *cut)), "")[:60]


def _name_like_site(part: str, label: str) -> str:
    """'Valley Family Health' at valley.org is a section of Valley, but 'Valley Daily Echo' is all name."""
    said = part.split()
    for length in range(1, min(len(said), _LONGEST_NAME) + 1):
        opening = " ".join(said[:length])
        if label in (name_key(opening), "".join(words(opening))):
            is_section = len(said) > _LONGEST_NAME or _genres().keys() & words(part[len(opening) :])
            return everyday_name(opening) or (opening if is_section else part)
    return ""


def _label(address: str) -> str:
    """'example' for news.example.co.uk."""
    import tld

    host = links.host(address)
    suffix = tld.get_tld(host, fix_protocol=True, fail_silently=True, search_private=False) or host.rpartition(".")[2]
    owner = host.removesuffix(str(suffix)).rstrip(".").rpartition(".")[2]
    return owner.replace("-", "") if str(suffix)[:1].isalpha() else ""
