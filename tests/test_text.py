import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.errors import Problem
from newsdial.files import read_text
from newsdial.names import Name, read_class
from newsdial.text import printable, words


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["£5", "Zoë: Zoe", "São Paulo: Sampa\r\nCôte d’Ivoire", "plain text", "é = 1\n", ""])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file") == text


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(Problem, match=r"absent\.txt"):
        read_text(tmp_path / "absent.txt")


def test_words_lose_accents_case_and_punctuation():
    assert words("Świątek’s 2nd WIN, again!") == ("swiatek's", "2nd", "win", "again")


@given(st.text())
def test_printable_text_is_one_line_without_control_characters(text):
    assert not any(character < " " or "\x7f" <= character <= "\x9f" for character in printable(f"\x1b[2J{text}"))


def test_a_class_file_forgives_stray_spaces_and_comments(tmp_path):
    (tmp_path / "class").write_text("# places\n\n  New York :NYC , the Big Apple,\nPeru\n")
    assert read_class("LOCATION", tmp_path / "class") == (
        Name("LOCATION", "New York", ("NYC", "the Big Apple")),
        Name("LOCATION", "Peru"),
    )
