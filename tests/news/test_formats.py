import gzip
import json
from datetime import UTC, datetime
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.news.ingest import limits
from newsdial.news.ingest.limits import Refusal
from tests.news.made_up import item, read, rss

WHEN = datetime(2026, 8, 13, 9, tzinfo=UTC)
LINK = "https://gazette.example/cafe"
FORMATS = {
    "rss": rss(item("Café opens", link=LINK, when=WHEN)).decode(),
    "atom": """<feed xmlns="http://www.w3.org/2005/Atom"><title>Gull Gazette</title>
        <link href="https://gazette.example/"/><entry><title>Café opens</title><link href="/cafe"/>
        <updated>2026-08-13T10:00:00+01:00</updated></entry></feed>""",
    "rdf": f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
        xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Gull Gazette</title></channel>
        <item><title>Café opens</title><link>{LINK}</link><dc:date>2026-08-13T09:00:00Z</dc:date></item></rdf:RDF>""",
    "json": json.dumps(
        {
            "title": "Gull Gazette",
            "items": [{"title": "Café opens", "url": LINK, "date_published": "2026-08-13T09:00:00Z"}],
        },
        ensure_ascii=False,
    ),
    "sitemap": f"""<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
        xmlns:n="http://www.google.com/schemas/sitemap-news/0.9"><url><loc>{LINK}</loc><n:news>
        <n:publication><n:name>Gull Gazette</n:name></n:publication><n:title>Café opens</n:title>
        <n:publication_date>2026-08-13T09:00:00.000Z</n:publication_date></n:news></url></urlset>""",
}


@pytest.mark.parametrize(("kind", "encoding"), [*product(FORMATS, ("utf-8", "utf-8-sig", "utf-16")), ("rss", "cp1252")])
def test_every_format_gives_the_same_story_however_it_was_saved(kind, encoding):
    (story,) = read(("\r\n" + FORMATS[kind]).encode(encoding)).items
    assert (story.title, story.link, story.outlet, story.published) == ("Café opens", LINK, "Gull Gazette", WHEN)


def test_a_badly_formed_feed_is_judged_by_what_comes_out():
    assert read(rss(item("Fish and chips")).replace(b" and ", b" & ")).items[0].title == "Fish & chips"


@pytest.mark.parametrize(
    "written", ["Thu, 13 Aug 2026 10:00:00 BST", "Thu, 13 Aug 2026 05:00:00 EDT", "Qui, 13 Ago 2026 06:00:00 -0300"]
)
def test_dates_are_read_in_their_zones_and_languages(written):
    assert read(rss(item("Pier", when=written))).items[0].published == WHEN


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (b"<html><head><title>403 Forbidden</title></head></html>", "error 403"),
        (b"<!DOCTYPE html><html><body>Hello</body></html>", "web page"),
        (b"<opml><body/></opml>", "feeds import"),
        (b"/etc/hostname", "not a news feed"),
        (b'{"items": [', "cut short"),
        (b'{"error": 1}', "not a JSON Feed"),
        (b'<rss version="2.0"><channel><title>Gull', "cut short"),
        (rss("<a/>" * 750_001), "750,000 tags"),
        (rss("<a " * 5000), "badly formed"),
        (rss(item("Pier", extra="<category>a</category>" * 1001)), "1,000 categories"),
        (b"[" * 100_000, "nested"),
        (rss("<a>" * 5000), "nested"),
        (rss("<item></item>" * 20_001), "20,000 items"),
        (b'<!DOCTYPE rss [<!ENTITY a "' + b"a" * 5000 + b'">]>' + rss("&a;" * 5000), "entity"),
    ],
    ids=range(15),
)
def test_what_is_not_a_feed_is_refused_with_its_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        read(data)


def test_an_entity_cannot_bring_in_a_file(tmp_path):
    (secret := tmp_path / "secret").write_text("swordfish")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    for kind in ("rss", "sitemap"):
        assert "swordfish" not in repr(read((doctype + FORMATS[kind].replace("Café", "Cafe &e;")).encode()))


def test_the_size_limit_holds_for_compressed_files_too(tmp_path):
    (path := tmp_path / "feed.xml.gz").write_bytes(gzip.compress(b" " * 2_000_000))
    assert len(limits.Limit(2, 1).read(path)) == 2_000_000
    with pytest.raises(Refusal, match="limit of 1 mega"):
        limits.Limit(1, 1).read(path)


@given(st.sampled_from(sorted(FORMATS)), st.integers(0, 400), st.integers(0, 30), st.binary(max_size=6))
def test_a_mangled_feed_is_read_or_refused(kind, start, length, noise):
    data = FORMATS[kind].encode()
    try:
        assert all(story.title for story in read(data[:start] + noise + data[start + length :]).items)
    except Refusal as refusal:
        assert str(refusal).startswith("it")


def test_real_feeds_all_load_but_for_the_error_page(shared_data):
    refused = []
    for path in filter(Path.is_file, shared_data.glob("feeds/**/*")):
        try:
            assert read(path.read_bytes(), str(path)).items or "empty" in path.name
        except Refusal:
            refused.append(path.name)
    assert refused == ["latimes-not-a-feed.xml"]
