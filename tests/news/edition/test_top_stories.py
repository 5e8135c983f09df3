import subprocess
import sys
from datetime import timedelta

import pytest

from tests.news.edition.newsstand import DAY, Newsstand, Report
from tests.news.made_up import NOW

TOWNS = ["Boise", "Dundee", "Fargo", "Hobart", "Swindon"]
SUBJECTS = ["otters", "pianos", "bridges", "comets", "lemons", "castles", "violins", "rockets", "cheeses", "glaciers"]


def test_reports_of_one_event_are_grouped_and_nothing_else_is(day):
    groups = {report.id: [other.id for other in day.edition.reports(day.story(report.id))] for report in DAY}
    assert {story: others for story, others in groups.items() if others} == {"ferry": ["ferry-2"], "ferry-2": ["ferry"]}


def test_a_later_report_joins_its_event_and_a_rewritten_one_stays_in_it():
    stand = Newsstand([DAY[0], *DAY[2:]]).add(DAY[1])
    stand.add(Report("ferry", "Ferry capsizes off Tonga, killing 14", DAY[0].summary, "BBC"))
    assert [story.id for story in stand.edition.reports(stand.story("ferry-2"))] == ["ferry"]
    assert stand.ids("killing 14") == ["ferry"]


def test_stories_that_read_alike_but_name_different_places_stay_apart(with_meaning):
    fires = [Report(town, f"Man arrested after house fire in {town}", outlet=town) for town in ("Leeds", "Boise")]
    assert len(Newsstand(fires, meaning=True).ids()) == 2


def test_the_most_widely_covered_event_leads(day):
    assert day.ids()[0] in ("ferry", "ferry-2")


@pytest.mark.xfail(strict=True, reason="the appraiser's guesses at importance outweigh a place or two in a feed")
def test_a_publishers_order_is_kept():
    assert Newsstand([Report(word, word, hours=2 - n / 10) for n, word in enumerate(SUBJECTS)]).ids() == SUBJECTS


@pytest.mark.parametrize("towns", [TOWNS, TOWNS[::-1]])
def test_among_like_stories_the_publishers_own_lead_comes_first(towns):
    fires = [Report(town, f"Fire closes school in {town}", hours=2 - n / 10) for n, town in enumerate(towns)]
    assert Newsstand(fires).ids()[0] == towns[0]


def test_plain_news_that_matters_comes_before_a_publishers_trivia():
    tips = Report("tips", "Ten ways to make the most of your slow cooker")
    assert Newsstand([tips, Report("quake", "Earthquake kills 40 in Peru")]).ids() == ["quake", "tips"]


def test_a_prolific_feed_does_not_flood_the_list():
    flood = [Report(word, word, outlet="Torrent", hours=0) for word in SUBJECTS]
    assert "quiet" in Newsstand([*flood, Report("quiet", "Village pond restored", hours=20)]).ids()[:4]


def test_a_frozen_feed_is_not_offered_but_its_age_can_be_told():
    stand = Newsstand([*DAY, Report("frozen", "Ferry fares frozen", outlet="CNN", hours=900 * 24)])
    assert stand.ids(outlet="CNN") == stand.ids("fares") == []
    assert stand.edition.newest("CNN") == NOW - timedelta(days=900)
    assert "CNN" not in stand.edition.outlets


def test_last_weeks_story_is_no_top_story_but_can_be_found_after_todays():
    stand = Newsstand(
        [
            Report("old", "Peru votes", "Peru goes to the polls.", hours=240),
            Report("new", "Storm nears", "Peru is ready."),
        ]
    )
    assert (stand.ids(), stand.ids("Peru")) == (["new"], ["new", "old"])


def test_after_days_offline_there_are_still_top_stories():
    assert Newsstand([Report("a", "Pond restored", hours=200)]).ids() == ["a"]


def test_a_story_from_the_future_neither_leads_nor_passes_as_todays():
    stand = Newsstand(
        [Report("future", "Flying cars arrive", hours=-9000), Report("undated", "Pond restored", dated=False), DAY[4]]
    )
    assert stand.ids() == stand.ids(since=NOW - timedelta(days=1)) == ["train", "undated"]
    assert stand.edition.newest() < NOW


def test_indexing_with_nothing_new_writes_nothing():
    stand = Newsstand(DAY)
    before = stand.db.total_changes
    assert stand.refresh().db.total_changes == before


def test_the_model_libraries_stay_off_the_start_up_path():
    code = "import sys, newsdial.news.edition; sys.exit(bool({'onnxruntime', 'tokenizers'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
