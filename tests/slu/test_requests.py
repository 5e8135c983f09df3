"""What the shipped decoder makes of typed sentences."""

from random import Random

import pytest

from newsdial.names import known_names
from newsdial.slu.lexical_classes import ENTITIES

TITLES = ("Why the ferry sank with 200 aboard", "Stop the boats policy faces court test", "Eclipse draws crowds")

MEANINGS = {
    "list all the news": "LISTNEWS(all)",
    "List news on BBC.": "LISTNEWS(on(MAGAZINE(BBC)))",
    "Could you please tell me news from MSNBC": "LISTNEWS(on(MAGAZINE(MSNBC)))",
    "I wanna to know news on Yahoo News": "LISTNEWS(on(MAGAZINE(Yahoo News)))",
    "list news of music": "LISTNEWS(of(GENRE(music)))",
    "list news at England": "LISTNEWS(at(LOCATION(England)))",
    "list news of Stanford University": "LISTNEWS(of(ORGANIZATION(Stanford University)))",
    "list news of the Wonder Girls": "LISTNEWS(of(PERSON(Wonder Girls)))",
    "list news of the Galaxy S III": "LISTNEWS(of(PRODUCT(Galaxy S III)))",
    "list news of the World Cup": "LISTNEWS(of(EVENT(World Cup)))",
    "what has the BBC got on Colombia": "LISTNEWS(on(MAGAZINE(BBC)) about(LOCATION(Colombia)))",
    "list news on CNN of sport at Asia of Samsung of Bill Gates of iPad of the Olympics": (
        "LISTNEWS(on(MAGAZINE(CNN)) of(GENRE(sport)) at(LOCATION(Asia)) of(ORGANIZATION(Samsung))"
        " of(PERSON(Bill Gates)) of(PRODUCT(iPad)) of(EVENT(Olympics)))"
    ),
    "stop": "STOP()",
    "read the 2nd": "READNEWS(order(NUMBER(2)))",
    "read number 12": "READNEWS(order(NUMBER(12)))",
    "read the second one": "READNEWS(order(NUMBER(2)))",
    "Please read the Microsoft news": "READNEWS(about(ORGANIZATION(Microsoft)))",
    "the one about the eclipse": "READNEWS(about(TOPIC(eclipse)))",
    "the last one": "READNEWS(position(POSITION(last)))",
    "that one": "READNEWS(position(POSITION(this)))",
    # Words of a class that are plain words too.
    "tell us the news": "LISTNEWS(all)",
    "news from the US": "LISTNEWS(at(LOCATION(United States)))",
    "news about the us election": "LISTNEWS(at(LOCATION(United States)) about(TOPIC(election)))",
    "wait a second": "PAUSE()",
    # Open topics, even of words that mean something else elsewhere.
    "any news about quokka smuggling": "LISTNEWS(about(TOPIC(quokka smuggling)))",
    "news about alarm clocks": "LISTNEWS(about(TOPIC(alarm clocks)))",
    "news about speed limits": "LISTNEWS(about(TOPIC(speed limits)))",
    "what's Okonjo up to": "LISTNEWS(about(TOPIC(okonjo)))",
    "pensions": "LISTNEWS(about(TOPIC(pensions)))",
    "tech news": "LISTNEWS(of(GENRE(technology)))",
    "yesterday's headlines": "LISTNEWS(when(TIME(yesterday)))",
    "news from the Puddleby Bugle": "LISTNEWS(on(MAGAZINE(puddleby bugle)))",
    "the headlines but nothing on Trump": "LISTNEWS(except(TOPIC(Donald Trump)))",
    "tech news but no iPhone stories": "LISTNEWS(of(GENRE(technology)) except(TOPIC(iPhone)))",
    "news on Google other than the Pixel": "LISTNEWS(of(ORGANIZATION(Google)) except(TOPIC(Pixel)))",
    "um, Zorblat, give me the news please": "LISTNEWS(all)",
    "hey Zorblat what's the news": "LISTNEWS(all)",
    "news about Sudan, no sorry, Malawi": "LISTNEWS(at(LOCATION(Malawi)))",
    "whats the nwes": "LISTNEWS(all)",
    "follow Ukraine": "FOLLOW(about(LOCATION(Ukraine)))",
    "what does the Guardian say": "OTHER_REPORTS(on(MAGAZINE(The Guardian)))",
    "give me five minutes": "BRIEF(minutes(NUMBER(5)))",
    "stop in half an hour": "SLEEP_TIMER(minutes(NUMBER(30)))",
    "cancel the sleep timer": "SLEEP_TIMER(minutes(NUMBER(0)))",
    "set the speed to two hundred and fifty": "SET_SPEED(rate(NUMBER(250)))",
    "save the third one": "SAVE(order(NUMBER(3)))",
    "spell Lyell": "SPELL(about(TOPIC(lyell)))",
    "set an alarm for six": "NONE(diary)",
    "send an email to my sister": "NONE(messages)",
    "I'd like a large latte with oat milk": "NONE(food)",
    "and then she walked down to the harbour with her brother": "NONE()",
    "the": "NONE()",
    "unk": "NONE()",
    "?!": "NONE()",
}


@pytest.mark.parametrize(("text", "annotation"), MEANINGS.items())
def test_plain_words_are_understood_with_confidence(understand, text, annotation):
    best = understand(text).best
    assert (best.annotation, best.probability > 0.6) == (annotation, True)


@pytest.mark.xfail(strict=True, reason="two command words joined by 'and' look like two parts of a turn")
def test_a_topic_may_be_made_of_commands(understand):
    best = understand("any news on stop and search").best
    assert (best.annotation, best.probability > 0.6) == ("LISTNEWS(about(TOPIC(stop and search)))", True)


@pytest.mark.parametrize("kind", ["GENRE", *ENTITIES])
def test_the_papers_requests_work_with_any_names(understand, kind):
    random = Random(0)
    for name in random.choices(known_names(kind), k=25):
        outlet = random.choice(known_names("MAGAZINE")).value
        listed = understand(f"list news on {outlet} about {name.value}").best.act
        assert (listed.type, [slot.value for slot in listed.slots]) == ("LISTNEWS", [outlet, name.value])
        assert understand(f"could you please tell me news of {name.value}").best.act.type == "LISTNEWS"
        if kind != "GENRE":
            read = understand(f"read the news about {name.value}").best.act
            assert (read.type, [slot.value for slot in read.slots]) == ("READNEWS", [name.value])


@pytest.mark.parametrize(
    ("text", "variety", "value"),
    [
        ("what about Sudan?", "continues", "Sudan"),
        ("and from NPR?", "continues", "NPR"),
        ("no, I said Malawi", "corrects", "Malawi"),
        ("not Thailand, Taiwan", "corrects", "Taiwan"),
        ("no, the third one", "corrects", 3),
    ],
)
def test_a_follow_up_says_how_it_stands_to_the_last_request(understand, text, variety, value):
    act = understand(text).best.act
    assert (act.variety, [slot.value for slot in act.slots]) == (variety, [value])


@pytest.mark.parametrize(
    ("text", "order"), [("two", 2), ("to", 2), ("too", 2), ("won", 1), ("number for", 4), ("3", 3)]
)
def test_after_a_list_a_bare_number_or_its_sound_picks_a_story(understand, text, order):
    act = understand(text, titles=TITLES).best.act
    assert (act.type, act.value("order")) == ("READNEWS", order)


@pytest.mark.parametrize(
    "text", ["eclipse", "why the ferry sank", "read stop the boats policy", "court test", "the ferry", *TITLES]
)
def test_words_of_an_offered_title_pick_its_story(understand, text):
    act = understand(text, titles=TITLES).best.act
    assert act.type == "READNEWS"
    assert any(act.value("topic").split()[-1] in title.lower() for title in TITLES)


@pytest.mark.parametrize(("text", "act"), [("stop", "STOP"), ("volcanoes", "LISTNEWS"), ("the", "NONE")])
def test_offered_titles_do_not_capture_other_requests(understand, text, act):
    assert understand(text, titles=TITLES).best.act.type == act


@pytest.mark.parametrize("text", ["m a l a w i", "M-A-L-A-W-I", "mike alpha lima alpha whiskey india", "malawi"])
def test_letters_make_a_word_when_spelling_was_asked_for(understand, text):
    act = understand(text, question="spelling").best.act
    assert (act.type, [slot.words for slot in act.slots]) == ("LISTNEWS", ["malawi"])


def test_a_spelling_question_can_still_be_stopped(understand):
    assert understand("stop", question="spelling").best.act.type == "STOP"


@pytest.mark.parametrize(
    "text", ["any news about", "what has the", "tell me", "um", "read the", "news from the", "could you", "follow"]
)
def test_the_beginning_of_a_request_is_not_complete(understand, text):
    assert understand(text).completeness < 0.3


@pytest.mark.parametrize(
    "text", ["next", "stop", "yes", "two", "tell me more", "any news about pensions", "the second one", "Colombia"]
)
def test_a_whole_request_is_complete(understand, text):
    assert understand(text).completeness > 0.8


@pytest.mark.parametrize("text", ["have you got anything on", "list sports news on the bbc about", "i want news in"])
def test_a_request_that_ends_on_a_hanging_word_is_unfinished(understand, text):
    assert understand(text).completeness < 0.1


@pytest.mark.parametrize("text", ["carry on", "what's going on", "go on"])
def test_some_whole_requests_end_on_such_a_word(understand, text):
    assert understand(text).completeness > 0.8


def test_a_long_sentence_that_asks_for_nothing_is_not_a_string_of_topics(understand):
    assert understand("luckily hartley and the gardeners were painting fences in the orchard").best.act.type == "NONE"
