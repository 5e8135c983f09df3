"""Slow work is done on other threads. What comes of it is handled on the loop's own."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from queue import SimpleQueue
from typing import TypeVar

Result = TypeVar("Result")
Inbox = SimpleQueue[Callable[[], object]]


@dataclass(frozen=True)
class Worker:
    """Does its jobs one at a time, in order."""

    executor: Executor
    inbox: Inbox

    def run(
        self, job: Callable[[], Result], then: Callable[[Result], object], otherwise: Callable[[Exception], object]
    ) -> Future[Result]:
        def conclude() -> None:
            try:
                result = future.result()
            except Exception as error:
                otherwise(error)
            else:
                then(result)

        future = self.executor.submit(job)
        future.add_done_callback(lambda _: None if future.cancelled() else self.inbox.put(conclude))
        return future


def ignore(*_: object) -> None:
    pass
