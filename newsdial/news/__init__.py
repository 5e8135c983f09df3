"""Feeds to stories: fetching, cleaning, storing, grouping and searching."""
