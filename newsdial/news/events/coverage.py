"""How the stories of one edition stand to each other, and what each is worth."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np

from newsdial.news.events import ranking, timeline
from newsdial.news.events.tolls import highest, tolls
from newsdial.news.search.relevance import RelevanceScorer
from newsdial.news.search.story_index import Mask, Rows, Scores, StoryIndex
from newsdial.news.stories import Answer, Story
from newsdial.sentences import split_sentences

# Set by hand on the tuning week of benchmarks.storylines.
_BY_WORDS = 0.5  # in a report's relevance, beside its cosine with the topic
_DESCRIBES = 0.75  # so relevant a report is meant, though it lacks one of the listener's words
_NO_WORD = 0.8  # what is left of its membership if it has none of them, or lacks a name
_ITS_STORYLINE = 0.3  # in its membership, beside its cosine with a story
_SAME_TOLL = 0.6  # a cosine; a storyline such as a pandemic has many tolls


@dataclass(frozen=True)
class Standing:
    """A story's place in the news. The defaults are for one that has left the edition."""

    plainness: float = 1.0  # these two are its appraisal
    importance: float = 0.0
    worth: float = 0.0  # of its event, from 0 to 1
    storyline: int = -1
    outlets: int = 1  # that have its storyline
    is_overtaken: bool = False  # another report has a higher toll


class Coverage:
    """Ranks as at the time when it is first asked: stories age alike, so their order holds. Safe on several threads."""

    def __init__(self, index: StoryIndex, scorer: RelevanceScorer, now: Callable[[], datetime]) -> None:
        self._index, self._scorer, self._now = index, scorer, now

    @cached_property
    def worth(self) -> Scores:
        return ranking.prominence(self._index, self._now())

    @cached_property
    def claim(self) -> Scores:
        return ranking.claim_to_lead(self._index, self._now())

    @cached_property
    def _outlets(self) -> Rows:
        """How many have each storyline."""
        return np.bincount(np.unique([self._index.storylines, self._index.outlets], axis=1)[0])

    def standing(self, story: Story) -> Standing:
        index = self._index
        if (row := index.row_of.get(story.id)) is None:
            return Standing()
        appraisal = float(index.plainness[row]), float(index.importance[row])
        storyline = int(index.storylines[row])
        outlets = int(self._outlets[storyline])
        return Standing(*appraisal, float(self.worth[row]), storyline, outlets, bool(index.overtaken[row]))

    def event(self, story: Story) -> tuple[Story, ...]:
        """The other reports of its event, the fittest to lead first."""
        rows = self._sharing(self._index.events, story)
        others = map(self._index.story, rows[np.argsort(-self.claim[rows], kind="stable")])
        return tuple(other for other in others if other.id != story.id)

    def storyline(self, story: Story) -> tuple[Story, ...]:
        """Every report of its running story, those of the worthiest events first."""
        rows = self._sharing(self._index.storylines, story)
        return tuple(map(self._index.story, rows[np.argsort(-(self.worth * self.claim)[rows], kind="stable")]))

    def latest_tolls(self, story: Story) -> dict[str, int]:
        """The highest figures in its storyline, if any of its own has been overtaken."""
        if not self.standing(story).is_overtaken:
            return {}
        return highest(map(self._index.text, self._sharing(self._index.storylines, story)))

    def with_latest_toll(self, answer: Answer, fates: Collection[str], focus: Story | None = None) -> Answer:
        """The answer, or a sentence from a report much like its own whose toll has risen since.

        With no answer, the reports that are much like the focus are searched for any toll.
        """
        index, embeddings = self._index, self._scorer.embeddings()
        story = answer.story if answer.sentence else focus
        told = tolls(answer.sentence) if answer.sentence else dict.fromkeys(fates, 0)
        if not (fates and story and embeddings and story.id in index.row_of):
            return answer
        rows = self._sharing(index.storylines, story)
        alike = map(index.story, rows[embeddings.cosines(index.row_of[story.id], rows.tolist()) >= _SAME_TOLL])
        risen = (
            (toll, Answer(sentence, report, str(toll)))
            for report in alike
            if report.published >= story.published or not answer.sentence
            for sentence in (report.title, *split_sentences(report.summary))
            for fate, toll in tolls(sentence).items()
            if fate in fates and toll > told.get(fate, toll)
        )
        return max(risen, key=lambda found: found[0], default=(0, answer))[1]

    def timeline_of(self, story: Story) -> tuple[Story, ...]:
        """Of its own storyline, keeping to the part that is like it."""
        index, embeddings = self._index, self._scorer.embeddings()
        if (row := index.row_of.get(story.id)) is None:
            return (story,)
        likeness = embeddings.likeness([row]) if embeddings and embeddings.known[row] else 1
        return self._timeline((index.storylines == index.storylines[row]) * np.minimum(_ITS_STORYLINE + likeness, 1))

    def timeline_on(self, topics: Sequence[str], within: Mask) -> tuple[Story, ...]:
        """Of the running story that the topics most likely mean. Empty if no story is about them."""
        index, embeddings = self._index, self._scorer.embeddings()
        within = within & ranking.believably_dated(index, self._now())
        found = self._scorer.relevance(topics, within)
        relevance = _BY_WORDS * found.by_words + (embeddings.closeness(" ".join(found.topics)) if embeddings else 0)
        if not (about := found.about | (found.has_names & (relevance >= _DESCRIBES))).any():
            return ()
        current = 1 - ranking.staleness(index, self._now())
        members = timeline.membership(index, embeddings, about, relevance, current)
        return self._timeline(
            within * members * np.where(found.has_names & (about | (found.by_words > 0)), 1, _NO_WORD)
        )

    def _timeline(self, members: Scores) -> tuple[Story, ...]:
        return tuple(map(self._index.story, timeline.timeline(self._index, self._scorer.embeddings(), members)))

    def _sharing(self, groups: Rows, story: Story) -> Rows:
        row = self._index.row_of.get(story.id)
        return np.array([], np.intp) if row is None else np.flatnonzero(groups == groups[row])
