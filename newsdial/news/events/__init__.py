"""Which reports tell of one event, and which events matter most."""
