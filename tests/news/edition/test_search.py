import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.news.edition import Edition
from newsdial.news.qa.reader import load_reader
from newsdial.news.stories import Answer, Inquiry, Query, Story
from tests.news.edition.newsstand import DAY, Newsstand, Report
from tests.news.made_up import NOW

AWKWARD = ["ferry", "who", "how", "many", '"', "*", "NEAR", "title:", "-", "_", "1,000", "½", "北京", "ǅ", "U.S."]


@pytest.mark.parametrize(
    ("topic", "story"),
    [
        ("Russia", "talks"),
        ("america", "talks"),
        ("colombian", "quake"),
        ("South America", "quake"),
        ("Africa", "vaccine"),
        ("railways", "train"),
        ("that big earthquake", "quake"),
        ("the situation in colombia", "quake"),
        ("route sixty six", "route"),
        ("who", "vaccine"),
        ("zelensky", "talks"),
        ("library opens late for pupils facing exams", "library"),
    ],
)
def test_a_topic_is_found_however_it_is_put(day, topic, story):
    assert day.ids(topic) == [story]


@pytest.mark.parametrize(
    "topic",
    [
        "Austria",
        "austira",
        "taylor swift",
        "Taylor Lautner",
        "Turkey",
        "golf",
        "volcano",
        "colombia chess",
        "Columbia",
        "the",
    ],
)
def test_an_absent_topic_finds_nothing_rather_than_the_nearest_story(day, topic):
    assert day.ids(topic) == []


@pytest.mark.parametrize(
    ("typed", "mended", "story"),
    [
        ("eclispe", "eclipse", "eclipse"),
        ("columbia earthquake", "Colombia earthquake", "quake"),
        ("marcheti", "Marchetti", "ballet"),
    ],
)
def test_a_misspelling_is_mended_and_owned_up_to(day, typed, mended, story):
    found = day.edition.search(Query((typed,)))
    assert (found.topics, found.stories[0].id) == ((mended,), story)


def test_a_slip_that_sounds_the_same_is_mended_though_another_word_is_nearer():
    assert Newsstand([Report("duty", "New tariffs on steel")]).ids("tarrifs") == ["duty"]


def test_the_country_is_kept_apart_from_the_pronoun(day):
    assert day.ids("United States") == day.ids("us") == ["talks"]


def test_meaning_finds_a_story_that_lacks_the_word(words_alone, with_meaning):
    assert words_alone.ids("choreography") == []
    assert with_meaning.ids("choreography") == ["ballet"]


def test_a_story_chiefly_about_the_topic_comes_before_a_passing_mention():
    stand = Newsstand(
        [Report("aside", "Rain delays harvest", "It was wet in Peru too."), Report("main", "Peru elects a president")]
    )
    assert stand.ids("Peru") == ["main", "aside"]


def test_a_surname_that_another_person_bears_does_not_stand_for_the_one_asked_for():
    stand = Newsstand([Report("other", "Baker wins prize", "The judges praised Edith Zelensky for her bread.")])
    assert stand.ids("Volodymyr Zelensky") == []


def test_an_event_is_given_once_and_as_the_report_that_was_asked_for(day):
    assert len(day.ids("ferry")) == 1
    assert day.ids("ferry", outlet="Guardian") == ["ferry-2"]
    assert day.ids("ferry capsizes off tonga killing twelve") == ["ferry"]
    assert day.ids("twelve dead as tonga ferry capsizes in strong winds") == ["ferry-2"]


def test_an_unknown_outlet_has_no_stories(day):
    assert day.ids(outlet="Puddleby Bugle") == []


@pytest.mark.parametrize(
    ("genre", "story"), [("sport", "tennis"), ("health", "vaccine"), ("science", "eclipse"), ("business", "dinner")]
)
def test_genres_work_without_sections(day, genre, story):
    assert day.ids(genre=genre) == [story]


def test_a_section_in_the_link_gives_the_genre():
    assert Newsstand([Report("a", "Rovers hold on", section="sport"), Report("b", "Lane closed")]).ids(
        genre="sport"
    ) == ["a"]


def test_times_filter(day):
    assert day.ids(until=NOW - timedelta(days=1)) == ["dinner"]
    assert "dinner" not in day.ids(since=NOW - timedelta(days=1))


def test_topics_genres_and_outlets_can_be_excluded(day):
    assert set(day.ids()) - set(day.ids(exclude=("Australia", "sport", "NPR"))) == {"train", "tennis", "quake", "talks"}


def test_a_story_matches_its_topics_genre_and_outlet(day):
    story = day.story("eclipse")
    assert [day.edition.matches(story, topic) for topic in ("moon", "science", "The Guardian", "BBC")] == [
        True,
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("said", "meant"), [("the eclipse one", ["eclipse"]), ("night trains", ["train"]), ("malaria", [])]
)
def test_words_pick_among_the_stories_on_offer(day, said, meant):
    offered = [day.story(story) for story in ("quake", "eclipse", "train")]
    assert [story.id for story in day.edition.among(offered, [said])] == meant


def test_with_no_clear_winner_every_match_is_given():
    stand = Newsstand([Report("a", "Peru elects a president"), Report("b", "Peru reopens its mines")])
    assert len(stand.edition.among([stand.story("a"), stand.story("b")], ["Peru"])) == 2


def test_a_saved_story_can_be_picked_after_it_has_left_the_store(day):
    saved = Story("old", "Lighthouse for sale", "", "", "BBC", NOW)
    assert day.edition.among([day.story("quake"), saved], ["lighthouse"]) == (saved,)


def test_search_syntax_stays_text(day):
    assert day.ids('"eclipse*" (') == ["eclipse"]
    assert day.ids("eclipse OR malaria") == []


@given(st.text(max_size=60) | st.lists(st.sampled_from(AWKWARD)).map(" ".join))
def test_any_text_is_safe_to_ask(with_meaning, text):
    edition = with_meaning.edition
    assert edition.search(Query((text,), exclude=(text,))).stories == ()
    assert set(edition.among([with_meaning.story("ferry")], [text])) <= {with_meaning.story("ferry")}
    quote = edition.answer(Inquiry(text, with_meaning.story("ferry")), load_reader())
    assert not quote.sentence or quote.sentence in f"{quote.story.title} {quote.story.summary}"


def test_threads_that_race_the_warming_of_the_model_all_get_the_same(with_meaning):
    edition = Edition(with_meaning.db, lambda: NOW)
    with ThreadPoolExecutor(6) as pool:
        results = set(pool.map(edition.search, [Query(("choreography",))] * 24))
    assert [[story.id for story in found.stories] for found in results] == [["ballet"]]


def test_an_edition_outlives_changes_to_the_store():
    stand = Newsstand(DAY)
    before = stand.edition
    stand.remove("eclipse").add(Report("new", "Night trains cancelled"))
    assert [story.id for story in before.search(Query(("night trains",))).stories] == ["train"]
    assert "Crowds gather for solar eclipse" in [story.title for story in before.search(Query()).stories]


def test_an_empty_store_has_nothing():
    stand = Newsstand([])
    assert stand.ids() == stand.ids("ferry") == stand.ids(genre="sport") == []
    assert (stand.edition.newest(), stand.edition.names) == (None, ())
    assert stand.edition.answer(Inquiry("who won the tennis"), load_reader()) == Answer()


def test_python_waits_at_exit_for_the_model_to_load_whichever_thread_made_the_edition(with_meaning, monkeypatch):
    daemons = []
    monkeypatch.setattr(Edition, "_warm", lambda _: daemons.append(threading.current_thread().daemon))
    (refresh := threading.Thread(target=with_meaning.refresh, daemon=True)).start()
    refresh.join()
    for thread in threading.enumerate():
        if thread.name == "warm-search":
            thread.join()
    assert daemons == [False]
