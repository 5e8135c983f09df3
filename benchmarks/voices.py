"""Each voice's true rate, and how clear it is to Vosk, which stands in for a listener.

Vosk was trained on people talking at ordinary speed, so it is unfair to eSpeak and to very fast speech. The last
column slows the sound to the usual rate first, which shows how much of it survived the hastening.
"""

import json
import random
import string
import tempfile
from pathlib import Path

import numpy as np
import vosk
from rapidfuzz.distance import Levenshtein

from benchmarks import EDITION
from benchmarks.talking.outside import vosk_model
from benchmarks.wording import items
from newsdial.settings import Settings
from newsdial.sound import SPEECH_RATE, Sound
from newsdial.text import words
from newsdial.tts.normalisation import Normaliser
from newsdial.tts.shaping import time_stretched
from newsdial.tts.synthesiser import Synthesiser
from newsdial.tts.voices import seconds_to_say, voice_names

RATES = (120, 175, 300, 450)
SENTENCES = 20


def hear(model: vosk.Model, sound: Sound, *grammar: str) -> tuple[str, ...]:
    recogniser = vosk.KaldiRecognizer(model, SPEECH_RATE, *grammar)
    recogniser.AcceptWaveform((np.pad(sound.at(SPEECH_RATE), 3200) * 30000).astype(np.int16).tobytes())
    return words(json.loads(recogniser.FinalResult())["text"])


def word_error(model: vosk.Model, texts: list[str], sounds: list[Sound]) -> float:
    pairs = zip(map(words, texts), sounds, strict=True)
    return sum(Levenshtein.distance(said, hear(model, sound)) for said, sound in pairs) / len(words(" ".join(texts)))


def row(model: vosk.Model, synthesiser: Synthesiser, texts: list[str], settings: Settings) -> str:
    sounds = [synthesiser.render(text, settings) for text in texts]
    seconds, asked = sum(sound.seconds for sound in sounds), settings.words_per_minute
    rate = 60 * len(words(" ".join(texts))) / seconds
    excess = seconds / sum(seconds_to_say(text, settings) for text in texts) - 1
    slowed = [time_stretched(sound, Settings.words_per_minute / asked) for sound in sounds]
    survived = f"{word_error(model, texts, slowed):.0%}" if asked == max(RATES) else ""
    error = word_error(model, texts, sounds)
    return f"| {settings.voice} | {asked} | {rate:.0f} | {excess:+.1%} | {error:.0%} | {survived} |"


def clear_letters(model: vosk.Model, synthesiser: Synthesiser, voice: str) -> int:
    grammar = json.dumps([*string.ascii_lowercase, "zed"])
    sounds = {
        letter: synthesiser.render(letter, Settings(voice=voice), letters=True) for letter in string.ascii_lowercase
    }
    return sum(" ".join(hear(model, sound, grammar)).replace("zed", "z") == letter for letter, sound in sounds.items())


def main() -> None:
    vosk.SetLogLevel(-1)
    model = vosk.Model(vosk_model())
    with tempfile.TemporaryDirectory() as home, Synthesiser(Path(home)) as synthesiser:
        sentences = sorted(sentence for item in items(EDITION, Path(home)) for sentence in item)
        texts = list(map(Normaliser(Path(home)).spoken, random.Random(0).sample(sentences, SENTENCES)))
        print("| Voice | Words a minute | Measured | Length against estimate | Word error | Slowed again |")
        print("|---|---|---|---|---|---|")
        for settings in (Settings(voice=voice, words_per_minute=rate) for voice in voice_names() for rate in RATES):
            print(row(model, synthesiser, texts, settings), flush=True)
        print("\n| Voice | Letters heard rightly, of 26 |\n|---|---|")
        for voice in voice_names():
            print(f"| {voice} | {clear_letters(model, synthesiser, voice)} |")


if __name__ == "__main__":
    main()
