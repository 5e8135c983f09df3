"""Broadcasters' own recordings. Each is saved as it arrives, so it can be played meanwhile, paused and resumed."""

import json
import os
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from newsdial.errors import Problem
from newsdial.files import make_private
from newsdial.language import phrase
from newsdial.news import links
from newsdial.news.catalogue import catalogue
from newsdial.news.ingest import limits
from newsdial.news.ingest.limits import Refusal
from newsdial.news.ingest.worker_process import WorkerProcess
from newsdial.news.stories import Feed, Item, Story

_USUAL = "NPR"  # five minutes long, and new every hour
_MOST_KEPT = 3
_MOST_TRIES = 100
_EPISODES_READ = 10  # a podcast's feed may hold thousands
_END_OF_ITEM = re.compile(rb"</item>")
_POLL = 0.02  # seconds between looks at a file that is growing


@dataclass(frozen=True)
class Episode:
    story: Story
    audio: str
    feeds: Sequence[str]  # the addresses of those that list it


def bulletin_feed(outlet: str) -> Feed | None:
    listed = catalogue().get(outlet or _USUAL)
    return Feed(listed.bulletin, listed.name) if listed and listed.bulletin else None


def latest_episode(feed: Feed, now: datetime, worker: WorkerProcess, cancelled: threading.Event) -> Episode:
    from newsdial.news.ingest import http

    try:
        body = http.fetch(http.Request(feed.address, limits.FEED, [links.host(feed.address)], cancelled=cancelled)).body
        items = list(worker.run(_with_audio, feed, _first_episodes(body or b"")))
        if not items:
            raise Refusal(phrase("bulletin.no_audio"))
    except Refusal as refusal:
        raise Problem(phrase("bulletin.refused", outlet=feed.outlet, refusal=refusal)) from refusal
    item = max(items, key=lambda item: item.published.timestamp() if item.published else 0)
    published = min(item.published or now, now)
    story = Story(item.page, item.title, item.summary, item.link, feed.outlet, published, bool(item.published))
    return Episode(story, item.audio, [feed.address])


def _first_episodes(body: bytes) -> bytes:
    end = next(islice(_END_OF_ITEM.finditer(body), _EPISODES_READ, None), None)
    return body[: end.end()] + b"</channel></rss>" if end else body


def _with_audio(feed: Feed, body: bytes) -> Iterator[Item]:
    from newsdial.news.ingest.feed_reader import read_contents

    yield from (item for item in read_contents(feed, body).items if item.audio)


class _Download(threading.Thread):
    """Fills one file. Beside a file that is not whole lies a note of where it comes from, removed at the end."""

    def __init__(self, path: Path) -> None:
        super().__init__(name="recording")
        self.path, self.cancelled = path, threading.Event()
        self.refusal: Refusal | None = None

    def run(self) -> None:
        try:
            source = json.loads(_note(self.path).read_bytes())
            with self.path.open("r+b") as file:
                self._fill(file, source["address"], source["trusted"])
            _note(self.path).unlink(missing_ok=True)
        except Refusal as refusal:
            self.refusal = refusal
        except (OSError, ValueError) as error:
            self.refusal = Refusal(phrase("refusal.cannot_save", cause=error))

    def _fill(self, file: BinaryIO, address: str, trusted: list[str]) -> None:
        """A server that breaks off is asked for the rest, for as long as each try brings more."""
        from newsdial.news.ingest import http

        request = http.Request(address, limits.RECORDING, trusted, unwanted=("video/",), cancelled=self.cancelled)
        for tries_left in reversed(range(_MOST_TRIES)):
            had = file.seek(0, os.SEEK_END)
            try:
                http.download(request, file)
                return
            except Refusal as refusal:
                if str(refusal) != http.BROKE_OFF or file.seek(0, os.SEEK_END) == had or not tries_left:
                    raise


class GrowingFile:
    """A file to read while it is being downloaded. A read waits for its bytes, until `cancelled` makes it the end."""

    def __init__(self, file: BinaryIO, download: _Download | None, cancelled: threading.Event) -> None:
        self._file, self._download, self._cancelled = file, download, cancelled
        self.refusal: Refusal | None = None  # why it ended early, once a read has met that end

    def read(self, size: int) -> bytes:
        while not self._cancelled.is_set():
            growing = self._download is not None and self._download.is_alive()
            if data := self._file.read(size):
                return data
            if not growing:
                self.refusal = self._download.refusal if self._download else None
                break
            self._cancelled.wait(_POLL)
        return b""

    def seek(self, offset: int, whence: int) -> int:
        """-1 for a place that is counted from the end, while the end is not known."""
        return -1 if whence == os.SEEK_END and self._download else self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()


class Recordings:
    """The latest few recordings in a folder, with one download at a time. Safe on several threads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()  # bookmarks hold these paths
        self._download: _Download | None = None
        self._lock = threading.RLock()

    def add(self, episode: Episode) -> Path:
        """Where the episode is kept. Its download begins when it is opened."""
        path = self._folder / f"{links.story_id(episode.audio, episode.story.published.isoformat())}.audio"
        source = {"address": episode.audio, "trusted": [links.host(address) for address in episode.feeds]}
        try:
            if not path.exists():
                make_private(self._folder)
                self._keep_latest(_MOST_KEPT - 1)
                _note(path).write_text(json.dumps(source))
                path.touch(0o600)
        except OSError as error:
            raise Problem(phrase("bulletin.cannot_save", cause=error.strerror)) from error
        return path

    @contextmanager
    def open(self, path: Path, cancelled: threading.Event) -> Iterator[GrowingFile]:
        """Raises Problem at the end if the reader met the end of a download that failed."""
        if not path.is_file():
            raise Problem(phrase("bulletin.gone"))
        with path.open("rb", buffering=0) as file:
            growing = GrowingFile(file, self._downloading(path, cancelled), cancelled)
            try:
                yield growing
            finally:
                if growing.refusal:
                    raise Problem(phrase("bulletin.interrupted", refusal=growing.refusal))

    def cancel_unless(self, wanted: Path | None) -> None:
        """What has arrived stays, and the download goes on from there when the recording is next opened."""
        with self._lock:
            if self._download and self._download.path != wanted:
                self._download.cancelled.set()

    def close(self) -> None:
        self.cancel_unless(None)
        if download := self._download:
            download.join()

    def remove(self, path: Path) -> None:
        self.close()
        _delete(path)

    def forget(self) -> None:
        self.close()
        self._keep_latest(0)

    def _downloading(self, path: Path, cancelled: threading.Event) -> _Download | None:
        with self._lock:
            # Asked before the note is looked for, which a download removes just before it ends.
            current = self._download
            is_under_way = current and current.path == path and current.is_alive() and not current.cancelled.is_set()
            if not _note(path).exists() or cancelled.is_set():
                return None
            if not is_under_way:
                self.cancel_unless(None)
                self._download = _Download(path)
                self._download.start()
            return self._download

    def _keep_latest(self, count: int) -> None:
        for old in sorted(self._folder.glob("*.audio"), key=lambda file: -file.stat().st_mtime)[count:]:
            _delete(old)


def _delete(path: Path) -> None:
    with suppress(OSError):  # another instance may be playing it
        path.unlink()
        _note(path).unlink()


def _note(path: Path) -> Path:
    return path.with_suffix(".source")
