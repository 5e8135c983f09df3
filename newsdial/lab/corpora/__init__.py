"""Reads a corpus, telling which it is by its files."""

from pathlib import Path
from zlib import error as BadCompression

from newsdial.errors import Problem
from newsdial.lab.corpora import atis, dstc2, news
from newsdial.lab.corpus import Corpus
from newsdial.language import GRAMMARS


def read_corpus(folder: Path, home: Path | None) -> Corpus:
    for reader in (atis, dstc2):
        if any((folder / name).exists() for name in reader.FILES):
            try:
                corpus: Corpus = reader.read(folder)
            except (OSError, EOFError, BadCompression) as error:
                raise Problem(f"I cannot read the corpus in {folder}: {error}") from error
            if not corpus.train or not corpus.test:
                raise Problem(f"The corpus in {folder} needs sentences both to train on and to test on.")
            return corpus
    if folder == Path("news") or folder.resolve() == GRAMMARS.resolve():
        return news.read(home)
    raise Problem(
        f"{folder} is not a corpus. Name a folder with {' and '.join(atis.FILES)} (ATIS), "
        f"one with {', '.join(dstc2.FILES)} (DSTC2), or the word news."
    )
