"""Scripted dialogues: readable transcripts with expectations."""
