"""Today's names: who and what the stories mention."""
