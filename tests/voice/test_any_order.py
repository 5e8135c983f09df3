"""Speech, keys, refreshes and downloads in any order, with workers that stall."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.voice.harness import COUGH

CHANGES = ["follow Japan", "follow New York", "stop following Japan", "mute Japan", "unmute Japan", "undo that"]
CONTINUATIONS = ["and China", "Times", "was what my mother kept in that cupboard"]
OTHERS = ["top stories", "the second one", "tell me more", "play the bulletin", "carry on", "repeat", "save that"]
WORKERS = ["dialogue", "renderer", "biasing"]
PAUSES = st.sampled_from([0.1, 0.2, 0.5, 1.3, 3.0])
STEPS = st.one_of(
    st.tuples(st.just("say"), st.sampled_from([*CHANGES, *CONTINUATIONS]), PAUSES),
    st.tuples(st.just("say"), st.sampled_from([*CHANGES, *CONTINUATIONS, *OTHERS, COUGH]), PAUSES),
    st.tuples(st.just("type"), st.sampled_from([*CHANGES, *OTHERS])),
    st.tuples(st.just("press"), st.sampled_from([" ", " ", "\n", "n", "d", "2", "?"])),
    st.tuples(st.just("wait"), PAUSES),
    st.tuples(st.just("stall"), st.sampled_from(WORKERS), st.booleans()),
    st.tuples(st.just("finish_downloads"), st.booleans()),
    st.tuples(st.just("refresh"), st.integers(0, 1)),
    st.tuples(st.just("stop"), st.sampled_from(["spoken", "key"])),
)
# What each confirmation adds to a list, or takes off it.
CONFIRMATIONS = {
    "Following": ("followed", True),
    "Not following": ("followed", False),
    "No longer following": ("followed", False),
    "Muted": ("muted", True),
    "No longer muting": ("muted", False),
}
CONFIRMATION = re.compile(f"({'|'.join(CONFIRMATIONS)}) (.*?)(?: again)?\\.")


class Listener:
    """Does the steps, and believes only what it hears."""

    def __init__(self, talk, editions):
        self.talk, self.editions = talk, editions
        self.believed = {"followed": set(), "muted": set()}
        talk.on_speech = self.hear

    def __getattr__(self, step):
        return getattr(self.talk, step)

    def hear(self, text):
        latest = self.talk.notes.latest
        assert text.rstrip(",") in latest.text or text in self.talk.notes.notices, "an earlier reply is still playing"
        line = next((line.text for line in latest.lines if line.text.startswith(text.rstrip(","))), "")
        if said := CONFIRMATION.fullmatch(line):
            which, adds = CONFIRMATIONS[said[1]]
            topics = set(re.split(", | and ", said[2]))
            self.believed[which] = self.believed[which] | topics if adds else self.believed[which] - topics

    def stall(self, worker, stalled):
        getattr(self.talk, worker).stalled = stalled

    def refresh(self, number):
        self.talk.newsroom.snapshot = self.editions[number]

    def stop(self, how):
        if how == "key":
            self.talk.press("z")
        else:
            self.talk.wait(2.6 if self.talk.loop.floor.is_listening else 0)  # or it would be part of that sentence
            self.talk.say("stop", then=0.3)
        self.catch_up()
        self.talk.wait(0.1)
        assert self.talk.is_silent_for(8)

    def catch_up(self):
        for worker in WORKERS:
            self.stall(worker, False)
        self.talk.work()
        self.talk.finish_downloads()


@settings(max_examples=150)
@given(st.lists(STEPS, min_size=4, max_size=16))
def test_what_is_stored_was_said_aloud_one_reply_plays_at_a_time_and_stop_silences_it(launch, editions, steps):
    with launch() as talk:
        listener = Listener(talk, editions)
        for step, *arguments in steps:
            getattr(listener, step)(*arguments)
        listener.stop("key")
        talk.type("thank you")
        assert talk.hear_it_out().endswith("You're welcome.")
        assert listener.believed == {which: talk.stored(which) for which in ("followed", "muted")}
