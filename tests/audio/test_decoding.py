import io

import pytest

from newsdial.audio.decoding import decoded
from newsdial.errors import Problem
from tests.audio.recordings import KINDS, encoded, second_of


def check(data, seconds, start):
    assert sum(sound.seconds for sound in decoded(io.BytesIO(data))) == pytest.approx(seconds, abs=0.3)
    assert second_of(next(decoded(io.BytesIO(data), start))) == pytest.approx(start, abs=0.4)


@pytest.mark.parametrize("kind", KINDS)
def test_each_format_plays_whole_and_from_the_middle(kind):
    check(encoded(kind, 8), 8, 5)


def test_an_mp3_spliced_from_unlike_parts_plays_to_its_end():
    advert, programme = encoded("mp3", 5, rate=44_100, channels=2), encoded("mp3", 12, 5, rate=22_050)
    check(advert + programme + encoded("mp3", 3, 17), 20, 12)


def test_a_tag_in_the_wrong_encoding_does_no_harm():
    title = b"TIT2\0\0\0\x05\0\0\x03Zo\xeb\xff"
    check(b"ID3\x04\0\0\0\0\0" + bytes([len(title)]) + title + encoded("mp3", 4), 4, 2)


@pytest.mark.parametrize("data", [b"", b"<html>Not found</html>", b"ffconcat version 1.0\nfile other.mp3\n"])
def test_what_is_no_recording_is_refused(data, tmp_path, monkeypatch):
    (tmp_path / "other.mp3").write_bytes(encoded("mp3", 3))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Problem, match="cannot play"):
        list(decoded(io.BytesIO(data)))


def test_an_m4a_with_its_index_first_plays_before_its_end_is_read():
    class Arriving(io.BytesIO):
        def seek(self, offset, whence=0):
            return -1 if whence == io.SEEK_END else super().seek(offset, whence)

        def read(self, size):
            assert self.tell() < len(self.getvalue()) / 2
            return super().read(size)

    data = encoded("mp4", 60, movflags="empty_moov", frag_duration="2000000")
    assert second_of(next(decoded(Arriving(data)))) == pytest.approx(0, abs=0.4)
