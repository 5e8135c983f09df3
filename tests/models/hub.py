"""A stand-in for Hugging Face, on loopback."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = {}
        self.downloads = 0
        self.stalled = threading.Event()
        self.flowing = threading.Event()  # while it is clear, a download stops half way
        self.flowing.set()

    @property
    def address(self):
        return f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, *_):
        """Clients are killed on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        body = self.server.files.get(self.path, b"")
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD()
        self.server.downloads += 1
        self.wfile.write(body[: len(body) // 2])
        self.server.stalled.set()
        self.server.flowing.wait(30)
        self.wfile.write(body[len(body) // 2 :])

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Hub() as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        yield hub
        hub.flowing.set()
        hub.shutdown()
