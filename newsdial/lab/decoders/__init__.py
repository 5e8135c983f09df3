"""The decoders by name. Each is imported only when it is wanted, as JAX is slow to load."""

from newsdial.errors import Problem
from newsdial.lab.corpus import Corpus, LabDecoder, Setup


def train(name: str, corpus: Corpus, setup: Setup) -> LabDecoder:
    try:
        return _train(name, corpus, setup)
    except ModuleNotFoundError as error:
        remedy = "In the checkout, run: python3 -m pip install '.[lab]'"
        raise Problem(f"The {name} decoder needs {error.name}, which comes with the lab extra. {remedy}") from error


def _train(name: str, corpus: Corpus, setup: Setup) -> LabDecoder:
    from newsdial.lab.decoders import crf, flat, hvs, svm
    from newsdial.lab.decoders.tagging import TaggingDecoder, Training

    if name == "svm":
        return svm.TupleClassifier(corpus, setup)
    taggers: dict[str, Training] = {"hvs": hvs.HvsTagger, "flat": flat.FlatTagger, "crf": crf.CrfTagger}
    if name in taggers:
        return TaggingDecoder(taggers[name], corpus, setup)
    from newsdial.lab.decoders.recurrent import TAGGERS

    return TaggingDecoder(TAGGERS[name], corpus, setup)
