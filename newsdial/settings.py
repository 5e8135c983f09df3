"""The listener's settings, in one TOML file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    voice: str = ""  # empty for the best one installed
    words_per_minute: int = 175
    volume: int = 7  # 1 to 10
    pause: float = 1.0  # scales the silence between sentences and stories
    patience: float = 1.0  # scales the wait for the rest of a request
    list_length: int = 3
    earcons: bool = True
    wake_phrase: str = "hello news"
    push_to_talk: bool = False
    microphone: str = ""  # part of a device's name; empty for the system's choice
    loudspeaker: str = ""
