"""Phrasings as people write them, and the decoder that is trained from them."""

import shutil
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.asr.hypotheses import Recognition
from newsdial.cli.main import main
from newsdial.errors import Problem
from newsdial.slu import model_io
from newsdial.slu.acts import Context
from newsdial.slu.decoder import load_decoder
from newsdial.slu.grammar import phrasings
from newsdial.slu.grammar.phrasings import read_phrasings
from newsdial.slu.grammar.sampling import Sampler, recogniser_sentences
from newsdial.slu.grammar.templates import parse_template
from newsdial.slu.lexical_classes import class_names


def write(home, name, text, encoding="utf-8"):
    (home / name).parent.mkdir(exist_ok=True)
    (home / name).write_bytes(text.encode(encoding))
    return home


def meaning(home, text):
    return load_decoder(home).decode(Recognition.of([(text, 1)]), Context()).best.annotation


@pytest.fixture
def brief_training(monkeypatch):
    monkeypatch.setattr(model_io, "HVS_SENTENCES", 1500)
    monkeypatch.setattr(model_io, "CLASSIFIER_SENTENCES", 8000)
    monkeypatch.setattr(model_io, "ITERATIONS", 3)


def test_the_shipped_decoder_was_trained_on_the_shipped_phrasings():
    assert model_io.is_current(model_io.SHIPPED, None), "run newsdial train"


def test_a_listener_adds_a_phrasing_trains_and_uses_it_and_training_is_repeatable(tmp_path, brief_training):
    home = write(tmp_path, "grammars/mine.txt", "NEXT:\n9* onward ho\n")
    assert meaning(None, "onward ho") != "NEXT()"
    assert main(["train", "--home", str(home)]) == 0
    assert meaning(home, "onward ho") == "NEXT()"
    first = {path.name: path.read_bytes() for path in model_io.own_folder(home).iterdir()}
    main(["train", "--home", str(home)])
    assert {path.name: path.read_bytes() for path in model_io.own_folder(home).iterdir()} == first


def test_a_listeners_name_needs_no_training(tmp_path):
    write(tmp_path, "ontology/people.txt", "Zoë Quill: the Quillster\r\n", "utf-16")
    assert meaning(tmp_path, "news about the quillster") == "LISTNEWS(of(PERSON(Zoë Quill)))"


@pytest.mark.parametrize("file", ["hvs.txt", "classifier.npz", "tagger.npz", "stamp.txt", "../grammars/mine.txt"])
def test_a_decoder_that_is_damaged_or_out_of_date_is_trained_again_once(tmp_path, brief_training, file):
    home = write(tmp_path, "grammars/mine.txt", "NEXT:\n9* onward ho\nforward ho")
    folder = shutil.copytree(model_io.SHIPPED, model_io.own_folder(home))
    (folder / "stamp.txt").write_text(f"{model_io.VERSION} {phrasings.fingerprint(home)}")
    whole = (folder / file).read_bytes()
    (folder / file).write_bytes(whole[: len(whole) * 3 // 4])
    announced = []
    for _ in range(2):
        decoder = load_decoder(home, announced.append)
        assert decoder.decode(Recognition.typed("onward ho"), Context()).best.annotation == "NEXT()"
    assert len(announced) == 1 and "learning your own phrasings" in announced[0]


def test_phrasings_with_a_mistake_are_named_and_the_shipped_ones_serve(tmp_path):
    announced = []
    decoder = load_decoder(write(tmp_path, "grammars/mine.txt", "NEXT:\n(ho"), announced.append)
    assert decoder.decode(Recognition.typed("next"), Context()).best.annotation == "NEXT()"
    assert len(announced) == 1 and "mine.txt, line 2" in announced[0]


def test_a_sample_has_its_annotation_but_no_word_labels(tmp_path, monkeypatch):
    monkeypatch.setattr(phrasings, "GRAMMARS", tmp_path / "grammars")
    write(tmp_path, "grammars/g.txt", "before =\nafter =\nLISTNEWS:\nnews {from: on <magazine>}")
    example = Sampler(read_phrasings(None), class_names(None)).phrased(1)[0]
    assert str(example.annotation) == f"LISTNEWS(CUE FROM(MAGAZINE({' '.join(example.words[2:])})))"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_phrasing_is_read_however_it_was_saved_and_typed(tmp_path, encoding):
    write(tmp_path, "grammars/Mine.TXT", "# mine\r\n  next : \r\n\tThat’s  PASSÉ, <Again>!  \r\n", encoding)
    line = read_phrasings(tmp_path).lines[-1]
    assert (line.frame, line.template) == ("NEXT", parse_template("that's passe <again>"))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("onward", "line 1: a phrasing must come under an act"),
        ("NEXT:\n(onward | ho", r"line 2: a \) is missing"),
        ("NEXT:\nonward ]", "line 2: a ] is out of place"),
        ("NEXT:\n<onward>", "line 2: <onward> is neither a rule nor a class"),
        ("loop = and <loop>\nNEXT:\n<loop>", "line 3: <loop> is made of itself"),
        ("NEXT:\n" + "(" * 5000, "line 2: brackets go more than 20 deep"),
        ("NEXT:\n{a: x {b: y {c: z <person>}}}", "line 2: concepts go more than"),
        ("NXET:\nonward", "line 1: NXET is not an act"),
        ("filler = <missing>", "<missing> is neither a rule nor a class"),
    ],
)
def test_a_mistake_in_a_grammar_is_named(tmp_path, text, fault):
    with pytest.raises(Problem, match=fault):
        read_phrasings(write(tmp_path, "grammars/mine.txt", text))


@given(st.text("ab ()[]{}<>|*:3", max_size=15))
def test_any_text_is_a_template_or_a_problem(text):
    try:
        template = parse_template(text)
    except Problem as problem:
        assert "missing" in str(problem) or "out of place" in str(problem)
    else:
        assert template.pick(Random(0)) in template.options
        assert all(word in text for word in template.words())


def test_the_recognisers_sentences_keep_their_classes_and_leave_out_other_peoples_talk():
    sentences = recogniser_sentences(read_phrasings(None), 3000)
    assert ("NEXT", ("next",)) in sentences
    assert any("MAGAZINE" in words for _, words in sentences)
    assert not any({"thou", "quoth"} & set(words) for _, words in sentences)
