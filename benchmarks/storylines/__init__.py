"""Grouping, briefings, catch-ups and search, on runs of real days. LABELLING.md says how the labels are made."""
