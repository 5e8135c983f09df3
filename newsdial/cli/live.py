"""Starts the parts of a spoken conversation, runs its loop, and prints its transcript."""

import gc
import json
import sys
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from functools import partial
from pathlib import Path
from queue import Empty
from typing import BinaryIO

from newsdial import models
from newsdial.audio.devices import DeviceNames
from newsdial.audio.sound_card import SoundCard
from newsdial.cli.keys import Keyboard, reading_keys
from newsdial.cli.options import open_from
from newsdial.cli.transcript import Transcript
from newsdial.conversation.conversation import Conversation, Turn
from newsdial.conversation.news_recogniser import NewsRecogniser
from newsdial.dialogue.reply import Action, Reply
from newsdial.errors import Problem, explained
from newsdial.language import phrase
from newsdial.settings import Settings, SettingsFile
from newsdial.tts.synthesiser import Synthesiser
from newsdial.voice.loop import Loop, Stages, Threads

_SWITCH_INTERVAL = 0.001  # a reply passes between threads several times, and must not wait 5 ms for the GIL at each


def launch(args: Namespace) -> None:
    settings = _settings(args)
    with ExitStack() as stack:
        card = stack.enter_context(SoundCard(DeviceNames(settings.microphone, settings.loudspeaker)))
        log = stack.enter_context(open_log(args.log))
        synthesiser = stack.enter_context(Synthesiser(args.home))
        opened = card.open()
        model = models.recogniser(args.asr_model)
        threads = Threads(ThreadPoolExecutor(1), ThreadPoolExecutor(1), ThreadPoolExecutor(1))
        threads.renderer.submit(synthesiser.render, "Hello.", settings)  # loads the voice
        recogniser = threads.learner.submit(NewsRecogniser.load, model, args.home)
        conversation = stack.enter_context(open_from(args))
        stack.enter_context(threads.interpreter)  # it finishes saving before the conversation closes
        stages = Stages(conversation, recogniser.result(), synthesiser, card)
        loop = Loop(stages, threads, Screen(args, conversation, log), earcons=not args.no_earcons)
        stack.callback(loop.end)
        _serve(loop, card, opened.notices + (phrase("keys.push_to_talk"),) * settings.push_to_talk)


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


def open_log(path: Path | None) -> AbstractContextManager[BinaryIO | None]:
    try:
        return path.open("ab", buffering=0) if path else nullcontext()
    except OSError as error:
        raise Problem(phrase("log.cannot_open", path=path, cause=error.strerror)) from error


class Screen:
    def __init__(self, args: Namespace, conversation: Conversation, log: BinaryIO | None) -> None:
        self._transcript, self._explains = Transcript(args), args.explain
        self._conversation, self._log = conversation, log

    def turn(self, turn: Turn) -> None:
        self._record(turn)
        if turn.reply.action != Action.IGNORE or self._explains:  # other people's talk is not for the screen
            if turn.understanding.transcript:
                self._transcript.user(turn)
            self.reply(turn.reply)

    def reply(self, reply: Reply) -> None:
        self._transcript.reply(reply)

    def notice(self, text: str) -> None:
        self._transcript.line(text)

    def explain(self, error: Exception) -> str:
        return explained(error)

    def _record(self, turn: Turn) -> None:
        try:
            if self._log:
                self._log.write(json.dumps(self._conversation.record(turn)).encode() + b"\n")
        except OSError as error:
            self._log = None
            self.notice(phrase("log.cannot_write", cause=error.strerror))
