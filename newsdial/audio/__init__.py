"""The sound device, echo cancelling, voice detection and playback."""
