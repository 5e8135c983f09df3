"""Downloads every model that it can, mends damaged ones, and names those that it cannot get."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from newsdial import models
from newsdial.cli.options import add_home_option, add_model_option, add_plain_option
from newsdial.errors import Problem
from newsdial.settings import SettingsFile


def add_arguments(parser: ArgumentParser) -> None:
    add_home_option(parser)
    add_model_option(parser)
    add_plain_option(parser)


def run(args: Namespace) -> int:
    if args.asr_model:
        print(f"Ready: the speech recogniser in {models.recogniser(args.asr_model)}")
    missing = [model.purpose for model in wanted_models(args) if not _installed(model)]
    if not find_spec("piper_tts"):
        print('The natural voices need the extra "neural". Until it is installed, I use the system\'s voice.')
    settings = SettingsFile(args.home / "settings.toml")
    settings.change()
    print(f"Your settings are in {settings.path}")
    print(f"Still missing: {', '.join(missing)}." if missing else "Every model is ready.")
    return int(bool(missing))


def wanted_models(args: Namespace) -> list[models.Pretrained]:
    """Those that this installation would use."""
    recogniser = () if args.asr_model else (models.RECOGNISER,)
    voices = models.VOICES.values() if find_spec("piper_tts") else ()
    return [*recogniser, *voices, models.ENCODER, models.TAGGER, models.READER]


def _installed(model: models.Pretrained) -> bool:
    try:
        model.install(thorough=True)
    except Problem as problem:
        print(problem, flush=True)
        return False
    print(f"Ready: {model.purpose}.", flush=True)
    return True
