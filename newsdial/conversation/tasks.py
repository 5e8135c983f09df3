"""Runs the dialogue's tasks off its thread."""

import logging
import threading
from collections.abc import Callable, Collection
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass, replace
from pathlib import Path

from newsdial.conversation import desktop
from newsdial.dialogue.effects import (
    AwaitNews,
    Bulletin,
    CopyLink,
    FetchArticle,
    FetchBulletin,
    FetchReader,
    FindAnswer,
    OpenLink,
    Task,
    TaskResult,
    TimeRecording,
)
from newsdial.errors import Problem, explained
from newsdial.language import phrase
from newsdial.news.newsroom import Newsroom
from newsdial.news.qa.reader import load_reader
from newsdial.news.stories import Answer

# Seconds to wait for a refresh, set by hand. Stale news is soon better than none.
_STALE_WAIT, EMPTY_WAIT = 1.5, 20.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Job:
    future: Future[TaskResult]
    cancelled: threading.Event


class Tasks:
    """Each task runs once at a time, and one that was cancelled never yields a result. For use on one thread."""

    def __init__(self, newsroom: Newsroom, executor: Executor) -> None:
        self.on_done: Callable[[], object] = lambda: None  # called from any thread when there is something to collect
        self._newsroom, self._executor = newsroom, executor
        self._jobs: dict[Task, _Job] = {}

    def start(self, task: Task) -> None:
        if task not in self._jobs:
            _log.info("%s started", type(task).__name__)
            cancelled = threading.Event()
            self._jobs[task] = job = _Job(self._executor.submit(self._run, task, cancelled), cancelled)
            job.future.add_done_callback(lambda _: self.on_done())

    def cancel_unless(self, wanted: Collection[Task]) -> None:
        for task in self._jobs.keys() - set(wanted):
            _log.info("%s cancelled", type(task).__name__)
            job = self._jobs.pop(task)
            job.cancelled.set()
            job.future.cancel()

    def wait(self, tasks: Collection[Task], seconds: float) -> bool:
        """Whether none of them is still running after that time."""
        return not wait([job.future for task, job in self._jobs.items() if task in tasks], seconds).not_done

    def collect(self, leaving: Collection[Task] = ()) -> list[TaskResult]:
        done = [task for task, job in self._jobs.items() if job.future.done() and task not in leaving]
        return [self._jobs.pop(task).future.result() for task in done]

    def close(self) -> None:
        """No thread is left running: Python can abort if it exits under one."""
        self.cancel_unless(())
        self._newsroom.stop_fetching()
        self._executor.shutdown()

    def _run(self, task: Task, cancelled: threading.Event) -> TaskResult:
        try:
            match task:
                case AwaitNews():
                    self._newsroom.wait_for_news(
                        _STALE_WAIT if self._newsroom.edition.outlets else EMPTY_WAIT, cancelled
                    )
                    return TaskResult(task)
                case FetchArticle(story):
                    return TaskResult(task, article=self._newsroom.fetch_article(story, cancelled))
                case FetchBulletin(outlet):
                    return TaskResult(task, bulletin=self._playable_bulletin(outlet, cancelled))
                case TimeRecording(path):
                    return TaskResult(task, seconds=self._duration(path, cancelled))
                case FetchReader():
                    self._newsroom.fetch_reader()
                    return TaskResult(task)
                case FindAnswer():
                    return TaskResult(task, answer=self._answer(task, cancelled))
                case CopyLink(link) | OpenLink(link):
                    (desktop.copy if isinstance(task, CopyLink) else desktop.browse)(link)
                    return TaskResult(task)
        except Exception as error:  # the dialogue is waiting for a result, so even a bug must yield one
            return TaskResult(task, fault=explained(error))
        finally:
            _log.info("%s ended", type(task).__name__)

    def _answer(self, task: FindAnswer, cancelled: threading.Event) -> Answer:
        """The page is fetched only if what is to hand does not say."""
        inquiry, reader = task.inquiry, load_reader()
        answer = task.edition.answer(inquiry, reader)
        story = answer.story or inquiry.story
        if answer.sentence or story is None or self._newsroom.article(story) is not None:
            return answer
        if article := self._newsroom.fetch_article(story, cancelled):
            return task.edition.answer(replace(inquiry, story=story, article=article), reader)
        return answer

    def _duration(self, path: Path, cancelled: threading.Event) -> float:
        from newsdial.audio.decoding import duration

        with self._newsroom.recordings.open(path, cancelled) as file:
            return duration(file)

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
