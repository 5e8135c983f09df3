"""Rebuilds the decoder from grammars/ and ontology/."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from newsdial.cli.options import add_home_option
from newsdial.files import default_home
from newsdial.language import GRAMMARS


def add_arguments(parser: ArgumentParser) -> None:
    add_home_option(parser)


def run(args: Namespace) -> int:
    from newsdial.slu import model_io
    from newsdial.slu.model_io import train_decoder

    home = None if _is_for_shipping(args.home) else args.home
    folder = model_io.own_folder(home) if home else model_io.SHIPPED
    model_io.save(train_decoder(home, print), folder, home)
    print(f"Saved in {folder}.")
    return 0


def _is_for_shipping(home: Path) -> bool:
    """Only in a checkout, and only when no home is named and no phrasings are the listener's own."""
    is_named = home != default_home() or bool(os.environ.get("NEWSDIAL_HOME"))
    return (GRAMMARS.parent / "pyproject.toml").is_file() and not is_named and not (home / "grammars").is_dir()
