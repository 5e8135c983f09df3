import pytest

from tests.news.made_up import item, read, rss


def ids(*items):
    return [story.page for story in read(rss(*items)).items]


def test_one_link_under_two_guids_is_heard_once():
    assert len(ids(*(item("Ferry returns", extra=f"<guid>ferry#{n}</guid>") for n in (0, 3)))) == 1


@pytest.mark.parametrize(
    "link",
    [
        "https://gazette.example/a?id=7&utm_source=rss&at_medium=x#top",
        "http://www.gazette.example/a/?traffic_source=rss&id=7",
        "https://GAZETTE.example/a?fbclid=1&id=7&CMP=rss",
    ],
)
def test_identity_survives_tracking_and_a_rewritten_headline(link):
    assert ids(item("Ferry is back", link=link)) == ids(item("Ferry returns", link="https://gazette.example/a?id=7"))


@pytest.mark.parametrize("parameter", ["v", "objectid", "p", "cid"])
def test_other_parameters_are_the_identity(parameter):
    assert len(ids(*(item("Ferry", link=f"https://gazette.example/see?{parameter}={n}") for n in (1, 2)))) == 2


@pytest.mark.parametrize("link", ["", "https://gazette.example/", "https://gazette.example/today.html#{}"])
def test_stories_without_a_page_of_their_own_stay_apart(link):
    assert len(ids(*(item(title, link=link.format(title)) for title in ("Ferry", "Pier", "Gulls")))) == 3


def test_an_outlets_twin_sites_give_one_story():
    assert len(ids(*(item("Ferry", link=f"https://www.{site}/news/1") for site in ("bbc.com", "bbc.co.uk")))) == 1


def test_an_item_with_no_title_takes_its_first_sentence():
    (story,) = read(rss(item("", "The ferry is back. It sails at nine.", "https://gazette.example/1"))).items
    assert (story.title, story.summary) == ("The ferry is back.", "It sails at nine.")


@pytest.mark.parametrize("link", ["file:///etc/hostname", "javascript:alert(1)", "http://[bad"])
def test_a_link_that_is_not_to_the_web_is_dropped(link):
    assert read(rss(item("Ferry", link=link))).items[0].link == ""


@pytest.mark.parametrize(
    ("title", "link", "outlet", "genre"),
    [
        ("Gull Gazette | Latest Stories", "https://gazette.example/", "Gull Gazette", ""),
        ("Sport - Gull Gazette", "https://gullgazette.example/", "Gull Gazette", "sport"),
        ("KQZX RSS Feed: local", "https://kqzx.example/", "KQZX", "local"),
        ("Tern News Agency", "https://en.ternnews.example/", "Tern News", ""),
        ("Puffin Family Health Headlines", "https://puffin.example/", "Puffin", ""),
        ("Latest news", "https://www.puffin.co.uk/business", "Puffin", "business"),
        ("Anything", "https://www.theguardian.com/science", "The Guardian", "science"),
        ("", "", "a", ""),
    ],
)
def test_a_feed_gets_an_everyday_name_and_a_genre(title, link, outlet, genre):
    contents = read(rss(item("Ferry", link=""), title=title, link=link))
    assert (contents.items[0].outlet, contents.genre) == (outlet, genre)


def test_an_outlet_is_known_by_its_links_however_the_feed_arrived():
    links = ("https://edition.cnn.com/1", "https://notcnn.com/1", "https://gazette.example/1")
    stories = read(rss(*(item("Ferry", link=link) for link in links))).items
    assert [story.outlet for story in stories] == ["CNN", "Gull Gazette", "Gull Gazette"]


def test_an_aggregators_item_takes_the_outlet_in_its_title():
    written = item("Ferry returns - Tern Times", "<ol><li>More</li></ol>", "https://news.google.com/rss/articles/1")
    (story,) = read(rss(written)).items
    assert (story.title, story.outlet, story.summary) == ("Ferry returns", "Tern Times", "")
