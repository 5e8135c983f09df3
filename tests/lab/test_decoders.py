import json

import pytest

from newsdial.cli.main import main
from newsdial.cli.options import DECODERS
from newsdial.lab.corpora import read_corpus
from newsdial.lab.corpus import Heard, Pair, Setup
from newsdial.lab.decoders import train
from newsdial.lab.decoders.tan import Tan
from newsdial.lab.evaluation import evaluate


def pooled_f(name, folder, **setup):
    return evaluate(name, read_corpus(folder, None), Setup(**setup)).scores.pooled_f.value


@pytest.mark.parametrize("name", [name for name in DECODERS if name != "flat"])
def test_every_decoder_learns_which_city_is_which(flights, capsys, name):
    assert main(["evaluate", str(flights), "--decoder", name, "--json"]) == 0
    scores = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert scores["f"] > 0.95
    assert scores["acts"] > 0.95
    assert 0 < scores["ice"] < 0.5


def test_the_flat_tagger_learns_the_values_but_confuses_their_roles(flights):
    assert 0.5 < pooled_f("flat", flights) < pooled_f("hvs", flights)


def test_with_one_word_a_crf_cannot_tell_but_a_recurrent_tagger_remembers(flights):
    assert pooled_f("crf", flights, window=0) < 0.8 < pooled_f("elman", flights, window=0)


@pytest.mark.parametrize("name", ["svm", "crf"])
def test_a_confusion_network_and_then_context_help(restaurants, name):
    top, network = pooled_f(name, restaurants), pooled_f(name, restaurants, input="cnet")
    assert top < network < pooled_f(name, restaurants, input="cnet", context=True)


def test_an_nbest_list_helps_the_svm(restaurants):
    assert pooled_f("svm", restaurants) < pooled_f("svm", restaurants, input="nbest")


@pytest.mark.parametrize("name", ["svm", "crf", "hvs"])
def test_a_value_that_training_never_saw_is_found_through_the_ontology(restaurants, name):
    decoder = train(name, read_corpus(restaurants, None), Setup())
    assert decoder.decode(Heard.typed(("i", "want", "persian", "food"))).best_pairs == {Pair("inform.food", "persian")}


def test_tan_learns_an_exclusive_or_which_naive_bayes_cannot():
    cases = [(set(), "same"), ({"a", "b"}, "same"), ({"a"}, "different"), ({"b"}, "different")] * 50
    tan = Tan([evidence for evidence, _ in cases], [(act,) for _, act in cases])
    assert all(tan.classify(evidence)[act,] > 0.9 for evidence, act in cases[:4])


def test_a_plot_is_written(restaurants, tmp_path):
    assert main(["evaluate", str(restaurants), "--decoder", "svm", "--plot", str(tmp_path / "plot.png")]) == 0
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_corpus_saved_on_windows_reads_the_same(flights):
    clean = read_corpus(flights, None)
    file = flights / "train.tsv"
    file.write_bytes((file.read_text() + "\n\n").replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_corpus(flights, None) == clean


@pytest.mark.parametrize(
    ("file", "content", "told"),
    [
        ("test.tsv", "to oslo\tO\tflight", "test.tsv, line 1"),
        ("test.tsv", "", "needs sentences"),
        ("dev.jsonl.gz", "not gzip", "cannot read the corpus"),
    ],
)
def test_a_broken_corpus_is_named(request, capsys, file, content, told):
    folder = request.getfixturevalue("flights" if file.endswith("tsv") else "restaurants")
    (folder / file).write_text(content)
    assert main(["evaluate", str(folder)]) == 1
    assert told in capsys.readouterr().err


def test_a_folder_that_is_no_corpus_is_refused(tmp_path, capsys):
    assert main(["evaluate", str(tmp_path)]) == 1
    assert "is not a corpus" in capsys.readouterr().err


def test_a_listener_can_chat_with_another_decoder(tmp_path, capsys):
    script = tmp_path / "script.txt"
    script.write_text(
        "edition: sample\nuser: what has Harbor Radio got on Greece\n  stories: 1\nuser: the first one\n  action: read"
    )
    assert main(["script", str(script), "--decoder", "svm"]) == 0
    assert "Training the svm decoder" in capsys.readouterr().err
