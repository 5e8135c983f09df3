"""Which handler serves each act, and how sure the manager must be before it calls it."""

from newsdial.dialogue.handlers import briefing, details, lists, manners, moving, own_news, questions, reading, voice
from newsdial.dialogue.handlers.reading import on_story
from newsdial.dialogue.scene import Handler

# Requests for news. The dialogue's policy decides when to act on these.
REQUESTS: dict[str, Handler] = {
    "LISTNEWS": lists.list_news,
    "READNEWS": on_story(reading.read_summary),
    "ASK": questions.answer,
}

# Quick to put right if misheard, so acted on readily.
CONTROLS: dict[str, Handler] = {
    "STOP": moving.halt,
    "PAUSE": moving.halt,
    "RESUME": moving.resume,
    "NEXT": moving.next_item,
    "PREVIOUS": moving.previous_item,
    "REPEAT": moving.repeat,
    "RESTART": moving.restart,
    "MORE": moving.more,
    "BACK_SENTENCE": moving.step("sentence", forward=False),
    "FORWARD_SENTENCE": moving.step("sentence", forward=True),
    "BACK_PARAGRAPH": moving.step("paragraph", forward=False),
    "FORWARD_PARAGRAPH": moving.step("paragraph", forward=True),
    "BACK_TO_LIST": lists.back_to_list,
    "WHATS_NEW": lists.whats_new,
    "SUMMARY": on_story(reading.read_summary),
    "DEEPER": on_story(reading.go_deeper),
    "WHOLE": on_story(reading.read_article),
    "OTHER_REPORTS": reading.other_reports,
    "KEEP_READING": briefing.keep_reading,
    "BRIEF": briefing.brief,
    "BULLETIN": briefing.play_bulletin,
    "WHERE": details.where,
    "LENGTH": on_story(details.length),
    "WHO_REPORTED": on_story(details.who_reported),
    "WHEN_REPORTED": on_story(details.when_reported),
    "SPELL": details.spell,
    "SPELL_PHONETIC": details.spell,
    "SAVE": on_story(own_news.save),
    "LIST_SAVED": own_news.list_saved,
    "LIST_SOURCES": own_news.list_sources,
    "LIST_FOLLOWED": own_news.recite("followed"),
    "LIST_MUTED": own_news.recite("muted"),
    "FASTER": voice.nudge("words_per_minute", 25),
    "SLOWER": voice.nudge("words_per_minute", -25),
    "LOUDER": voice.nudge("volume", 1),
    "QUIETER": voice.nudge("volume", -1),
    "LONGER_PAUSES": voice.nudge("pause", 0.5),
    "SHORTER_PAUSES": voice.nudge("pause", -0.5),
    "HELP": manners.give_help,
    "HELLO": manners.hello,
    "THANKS": manners.thanks,
    "AFFIRM": manners.affirm,
    "NEGATE": manners.negate,
}

# A mistake here would last, so doubt is settled first.
CHANGES: dict[str, Handler] = {
    "FOLLOW": own_news.follow,
    "UNFOLLOW": own_news.drop_from("followed"),
    "MUTE": own_news.mute,
    "UNMUTE": own_news.drop_from("muted"),
    "UNSAVE": on_story(own_news.unsave),
    "ADD_SOURCE": own_news.add_source,
    "DROP_SOURCE": own_news.drop_source,
    "CLEAR_HISTORY": own_news.clear_history,
    "UNDO": own_news.undo,
    "SET_SPEED": voice.set_speed,
    "OTHER_VOICE": voice.other_voice,
    "SLEEP_TIMER": voice.sleep_timer,
    "GOODBYE": manners.goodbye,
}

HANDLERS = REQUESTS | CONTROLS | CHANGES
NEEDS_NEWS = {*REQUESTS, "WHATS_NEW", "BRIEF"}
