"""A news reader that you hold a conversation with."""
