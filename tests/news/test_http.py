"""Nothing here connects to anything but the test's own server: other addresses exist only in a fake DNS."""

import gzip
import socket

import pytest

from benchmarks.loopback import Page
from newsdial.news.ingest import http
from newsdial.news.ingest.limits import Limit, Refusal

LOOPBACK = "127.0.0.1"


def fetch(address, trusted=(LOOPBACK,), seconds=10):
    return http.fetch(http.Request(address, Limit(1, seconds), trusted))


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    connect = socket.socket.connect

    def checked(self, address):
        assert address[0] == LOOPBACK, "the guard let a connection through"
        connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", checked)


def fake_dns(monkeypatch, *answers):
    """Gives each answer in turn, and returns those not yet asked for."""
    left = list(answers)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (number, 0)) for number in left.pop(0)])
    return left


def test_it_follows_redirects_unzips_and_says_who_it_is(site):
    site.put("/new", Page(gzip.compress(b"news"), headers={"Content-Encoding": "gzip"}))
    response = fetch(site.put("/old", Page(status=301, headers={"Location": "/new"})))
    assert (response.body, response.address, response.moved) == (b"news", site.address("/new"), True)
    assert site.visits[0][1]["User-Agent"].startswith("newsdial/")


def silent(visit):
    visit.server.closing.wait()


def dripping_headers(visit):
    visit.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    while not visit.server.closing.wait(0.02):
        visit.wfile.write(b"a")


def endless(kind):
    def stream(visit):
        visit.send(Page(headers={"Content-Type": kind}))
        while not visit.server.closing.is_set():
            visit.wfile.write(bytes(50_000))

    return stream


@pytest.mark.parametrize("behaviour", [silent, dripping_headers])
def test_the_deadline_covers_the_whole_exchange(site, behaviour):
    with pytest.raises(Refusal, match="did not finish answering"):
        fetch(site.put("/", behaviour), seconds=0.3)


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (endless("audio/mpeg"), "sends audio"),
        (endless("text/xml"), "larger than"),
        (Page(gzip.compress(bytes(5_000_000)), headers={"Content-Encoding": "gzip"}), "larger than"),
        (Page(b"half", headers={"Content-Length": "99"}), "broke off"),
        (Page(status=403), "refuses"),
        (Page(status=302, headers={"Location": "/"}), "too many times"),
        (Page(status=302, headers={"Location": "file:///no/such/file"}), "other than a web address"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(site, page, cause):
    with pytest.raises(Refusal, match=cause):
        fetch(site.put("/", page))


@pytest.mark.parametrize(
    "number",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.9",
        "169.254.0.9",
        "100.64.0.9",
        "0.0.0.0",
        "224.0.0.9",
        "::1",
        "fe80::1",
        "fd00::1",
        "::ffff:10.1.2.3",
        "64:ff9b::a01:203",
        "2002:a01:203::",
        "::10.1.2.3",
    ],
)
def test_private_numbers_are_known_in_every_spelling(number):
    assert not http.is_public(number)


@pytest.mark.parametrize("number", ["93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822"])
def test_public_numbers_pass(number):
    assert http.is_public(number)


def test_a_private_host_is_called_only_if_the_listener_chose_it(site):
    with pytest.raises(Refusal, match="private address"):
        fetch(site.put("/", b"secret"), trusted=["gazette.example"])
    assert not site.visits


def test_a_redirect_cannot_lead_to_another_private_host(site, monkeypatch):
    fake_dns(monkeypatch, [LOOPBACK], [LOOPBACK])
    away = Page(status=302, headers={"Location": f"http://inside.example:{site.server_port}/secret"})
    with pytest.raises(Refusal, match="private address"):
        fetch(site.put("/", away))
    assert site.hits("/secret") == 0


def test_one_private_answer_from_dns_is_enough_to_refuse(site, monkeypatch):
    monkeypatch.setattr(http, "is_public", lambda number: number == LOOPBACK)
    fake_dns(monkeypatch, [LOOPBACK, "10.1.2.3"])
    with pytest.raises(Refusal, match="private address"):
        fetch(f"http://gazette.example:{site.server_port}/", trusted=())


def test_dns_is_asked_once_so_that_it_cannot_change_its_answer(site, monkeypatch):
    monkeypatch.setattr(http, "is_public", lambda number: number == LOOPBACK)
    unasked = fake_dns(monkeypatch, [LOOPBACK], ["10.1.2.3"])
    site.put("/", b"news")
    assert fetch(host := f"http://gazette.example:{site.server_port}/", trusted=()).body == b"news"
    assert unasked and site.visits[0][1]["Host"] in host


def test_a_proxy_is_given_the_name(site, monkeypatch):
    monkeypatch.setattr(http, "getproxies", lambda: {"http": site.address("")})
    fake_dns(monkeypatch, [])
    site.put("http://gazette.example/", b"news")
    assert fetch("http://gazette.example/", trusted=()).body == b"news"
