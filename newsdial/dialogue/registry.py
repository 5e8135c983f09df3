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
from newsdial.dialogue.handlers.reference_resolution import on_story
from newsdial.dialogue.turn_context import Handler
from newsdial.slu.acts import ActType

# Requests for news. The dialogue's policy decides when to act on these.
REQUESTS: dict[ActType, Handler] = {
    ActType.LISTNEWS: lists.list_news,
    ActType.READNEWS: on_story(reading.read_chosen),
    ActType.ASK: reading.answer,
}

# Quick to put right if misheard, so acted on readily.
CONTROLS: dict[ActType, Handler] = {
    ActType.STOP: navigation.halt,
    ActType.PAUSE: navigation.halt,
    ActType.RESUME: navigation.resume,
    ActType.NEXT: navigation.next_item,
    ActType.PREVIOUS: navigation.previous_item,
    ActType.REPEAT: navigation.repeat,
    ActType.RESTART: navigation.restart,
    ActType.MORE: navigation.more,
    ActType.BACK_SENTENCE: navigation.step("sentence", forward=False),
    ActType.FORWARD_SENTENCE: navigation.step("sentence", forward=True),
    ActType.BACK_PARAGRAPH: navigation.step("paragraph", forward=False),
    ActType.FORWARD_PARAGRAPH: navigation.step("paragraph", forward=True),
    ActType.BACK_TO_LIST: lists.back_to_list,
    ActType.WHATS_NEW: lists.whats_new,
    ActType.SUMMARY: on_story(reading.read_chosen),
    ActType.DEEPER: on_story(reading.go_deeper),
    ActType.WHOLE: on_story(reading.read_article),
    ActType.OTHER_REPORTS: reading.other_reports,
    ActType.KEEP_READING: briefing.keep_reading,
    ActType.BRIEF: briefing.brief,
    ActType.BULLETIN: briefing.play_bulletin,
    ActType.WHERE: details.where,
    ActType.LENGTH: on_story(details.length),
    ActType.WHO_REPORTED: on_story(details.who_reported),
    ActType.WHEN_REPORTED: on_story(details.when_reported),
    ActType.SPELL: details.spell,
    ActType.SPELL_PHONETIC: details.spell,
    ActType.SAVE: on_story(preferences.save),
    ActType.LIST_SAVED: preferences.list_saved,
    ActType.LIST_SOURCES: preferences.list_sources,
    ActType.LIST_FOLLOWED: preferences.recite("followed"),
    ActType.LIST_MUTED: preferences.recite("muted"),
    ActType.FASTER: voice_settings.nudge("words_per_minute", 25),
    ActType.SLOWER: voice_settings.nudge("words_per_minute", -25),
    ActType.LOUDER: voice_settings.nudge("volume", 1),
    ActType.QUIETER: voice_settings.nudge("volume", -1),
    ActType.LONGER_PAUSES: voice_settings.nudge("pause", 0.5),
    ActType.SHORTER_PAUSES: voice_settings.nudge("pause", -0.5),
    ActType.HELP: social.give_help,
    ActType.HELLO: social.hello,
    ActType.THANKS: social.thanks,
    ActType.AFFIRM: social.affirm,
    ActType.NEGATE: social.negate,
}

# A mistake here would last, so doubt is settled first.
CHANGES: dict[ActType, Handler] = {
    ActType.FOLLOW: preferences.follow,
    ActType.UNFOLLOW: preferences.drop_from("followed"),
    ActType.MUTE: preferences.mute,
    ActType.UNMUTE: preferences.drop_from("muted"),
    ActType.UNSAVE: on_story(preferences.unsave),
    ActType.ADD_SOURCE: preferences.add_source,
    ActType.DROP_SOURCE: preferences.drop_source,
    ActType.CLEAR_HISTORY: preferences.clear_history,
    ActType.UNDO: preferences.undo,
    ActType.SET_SPEED: voice_settings.set_speed,
    ActType.OTHER_VOICE: voice_settings.other_voice,
    ActType.SLEEP_TIMER: voice_settings.sleep_timer,
    ActType.GOODBYE: social.goodbye,
}

HANDLERS = REQUESTS | CONTROLS | CHANGES
# These wait for a refresh, if the stored news is missing or stale.
NEEDS_NEWS = {*REQUESTS, ActType.WHATS_NEW, ActType.BRIEF, ActType.BULLETIN}
# These leave standing a request that waits for a download. Any other act replaces it.
KEEP_WAITING = {
    *(ActType.STOP, ActType.PAUSE, ActType.HELP, ActType.HELLO, ActType.THANKS, ActType.SLEEP_TIMER),
    *(ActType.FASTER, ActType.SLOWER, ActType.SET_SPEED, ActType.LOUDER, ActType.QUIETER, ActType.OTHER_VOICE),
    *(ActType.LONGER_PAUSES, ActType.SHORTER_PAUSES, ActType.LIST_FOLLOWED, ActType.LIST_MUTED, ActType.LIST_SOURCES),
}
