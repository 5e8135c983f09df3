"""Questions about what is being read: where, how long, who, when, and how a name is spelt."""

import re
import string
from dataclasses import replace

from rapidfuzz import fuzz

from newsdial.dialogue.handlers.reading import article_of
from newsdial.dialogue.passages import body, headline, summary
from newsdial.dialogue.phrases import age, duration, outlet_name, phrase, say
from newsdial.dialogue.reply import Line
from newsdial.dialogue.scene import Lines, Scene
from newsdial.dialogue.state import State, Track
from newsdial.dialogue.subjects import named
from newsdial.news.stories import Story
from newsdial.slu.acts import Act
from newsdial.text import words

_CAPITALISED = re.compile(r"(?<![\w'’])[A-ZÀ-Þ][\w-]+(?: [A-ZÀ-Þ][\w-]+)*")
_SAME_NAME = 65  # of 100; loose, since a name that needs spelling is seldom recognised exactly
_LONGEST_SPELLING = 60


def where(scene: Scene, act: Act) -> State:
    state = scene.state
    if state.track is None or state.story is None:
        return scene.tell("answer", say("where.nowhere"))
    lines: Lines = ()
    if state.listing and state.story in state.listing.offered:
        number = state.listing.stories.index(state.story) + 1
        lines += say("where.in_list", number=number, subject=state.listing.subject)
    lines += (replace(headline(state.story), opens=""),)
    return scene.interject("answer", lines + _within(state.track))


def _within(track: Track) -> Lines:
    if track.kind == "recording" and not track.finished:
        return say("where.in_recording", time=duration(track.seconds))
    if track.kind not in ("summary", "article") or not track.lines:
        return ()
    if track.finished:
        return say(f"where.end_of_{track.kind}")
    starts = [index for index, line in enumerate(track.lines) if line.opens]
    return say(f"where.in_{track.kind}", number=sum(start <= track.cursor for start in starts), count=len(starts))


def length(scene: Scene, story: Story) -> State:
    track = scene.state.track
    if track and track.kind in ("article", "run") and not track.finished:
        whole, left = (duration(scene.seconds(part)) for part in (track.lines, track.lines[track.cursor :]))
        return scene.interject("answer", say("length.playing", whole=whole, left=left))
    article = body(story, article_of(scene, story))
    time = duration(scene.seconds(article or (headline(story), *summary(story))))
    return scene.interject("answer", say("length.article" if article else "length.summary", time=time))


def who_reported(scene: Scene, story: Story) -> State:
    return scene.interject("answer", _on(story, say("story.reported_by", outlet=outlet_name(story.outlet))))


def when_reported(scene: Scene, story: Story) -> State:
    then = story.published.astimezone(scene.now.tzinfo)
    day = f"{then:%A} {then.day} {then:%B}" + (f" {then.year}" if then.year != scene.now.year else "")
    time = f"{then.hour % 12 or 12}:{then:%M} {'am' if then.hour < 12 else 'pm'}"
    key = "story.reported_at" if story.dated else "story.first_seen"
    return scene.interject("answer", _on(story, say(key, age=age(then, scene.now), day=day, time=time)))


def _on(story: Story, lines: Lines) -> Lines:
    return tuple(replace(line, story=story) for line in lines)


def spell(scene: Scene, act: Act) -> State:
    phonetic = act.type == "SPELL_PHONETIC"
    wanted = " ".join(named(act))
    just_spelled = scene.state.spelled if phonetic and not wanted else ""
    name = (just_spelled or _name_meant(scene, act) or (wanted if scene.typed else ""))[:_LONGEST_SPELLING]
    if not words(name):
        return scene.tell("empty", say("spell.not_found", name=wanted) if wanted else say("spell.no_name"))
    spellings = tuple(_spelling(word, phonetic) for word in words(name))
    scene, hint = scene.having(spelled=name, halted=True).hint("phonetic" if not phonetic else "resume")
    return scene.tell("answer", say("spell.opening", name=name) + spellings + hint)


def _name_meant(scene: Scene, act: Act) -> str:
    """The name just read that is most like the one asked for, or the last one read."""
    recent = _recent_names(scene)
    said = " ".join(slot.words or str(slot.value) for slot in act.slots)
    if not said:
        return next(iter(recent), "")
    forms = [form for name in recent for form in (name, *name.split())]
    best = max(forms, key=lambda form: _likeness(form, said), default="")
    if _likeness(best, said) >= _SAME_NAME:
        return best
    return next((str(slot.value) for slot in act.slots if slot.name != "topic"), "")


def _likeness(name: str, said: str) -> float:
    return fuzz.ratio("".join(words(name)), "".join(words(said)))


def _recent_names(scene: Scene) -> list[str]:
    """Latest first. A lone capitalised word that opens a sentence is seldom a name, so those come last."""
    track, story = scene.state.track, scene.state.story
    lines = ((headline(story),) if story else ()) + (track.lines[: track.cursor + 1] if track else ())
    found = [match for line in lines for match in _CAPITALISED.finditer(line.text)][::-1]
    found.sort(key=lambda match: match.start() == 0 and " " not in match[0])
    outlets = set(scene.edition.outlets)
    return [match[0].removeprefix("The ") for match in found if match[0] not in outlets]


def _spelling(word: str, phonetic: bool) -> Line:
    letters = [letter for letter in word.upper() if letter.isalnum()]
    if not phonetic:
        return Line(", ".join(letters) + ".", opens="paragraph", letters=True)
    alphabet = dict(zip(string.ascii_uppercase, phrase("spell.alphabet").split(), strict=False))
    return Line(", ".join(alphabet.get(letter, letter) for letter in letters) + ".", opens="paragraph")
