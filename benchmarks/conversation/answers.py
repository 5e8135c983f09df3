"""Fits the weights by which the reader's signs become a chance, to the questions of some dialogues.

`sheet` writes each question with its candidate sentences. In answers.txt, a labeller gives each question's id and the
numbers of the sentences that answer it, if any.
"""

import argparse
import pickle
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.conversation.dialogues import before, notes_in, turns_in, unlabelled
from newsdial.asr.hypotheses import Recognition
from newsdial.dialogue.effects import FindAnswer
from newsdial.news.qa.reader import Signs, load_reader
from newsdial.news.qa.retrieval import Passage
from newsdial.news.stories import Inquiry
from newsdial.slu.acts import ActType


class Case(NamedTuple):
    name: str
    inquiry: Inquiry
    passages: list[Passage]

    @property
    def sentences(self) -> list[str]:
        return list(dict.fromkeys(sentence for passage in self.passages for sentence in passage.sentences))


def cases(folder: Path) -> Iterator[Case]:
    for record in turns_in(folder):
        if record["reply"]["act"] == ActType.ASK:
            with before(folder, record) as conversation:
                wait = conversation.plan(Recognition.typed(unlabelled(record["turn"]))).after.wait
                if wait and isinstance(wait.task, FindAnswer):
                    yield Case(record["id"], wait.task.inquiry, wait.task.edition.passages(wait.task.inquiry))


def write_sheet(folder: Path) -> None:
    found, lines = list(cases(folder)), []
    for case in (case for case in found if case.passages):
        heard = [case.inquiry.story] if case.inquiry.story else case.inquiry.nearby
        lines.append(f"\n{case.name} AFTER: {' / '.join(story.title for story in heard)}\nQ: {case.inquiry.question}")
        lines += [f" {number} {sentence}" for number, sentence in enumerate(case.sentences, 1)]
    (folder / "questions.txt").write_text("\n".join(lines), "utf-8")
    (folder / "questions.pickle").write_bytes(pickle.dumps(found))


def labelled(folders: Sequence[Path]) -> Iterator[tuple[Case, set[str]]]:
    for folder in folders:
        notes = notes_in(folder / "answers.txt")
        for case in pickle.loads((folder / "questions.pickle").read_bytes()):
            if case.name in notes:
                yield case, {case.sentences[int(number) - 1] for number in re.findall(r"\d+", notes[case.name])}


def fit(folders: Sequence[Path]) -> None:
    reader, cases = load_reader(), list(labelled(folders))
    found = [
        (candidate.signs, candidate.sentence in answers)
        for case, answers in cases
        for passage in case.passages
        for candidate in reader.candidates(case.inquiry, passage)
    ]
    signs, answers_it = zip(*found, strict=True)
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(np.array(signs), answers_it)
    answerable = sum(bool(answers) for _, answers in cases)
    print(f"{Signs(*model.coef_[0].round(2).tolist())}  # from {len(cases)} questions, {answerable} answerable")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("sheet", "fit"))
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    if args.step == "fit":
        fit(args.folders)
    for folder in args.folders if args.step == "sheet" else ():
        write_sheet(folder)


if __name__ == "__main__":
    main()
