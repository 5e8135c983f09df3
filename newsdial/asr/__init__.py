"""Speech to hypotheses: an N-best list, a word lattice and a confusion network."""
