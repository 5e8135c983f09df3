"""Lets a writer hold several dialogues at once, and records them. Each line of input is one turn:

LISTENER :: TURN                            for training, with TURN labelled as in LABELS.md
LISTENER :: KIND :: EXPECTATION :: TURN     for a fresh batch
LISTENER :: @next-day                       they close newsdial, and open it a day later
"""

import argparse
import json
import shutil
import sys
from collections import Counter
from pathlib import Path

from benchmarks.conversation.dialogues import NEXT_DAY, resumed, turns_in, unlabelled
from newsdial.asr.hypotheses import Recognition

_SHOWN = 900  # characters of a reply


def take_turn(folder: Path, edition: Path, line: str) -> None:
    listener, *notes, turn = (field.strip() for field in line.split("::"))
    with resumed(folder / listener, edition, afresh=turn == NEXT_DAY) as conversation:
        if turn == NEXT_DAY:
            return
        name = f"{listener}.{len(list(folder.glob(f'before/{listener}.*'))) + 1}"
        shutil.copytree(conversation.home, folder / "before" / name, symlinks=True)
        record = {"id": name, "edition": str(edition), "moment": conversation.context.moment, "notes": notes}
        reply = conversation.record(conversation.answer(Recognition.typed(unlabelled(turn))))
    print(f"{listener}: {' '.join(reply['say'].split())[:_SHOWN] or '(silence)'}")
    with (folder / "turns.jsonl").open("a", encoding="utf-8") as file:
        print(json.dumps(record | {"turn": turn, "reply": reply}), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="for the record and the listeners' homes")
    parser.add_argument("edition", type=Path, help="a folder of feeds, named for its time")
    args = parser.parse_args()
    for line in filter(str.strip, sys.stdin):
        take_turn(args.folder, args.edition.resolve(), line)
    turns = turns_in(args.folder)
    print(f"({len(turns)} turns so far)", *Counter(turn["notes"][0] for turn in turns if turn["notes"]).items())


if __name__ == "__main__":
    main()
