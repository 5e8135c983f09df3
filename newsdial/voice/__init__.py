"""The live loop: turn-taking, endpointing, barge-in and playback."""
