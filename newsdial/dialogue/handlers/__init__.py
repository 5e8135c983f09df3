"""One function for each dialogue act, from a scene and an act to the next state."""
