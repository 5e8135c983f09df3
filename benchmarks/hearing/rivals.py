"""Every decoder, alone and with the HVS model, on what Vosk really made of requests that none was trained on."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from benchmarks.hearing.speech import ROOMS, spoken
from benchmarks.hearing.systems import Newsdial, begin, newsdial
from benchmarks.hearing.tasks import Task
from benchmarks.hearing.trials import voiced_tasks
from benchmarks.talking.outside import vosk_model
from newsdial.asr.hypotheses import Recognition
from newsdial.cli.options import DECODERS
from newsdial.lab.chatting import LabParser
from newsdial.lab.corpora.news import read_all
from newsdial.lab.corpus import Setup
from newsdial.lab.decoders import train
from newsdial.names import Name
from newsdial.slu.acts import Moment
from newsdial.slu.decoder import LatticeDecoder
from newsdial.slu.hvs.chart import ParsedSpan
from newsdial.slu.lexical_classes import LexicalClasses, class_names
from newsdial.slu.model_io import load
from newsdial.slu.parser import HvsParser, Parser, Part, product_of_experts, spellings
from newsdial.text import Words


@dataclass(frozen=True)
class WithHvs:
    """The product's HVS model, with another's opinion of the act in place of its own classifier's, or with none."""

    hvs: HvsParser
    other: Parser | None

    def forget(self) -> None:
        self.hvs.forget()

    def segmentations(self, words: Words, moment: Moment) -> list[tuple[list[Part], float]]:
        return [([Part.untagged(words)], 1.0)]

    def frames(self, part: Part, moment: Moment) -> tuple[dict[str, float], float]:
        parsed = self.hvs.chart.frames(part.words)
        if self.other is None:
            return {frame: chance for frame, chance in parsed.items() if chance > 0}, 1
        detected, whole = self.other.frames(part, moment)
        return product_of_experts(parsed, detected, {}), whole

    def parse(self, part: Part, frame: str) -> tuple[ParsedSpan, ...]:
        return self.hvs.chart.best_parse(part.words, frame)


def _decoders() -> Iterator[tuple[str, LatticeDecoder]]:
    shipped, corpus = load(None, print), read_all(None)
    values = LexicalClasses(class_names(None), shipped.classifier.index)
    hvs = HvsParser(shipped, values)
    parsers: dict[str, Parser] = {"HVS with its classifier, as shipped": hvs, "HVS alone": WithHvs(hvs, None)}
    for name in DECODERS[1:]:
        parser = LabParser(train(name, corpus, Setup()), values, shipped.classifier)
        label = name if name == "svm" else f"{name} and TAN"
        parsers |= {label: parser, f"HVS with the acts of {label}": WithHvs(hvs, parser)}
    return ((name, LatticeDecoder(parser, values, spellings(shipped.hvs))) for name, parser in parsers.items())


def _trial(system: Newsdial, decoder: LatticeDecoder, task: Task, heard: Recognition) -> tuple[bool, float, float]:
    """Whether the likeliest reading is right, its probability, and the seconds that it took."""
    listed, began = begin(system, task.before), time.perf_counter()
    best = decoder.decode(heard, system.conversation.context).best
    seconds = time.perf_counter() - began
    return system.would_serve(best.act, task, listed), best.probability, seconds


def compare_on_speech() -> None:
    with newsdial(Path(vosk_model())) as system:
        edition, cases = system.conversation.newsroom.edition, []
        for task, voice in voiced_tasks("report"):
            begin(system, task.before)
            for room in ("30dB", "10dB"):
                sound = spoken(task.say, voice, ROOMS[room])
                cases.append((task, system.recogniser.recognise(sound, system.conversation.context)))
        print(
            f"\n| {len(cases)} recognitions | Likeliest reading right | Brier score | Each lattice |\n"
            + "|---" * 4
            + "|"
        )
        for name, decoder in _decoders():
            decoder.learn_names((*(Name("MAGAZINE", outlet) for outlet in edition.outlets), *edition.names))
            right, chances, seconds = zip(*(_trial(system, decoder, *case) for case in cases), strict=True)
            brier = fmean((chance - is_right) ** 2 for chance, is_right in zip(chances, right, strict=True))
            print(f"| {name} | {fmean(right):.1%} | {brier:.3f} | {1000 * fmean(seconds):.1f} ms |", flush=True)
