"""Words whose sound depends on their sense, respelled where the words beside them tell which sense is meant."""

from newsdial.language import word_table
from newsdial.tts.normalisation.rules import Saying, any_of, in_turn


def _rules(table: str, pattern: str) -> list[tuple[str, Saying]]:
    rows = (row.split("/") + clues.split() for row, clues in word_table(table).items())
    return [
        (pattern.format(word=word, clue=any_of(clue.replace("_", " ") for clue in clues)), said)
        for word, said, *clues in rows
    ]


worded = in_turn(
    *_rules("normalisation.homographs_before", r"(?i)\b{word}(?=[ -]{clue}\b)"),
    *(
        (pattern, rf"\1{said}")
        for pattern, said in _rules("normalisation.homographs_after", r"(?i)(\b{clue} ){word}\b")
    ),
)
