"""One function for each dialogue act, from a turn's context and an act to the next state."""
