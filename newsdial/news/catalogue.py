"""The outlets that can be had by name, from ontology/sources.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache

from newsdial.errors import Problem
from newsdial.files import read_text
from newsdial.language import ONTOLOGY, phrase
from newsdial.names import known_names
from newsdial.news.links import place
from newsdial.news.stories import Feed
from newsdial.text import words


@dataclass(frozen=True)
class Outlet:
    name: str
    sites: tuple[str, ...]
    feeds: tuple[Feed, ...]
    bulletin: str  # the address of a podcast feed, if it has one
    default: bool


@cache
def catalogue() -> dict[str, Outlet]:
    path = ONTOLOGY / "sources.toml"
    try:
        return {
            name: Outlet(
                name,
                tuple(entry["sites"]),
                tuple(Feed(feed["address"], name, feed["genre"]) for feed in entry["feeds"]),
                entry.get("bulletin", ""),
                entry.get("default", False),
            )
            for name, entry in tomllib.loads(read_text(path)).items()
        }
    except tomllib.TOMLDecodeError as error:
        raise Problem(phrase("file.mistake", path=path, cause=error)) from error
    except (KeyError, TypeError) as error:
        raise Problem(phrase("sources.catalogue_incomplete", path=path)) from error


def listed_feed(address: str) -> Feed | None:
    feeds = (feed for outlet in catalogue().values() for feed in outlet.feeds)
    return next((feed for feed in feeds if place(feed.address) == place(address)), None)


def everyday_name(name: str) -> str:
    """'the beeb' is the BBC. Empty for a name that magazines.txt does not have."""
    return _everyday_names().get(name_key(name), "")


def name_key(name: str) -> str:
    said = words(name)
    return "".join(said[1:] if said[:1] == ("the",) else said)


@cache
def _everyday_names() -> dict[str, str]:
    aliases = {name_key(form): name.value for name in known_names("MAGAZINE") for form in name.forms}
    return aliases | {name_key(name): name for name in catalogue()}
