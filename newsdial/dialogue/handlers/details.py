"""Questions about what is being read: where, how long, who, when, its link, and how a name is spelt."""

import re
import string
from dataclasses import replace

from rapidfuzz import fuzz

from newsdial.dialogue.effects import CopyLink, FetchArticle, OpenLink, Task, TimeRecording
from newsdial.dialogue.focus import referent
from newsdial.dialogue.nlg import about_story, age, body, day_and_time, duration, headline, outlet_name, say, summary
from newsdial.dialogue.queries import named
from newsdial.dialogue.reply import Action, Line, Lines
from newsdial.dialogue.state import State, Track
from newsdial.dialogue.turn_context import TurnContext
from newsdial.language import word_list
from newsdial.news.links import is_web
from newsdial.news.stories import Story
from newsdial.slu.acts import Act, ActType
from newsdial.text import words

_CAPITALISED = re.compile(r"(?<![\w'’])[A-ZÀ-Þ][\w-]+(?: [A-ZÀ-Þ][\w-]+)*")
_SAME_NAME = 65  # of 100; loose, since a name that needs spelling is seldom recognised exactly
_LONGEST_SPELLING = 60


def where(ctx: TurnContext, act: Act) -> State:
    state = ctx.state
    if state.listing and state.has_heard_a_page:
        page, subject = state.listing.page, state.listing.subject
        return ctx.tell(Action.ANSWER, say("where.on_page", first=page.start + 1, last=page.stop, subject=subject))
    if state.story is None:
        return ctx.tell(Action.ANSWER, say("where.nowhere"))
    lines: Lines = ()
    if state.listing and state.story in state.listing.offered:
        number = state.listing.stories.index(state.story) + 1
        lines += say("where.in_list", number=number, subject=state.listing.subject)
    lines += (replace(headline(state.story), opens=""),)
    return ctx.interject(Action.ANSWER, lines + (_within(state.track) if state.track else ()))


def _within(track: Track) -> Lines:
    if track.kind == "recording" and not track.finished:
        return say("where.in_recording", time=duration(track.seconds))
    if track.kind not in ("summary", "article") or not track.lines:
        return ()
    if track.finished:
        return say(f"where.end_of_{track.kind}")
    starts = [index for index, line in enumerate(track.lines) if line.opens]
    return say(f"where.in_{track.kind}", number=sum(start <= track.cursor for start in starts), count=len(starts))


def length(ctx: TurnContext, story: Story) -> State:
    track = ctx.state.track if story == ctx.state.story else None
    if track and (recording := track.lines[0].recording if track.lines else None):
        if not (result := ctx.result_of(task := TimeRecording(recording.path))):
            return ctx.wait_for(task)
        whole, left = duration(result.seconds), duration(max(result.seconds - track.seconds, 1))
        key = "length.playing" if track.seconds > 0 and not track.finished else "length.recording"
        return ctx.interject(Action.ANSWER, say(key, whole=whole, left=left))
    if track and track.kind in ("article", "run") and not track.finished:
        whole, left = (duration(ctx.seconds(part)) for part in (track.lines, track.lines[track.cursor :]))
        return ctx.interject(Action.ANSWER, say("length.playing", whole=whole, left=left))
    if (paragraphs := ctx.article(story)) is None:
        return ctx.wait_for(FetchArticle(story))
    article = body(story, paragraphs)
    time = duration(ctx.seconds(article or (headline(story), *summary(story))))
    return ctx.interject(Action.ANSWER, say("length.article" if article else "length.summary", time=time))


def who_reported(ctx: TurnContext, story: Story) -> State:
    return ctx.interject(Action.ANSWER, about_story(story, say("story.reported_by", outlet=outlet_name(story.outlet))))


def who_wrote(ctx: TurnContext, story: Story) -> State:
    key = "story.written_by" if story.byline else "story.no_byline"
    lines = say(key, byline=story.byline, outlet=outlet_name(story.outlet))
    return ctx.interject(Action.ANSWER, about_story(story, lines))


def when_reported(ctx: TurnContext, story: Story) -> State:
    day, time = day_and_time(story.published, ctx.now)
    key = "story.reported_at" if story.dated else "story.first_seen"
    lines = say(key, age=age(story.published, ctx.now), day=day, time=time)
    return ctx.interject(Action.ANSWER, about_story(story, lines))


def copy_link(ctx: TurnContext, story: Story) -> State:
    return _with_link(ctx, story, CopyLink(story.link), "link.copied")


def open_link(ctx: TurnContext, story: Story) -> State:
    return _with_link(ctx, story, OpenLink(story.link), "link.opened")


def _with_link(ctx: TurnContext, story: Story, task: Task, done: str) -> State:
    if not is_web(story.link):
        return ctx.interject(Action.EMPTY, say("link.none"))
    return ctx.interject(Action.SET, about_story(story, say(done))) if ctx.result_of(task) else ctx.wait_for(task)


def spell(ctx: TurnContext, act: Act) -> State:
    phonetic = act.type == ActType.SPELL_PHONETIC
    wanted = " ".join(named(act))
    just_spelled = ctx.state.spelled if phonetic and not wanted else ""
    name = (just_spelled or _name_meant(ctx, act) or (wanted if ctx.typed else ""))[:_LONGEST_SPELLING]
    if not words(name):
        return ctx.tell(Action.EMPTY, say("spell.not_found", name=wanted) if wanted else say("spell.no_name"))
    spellings = tuple(_spelling(word, phonetic) for word in words(name))
    ctx, hint = ctx.with_state(spelled=name, halted=True).hint("phonetic" if not phonetic else "resume")
    return ctx.tell(Action.ANSWER, say("spell.opening", name=name) + spellings + hint)


def _name_meant(ctx: TurnContext, act: Act) -> str:
    """The name just read that is most like the one asked for, or the last one read."""
    recent = _recent_names(ctx)
    said = " ".join(slot.words or str(slot.value) for slot in act.slots)
    if not said:
        meant = referent(ctx, act)
        return meant.value if meant else next(iter(recent), "")
    forms = [form for name in recent for form in (name, *name.split())]
    best = max(forms, key=lambda form: _likeness(form, said), default="")
    if _likeness(best, said) >= _SAME_NAME:
        return best
    return next((str(slot.value) for slot in act.slots if slot.name != "topic"), "")


def _likeness(name: str, said: str) -> float:
    return fuzz.ratio("".join(words(name)), "".join(words(said)))


def _recent_names(ctx: TurnContext) -> list[str]:
    """Latest first. A lone capitalised word that opens a sentence is seldom a name, so those come last."""
    track, story = ctx.state.track, ctx.state.story
    lines = ((headline(story),) if story else ()) + (track.lines[: track.cursor + 1] if track else ())
    found = [match for line in lines for match in _CAPITALISED.finditer(line.text)][::-1]
    found.sort(key=lambda match: match.start() == 0 and " " not in match[0])
    outlets = set(ctx.edition.outlets)
    return [match[0].removeprefix("The ") for match in found if match[0] not in outlets]


def _spelling(word: str, phonetic: bool) -> Line:
    letters = [letter for letter in word.upper() if letter.isalnum()]
    if not phonetic:
        return Line(", ".join(letters) + ".", opens="paragraph", letters=True)
    alphabet = dict(zip(string.ascii_uppercase, word_list("speech.alphabet"), strict=False))
    return Line(", ".join(alphabet.get(letter, letter) for letter in letters) + ".", opens="paragraph")
