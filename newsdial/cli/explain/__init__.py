"""The reasoning behind a turn, drawn or in bare lines."""
