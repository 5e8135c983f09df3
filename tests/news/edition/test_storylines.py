import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.news.events.appraisal import appraise
from newsdial.news.stories import Answer, Query
from tests.news.edition.newsstand import DAY, Newsstand, Report

ABOUT = "The collapse of the Karstad road bridge in Norway"
BRIDGE = [
    Report("fell", "Karstad road bridge collapses, killing 4", f"{ABOUT} sent cars into the fjord.", "BBC", hours=100),
    Report("held", "Engineer arrested over Karstad bridge collapse", f"{ABOUT} is blamed on rust.", "NPR", hours=70),
    Report("toll", "Karstad bridge collapse: death toll rises to 19", f"{ABOUT} was the worst.", "CNN", hours=40),
    Report("view", "Opinion: What Karstad's bridge collapse says about us", f"{ABOUT} shames us.", "CNN", hours=1),
    Report("quit", "Minister resigns over Karstad bridge collapse", f"{ABOUT} has ended her career.", "BBC", hours=5),
]
FERRY, OTHER_FERRY, *_ = DAY


@pytest.fixture(scope="module")
def week(with_meaning):
    """Refreshed as the reports came in."""
    stand = Newsstand(DAY, meaning=True)
    for report in sorted(BRIDGE, key=lambda report: -report.hours):
        stand.add(report)
    return stand


def ids(stories):
    return [story.id for story in stories]


def test_a_storyline_lasts_across_refreshes_and_days(week):
    assert set(ids(week.edition.coverage.storyline(week.story("fell")))) == {report.id for report in BRIDGE}


def test_a_timeline_runs_in_order_from_the_start_to_the_latest_plain_report(week):
    told = week.edition.timeline(Query(("Karstad bridge",)))
    assert (told[0].id, told[-1].id) == ("fell", "quit")
    assert list(told) == sorted(told, key=lambda story: story.published)


def test_an_absent_topic_has_no_timeline(week):
    assert week.edition.timeline(Query(("Zimbabwe bridge",))) == ()


def test_a_toll_that_has_risen_is_marked(week):
    assert [week.edition.coverage.standing(week.story(id)).is_overtaken for id in ("fell", "toll")] == [True, False]


def test_an_answer_with_an_old_toll_gives_way_to_the_risen_one(week):
    old = Answer(week.story("fell").title, week.story("fell"))
    assert week.edition.coverage.with_latest_toll(old, {"died"}).story.id == "toll"
    assert week.edition.coverage.with_latest_toll(old, {"injured"}) == old


@pytest.mark.parametrize(
    "rival",
    [
        Report("rival", "Opinion: The Tonga ferry that capsized should never have sailed", FERRY.summary, "CNN", 0),
        Report("rival", "Tonga ferry capsizes, live updates: 12 killed", FERRY.summary, "CNN", 0),
        Report("rival", "Ferry capsizes off Tonga and 12 are killed", FERRY.summary, "RT", 0),
        Report("rival", "Ferry capsizes off Tonga, killing 3", FERRY.summary, "CNN", 0),
    ],
)
def test_an_event_is_not_led_by_a_column_a_live_page_a_state_outlet_or_an_old_toll(rival):
    assert Newsstand([rival, FERRY]).ids("Tonga") == ["ferry"]


def test_another_report_of_what_was_heard_is_new_only_if_the_toll_has_risen():
    heard = {"heard": {"ferry": FERRY.title}}
    stand = Newsstand([FERRY, OTHER_FERRY])
    assert stand.ids(**heard) == []
    assert stand.add(Report("more", "Tonga ferry capsize kills 30", FERRY.summary, "CNN", 0)).ids(**heard) == ["more"]


@given(st.lists(st.floats(0, 48), min_size=len(BRIDGE), max_size=len(BRIDGE)))
def test_one_storyline_fills_at_most_two_of_the_first_six_places(hours):
    bridge = [Report(r.id, r.title, r.summary, r.outlet, age) for r, age in zip(BRIDGE, hours, strict=True)]
    stand = Newsstand([*DAY, *bridge])
    storylines = [stand.edition.coverage.standing(stand.story(id)).storyline for id in stand.ids()[:6]]
    assert max(map(storylines.count, storylines)) <= 2


def test_a_name_means_that_person_and_not_a_namesake(with_meaning):
    stand = Newsstand(
        [
            Report("mayor", "Mayor cuts the city's budget", "Mayor Helen Okafor said that taxes would not rise."),
            Report("goal", "Late goal wins the cup", "Striker Daniel Okafor scored in the football final."),
            Report("taxes", "Okafor defends budget cuts", "The council must live within its means, she said."),
            Report("injury", "Okafor injured in training", "The striker will miss three football matches."),
        ],
        meaning=True,
    )
    for name, own in {"Helen Okafor": ["mayor", "taxes"], "Daniel Okafor": ["goal", "injury"]}.items():
        assert [story.id for story in stand.edition.stories if stand.edition.matches(story, name)] == own


def test_a_section_in_a_link_finds_a_report_that_never_names_its_sport():
    report = Report("match", "Brandvold beats Ito to reach the last eight", section="sport/tennis")
    assert Newsstand([report, FERRY]).ids("tennis") == ["match"]


def test_a_column_that_is_labelled_with_its_writers_name_is_no_plain_report():
    title = "Skelton: Governor signs the water bill"
    own, other = (appraise(title, "", "", byline, None).plainness for byline in ("George Skelton", "Ann Lee"))
    assert own < other / 10
