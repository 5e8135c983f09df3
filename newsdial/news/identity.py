"""Whether an item is a story that is already known. GUIDs and headlines both change, and stories may share a page."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from newsdial.news import links
from newsdial.news.search.terms import content_terms, figures, proper_terms
from newsdial.news.stories import Item

_REWRITE = 0.5  # the share of its words that a headline keeps when it is rewritten; set by hand


class Known(NamedTuple):
    id: str
    mark: str
    title: str


def story_ids(items: Sequence[Item], known_at: Callable[[str], list[Known]]) -> Iterator[str]:
    """For the items of one feed. Each must be stored before the next is asked for.

    The first story at a page has the page's id, so that it is the same in every store.
    """
    titles, marks = ({(item.page, getattr(item, field)) for item in items} for field in ("title", "mark"))
    for item in items:
        known = known_at(item.page)
        same = (story for story in known if story.title == item.title or story.mark == item.mark)
        gone = (s for s in known if (item.page, s.title) not in titles and (item.page, s.mark) not in marks)
        rewritten = (story for story in gone if not story.mark or _overlap(story.title, item.title) >= _REWRITE)
        if story := next(same, None) or next(rewritten, None):
            yield story.id
        else:
            yield links.story_id(item.page, item.mark, item.title) if known else item.page


def has_moved_on(heard: str, title: str) -> bool:
    """Whether a story's headline now tells what the one that was heard did not."""
    if heard in ("", title):
        return False
    said = content_terms(heard)
    swaps_a_name = bool(proper_terms(title) - said and proper_terms(heard) - content_terms(title))
    return swaps_a_name or bool(figures(title) - figures(heard)) or _overlap(heard, title) < _REWRITE / 2


def _overlap(one: str, other: str) -> float:
    first, second = content_terms(one), content_terms(other)
    return len(first & second) / max(min(len(first), len(second)), 1)
