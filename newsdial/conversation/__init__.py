"""Wires the stages together and takes turns."""
