"""A story at its three depths: headline, summary and whole article."""

from collections.abc import Callable

from newsdial.dialogue.handlers.choosing import chosen
from newsdial.dialogue.handlers.lists import list_news
from newsdial.dialogue.passages import body, credit, headline, summary
from newsdial.dialogue.phrases import counted, listed, outlet_name, say
from newsdial.dialogue.scene import Handler, Lines, Scene
from newsdial.dialogue.state import State, Track
from newsdial.dialogue.subjects import TOPIC_SLOTS, values
from newsdial.news.stories import Story
from newsdial.slu.acts import Act, Slot


def on_story(then: Callable[[Scene, Story], State]) -> Handler:
    """A handler that first settles which story is meant."""

    def handler(scene: Scene, act: Act) -> State:
        choice = chosen(scene, act)
        return choice if isinstance(choice, State) else then(*choice)

    return handler


def read_summary(scene: Scene, story: Story, lead: Lines = ()) -> State:
    if not story.summary:
        return read_article(scene, story, lead)
    scene, hint = scene.having(story=story).hint("summary")
    return scene.play("read", Track("summary", summary(story)), lead + _heading(scene, story), hint)


def read_article(scene: Scene, story: Story, lead: Lines = ()) -> State:
    paragraphs = article_of(scene, story)
    just_heard = _depth_heard(scene, story) == "summary"
    scene = scene.having(story=story)
    if not paragraphs:
        return _without_article(scene, story, lead, just_heard)
    lines = body(story, paragraphs)
    said = {line.text for line in summary(story)} if just_heard else set()
    first_new = next((index for index, line in enumerate(lines) if line.text not in said), 0)
    scene, hint = scene.hint("article")
    lead += hint if just_heard else _heading(scene, story) + hint
    return scene.play("read", Track("article", lines, first_new), lead, say("story.end"))


def _without_article(scene: Scene, story: Story, lead: Lines, just_heard: bool) -> State:
    if just_heard:
        return _only_a_summary(scene, story)
    only = say("story.only_summary" if story.summary else "story.only_headline")
    return scene.play("read", Track("summary", summary(story)), lead + _heading(scene, story), only)


def _only_a_summary(scene: Scene, story: Story) -> State:
    if other := next(iter(scene.edition.reports(story)), None):
        lines = say("story.only_summary") + say("ask.other_report", outlet=outlet_name(other.outlet))
        return scene.offer("empty", lines, Act("OTHER_REPORTS", (Slot("source", other.outlet),)))
    return scene.tell("empty", say("story.only_summary"))


def go_deeper(scene: Scene, story: Story) -> State:
    depth = _depth_heard(scene, story)
    if depth == "article" and scene.state.track:
        track = scene.state.track
        return scene.tell("empty", say("story.all_read")) if track.finished else scene.play("read", track)
    return read_article(scene, story) if depth else read_summary(scene, story)


def article_of(scene: Scene, story: Story) -> tuple[str, ...]:
    kept = next((saved.article for saved in scene.state.preferences.saved if saved.story.id == story.id), ())
    return kept or scene.desk.article(story)


def _depth_heard(scene: Scene, story: Story) -> str:
    track = scene.state.track
    if track is None or track.kind == "list" or scene.state.story != story:
        return ""
    return "article" if track.kind == "article" else "summary"


def _heading(scene: Scene, story: Story) -> Lines:
    return headline(story), credit(story, scene.now)


def other_reports(scene: Scene, act: Act) -> State:
    story, outlet = scene.state.story, act.value("source")
    if story is None or values(act, TOPIC_SLOTS):
        return list_news(scene, Act("LISTNEWS", act.slots))
    if outlet == story.outlet:
        return read_summary(scene, story)
    reports = scene.edition.reports(story)
    wanted = [report for report in reports if outlet in (None, report.outlet)]
    if not wanted:
        lines = say("reports.not_from", outlet=outlet_name(str(outlet))) if outlet else say("reports.none")
        return scene.tell("empty", lines + (_also_covered(reports) if reports else ()))
    # Asking again moves on: other outlets before this one, and unheard reports before heard ones.
    report = min(wanted, key=lambda report: (report.id in scene.state.heard, report.outlet == story.outlet))
    first_time = not outlet and scene.state.heard.isdisjoint(report.id for report in reports)
    return read_summary(scene, report, _also_covered(reports) if first_time else ())


def _also_covered(reports: tuple[Story, ...]) -> Lines:
    outlets = list(dict.fromkeys(outlet_name(report.outlet) for report in reports))
    return say("reports.others", reports=counted(len(reports), "report"), outlets=listed(outlets))
