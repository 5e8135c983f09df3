"""From feeds and pages on the web or in files to clean items in the store."""
