"""Carries the lasting parts of the dialogue's state to where each lives: memory, settings and subscriptions."""

from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

from newsdial.conversation.memory import Memory
from newsdial.dialogue.state import Preferences, State
from newsdial.errors import Problem
from newsdial.news.newsroom import Newsroom
from newsdial.settings import Settings, SettingsFile


class Keeper:
    def __init__(self, home: Path, newsroom: Newsroom) -> None:
        self._newsroom = newsroom
        self._notices: list[str] = []
        self._failing = False
        self._settings = SettingsFile(home / "settings.toml")
        # The sample has a memory of its own, so that a made-up story never turns up among real ones.
        self._memory = Memory(
            home / ("sample-listener.sqlite" if newsroom.is_sample else "listener.sqlite"), self._notices.append
        )

    def close(self) -> None:
        self._memory.close()

    def notices(self) -> list[str]:
        notices = self._notices[:]
        self._notices.clear()
        return notices

    def recall(self) -> State:
        state = self._memory.recall()
        outlets = tuple(self._newsroom.subscribed())
        return replace(state, preferences=replace(state.preferences, settings=self._read_settings(), outlets=outlets))

    def keep(self, old: State, new: State, now: datetime) -> None:
        """Raises if something that the listener asked for cannot be kept. Losing the rest does not stop the news."""
        try:
            self._keep_elsewhere(old.preferences, new.preferences)
            self._memory.keep(old, new, now)
            if not self._memory.lasts and _lists(old.preferences) != _lists(new.preferences):
                self._notices.append("I can keep this change only until I close.")
        except Problem as problem:
            if _lists(old.preferences) != _lists(new.preferences):
                raise
            if not self._failing:
                self._notices.append(f"{problem} I will carry on, but may not remember this next time.")
            self._failing = True

    def _read_settings(self) -> Settings:
        try:
            return self._settings.read()
        except Problem as problem:
            self._notices.append(f"{problem} Until then I will use my usual settings.")
            return Settings()

    def _keep_elsewhere(self, old: Preferences, new: Preferences) -> None:
        if old.settings != new.settings:
            self._settings.change(**dict(asdict(new.settings).items() - asdict(old.settings).items()))
        for outlet in set(new.outlets) - set(old.outlets):
            self._newsroom.subscribe(outlet)
        for outlet in set(old.outlets) - set(new.outlets):
            self._newsroom.unsubscribe(outlet)


def _lists(preferences: Preferences) -> tuple[object, ...]:
    return preferences.followed, preferences.muted, preferences.saved, preferences.outlets
