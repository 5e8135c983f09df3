"""Downloads from Hugging Face, with progress on standard error. Slow to import, so only a download imports it."""

import logging
import os
import sys
import threading
from pathlib import Path
from typing import Any

from tqdm import tqdm

from newsdial.errors import Problem
from newsdial.language import phrase

_WORTH_SHOWING = 2_000_000  # bytes
_LONGEST_WAIT = 86_400  # seconds; mirrors ask for a timeout of years, which overflows in the HTTP library


def download(repository: str, path: str, folder: Path, purpose: str, afresh: bool) -> Path:
    # Xet, the hub's other transport, keeps a second copy of each file and draws two bars.
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub
    from huggingface_hub import constants

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or "https://huggingface.co"
    constants.HF_HUB_ETAG_TIMEOUT = timeout = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    address = hub.hf_hub_url(repository, path, endpoint=endpoint)
    try:
        # With no network this fails at once, whereas the download would go on retrying for half a minute.
        size = hub.get_hf_file_metadata(address, token=False, timeout=timeout).size or 0
        if size > _WORTH_SHOWING:
            print(phrase("download.starting", purpose=purpose, megabytes=size / 1e6), file=sys.stderr)
        hub.hf_hub_download(
            repository, path, local_dir=folder, force_download=afresh, endpoint=endpoint, token=False, tqdm_class=_Bar
        )
    except Exception as error:  # which HTTP library's errors come through depends on the hub's release
        if isinstance(error, OSError) and error.errno:
            raise
        raise Problem(phrase("download.failed", purpose=purpose, cause=_cause(error))) from error
    return folder / path


def _cause(error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status:
        return phrase("download.status", status=status)
    return phrase("download.connection")


class _Bar(tqdm):  # type: ignore[misc]
    """A screen reader cannot follow a line that is redrawn, so it gets a new line for each quarter."""

    def __init__(self, total: int | None, **options: Any) -> None:
        self._quarters = 0
        self._drawn = sys.stderr.isatty() and not os.environ.get("NEWSDIAL_PLAIN")
        # A download in the background must not write over the conversation.
        shown = (total or 0) > _WORTH_SHOWING and threading.current_thread() is threading.main_thread()
        options.update(desc="", disable=not shown, leave=self._drawn, mininterval=0, miniters=1)
        super().__init__(total=total, **options)

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        if self._drawn:
            super().display(msg, pos)
        elif (quarters := 4 * self.n // self.total) > self._quarters:
            self._quarters = quarters
            print(f"{100 * self.n // self.total} percent.", file=sys.stderr)
