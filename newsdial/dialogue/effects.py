"""What a handler can ask to have done outside the dialogue. Nothing is done until its turn commits."""

from dataclasses import dataclass, field
from pathlib import Path

from newsdial.news.edition import Edition
from newsdial.news.stories import Answer, Inquiry, Story


@dataclass(frozen=True)
class AwaitNews:
    """Wait for the refresh that is under way."""


@dataclass(frozen=True)
class FetchArticle:
    """Fetch a story's page, and keep the article in it."""

    story: Story


@dataclass(frozen=True)
class FetchBulletin:
    """Find the latest recording, and download enough of it to begin playing."""

    outlet: str  # empty for any


@dataclass(frozen=True)
class TimeRecording:
    """Find how long a recording is, once it has all arrived."""

    path: Path


@dataclass(frozen=True)
class FindAnswer:
    """Read the reports for the answer to a question, and if need be the story's page."""

    inquiry: Inquiry
    edition: Edition = field(compare=False)


@dataclass(frozen=True)
class FetchReader:
    """Download the models that answer questions."""


@dataclass(frozen=True)
class CopyLink:
    link: str


@dataclass(frozen=True)
class OpenLink:
    link: str


@dataclass(frozen=True)
class ForgetFetched:
    """Delete the pages and recordings that were fetched. It is done before the reply says so."""


# These take time, so they run on other threads and can be cancelled.
Task = AwaitNews | FetchArticle | FetchBulletin | TimeRecording | FetchReader | FindAnswer | CopyLink | OpenLink
Effect = Task | ForgetFetched


@dataclass(frozen=True)
class Bulletin:
    story: Story
    path: Path


@dataclass(frozen=True)
class TaskResult:
    task: Task
    article: tuple[str, ...] = ()  # empty if only the summary can be had
    bulletin: Bulletin | None = None
    seconds: float = 0.0
    answer: Answer = field(default_factory=Answer)
    fault: str = ""  # fit to be spoken
