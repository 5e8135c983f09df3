"""Hypotheses to scored dialogue acts, by the Hidden Vector State model."""
