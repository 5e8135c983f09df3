"""Starts the parts of a spoken conversation side by side, and runs its loop."""

import gc
import sys
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from queue import Empty

from newsdial import models
from newsdial.audio.card import SoundCard
from newsdial.audio.devices import Wanted
from newsdial.cli.options import open_from
from newsdial.cli.talking.display import Screen, open_log
from newsdial.cli.talking.keys import Keyboard, reading_keys
from newsdial.conversation.ears import Ears
from newsdial.conversation.talk.loop import Loop, Stages, Threads
from newsdial.errors import Problem
from newsdial.settings import Settings, SettingsFile
from newsdial.tts.narrator import Narrator

_SWITCH_INTERVAL = 0.001  # a reply passes between threads several times, and must not wait 5 ms for the GIL at each


def launch(args: Namespace) -> None:
    settings = _settings(args)
    with ExitStack() as stack:
        card = stack.enter_context(SoundCard(Wanted(settings.microphone, settings.loudspeaker)))
        log = stack.enter_context(open_log(args.log))
        narrator = stack.enter_context(Narrator(args.home))
        opened = card.open()
        model = models.recogniser(args.asr_model)
        threads = Threads(ThreadPoolExecutor(1), ThreadPoolExecutor(1), ThreadPoolExecutor(1))
        threads.renderer.submit(narrator.render, "Hello.", settings)  # loads the voice
        ears = threads.learner.submit(Ears, model, args.home)
        conversation = stack.enter_context(open_from(args))
        stack.enter_context(threads.interpreter)  # it finishes saving before the conversation closes
        stages = Stages(conversation, ears.result(), narrator, card)
        loop = Loop(stages, threads, Screen(args, conversation, log), earcons=not args.no_earcons)
        stack.callback(loop.end)
        _serve(loop, card, opened.notices + ("Press Enter when you want to talk.",) * settings.push_to_talk)


def _settings(args: Namespace) -> Settings:
    try:
        return SettingsFile(args.home / "settings.toml").read()
    except Problem:
        return Settings()  # the conversation reads them too, and says what is wrong


def _serve(loop: Loop, card: SoundCard, notices: tuple[str, ...]) -> None:
    gc.freeze()  # a full collection of the models' objects would hold up a reply
    sys.setswitchinterval(_SWITCH_INTERVAL)
    keyboard = Keyboard(partial(print, end="", flush=True))
    card.report_to(lambda report: loop.inbox.put(partial(loop.report, report)))
    loop.begin(notices)
    with reading_keys(lambda key: loop.inbox.put(lambda: loop.handle(keyboard.press(key)))):
        while not loop.ended:
            with suppress(Empty):
                loop.inbox.get(timeout=0.5)()  # on Windows, Ctrl-C cannot end a wait that has no limit
