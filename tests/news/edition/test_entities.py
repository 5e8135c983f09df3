import pytest

from newsdial.news.entities.linking import find_names
from tests.news.edition.newsstand import DAY, Newsstand


def names_in(*summaries, title=""):
    return {name.value: name for name in find_names([(title, summary) for summary in summaries])}


@pytest.mark.parametrize(
    ("summary", "value", "kind"),
    [
        ("A report by Foreign Minister Anouk Verhaegen is due.", "Anouk Verhaegen", "PERSON"),
        ("Floods closed schools in Zarnovo on Monday.", "Zarnovo", "LOCATION"),
        ("Boats raced across Lake Orsolya.", "Lake Orsolya", "LOCATION"),
        ("Staff at the Bank of Velmora went on strike.", "Bank of Velmora", "ORGANIZATION"),
        ("Crowds came to the Puddleby Cheese Festival.", "Puddleby Cheese Festival", "EVENT"),
        ("Reviewers liked the new Zephyr X2.", "Zephyr X2", "PRODUCT"),
    ],
)
def test_a_name_is_found_with_its_kind(summary, value, kind):
    assert {name.value: name.kind for name in names_in(summary).values()} == {value: kind}


def test_short_forms_count_towards_the_full_name():
    (name,) = names_in("A speech by Anouk Verhaegen drew crowds.", "Critics say Verhaegen is wrong.").values()
    assert (name.forms, name.mentions) == (("Anouk Verhaegen", "Verhaegen"), 2)


def test_an_acronym_is_a_short_form():
    names = names_in("Members of the Harbour Pilots Association met.", "The HPA wants more boats.")
    assert [name.forms for name in names.values()] == [("Harbour Pilots Association", "HPA")]


def test_a_demonym_counts_towards_its_country():
    assert names_in("The Cuban team left.", "It rained in Cuba.")["Cuba"].mentions == 2


def test_a_common_word_does_not_become_an_alias():
    assert names_in("The chef Martha Bridge said that Bridge was her real name.")["Martha Bridge"].aliases == ()


def test_title_case_and_the_start_of_a_sentence_make_no_names():
    assert not names_in("Rescuers worked all night. Police agreed.", title="Storm Leaves Thousands Without Power")


def test_a_name_is_picked_out_of_a_title_case_headline():
    assert set(names_in("", title="Farmers In Kenya Welcome Early Rains")) == {"Kenya"}


def test_the_most_mentioned_come_first_and_go_with_their_stories():
    stand = Newsstand(DAY)
    assert stand.edition.names[0].value == "Tonga"
    assert "Ilse Marchetti" not in {name.value for name in stand.remove("ballet").edition.names}
