"""What is remembered about the listener between runs. Only changes are written, so two instances can share it."""

import json
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from newsdial.database import erase_deleted, is_lasting, open_store
from newsdial.dialogue.queries import Visit
from newsdial.dialogue.reply import Line, Recording
from newsdial.dialogue.state import Preferences, Saved, State, Track
from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.news.newsroom import Newsroom
from newsdial.news.stories import Story
from newsdial.settings import Settings, SettingsFile

MIGRATIONS = (
    """
    CREATE TABLE topics (list TEXT NOT NULL, topic TEXT NOT NULL, UNIQUE (list, topic));
    CREATE TABLE saved (id TEXT UNIQUE NOT NULL, story TEXT NOT NULL, article TEXT NOT NULL);
    CREATE TABLE heard (id TEXT PRIMARY KEY, time REAL NOT NULL) WITHOUT ROWID;
    CREATE TABLE hints (name TEXT PRIMARY KEY, given INTEGER NOT NULL);
    CREATE TABLE bookmark (only INTEGER PRIMARY KEY CHECK (only = 1), story TEXT NOT NULL, track TEXT NOT NULL)
    """,
    "CREATE TABLE history (id TEXT PRIMARY KEY, story TEXT NOT NULL, time TEXT NOT NULL)",
    "ALTER TABLE heard ADD COLUMN title TEXT NOT NULL DEFAULT ''",
)
_HEARD_KEPT = timedelta(days=45)  # longer than any story is offered


class ListenerDatabase:
    """Topics, saved stories, what was heard, hints and the bookmark, in SQLite. For use on one thread at a time."""

    def __init__(self, path: Path, notify: Callable[[str], None]) -> None:
        self._store = open_store(path, MIGRATIONS, notify)
        self._store.execute("PRAGMA wal_autocheckpoint = 50")  # pages; the usual log would dwarf so small a store
        self.lasts = is_lasting(self._store)
        self._data_version: int | None = None

    def close(self) -> None:
        self._store.close()

    def has_changed(self) -> bool:
        """Whether another connection has written since this was last asked. True the first time."""
        last, self._data_version = self._data_version, self._store.execute("PRAGMA data_version").fetchone()[0]
        return bool(last != self._data_version)

    def recall(self) -> State:
        rows = self._store.execute
        followed, muted = (
            tuple(topic for (topic,) in rows("SELECT topic FROM topics WHERE list = ? ORDER BY rowid", [name]))
            for name in ("followed", "muted")
        )
        saved = tuple(
            Saved(_story_from(story), tuple(article.splitlines()))
            for story, article in rows("SELECT story, article FROM saved ORDER BY rowid")
        )
        bookmark = rows("SELECT story, track FROM bookmark").fetchone()
        return State(
            Preferences(followed=followed, muted=muted, saved=saved),
            heard=dict(rows("SELECT id, title FROM heard")),
            history=tuple(
                Visit(_story_from(story), datetime.fromisoformat(time))
                for story, time in rows("SELECT story, time FROM history ORDER BY rowid DESC")
            ),
            bookmark=bookmark and _track_from(*bookmark),
            hints=dict(rows("SELECT name, given FROM hints")),
        )

    def keep(self, old: State, new: State, now: datetime) -> None:
        """Writes the difference, all or nothing."""
        try:
            with self._store:
                self._keep_preferences(old.preferences, new.preferences)
                self._keep_heard(old.heard, new.heard, now)
                self._keep_history(old.history, new.history)
                self._keep_bookmark(old.bookmark, new.bookmark)
                for hint in new.hints.items() - old.hints.items():
                    self._store.execute("REPLACE INTO hints VALUES (?, ?)", hint)
            if old.heard and not new.heard:
                erase_deleted(self._store)
        except sqlite3.Error as error:
            raise Problem(phrase("profile.cannot_save", cause=error)) from error

    def _keep_preferences(self, old: Preferences, new: Preferences) -> None:
        write = self._store.execute
        for name, before, after in (("followed", old.followed, new.followed), ("muted", old.muted, new.muted)):
            for topic in set(before) - set(after):
                write("DELETE FROM topics WHERE list = ? AND topic = ?", (name, topic))
            for topic in (topic for topic in after if topic not in before):
                write("REPLACE INTO topics VALUES (?, ?)", (name, topic))
        if old.saved is not new.saved:
            for kept in set(old.saved) - set(new.saved):
                write("DELETE FROM saved WHERE id = ?", [kept.story.id])
            articles = {kept.story.id: kept.article for kept in old.saved}
            for kept in (kept for kept in new.saved if articles.get(kept.story.id) != kept.article):
                upsert = "INSERT INTO saved VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET article = excluded.article"
                write(upsert, (kept.story.id, _json(kept.story), "\n".join(kept.article)))

    def _keep_heard(self, old: Mapping[str, str], new: Mapping[str, str], now: datetime) -> None:
        if old is new:
            return
        self._store.executemany("DELETE FROM heard WHERE id = ?", ([story] for story in old.keys() - new.keys()))
        rows = ((story, now.timestamp(), title) for story, title in new.items() - old.items())
        self._store.executemany("REPLACE INTO heard VALUES (?, ?, ?)", rows)
        self._store.execute("DELETE FROM heard WHERE time < ?", [(now - _HEARD_KEPT).timestamp()])

    def _keep_history(self, old: tuple[Visit, ...], new: tuple[Visit, ...]) -> None:
        if old is new:
            return
        self._store.executemany("DELETE FROM history WHERE id = ?", ([gone.story.id] for gone in set(old) - set(new)))
        known = set(old)
        rows = (
            (visit.story.id, _json(visit.story), visit.time.isoformat()) for visit in new[::-1] if visit not in known
        )
        self._store.executemany("REPLACE INTO history VALUES (?, ?, ?)", rows)

    def _keep_bookmark(self, old: Track | None, new: Track | None) -> None:
        if new == old:
            return
        self._store.execute("DELETE FROM bookmark")
        if new and (story := new.lines[0].story):
            lines = [(line.text, line.opens, line.recording and str(line.recording.path)) for line in new.lines]
            track = json.dumps({"kind": new.kind, "lines": lines, "cursor": new.cursor, "seconds": new.seconds})
            self._store.execute("INSERT INTO bookmark VALUES (1, ?, ?)", (_json(story), track))


def _json(story: Story) -> str:
    return json.dumps(asdict(story), default=datetime.isoformat)


def _story_from(text: str) -> Story:
    fields: dict[str, Any] = json.loads(text)
    return Story(published=datetime.fromisoformat(fields.pop("published")), **fields)


def _track_from(story_text: str, track_text: str) -> Track | None:
    story, track = _story_from(story_text), json.loads(track_text)
    lines = tuple(
        Line(text, story, opens, recording=Recording(Path(path)) if path else None)
        for text, opens, path in track["lines"]
    )
    if any(line.recording and not line.recording.path.exists() for line in lines):
        return None
    return Track(track["kind"], lines, track["cursor"], track["seconds"])


class ProfileStore:
    """Keeps the lasting parts of the dialogue's state: in the listener's database, the settings and the subscriptions.

    Only differences are written, and `synced` reads those of others, so several instances can share a home.
    """

    def __init__(self, home: Path, newsroom: Newsroom) -> None:
        self._newsroom, self._notify = newsroom, newsroom.notices.add
        self._settings = SettingsFile(home / "settings.toml")
        self._settings_read: tuple[int, ...] | None = None  # the file's signature then
        # The sample has a database of its own, so that a made-up story never turns up among real ones.
        name = "sample-listener.sqlite" if newsroom.is_sample else "listener.sqlite"
        self._database = ListenerDatabase(home / name, self._notify)

    def close(self) -> None:
        self._database.close()

    def synced(self, state: State) -> State:
        """With whatever has been stored since the last call by anyone else. The same object if nothing has."""
        stored = state
        if self._database.has_changed():
            kept = self._database.recall()
            stored = replace(
                state,
                preferences=kept.preferences,
                heard=kept.heard,
                history=kept.history,
                bookmark=kept.bookmark,
                hints=kept.hints,
            )
        settings, outlets = self._read_settings(state.preferences.settings), self._newsroom.subscribed()
        if (
            stored is state
            and settings == state.preferences.settings
            and set(outlets) == set(state.preferences.outlets)
        ):
            return state
        return replace(stored, preferences=replace(stored.preferences, settings=settings, outlets=outlets))

    def keep(self, old: State, new: State, now: datetime) -> None:
        """Raises if something that the listener asked for cannot be kept. Losing the rest does not stop the news."""
        try:
            self._keep_elsewhere(old.preferences, new.preferences)
            self._database.keep(old, new, now)
        except Problem as problem:
            if _lists(old.preferences) != _lists(new.preferences):
                raise
            self._notify(phrase("profile.carry_on", problem=problem))

    def will_lose(self, old: State, new: State) -> bool:
        """Whether the change is kept only in memory."""
        return not self._database.lasts and _lists(old.preferences) != _lists(new.preferences)

    def _read_settings(self, current: Settings) -> Settings:
        if (signature := self._settings.signature()) == self._settings_read:
            return current
        self._settings_read = signature
        try:
            return self._settings.read()
        except Problem as problem:
            self._notify(phrase("profile.usual_settings", problem=problem))
            return current

    def _keep_elsewhere(self, old: Preferences, new: Preferences) -> None:
        if old.settings != new.settings:
            self._settings.change(**dict(asdict(new.settings).items() - asdict(old.settings).items()))
        for outlet in set(new.outlets) - set(old.outlets):
            self._newsroom.subscribe(outlet)
        for outlet in set(old.outlets) - set(new.outlets):
            self._newsroom.unsubscribe(outlet)


def _lists(preferences: Preferences) -> tuple[object, ...]:
    return preferences.followed, preferences.muted, preferences.saved, preferences.outlets
