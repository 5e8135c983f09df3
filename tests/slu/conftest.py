import pytest

from newsdial.asr.hypotheses import Recognition
from newsdial.slu.acts import Context
from newsdial.slu.decoder import load_decoder


@pytest.fixture(scope="session")
def decoder():
    return load_decoder(None)


@pytest.fixture(scope="session")
def understand(decoder):
    return lambda text, **context: decoder.decode(Recognition.typed(text), Context(**context))
