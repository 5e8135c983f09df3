"""Text to sound, worded as a newsreader would say it."""
