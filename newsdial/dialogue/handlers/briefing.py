"""Listening unattended: a bulletin of a given length, a whole list, or a broadcaster's own recording."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from newsdial.dialogue.following import followed_news
from newsdial.dialogue.handlers.lists import LONGEST, find, nothing_found, unheard
from newsdial.dialogue.handlers.moving import resume
from newsdial.dialogue.passages import credit, headline, report
from newsdial.dialogue.phrases import duration, phrase, say
from newsdial.dialogue.reply import Recording
from newsdial.dialogue.scene import Lines, Scene
from newsdial.dialogue.state import Listing, State, Track
from newsdial.dialogue.subjects import named, without
from newsdial.news.stories import Story
from newsdial.settings import LONGEST_BRIEFING
from newsdial.slu.acts import Act

_USUAL_MINUTES = 3
_PER_TOPIC = 2
_LINES_PER_REPORT = 5  # headline, credit and three sentences
_CLOSE_ENOUGH = 3.0  # seconds
_STORIES_PER_MINUTE = 12  # more than the fastest voice gets through
_TRIES_TO_FILL = 6


def brief(scene: Scene, act: Act) -> State:
    minutes = min(max(1, int(act.value("minutes") or _USUAL_MINUTES)), LONGEST_BRIEFING)
    found = find(scene, without(act, "minutes"), LONGEST + minutes * _STORIES_PER_MINUTE)
    if not found.stories:
        return nothing_found(scene, without(act, "minutes"))
    lead, tail = say("brief.opening", minutes=minutes), say("brief.end")
    room = 60 * minutes - scene.seconds(lead + tail)
    lines, spare = _fill(scene, _running_order(scene, found.stories, with_followed=not named(act)), room)
    if spare > 6 * minutes:
        lead = say("brief.short", time=duration(60 * minutes - spare))
    stories = tuple(dict.fromkeys(line.story for line in lines if line.story))
    listing = Listing(phrase("subject.briefing"), stories, range(len(stories))[:3], len(stories))
    return scene.having(listing=listing).play("read", Track("run", lines), lead, tail)


def _running_order(scene: Scene, top: tuple[Story, ...], with_followed: bool) -> Iterator[tuple[str, Story]]:
    """Followed topics, then unheard main events, then heard ones: one report of each, with its topic if it has one."""
    topics = followed_news(scene) if with_followed else {}
    followed = ((topic, story) for topic in topics for story in islice(unheard(scene, topics[topic]), _PER_TOPIC))
    covered: set[str] = set()
    for topic, story in chain(followed, (("", story) for story in chain(unheard(scene, top), top))):
        if story.id not in covered:
            covered.update(other.id for other in (story, *scene.edition.reports(story)))
            yield topic, story


def _fill(scene: Scene, stories: Iterable[tuple[str, Story]], room: float) -> tuple[Lines, float]:
    """Whole reports while they fit, then shorter ones. Also gives the seconds left over."""
    lines: Lines = ()
    passed_over, current = 0, ""
    for topic, story in stories:
        heading = () if topic == current else say("brief.followed" if topic else "brief.main", topic=topic)
        item = report(story, scene.now)[:_LINES_PER_REPORT]
        cuts = (heading + item[:end] for end in range(len(item), 1, -1))
        if cut := next((cut for cut in cuts if scene.seconds(cut) <= room + _CLOSE_ENOUGH / 2), ()):
            lines, room, current = lines + cut, room - scene.seconds(cut), topic
        passed_over += not cut
        if room < _CLOSE_ENOUGH or passed_over == _TRIES_TO_FILL:
            break
    return lines, room


def keep_reading(scene: Scene, act: Act) -> State:
    track, story = scene.state.track, scene.state.story
    if track and not track.finished and track.kind in ("article", "run", "recording"):
        return resume(scene, act)
    listing = find(scene, act) if named(act) or not scene.state.listing else scene.state.listing
    if not listing.stories:
        return nothing_found(scene, act)
    first = listing.page.start
    rest: Lines = ()
    if track and track.kind != "list" and story in listing.offered:
        first, rest = listing.stories.index(story) + 1, track.lines[track.cursor :]
    lines = rest + tuple(line for story in listing.stories[first:LONGEST] for line in report(story, scene.now))
    if not lines:
        return scene.tell("empty", say("list.no_more"))
    listing = replace(listing, page=listing.page or range(1), reached=len(listing.stories))
    return scene.having(listing=listing).play("read", Track("run", lines), tail=say("list.run_end"))


def play_bulletin(scene: Scene, act: Act) -> State:
    story, path = scene.desk.bulletin(str(act.value("source") or ""))
    recording = replace(say("brief.recording")[0], story=story, recording=Recording(path))
    lead = (headline(story), credit(story, scene.now))
    return scene.having(story=story).play("read", Track("recording", (recording,)), lead)
