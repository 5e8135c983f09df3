"""How each feed has been faring: when to try it next, and which faults a listener should hear of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from newsdial.language import phrase
from newsdial.news import links

MINUTE, HOUR, DAY = 60, 3600, 86_400
UNREACHABLE = phrase("refusal.unreachable")
_INTERVAL = 15 * MINUTE
_LONGEST_BACK_OFF = 2 * HOUR
_FROZEN = 14 * DAY
_MISSED = 6 * HOUR  # a shorter outage is not worth interrupting for
_MOST_NAMED = 3


@dataclass(frozen=True)
class Health:
    """A row of the feeds table."""

    address: str
    outlet: str = ""
    genre: str = ""
    etag: str = ""
    modified: str = ""
    digest: str = ""
    moved: str = ""  # where a permanent redirect leads
    tried: float | None = None
    fetched: float | None = None
    newest: float | None = None
    not_before: float = 0  # from Retry-After
    failures: int = 0
    fault: str = ""

    @property
    def name(self) -> str:
        if not links.is_web(self.address):
            return PurePath(self.address).name
        return self.outlet or links.site(self.address) + links.page(self.address).partition("&")[0]

    def succeeded(self, now: float) -> Health:
        return replace(self, tried=now, fetched=now, not_before=0, failures=0, fault="")

    def failed(self, fault: str, now: float, retry_after: float = 0) -> Health:
        not_before = now + min(retry_after, DAY) if retry_after else 0
        return replace(self, tried=now, not_before=not_before, failures=self.failures + 1, fault=fault, moved="")

    def may_try(self, now: float) -> bool:
        """A wait of over a day means that the clock has been put back."""
        return not now < self.not_before <= now + DAY

    def is_due(self, now: float, starting: bool = False) -> bool:
        """Someone who starts the program wants the news now, so earlier failures do not count then."""
        if starting:
            wait = 0 if self.failures else 2 * MINUTE
        elif self.failures:
            longest = _INTERVAL if self.fault == UNREACHABLE else _LONGEST_BACK_OFF
            wait = min(MINUTE << min(self.failures, 10), longest)
        else:
            wait = _INTERVAL
        return self.may_try(now) and (self.tried is None or not self.tried <= now < self.tried + wait)

    def is_frozen(self, now: float) -> bool:
        return self.newest is not None and self.fetched is not None and min(now, self.fetched) - self.newest > _FROZEN


def complaints(feeds: Sequence[Health], now: float, named: bool) -> list[str]:
    """What to say about the feeds. If they were `named` for this run, each fault matters."""
    web = [feed for feed in feeds if links.is_web(feed.address)]
    if web and not named and all(feed.fault == UNREACHABLE for feed in web):
        stored = phrase("health.stored_only") if any(feed.fetched for feed in web) else phrase("health.nothing_yet")
        return [phrase("health.offline", stored=stored)]
    working = {feed.name for feed in feeds if not feed.fault or (feed.fetched and now - feed.fetched < _MISSED)}
    failing = {feed.name: feed for feed in feeds if feed.fault and (named or feed.name not in working)}
    return _failures(list(failing.values()), named) + _frozen(feeds, now)


def _failures(feeds: Sequence[Health], named: bool) -> list[str]:
    if len(feeds) > _MOST_NAMED and not named:
        return [phrase("health.many_failing", names=_some(feed.name for feed in feeds))]
    if len(feeds) > 2 * _MOST_NAMED:
        return [
            *_failures(feeds[:_MOST_NAMED], named),
            phrase("health.nor", names=_some(feed.name for feed in feeds[_MOST_NAMED:])),
        ]
    return [phrase("health.failing", name=feed.name, fault=feed.fault) for feed in feeds]


def _frozen(feeds: Sequence[Health], now: float) -> list[str]:
    """When everything is old, the dialogue says so itself."""
    live = {feed.outlet for feed in feeds if feed.newest and not feed.is_frozen(now)}
    frozen = sorted(
        (feed.newest or 0, feed.outlet) for feed in feeds if feed.is_frozen(now) and feed.outlet not in live
    )
    newest = {outlet: moment for moment, outlet in frozen} if live else {}
    if len(newest) > _MOST_NAMED:
        return [phrase("health.many_frozen", names=_some(newest))]
    return [phrase("health.frozen", outlet=outlet, days=int((now - moment) / DAY)) for outlet, moment in newest.items()]


def _some(names: Iterable[str]) -> str:
    first, second, *others = names
    return phrase("health.others", first=first, second=second, count=len(others))
