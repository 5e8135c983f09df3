"""Natural conversation: model-written dialogues with newsdial on real editions, and their marking."""
