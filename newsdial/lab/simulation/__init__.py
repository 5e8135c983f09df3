"""A simulated listener, and a dialogue policy learned from talking to it."""
