"""Starts the parts of a spoken conversation side by side, runs its loop, and keeps its transcript and log."""

import gc
import json
import sys
import threading
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import TextIO

from newsdial import models
from newsdial.audio.devices import DeviceNames
from newsdial.audio.sound_card import SoundCard
from newsdial.cli.keys import Keyboard, reading_keys
from newsdial.cli.options import open_from, print_aside
from newsdial.cli.transcript import Transcript
from newsdial.conversation.conversation import Conversation
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.conversation.turn import Turn
from newsdial.dialogue.addressee import UtteranceKind
from newsdial.dialogue.reply import Action, Reply
from newsdial.errors import Problem
from newsdial.files import open_log
from newsdial.language import phrase
from newsdial.settings import SettingsFile
from newsdial.tts.synthesiser import Synthesiser
from newsdial.voice.loop import Loop, Stages, Threads
from newsdial.voice.rendering import render_openings

_REMINDS_EVERY = 15.0  # seconds
_SWITCH_INTERVAL = 0.001  # a reply passes between threads several times, and must not wait 5 ms for the GIL at each


def launch(args: Namespace) -> None:
    settings = SettingsFile(args.home / "settings.toml").read_or_usual()

    ready = threading.Event()

    def say(text: str) -> None:
        with suppress(Problem):
            card.announce(synthesiser.render(text, settings))

    def remind() -> None:
        while not ready.wait(_REMINDS_EVERY):
            say(phrase("wait.starting"))

    reminder = threading.Thread(target=remind, name="reminder", daemon=True)

    def announce(text: str) -> None:
        """Explains a wait before the loop has begun."""
        print_aside(text)
        say(text)
        if reminder.ident is None:
            reminder.start()

    with ExitStack() as stack:
        card = stack.enter_context(SoundCard(DeviceNames(settings.microphone, settings.loudspeaker)))
        log = stack.enter_context(open_log(args.log)) if args.log else None
        synthesiser = stack.enter_context(Synthesiser(args.home))
        stack.callback(ready.set)
        opened = card.open()
        if not (args.asr_model or models.RECOGNISER.is_whole()):
            announce(phrase("download.first_start"))
        model = models.recogniser(args.asr_model)
        dialogue, renderer, biasing, display = (
            ThreadPoolExecutor(1, name) for name in ("dialogue", "renderer", "biasing", "display")
        )
        renderer.submit(synthesiser.render, phrase("greeting.again"), settings)  # loads the voice
        recogniser = biasing.submit(NewsRecogniser.load, model, args.home)
        conversation = stack.enter_context(open_from(args, announce))
        for executor in (display, biasing, dialogue):  # they finish before the conversation closes
            stack.enter_context(executor)
        stages = Stages(conversation, recogniser.result(), synthesiser, card)
        ready.set()
        screen = Screen(args, conversation, log)
        loop = Loop(stages, Threads(dialogue, renderer, biasing, display), screen, earcons=not args.no_earcons)
        biasing.submit(render_openings, synthesiser, settings)
        _serve(loop, card, opened.notices + (phrase("keys.push_to_talk"),) * settings.push_to_talk)


def _serve(loop: Loop, card: SoundCard, notices: tuple[str, ...]) -> None:
    gc.freeze()  # a full collection of the models' objects would hold up a reply
    sys.setswitchinterval(_SWITCH_INTERVAL)
    keyboard = Keyboard(partial(print, end="", flush=True))
    card.report_to(lambda report: loop.inbox.put(partial(loop.report, report)))
    loop.begin(notices)
    with reading_keys(lambda key: loop.inbox.put(lambda: loop.handle(keyboard.press(key)))):
        loop.run()


class Screen:
    """The loop's `Display`. Other people's words are never logged, and are printed only to explain."""

    def __init__(self, args: Namespace, conversation: Conversation, log: TextIO | None) -> None:
        self._transcript, self._explains = Transcript(args), args.explain
        self._conversation, self._log = conversation, log
        self._waiting: Turn | None = None  # the last turn that had to wait for a download
        self._is_wait_logged = True  # most waits end within a moment, and only their replies are logged

    def turn(self, turn: Turn) -> None:
        is_ignored = turn.kind != UtteranceKind.REQUEST and not turn.recognition.is_typed
        if turn.slu.transcript and (self._explains or not is_ignored):
            self._transcript.user(turn)
        if is_ignored:
            self._record(Turn.wordless(turn.reply))
            return
        self._record_wait()
        if turn.reply.action == Action.WAIT:
            self._waiting, self._is_wait_logged = turn, False
        else:
            self._record(turn)
            self.reply(turn.reply)

    def resumed(self, reply: Reply) -> None:
        if reply.action == Action.WAIT:
            self._record_wait()
        elif self._waiting:
            self._record(replace(self._waiting, reply=reply))
            self._is_wait_logged = True
        self.reply(reply)

    def reply(self, reply: Reply) -> None:
        self._transcript.reply(reply)

    def notice(self, text: str) -> None:
        self._transcript.line(text)

    def _record_wait(self) -> None:
        if self._waiting and not self._is_wait_logged:
            self._record(self._waiting)
            self._is_wait_logged = True

    def _record(self, turn: Turn) -> None:
        if not self._log or self._log.closed:
            return
        try:
            self._log.write(json.dumps(self._conversation.record(turn)) + "\n")
        except OSError as error:
            with suppress(OSError):  # closing tries the line again
                self._log.close()
            self.notice(phrase("log.cannot_write", cause=error.strerror))
