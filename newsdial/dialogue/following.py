"""News on followed topics, mentioned once, at a natural pause."""

from collections.abc import Mapping
from functools import lru_cache

from newsdial.dialogue.phrases import listed, say
from newsdial.dialogue.scene import Lines, Scene
from newsdial.names import known_names
from newsdial.news.edition.edition import Edition
from newsdial.news.stories import Query, Story

_ENOUGH = 20


def news_on(scene: Scene, subject: str) -> tuple[Story, ...]:
    """Stories on a topic, in a genre or from an outlet."""
    return _search(scene.edition, subject, scene.state.preferences.muted)


def followed_news(scene: Scene) -> Mapping[str, tuple[Story, ...]]:
    return _search_all(scene.edition, scene.state.preferences.followed, scene.state.preferences.muted)


@lru_cache(maxsize=1)  # asked at every pause, but the answer changes only with the edition
def _search_all(edition: Edition, followed: tuple[str, ...], muted: tuple[str, ...]) -> dict[str, tuple[Story, ...]]:
    return {subject: _search(edition, subject, muted) for subject in followed}


def _search(edition: Edition, subject: str, muted: tuple[str, ...]) -> tuple[Story, ...]:
    if subject in edition.outlets:
        return edition.search(Query(outlet=subject, exclude=muted), _ENOUGH).stories
    if any(subject == genre.value for genre in known_names("GENRE")):
        return edition.search(Query(genre=subject, exclude=muted), _ENOUGH).stories
    return edition.search(Query((subject,), exclude=muted), _ENOUGH).stories


def mention(scene: Scene) -> tuple[Scene, Lines]:
    """Names the followed topics whose leading story has been neither heard nor mentioned."""
    known = scene.state.heard | scene.state.mentioned
    news = {topic: stories for topic, stories in followed_news(scene).items() if stories and stories[0].id not in known}
    if not news:
        return scene, ()
    mentioned = scene.state.mentioned | {story.id for stories in news.values() for story in stories}
    return scene.having(mentioned=mentioned), say("follow.news", topics=listed(list(news)))
