"""What a handler can ask to have done outside the dialogue. Nothing is done until its turn commits."""

from dataclasses import dataclass
from pathlib import Path

from newsdial.news.stories import Story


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
class ForgetFetched:
    """Delete the pages and recordings that were fetched. It is done before the reply says so."""


Download = AwaitNews | FetchArticle | FetchBulletin  # these take time, and can be cancelled
Effect = Download | ForgetFetched


@dataclass(frozen=True)
class Bulletin:
    story: Story
    path: Path


@dataclass(frozen=True)
class DownloadResult:
    download: Download
    article: tuple[str, ...] = ()  # empty if only the summary can be had
    bulletin: Bulletin | None = None
    fault: str = ""  # fit to be spoken
