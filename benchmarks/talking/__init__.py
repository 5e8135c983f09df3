"""A simulated room, and the measuring of talk from outside."""
