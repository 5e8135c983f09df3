"""The Hidden Vector State model, for any domain: annotations, the three distributions, EM and search."""
