"""Slow work is done on other threads. What comes of it is handled on the loop's own."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from queue import SimpleQueue

Inbox = SimpleQueue[Callable[[], object]]  # any thread may put a call here, and the loop's thread makes it


@dataclass(frozen=True)
class Worker:
    """Does its jobs one at a time, in order. The outcome of each goes to the inbox, unless it was cancelled."""

    executor: Executor
    inbox: Inbox

    def run[Result](
        self,
        job: Callable[[], Result],
        then: Callable[[Result], object] | None,
        otherwise: Callable[[Exception], object],
    ) -> Future[Result]:
        def report(future: Future[Result]) -> None:
            if future.cancelled():
                return
            if isinstance(error := future.exception(), Exception):
                self.inbox.put(lambda: otherwise(error))
            elif then:
                self.inbox.put(lambda: then(future.result()))

        future = self.executor.submit(job)
        future.add_done_callback(report)
        return future


def ignore(*_: object) -> None:
    pass
