"""The English in grammars/ and ontology/: what newsdial says, and the word lists that its stages use."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


# A wheel carries the data inside the package; a checkout keeps it beside the package.
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent


ONTOLOGY = _DATA / "ontology"


GRAMMARS = _DATA / "grammars"
