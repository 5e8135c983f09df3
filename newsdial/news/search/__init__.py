"""The index, and which stories are about a topic."""
