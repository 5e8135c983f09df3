"""The one exception that is meant for the listener."""


class Problem(Exception):
    """An ordinary fault. Its message names the cause and the remedy, in words fit to be spoken."""
