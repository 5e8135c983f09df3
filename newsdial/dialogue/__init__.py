"""Dialogue acts to replies: belief, policy, the listener's place, and wording."""
