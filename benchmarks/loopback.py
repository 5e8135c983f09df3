"""A web server on loopback, whose pages can be changed and can misbehave."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Page:
    body: bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class Site(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Visit)
        self.pages: dict[str, Page | Callable[[Visit], None]] = {}
        self.visits: list[tuple[str, Message]] = []
        self.closing = threading.Event()

    def address(self, path: str) -> str:
        return f"http://127.0.0.1:{self.server_port}{path}"

    def put(self, path: str, page: bytes | Page | Callable[[Visit], None]) -> str:
        self.pages[path] = Page(page) if isinstance(page, bytes) else page
        return self.address(path)

    def hits(self, path: str) -> int:
        return sum(visited == path for visited, _ in self.visits)


class Visit(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        self.server.visits.append((self.path, self.headers))
        page = self.server.pages.get(self.path, Page(status=404))
        with suppress(ConnectionError):
            if not isinstance(page, Page):
                page(self)
            elif "ETag" in page.headers and self.headers["If-None-Match"] == page.headers["ETag"]:
                self.send(Page(status=304))
            else:
                self.send(page)

    def send(self, page: Page) -> None:
        self.send_response(page.status)
        for name, value in page.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(page.body)

    def log_message(self, format: str, *args: object) -> None:
        """Says nothing."""


@contextmanager
def serving() -> Iterator[Site]:
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.closing.set()
            site.shutdown()
