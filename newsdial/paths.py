"""Where the editable data, the listener's own files and the models live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries the data inside the package; a checkout keeps it beside the package.
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
ONTOLOGY = _DATA / "ontology"
GRAMMARS = _DATA / "grammars"


def default_home() -> Path:
    return Path(os.environ.get("NEWSDIAL_HOME") or platformdirs.user_data_path("newsdial", appauthor=False))


def cache() -> Path:
    return platformdirs.user_cache_path("newsdial", appauthor=False)
