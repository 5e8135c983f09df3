"""What a link says about a story: its site, and its identity."""

import hashlib
import re
from urllib.parse import SplitResult, parse_qsl, unquote, urljoin, urlsplit

_TRACKING = re.compile(
    r"""(?: (?:utm|at|ns|mc|pk|mtm|itm|wt|ga|guce)[_.][^=]* | \w*clid | \w*_(?:source|medium|campaign) | \w*cmp(?:id)?
          | [iosxn]cid | sm(?:id|typ) | ref_?src | referrer | rss | partner | emc | oc | ito | ftag | taid | maca | xtor
          | igshid | guccounter | \.tsrc | _ga )=
      | (?:cid|ref|src|source|from|via|feed|mod|campaign)=(?!\d+$)  # with a number, these may name the page""",
    re.IGNORECASE | re.VERBOSE,
)
_CREDENTIALS = re.compile(r"^((?:\w+://)?[^/:@\s]*:(?!//)|\w+://)[^\s/]*(?=@[^@/]*(?:/|$))")
_SECRET = re.compile(r"(?i)(?:(?<=pass=)|(?<=password=)|(?<=key=)|(?<=token=)|(?<=secret=)|(?<=auth=))[^&#\s]+")


def is_web(address: str) -> bool:
    return _split(address).scheme in ("http", "https") and bool(host(address))


def absolute(link: str, base: str) -> str:
    """Empty unless it leads to the web."""
    try:
        link = urljoin(base, "".join(filter(str.isprintable, link.strip()[:2000]))) if link.strip() else ""
    except ValueError:
        return ""
    return link if is_web(link) else ""


def from_feed_scheme(address: str) -> str:
    """Browsers and podcast players write feed://example.org/rss and feed:https://example.org/rss."""
    return re.sub(r"^(?:feed|itpc|pcast):(?:(?=https?:)|(//))", lambda old: "http://" if old[1] else "", address)


def masked(address: str) -> str:
    """For printing: without its password, or any key among its parameters."""
    return _SECRET.sub("***", _CREDENTIALS.sub(r"\1***", address))


def host(address: str) -> str:
    return _split(address).hostname or ""


def site(address: str) -> str:
    return host(address).removeprefix("www.")


def place(address: str) -> str:
    """The same however an address is begun and ended."""
    return address.partition("://")[2].removeprefix("www.").rstrip("/")


def page(address: str) -> str:
    """The part after the site that tells pages apart: no fragment, and no tracking parameters."""
    parts = _split(address)
    parameters = sorted(f"{name}={value}" for name, value in parse_qsl(parts.query, keep_blank_values=True))
    return "&".join((unquote(parts.path).rstrip("/"), *(pair for pair in parameters if not _TRACKING.match(pair))))


def story_id(*marks: str) -> str:
    return hashlib.blake2b("\n".join(marks).encode(errors="replace"), digest_size=8).hexdigest()


def _split(address: str) -> SplitResult:
    try:
        return urlsplit(address.strip())
    except ValueError:
        return urlsplit("")
