"""Broadcasters' own audio bulletins, downloaded so that they can be paused and resumed."""

import io
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path

from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.news import links
from newsdial.news.catalogue import catalogue
from newsdial.news.ingest import limits
from newsdial.news.ingest.limits import Refusal
from newsdial.news.stories import Feed, Story

_USUAL = "NPR"  # five minutes long, and new every hour
_MOST_KEPT = 3
_EPISODES_READ = 10  # a podcast's feed may hold thousands
_END_OF_ITEM = re.compile(rb"</item>")


@dataclass(frozen=True)
class Episode:
    story: Story
    audio: str
    feeds: Sequence[str]  # the addresses of those that list it


def bulletin_feed(outlet: str) -> Feed | None:
    listed = catalogue().get(outlet or _USUAL)
    return Feed(listed.bulletin, listed.name) if listed and listed.bulletin else None


def latest_episode(feed: Feed, now: datetime) -> Iterator[Episode]:
    """A job for a worker."""
    from newsdial.news.ingest import feed_reader, http

    try:
        body = http.fetch(http.Request(feed.address, limits.FEED, [links.host(feed.address)])).body or b""
        items = [item for item in feed_reader.read_contents(feed, _first_episodes(body)).items if item.audio]
        if not items:
            raise Refusal(phrase("bulletin.no_audio"))
    except Refusal as refusal:
        raise Problem(phrase("bulletin.refused", outlet=feed.outlet, refusal=refusal)) from refusal
    item = max(items, key=lambda item: item.published.timestamp() if item.published else 0)
    published = min(item.published or now, now)
    story = Story(item.id, item.title, item.summary, item.link, feed.outlet, published, bool(item.published))
    yield Episode(story, item.audio, [feed.address])


def recording(episode: Episode, folder: Path) -> Path:
    path = folder / f"{links.story_id(episode.audio, episode.story.published.isoformat())}.audio"
    try:
        if not path.exists():
            _keep(_download(episode), path)
    except Refusal as refusal:
        raise Problem(phrase("bulletin.refused", outlet=episode.story.outlet, refusal=refusal)) from refusal
    except OSError as error:
        raise Problem(phrase("bulletin.cannot_save", cause=error.strerror)) from error
    return path


def _first_episodes(body: bytes) -> bytes:
    end = next(islice(_END_OF_ITEM.finditer(body), _EPISODES_READ, None), None)
    return body[: end.end()] + b"</channel></rss>" if end else body


def _download(episode: Episode) -> bytes:
    import soundfile

    from newsdial.news.ingest import http

    trusted = [links.host(address) for address in episode.feeds]
    audio = http.fetch(http.Request(episode.audio, limits.BULLETIN, trusted, unwanted=("video/",))).body or b""
    try:
        soundfile.info(io.BytesIO(audio))
    except soundfile.LibsndfileError as error:
        raise Refusal(phrase("bulletin.format")) from error
    return audio


def _keep(audio: bytes, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):  # another instance may be playing one
        for old in sorted(path.parent.iterdir(), key=lambda file: -file.stat().st_mtime)[_MOST_KEPT - 1 :]:
            old.unlink()
    unfinished = path.with_suffix(f".{os.getpid()}")
    try:
        unfinished.write_bytes(audio)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
