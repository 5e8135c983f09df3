"""Takes each turn of a batch again, from the state that it was first taken in: typed, or spoken in a quiet room."""

import argparse
import json
from pathlib import Path

from benchmarks.conversation.dialogues import before, turns_in, unlabelled
from benchmarks.hearing.speech import ROOMS, VOICES, spoken
from benchmarks.talking.outside import vosk_model
from newsdial.asr.hypotheses import Recognition
from newsdial.conversation.news_recogniser import NewsRecogniser


def replay(folder: Path, way: str) -> None:
    recogniser, adapted = NewsRecogniser.load(Path(vosk_model())), False
    with (folder / f"{way}.jsonl").open("w", encoding="utf-8") as file:
        for number, record in enumerate(turns_in(folder)):
            text = unlabelled(record["turn"])
            with before(folder, record) as conversation:
                recognition = Recognition.typed(text)
                if way == "spoken":
                    recogniser, adapted = recogniser if adapted else recogniser.adapted(conversation.news.edition), True
                    sound = spoken(text, VOICES[number % len(VOICES)], ROOMS["quiet"])
                    recognition = recogniser.recognise(sound, conversation.context)
                reply = conversation.record(conversation.answer(recognition))
            print(json.dumps(record | {"reply": reply}), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("way", choices=("typed", "spoken"))
    parser.add_argument("folders", type=Path, nargs="+", help="each gets typed.jsonl or spoken.jsonl")
    args = parser.parse_args()
    for folder in args.folders:
        replay(folder, args.way)


if __name__ == "__main__":
    main()
