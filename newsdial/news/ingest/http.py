"""HTTP that can be cancelled, with a deadline, a limit on size, and a guard against being led to private addresses."""

import asyncio
import ipaddress
import os
import socket
import ssl
import threading
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from typing import BinaryIO
from urllib.request import getproxies, proxy_bypass

import httpx

from newsdial.language import phrase
from newsdial.news.ingest.health import UNREACHABLE
from newsdial.news.ingest.limits import Limit, Refusal

BROKE_OFF = phrase("refusal.broke_off")
_MOST_REDIRECTS = 10
_CONNECT_SECONDS = 5
_CANCELS_WITHIN = 0.05  # seconds
_OVERLAP = 4096  # bytes that a resumed download asks for again, to compare
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_MEANINGS = {
    401: phrase("refusal.401"),
    403: phrase("refusal.403"),
    404: phrase("refusal.404"),
    410: phrase("refusal.410"),
    429: phrase("refusal.429"),
}


@dataclass(frozen=True)
class Request:
    address: str
    limit: Limit
    trusted: Collection[str] = ()  # hosts that may be private, because the listener chose them
    headers: Mapping[str, str] = field(default_factory=dict)
    unwanted: tuple[str, ...] = ("audio/", "video/", "image/")  # types of content that are not worth downloading
    cancelled: threading.Event = field(default_factory=threading.Event)


@dataclass(frozen=True)
class Response:
    body: bytes | None  # None if it has not been modified
    headers: Mapping[str, str]
    address: str  # after redirects
    moved: bool  # whether they were all permanent


_BodyReader = Callable[[httpx.Response], Awaitable[bytes | None]]


def fetch(request: Request) -> Response:
    """Raises Refusal. The limit's time covers everything, from the name's look-up to the last byte."""

    async def whole(response: httpx.Response) -> bytes:
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            request.limit.check(len(body))
        return request.limit.unpacked(bytes(body))

    return _run(request, whole, request.limit.seconds)


def download(request: Request, file: BinaryIO) -> None:
    """Adds to the file what it lacks, as that arrives. Raises Refusal. The limit's time is for each silence.

    If the server now has other bytes, as when adverts are spliced in afresh, the file is emptied and it breaks off.
    """
    start = max((held := file.seek(0, os.SEEK_END)) - _OVERLAP, 0)

    async def save(response: httpx.Response) -> None:
        file.seek(start if response.status_code == httpx.codes.PARTIAL_CONTENT else 0)
        async for chunk in response.aiter_raw():
            try:
                if not chunk.startswith(overlap := file.read(len(chunk))):
                    file.truncate(0)
                    raise Refusal(BROKE_OFF)
                file.write(chunk[len(overlap) :])
                file.flush()
            except OSError as error:
                raise Refusal(phrase("refusal.cannot_save", cause=error.strerror)) from error
            request.limit.check(file.tell())

    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    unwanted = (*request.unwanted, "text/html") if held else request.unwanted  # such as a hotel's sign-in page
    _run(replace(request, headers=headers, unwanted=unwanted), save, deadline=None)


def _run(request: Request, read_body: _BodyReader, deadline: float | None) -> Response:
    """On an event loop of its own, which can cancel any step."""
    with closing(asyncio.new_event_loop()) as loop:
        try:
            return loop.run_until_complete(_unless_cancelled(request, read_body, deadline))
        except TimeoutError as error:
            raise Refusal(phrase("refusal.slow", seconds=request.limit.seconds)) from error
        except httpx.ReadTimeout as error:
            raise Refusal(phrase("refusal.stalled", seconds=request.limit.seconds)) from error
        except (httpx.InvalidURL, ValueError) as error:
            raise Refusal(phrase("refusal.bad_address")) from error
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, OSError) as error:
            raise Refusal(phrase("refusal.certificate") if "CERTIFICATE" in str(error) else UNREACHABLE) from error
        except httpx.HTTPError as error:
            raise Refusal(BROKE_OFF) from error
        finally:
            loop.run_until_complete(loop.shutdown_asyncgens())


async def _unless_cancelled(request: Request, read_body: _BodyReader, deadline: float | None) -> Response:
    async def in_time() -> Response:
        async with asyncio.timeout(deadline):
            return await _follow(request, read_body)

    task = asyncio.create_task(in_time())
    while not task.done():
        if request.cancelled.is_set():
            task.cancel()
        await asyncio.wait([task], timeout=_CANCELS_WITHIN)
    if task.cancelled():
        raise Refusal(phrase("refusal.cancelled"))
    return task.result()


def is_public(number: str) -> bool:
    address = ipaddress.ip_address(number)
    if isinstance(address, ipaddress.IPv6Address):
        if address.is_site_local:
            return False
        inner = ipaddress.IPv4Address(int(address) & 0xFFFF_FFFF) if address in _NAT64 else None
        address = inner or address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not address.is_multicast and not address.is_reserved


async def _follow(request: Request, read_body: _BodyReader) -> Response:
    url, permanent = httpx.URL(request.address), True
    for hops in range(_MOST_REDIRECTS + 1):
        if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 80) < 65_536:
            raise Refusal(phrase("refusal.not_web"))
        response, body = await _get(url, request, read_body)
        if not response.has_redirect_location:
            return Response(body, response.headers, str(url), permanent and hops > 0)
        url, permanent = url.join(response.headers["location"]), permanent and response.status_code in (301, 308)
    raise Refusal(phrase("refusal.redirects"))


async def _get(url: httpx.URL, request: Request, read_body: _BodyReader) -> tuple[httpx.Response, bytes | None]:
    """Connects to the very numbers that were checked, so that a second answer from DNS cannot lead elsewhere."""
    proxies = {} if proxy_bypass(url.host) else getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    numbers = await _look_up(url, optional=bool(proxy))
    if not ({url.host, url.raw_host.decode()} & set(request.trusted) or all(map(is_public, numbers))):
        raise Refusal(phrase("refusal.private"))
    *earlier, last = [url] if proxy else [url.copy_with(host=number) for number in numbers]
    timeout = httpx.Timeout(None, connect=_CONNECT_SECONDS, read=request.limit.seconds)
    async with httpx.AsyncClient(verify=_certificates(), proxy=proxy, trust_env=False, timeout=timeout) as client:
        for target in earlier:
            try:
                return await _exchange(client, target, url, request, read_body)
            except httpx.ConnectError, httpx.ConnectTimeout:
                continue
        return await _exchange(client, last, url, request, read_body)


async def _look_up(url: httpx.URL, optional: bool) -> list[str]:
    """IPv4 first, since a broken IPv6 route fails slowly. Behind a proxy, only the proxy may know the name."""
    try:
        answers = await asyncio.get_running_loop().getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    except socket.gaierror:
        if optional:
            return []
        raise
    return sorted(dict.fromkeys(str(answer[4][0]) for answer in answers), key=lambda number: ":" in number)


async def _exchange(
    client: httpx.AsyncClient, target: httpx.URL, url: httpx.URL, request: Request, read_body: _BodyReader
) -> tuple[httpx.Response, bytes | None]:
    headers = {"Host": url.netloc.decode(), "User-Agent": _user_agent(), "Accept-Encoding": "gzip", **request.headers}
    extensions = {"sni_hostname": url.raw_host.decode()}
    async with client.stream("GET", target, headers=headers, extensions=extensions) as response:
        if response.has_redirect_location or response.status_code == httpx.codes.NOT_MODIFIED:
            return response, None
        _check(response, request)
        return response, await read_body(response)


def _check(response: httpx.Response, request: Request) -> None:
    if not response.is_success:
        meaning = _MEANINGS.get(response.status_code, phrase("refusal.server_fault"))
        raise Refusal(
            phrase("refusal.status", meaning=meaning, status_code=response.status_code),
            response.headers.get("retry-after", ""),
        )
    if (kind := response.headers.get("content-type", "").lower()).startswith(request.unwanted):
        raise Refusal(phrase("refusal.unwanted", kind=kind.partition("/")[0]))
    if (length := response.headers.get("content-length", "")).isdecimal():
        request.limit.check(int(length))


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@cache
def _user_agent() -> str:
    return f"newsdial/{version('newsdial')}"
