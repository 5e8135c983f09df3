"""Questions of fact. The answer is quoted from a story, and never composed."""

from dataclasses import replace

from newsdial.dialogue.handlers.lists import find, list_news
from newsdial.dialogue.handlers.reading import article_of
from newsdial.dialogue.passages import credit, full_stopped
from newsdial.dialogue.phrases import say
from newsdial.dialogue.reply import Line
from newsdial.dialogue.scene import Scene
from newsdial.dialogue.state import State
from newsdial.dialogue.subjects import named
from newsdial.news.stories import Quote, Story
from newsdial.slu.acts import Act, Slot


def answer(scene: Scene, act: Act) -> State:
    quote = scene.edition.answer(scene.heard, scene.state.story)
    related = find(scene, act).stories if named(act) and not quote else ()
    quote = quote or _from_article(scene, next(iter(related), scene.state.story))
    if quote is None:
        if related:
            return list_news(scene, replace(act, type="LISTNEWS"), lead=say("answer.unknown"))
        return scene.tell("empty", say("answer.unknown"))
    lines = (
        Line(full_stopped(quote.sentence), quote.story, opens="paragraph"),
        credit(quote.story, scene.now),
        *say("ask.read_on"),
    )
    scene = scene.having(story=quote.story, track=None)
    return scene.offer("answer", lines, Act("WHOLE", (Slot("position", "this"),)))


def _from_article(scene: Scene, story: Story | None) -> Quote | None:
    article = article_of(scene, story) if story else ()
    return scene.edition.answer(scene.heard, story, article) if article else None
