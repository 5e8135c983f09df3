"""Runs the dialogue's downloads off its thread."""

import logging
import threading
from collections.abc import Callable, Collection
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass

from newsdial.dialogue.effects import AwaitNews, Bulletin, Download, DownloadResult, FetchArticle, FetchBulletin
from newsdial.errors import Problem, explained
from newsdial.language import phrase
from newsdial.news.newsroom import Newsroom

# Seconds to wait for a refresh, set by hand. Stale news is soon better than none.
_STALE_WAIT, EMPTY_WAIT = 1.5, 20.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Job:
    future: Future[DownloadResult]
    cancelled: threading.Event


class Downloads:
    """Each download runs once at a time, and one that was cancelled never yields a result. For use on one thread."""

    def __init__(self, newsroom: Newsroom, executor: Executor) -> None:
        self.on_done: Callable[[], object] = lambda: None  # called from any thread when there is something to collect
        self._newsroom, self._executor = newsroom, executor
        self._jobs: dict[Download, _Job] = {}

    def start(self, download: Download) -> None:
        if download not in self._jobs:
            _log.info("%s started", type(download).__name__)
            cancelled = threading.Event()
            self._jobs[download] = job = _Job(self._executor.submit(self._run, download, cancelled), cancelled)
            job.future.add_done_callback(lambda _: self.on_done())

    def cancel_unless(self, wanted: Collection[Download]) -> None:
        for download in self._jobs.keys() - set(wanted):
            _log.info("%s cancelled", type(download).__name__)
            job = self._jobs.pop(download)
            job.cancelled.set()
            job.future.cancel()

    def wait(self, downloads: Collection[Download], seconds: float) -> bool:
        """Whether none of them is still running after that time."""
        return not wait([job.future for download, job in self._jobs.items() if download in downloads], seconds).not_done

    def collect(self, leaving: Collection[Download] = ()) -> list[DownloadResult]:
        done = [download for download, job in self._jobs.items() if job.future.done() and download not in leaving]
        return [self._jobs.pop(download).future.result() for download in done]

    def close(self) -> None:
        """No thread is left running: Python can abort if it exits under one."""
        self.cancel_unless(())
        self._newsroom.stop_fetching()
        self._executor.shutdown()

    def _run(self, download: Download, cancelled: threading.Event) -> DownloadResult:
        try:
            match download:
                case AwaitNews():
                    self._newsroom.wait_for_news(
                        _STALE_WAIT if self._newsroom.edition.outlets else EMPTY_WAIT, cancelled
                    )
                    return DownloadResult(download)
                case FetchArticle(story):
                    return DownloadResult(download, article=self._newsroom.fetch_article(story, cancelled))
                case FetchBulletin(outlet):
                    return DownloadResult(download, bulletin=self._playable_bulletin(outlet, cancelled))
        except Exception as error:  # the dialogue is waiting for a result, so even a bug must yield one
            return DownloadResult(download, fault=explained(error))
        finally:
            _log.info("%s ended", type(download).__name__)

    def _playable_bulletin(self, outlet: str, cancelled: threading.Event) -> Bulletin:
        from newsdial.audio.decoding import decoded

        story, path = self._newsroom.fetch_bulletin(outlet, cancelled)
        try:
            with self._newsroom.recordings.open(path, cancelled) as file:
                if next(decoded(file), None) is None:
                    raise Problem(phrase("bulletin.unplayable"))
        except Problem:
            if not cancelled.is_set():  # it may be an error page, which must not be served again
                self._newsroom.recordings.remove(path)
            raise
        return Bulletin(story, path)
