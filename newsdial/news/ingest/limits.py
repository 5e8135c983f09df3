"""How much is read from any one place, and the refusal that follows when something is wrong with it."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from newsdial.errors import Problem
from newsdial.language import phrase

_MEGABYTE = 1_000_000


class Refusal(Problem):
    """Its cause is a clause, such as 'it is empty', to follow the name of what was refused."""

    def __init__(self, cause: str, retry_after: str = "") -> None:
        super().__init__(cause)
        self.retry_after = retry_after  # the server's own header


@dataclass(frozen=True)
class Limit:
    megabytes: int  # compressed or not
    seconds: float

    def check(self, size: int) -> None:
        if size > self.megabytes * _MEGABYTE:
            raise Refusal(phrase("refusal.large", megabytes=self.megabytes))

    def unpacked(self, data: bytes) -> bytes:
        """Undoes gzip, whether the server or the file's name owns up to it or not."""
        if data.startswith(b"\x1f\x8b"):
            try:
                data = zlib.decompressobj(wbits=31).decompress(data, self.megabytes * _MEGABYTE + 1)
            except zlib.error as error:
                raise Refusal(phrase("refusal.compression")) from error
        self.check(len(data))
        return data

    def read(self, path: Path) -> bytes:
        try:
            with path.open("rb") as file:
                data = file.read(self.megabytes * _MEGABYTE + 1)
        except OSError as error:
            raise Refusal(str(error.strerror).lower()) from error
        self.check(len(data))
        return self.unpacked(data)


FEED = Limit(megabytes=25, seconds=15)
ARTICLE = Limit(megabytes=10, seconds=6)
OPML = Limit(megabytes=5, seconds=15)
RECORDING = Limit(megabytes=2000, seconds=30)  # with nothing arriving; the size only stops an endless stream
