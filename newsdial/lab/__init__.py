"""Corpora, metrics, the other decoders and the simulated listener."""
