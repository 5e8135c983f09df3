"""Tunes pretrained transformers to newsdial's own data. What is shipped is an adapter: the change to their weights."""
