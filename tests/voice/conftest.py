from contextlib import ExitStack, closing, contextmanager
from itertools import count

import numpy as np
import pytest
import soundfile

from newsdial.conversation.news_recogniser import Repertoire
from newsdial.settings import SettingsFile
from newsdial.slu.decoder import load_decoder
from tests.news.made_up import item, opened, rss
from tests.voice.harness import Harness

MORNING = (
    item("Japan opens a new railway", "Trains in Japan now reach the north coast. Tickets sold out at once."),
    item("Floods close schools in Peru", "Heavy rain in Peru has shut forty schools. Roads are cut too."),
    item("China launches a weather satellite", "The satellite from China will watch typhoons."),
    item("Bakers in Norway go on strike", "Bread is scarce in Norway after talks failed."),
)
NOON = (item("Ilse Dorvanek wins the harp prize", "The judges praised Ilse Dorvanek for her daring."), *MORNING)


@pytest.fixture(scope="session")
def editions(tmp_path_factory):
    """Snapshots of the morning's news, and of the same with a new name in it."""
    with ExitStack() as stack:
        snapshots = []
        for items in (MORNING, NOON):
            (feed := tmp_path_factory.mktemp("news") / "feed.xml").write_bytes(rss(*items))
            snapshots.append(stack.enter_context(opened(feed.parent, feed)).snapshot)
        yield snapshots


@pytest.fixture(scope="session")
def launch(tmp_path_factory, editions):
    folder, numbers = tmp_path_factory.mktemp("homes"), count()
    decoder, repertoire = load_decoder(None), Repertoire(None)
    soundfile.write(recording := folder / "bulletin.wav", np.full(16_000 * 8, 0.1), 16_000)

    @contextmanager
    def launched(snapshot=editions[0], **settings):
        home = folder / str(next(numbers))
        if settings:
            SettingsFile(home / "settings.toml").change(**settings)
        harness = Harness(home, snapshot, decoder, repertoire, recording)
        with closing(harness.profile):
            yield harness

    return launched


@pytest.fixture
def talk(launch):
    """After the greeting."""
    with launch() as harness:
        harness.hear_it_out()
        yield harness
