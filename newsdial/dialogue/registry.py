"""Which handler serves each act, and how sure the manager must be before it calls it."""

from newsdial.dialogue.handlers import (
    briefing,
    details,
    lists,
    navigation,
    preferences,
    reading,
    social,
    voice_settings,
)
from newsdial.dialogue.handlers.reading import on_story
from newsdial.dialogue.turn_context import Handler

# Requests for news. The dialogue's policy decides when to act on these.
REQUESTS: dict[str, Handler] = {
    "LISTNEWS": lists.list_news,
    "READNEWS": on_story(reading.read_summary),
    "ASK": reading.answer,
}

# Quick to put right if misheard, so acted on readily.
CONTROLS: dict[str, Handler] = {
    "STOP": navigation.halt,
    "PAUSE": navigation.halt,
    "RESUME": navigation.resume,
    "NEXT": navigation.next_item,
    "PREVIOUS": navigation.previous_item,
    "REPEAT": navigation.repeat,
    "RESTART": navigation.restart,
    "MORE": navigation.more,
    "BACK_SENTENCE": navigation.step("sentence", forward=False),
    "FORWARD_SENTENCE": navigation.step("sentence", forward=True),
    "BACK_PARAGRAPH": navigation.step("paragraph", forward=False),
    "FORWARD_PARAGRAPH": navigation.step("paragraph", forward=True),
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
    "SAVE": on_story(preferences.save),
    "LIST_SAVED": preferences.list_saved,
    "LIST_SOURCES": preferences.list_sources,
    "LIST_FOLLOWED": preferences.recite("followed"),
    "LIST_MUTED": preferences.recite("muted"),
    "FASTER": voice_settings.nudge("words_per_minute", 25),
    "SLOWER": voice_settings.nudge("words_per_minute", -25),
    "LOUDER": voice_settings.nudge("volume", 1),
    "QUIETER": voice_settings.nudge("volume", -1),
    "LONGER_PAUSES": voice_settings.nudge("pause", 0.5),
    "SHORTER_PAUSES": voice_settings.nudge("pause", -0.5),
    "HELP": social.give_help,
    "HELLO": social.hello,
    "THANKS": social.thanks,
    "AFFIRM": social.affirm,
    "NEGATE": social.negate,
}

# A mistake here would last, so doubt is settled first.
CHANGES: dict[str, Handler] = {
    "FOLLOW": preferences.follow,
    "UNFOLLOW": preferences.drop_from("followed"),
    "MUTE": preferences.mute,
    "UNMUTE": preferences.drop_from("muted"),
    "UNSAVE": on_story(preferences.unsave),
    "ADD_SOURCE": preferences.add_source,
    "DROP_SOURCE": preferences.drop_source,
    "CLEAR_HISTORY": preferences.clear_history,
    "UNDO": preferences.undo,
    "SET_SPEED": voice_settings.set_speed,
    "OTHER_VOICE": voice_settings.other_voice,
    "SLEEP_TIMER": voice_settings.sleep_timer,
    "GOODBYE": social.goodbye,
}

HANDLERS = REQUESTS | CONTROLS | CHANGES
NEEDS_NEWS = {*REQUESTS, "WHATS_NEW", "BRIEF"}
