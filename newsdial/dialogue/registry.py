"""Which handler serves each act, and how sure the manager must be before it calls it."""

from newsdial.dialogue.handlers import (
    briefing,
    browsing,
    details,
    lists,
    navigation,
    preferences,
    questions,
    reading,
    running_stories,
    social,
    unattended,
    voice_settings,
)
from newsdial.dialogue.handlers.reference_resolution import on_story
from newsdial.dialogue.turn_context import Handler
from newsdial.slu.acts import Act, ActType, Variety

# Requests for news. The dialogue's policy decides when to act on these.
REQUESTS: dict[ActType, Handler] = {
    ActType.LISTNEWS: lists.list_news,
    ActType.READNEWS: on_story(reading.read_chosen),
    ActType.ASK: questions.ask,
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
    ActType.KEEP_READING: unattended.keep_reading,
    ActType.BRIEF: briefing.brief,
    ActType.BULLETIN: unattended.play_bulletin,
    ActType.WHERE: details.where,
    ActType.LENGTH: on_story(details.length),
    ActType.WHO_REPORTED: on_story(details.who_reported),
    ActType.WHEN_REPORTED: on_story(details.when_reported),
    ActType.WHO_WROTE: on_story(details.who_wrote),
    ActType.COPY_LINK: on_story(details.copy_link),
    ActType.UPDATE: on_story(running_stories.latest_report),
    ActType.CATCH_UP: running_stories.catch_up,
    ActType.COMPARE: running_stories.compare,
    ActType.TO_END: navigation.to_end,
    ActType.FIND: navigation.find_words,
    ActType.COUNT: browsing.count,
    ActType.FOLLOWED_NEWS: browsing.on_followed,
    ActType.LIST_SECTIONS: browsing.list_sections,
    ActType.LIST_AUTHORS: browsing.list_authors,
    ActType.LIST_HEARD: browsing.list_heard,
    ActType.SHOW_SETTINGS: voice_settings.show_settings,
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
    ActType.NONE: social.beyond_news,
}

# A mistake here would last, so doubt is settled first.
CHANGES: dict[ActType, Handler] = {
    ActType.FOLLOW: preferences.follow,
    ActType.UNFOLLOW: preferences.drop_from("followed"),
    ActType.MUTE: preferences.mute,
    ActType.UNMUTE: preferences.drop_from("muted"),
    ActType.UNSAVE: preferences.unsave,
    ActType.ADD_SOURCE: preferences.add_source,
    ActType.DROP_SOURCE: preferences.drop_source,
    ActType.CLEAR_HISTORY: preferences.clear_history,
    ActType.UNDO: preferences.undo,
    ActType.SET_SPEED: voice_settings.set_to("words_per_minute", "rate"),
    ActType.SET_VOLUME: voice_settings.set_to("volume", "level"),
    ActType.SET_LIST_LENGTH: voice_settings.set_to("list_length", "count"),
    ActType.HINTS_OFF: voice_settings.set_hints(False),
    ActType.HINTS_ON: voice_settings.set_hints(True),
    ActType.OPEN_LINK: on_story(details.open_link),
    ActType.OTHER_VOICE: voice_settings.other_voice,
    ActType.SLEEP_TIMER: voice_settings.sleep_timer,
    ActType.GOODBYE: social.goodbye,
}

HANDLERS = REQUESTS | CONTROLS | CHANGES
# Varieties with a handler of their own.
_VARIETIES: dict[tuple[ActType, Variety], Handler] = {
    (ActType.LISTNEWS, Variety.FOCUS): browsing.more_on_focus,
    (ActType.KEEP_READING, Variety.HEADLINES): browsing.all_headlines,
    (ActType.BRIEF, Variety.RESUME): briefing.back_to_briefing,
    (ActType.ASK, Variety.WHO): questions.who_is,
    (ActType.ASK, Variety.MEANING): questions.meaning,
    (ActType.ASK, Variety.TRUE): on_story(questions.verify),
    (ActType.ASK, Variety.JUDGE): questions.judge,
    (ActType.HELP, Variety.KEYS): social.reply_with("keys.help"),
    (ActType.HELP, Variety.ABOUT): social.reply_with("help.about"),
    (ActType.HELLO, Variety.HOW): social.reply_with("manners.how"),
}
# These wait for a refresh, if the stored news is missing or stale.
NEEDS_NEWS = {*REQUESTS, ActType.WHATS_NEW, ActType.BRIEF, ActType.BULLETIN, ActType.FOLLOWED_NEWS}
NEEDS_NEWS |= {ActType.LIST_SECTIONS, ActType.LIST_AUTHORS, ActType.COUNT, ActType.CATCH_UP, ActType.COMPARE}
# So do these, when they name a story.
NEED_NAMED_NEWS = {ActType.WHOLE, ActType.DEEPER, ActType.SUMMARY, ActType.UPDATE, ActType.SAVE, ActType.KEEP_READING}
# These leave standing a request that waits for a task. Any other act replaces it.
KEEP_WAITING = {
    *(ActType.STOP, ActType.PAUSE, ActType.HELP, ActType.HELLO, ActType.THANKS, ActType.SLEEP_TIMER),
    *(ActType.FASTER, ActType.SLOWER, ActType.SET_SPEED, ActType.LOUDER, ActType.QUIETER, ActType.OTHER_VOICE),
    *(ActType.LONGER_PAUSES, ActType.SHORTER_PAUSES, ActType.LIST_FOLLOWED, ActType.LIST_MUTED, ActType.LIST_SOURCES),
}


def handler_of(act: Act) -> Handler:
    return _VARIETIES.get((act.type, act.variety), HANDLERS[act.type])
