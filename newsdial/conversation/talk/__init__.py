"""Spoken conversation: a state machine that decides whose turn it is, and the loop that serves it."""
