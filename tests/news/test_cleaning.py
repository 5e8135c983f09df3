from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.news.ingest import cleaning, markup
from newsdial.text import printable
from tests.news.made_up import PROSE, item, read, rss


@pytest.mark.parametrize(
    ("written", "heard"),
    [
        ('Rain is due. &lt;div data-clip="7"&gt; Roads may flood.', "Rain is due. Roads may flood."),
        ("See https://example.org/a/9f3?ref=x for times.", "See the website for times."),
        ("The council voted to... Read more", "The council voted to…"),
        ("It opens in spring. The council voted to [&#8230;]", "It opens in spring."),
        ('<p>It opens in spring.</p><a href="/x">Continue reading...</a>', "It opens in spring."),
        ("It opens in spring. Continue reading", "It opens in spring."),
        (
            "<p>A standfirst that has no full stop</p><p>It opens in spring.</p>",
            "A standfirst that has no full stop\nIt opens in spring.",
        ),
        ("OSLO, Aug. 3 (NTB) – It opens in spring.", "It opens in spring."),
        ("NEW YORK — It opens in spring.", "It opens in spring."),
        ("DAYTON, Ohio (AP) -- It opens in spring.", "It opens in spring."),
        ("Town gets 2 new piers", ""),
        ("Town gets new piers", ""),
        ("Town gets 2 new piers. They open in spring.", "They open in spring."),
        ("It opens in spring. Sign up for our morning newsletter.", "It opens in spring."),
        ('<p>It opens in spring.</p><ul><li><a href="/live">Pier crisis: latest</a></li></ul>', "It opens in spring."),
        (
            "<figure><img src=x><figcaption>The pier.</figcaption></figure><p>It opens in spring.</p>",
            "It opens in spring.",
        ),
        ("<p>It opens in spring.</p><p>(Image credit: A. Lens)</p>", "It opens in spring."),
        ("<p>It opens in spring.</p><p>The post Piers appeared first on Gazette.</p>", "It opens in spring."),
        ("It opens in spring.<br><i>Gazette Wire</i>", "It opens in spring."),
        ("It opens in spring.Crews are glad.", "It opens in spring. Crews are glad."),
        ("It opens in spring. Crews say that the", "It opens in spring."),
        ("<script>alert(1)</script>Fish &amp;amp; chips cost &pound;9.", "Fish & chips cost £9."),
    ],
)
def test_a_summary_holds_only_news(written, heard):
    assert read(rss(item("Town gets 2 new piers", written))).items[0].summary == heard


@pytest.mark.parametrize(
    "summary",
    [
        "Children who read more sleep better.",
        "To ape.",
        "Is it late? No. Is it dear? No.",
        "The UK - which paid for it - is pleased.",
        "Jane Doe (Labour) - the new mayor - opened it.",
        "Prices fell when 3 < x and y > 2.",
        "Police ask people to watch: the tide is rising.",
        "Voters must sign up for the ballot by May.",
    ],
)
def test_news_that_looks_like_junk_is_left_alone(summary):
    assert read(rss(item("Town gets a pier", escape(summary)))).items[0].summary == summary


def test_a_long_summary_ends_with_a_whole_sentence():
    summary = read(rss(item("Pier", " ".join(PROSE)))).items[0].summary
    assert " ".join(PROSE).startswith(summary) and summary.endswith(".") and len(summary.split()) < 110


@pytest.mark.parametrize(
    "junk",
    [
        item("[Sponsor] A better mop"),
        item("Mop World promo codes: 20% off"),
        item("A better mop", extra="<category>Sponsored</category>"),
        item("Mop World", "My thanks to Mop World for sponsoring this week's feed."),
    ],
)
def test_adverts_are_left_out(junk):
    news = ["Watchdog fines mop maker", "Video game sales rise"]
    assert [story.title for story in read(rss(junk, *map(item, news))).items] == news


def test_a_video_whose_words_tell_the_news_comes_last():
    video = item(
        "Mayor resigns", "The mayor stood down on Monday after nine years in office.", "https://gazette.example/video/1"
    )
    assert [story.title for story in read(rss(video, item("Pier opens"))).items] == ["Pier opens", "Mayor resigns"]


@pytest.mark.parametrize(
    ("written", "heard"),
    [
        ("BREAKING: Pier opens - Gull Gazette", "Pier opens"),
        ("Pier <em>opens</em> | Watch", "Pier opens"),
        ("US tells us &amp; them", "US tells us & them"),
        ("[bold]Pier[/bold] opens", "[bold]Pier[/bold] opens"),
        ("Why the <dialog> tag matters", "Why the <dialog> tag matters"),
        ("Pier \x1b[31mopens\u202e", "Pier opens"),
    ],
)
def test_a_headline_is_plain_text(written, heard):
    assert read(rss(item(written, link="https://gazette.example/1"))).items[0].title == heard


def test_a_photo_caption_is_not_the_summary():
    photo = '<media:content url="x"><media:description>The pier at dusk.</media:description></media:content>'
    feed = rss(f"<item><title>Pier is late</title>{photo}</item>").replace(
        b"<rss", b'<rss xmlns:media="http://search.yahoo.com/mrss/"'
    )
    assert read(feed).items[0].summary == ""


def content(html):
    return f'<content:encoded xmlns:content="http://purl.org/rss/1.0/modules/content/">{escape(html)}</content:encoded>'


def test_a_feeds_text_is_the_article_only_when_it_is_whole():
    whole = "".join(f"<p>{text}</p>" for text in PROSE)
    fragment = whole + '<p><a href="/1">Read full article</a></p><p><a href="/1#c">Comments</a></p>'
    texts = (whole, fragment, "The pier at dusk, last month.")
    items = read(rss(*(item(f"Pier {n}", "It is late.", extra=content(text)) for n, text in enumerate(texts)))).items
    assert [story.article for story in items] == [tuple(PROSE), (), ()]


_BITS = [
    "<p>",
    "</p>",
    "<a href=x>",
    "<![",
    "<!--",
    "&lt;b&gt;",
    "&#27;",
    "&#xD800;",
    "…",
    ". ",
    "Read more",
    "<figure>",
    "]]>",
    "</",
]


@given(st.lists(st.sampled_from(_BITS) | st.text(max_size=12), max_size=12).map("".join))
def test_any_markup_gives_printable_lines(html):
    for line in cleaning.summary(markup.paragraphs(html), "Title").splitlines():
        assert line == printable(line) != ""
