"""A radio, a television or a conversation in a simulated room, through the real loop.

Each scene begins while newsdial is awake, which is the worst case: in turn during a briefing and after a list. Halfway
through, the listener makes a request in a gap, with the wake phrase. The scenes are model-written and synthetically
voiced; the bystanders are people.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import DATA
from benchmarks.barge_in import Trials, clips
from benchmarks.hearing.speech import ROOMS, VOICES, spoken
from benchmarks.talking.outside import vosk_model
from benchmarks.talking.requests import said
from benchmarks.talking.simulation import Simulation
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.slu.acts import ActType
from newsdial.sound import Sound
from newsdial.tts.synthesiser import Synthesiser

_GAPS = (0.1, 0.5, 0.0, 1.2, 0.2, 2.5)  # seconds, beside the 0.6 of silence that each turn comes with
_LISTENING = 4.0  # added when only one side of a call is heard


def scenes(split: str) -> Iterator[tuple[str, list[tuple[Sound, float]]]]:
    """Each turn, and the silence after it."""
    for number, scene in enumerate((DATA / f"talk-{split}.txt").read_text(encoding="utf-8").split("# ")[1:]):
        title, *lines = filter(None, scene.splitlines())
        wait = _LISTENING * (len({line[0] for line in lines}) == 1)
        sounds = (spoken(line[3:], VOICES[(ord(line[0]) + number) % len(VOICES)], ROOMS["30dB"]) for line in lines)
        yield title, [(sound, wait + _GAPS[n % len(_GAPS)]) for n, sound in enumerate(sounds)]
    people = clips("bystanders/*.flac", lambda stem: stem.split("-")[0], split)
    yield "Bystanders", [(sound, _GAPS[n % len(_GAPS)]) for n, sound in enumerate(people)]


def overhear(room: Simulation, turns: Sequence[tuple[Sound, float]], verbose: bool) -> Counter[str]:
    state, obeyed, began = room.conversation.state, len(room.notes.obeyed), room.now
    for sound, gap in turns:
        room.say(sound)
        room.wait(gap)
    taken = room.notes.obeyed[obeyed:]
    for turn in taken if verbose else ():
        print(f"    {turn.slu.best.act.type} {turn.cues and turn.cues.others.name}: {turn.slu.transcript}")
    return Counter(
        {
            "Seconds": round(room.now - began),
            "Utterances": len(turns),
            "Replied to": sum(bool(turn.reply.lines) for turn in taken),
            "Lasting changes": room.conversation.state.preferences != state.preferences,
            "Quit": room.loop.ended,
            "Readings ended": state.interrupted and any(not turn.after.interrupted for turn in taken),
        }
    )


def is_obeyed(room: Simulation, number: int) -> bool:
    obeyed = len(room.notes.obeyed)
    room.wait(1)
    room.say(said(f"{room.conversation.settings.wake_phrase}, top stories", number))
    room.wait(1.5)
    return any(turn.slu.best.act.type == ActType.LISTNEWS for turn in room.notes.obeyed[obeyed:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("tune", "report"), default="report")
    parser.add_argument("--turns", type=int, help="of each scene; all by default")
    parser.add_argument("--verbose", action="store_true", help="print what was taken for a request")
    parser.set_defaults(room="mit_living_room", flaws={})
    args, total = parser.parse_args(), Counter[str]()
    with tempfile.TemporaryDirectory() as home, Synthesiser(Path(home)) as synthesiser:
        trials = Trials(args, NewsRecogniser.load(Path(vosk_model())), synthesiser)
        for number, (title, scene) in enumerate(scenes(args.split)):
            with trials.room(echo_db=-6) as room:
                turns = scene[: args.turns]
                room.type("top stories" if number % 2 else "give me ten minutes")
                room.settle(at_most=30 if number % 2 else 5)
                counts = overhear(room, turns[: len(turns) // 2], args.verbose)
                counts.update({"Listener's requests": 1, "Of those, obeyed": is_obeyed(room, number)})
                counts.update(overhear(room, turns[len(turns) // 2 :], args.verbose))
            print(title, dict(counts), flush=True)
            total.update(counts)
    print("\n| Measure | Result |\n|---|---|", *(f"| {name} | {count:d} |" for name, count in total.items()), sep="\n")


if __name__ == "__main__":
    main()
