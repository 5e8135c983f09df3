"""The only code that knows Vosk."""
