import json
import subprocess

import numpy as np
import soundfile

from newsdial.cli.inputs import SoundInput
from newsdial.cli.script_runner import open_synthetic_user
from tests.cli.world import NEWSDIAL

KEYS = {"heard", "act", "confidence", "annotation", "slots", "action", "stories", "say", "spoken"}
MALFORMED = [
    b"",
    b"news",
    b"\xff\xfe",
    b"[]",
    b"null",
    b"{}",
    b"[" * 100_000,
    b'{"text": 3}',
    b'{"text": "news", "reset": true}',
    b'{"reset": false}',
    b'{"text": "%s"}' % (b"a " * 501),
    b'{"text": "%s"}' % (b"a" * 3_000_000),
    b'{"nbest": []}',
    b'{"nbest": ["next"]}',
    b'{"nbest": [["next", "0.5"]]}',
    b'{"nbest": [["next", true]]}',
    b'{"nbest": [["next", NaN]]}',
    b'{"nbest": [["next", -3.2]]}',
    b'{"nbest": [["next", 0]]}',
    b'{"nbest": [%s["next", 0.001]]}' % (b'["next", 0.001],' * 100),
    b'{"audio": "nowhere.wav"}',
    b'{"audio": "\\u0000"}',
]


def pipe(requests, *options):
    lines = [request if isinstance(request, bytes) else json.dumps(request).encode() for request in requests]
    done = subprocess.run([*NEWSDIAL, "pipe", "--sample", *options], input=b"\r\n".join(lines), stdout=subprocess.PIPE)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0 and len(replies) == len(requests)
    assert all(set(reply) == KEYS for reply in replies)
    return replies


def test_a_malformed_request_gets_an_error_and_changes_nothing():
    opening = b'\xef\xbb\xbf{"text": "news about Bluebird Motors"}'
    listed, *errors, read = pipe(
        [opening, *MALFORMED, {"nbest": [["read the second", 0.9], ["read the second one", 0.8]]}]
    )
    assert {reply["action"] for reply in errors} == {"error"}
    assert not [reply for reply in errors if "went wrong" in reply["say"]]
    assert read["stories"] == listed["stories"][1:2] and read["confidence"] <= 1


def test_reset_forgets_what_was_heard_and_text_needs_no_recogniser(tmp_path):
    new = {"text": "what's new"}
    first, second, _, third = pipe([new, new, {"reset": True}, new], "--explain", "--asr-model", tmp_path / "nowhere")
    assert first["stories"] == third["stories"] != second["stories"]


def test_audio_goes_through_the_recogniser(tmp_path, vosk_model):
    with open_synthetic_user(SoundInput(None, None)) as speaker:
        sound = speaker.say("What is the news about Greece?")
    stereo = np.repeat(sound.at(44_100)[:, None], 2, axis=1)
    soundfile.write(tmp_path / "ask.flac", stereo, 44_100)
    soundfile.write(tmp_path / "long.wav", np.zeros(31 * 8000), 8000)
    requests = [{"audio": str(tmp_path / name)} for name in ("long.wav", "ask.flac")]
    refused, listed = pipe(requests, "--asr-model", vosk_model)
    assert refused["action"] == "error" and "30 seconds" in refused["say"]
    assert listed["act"] == "LISTNEWS" and "greece" in listed["heard"]
