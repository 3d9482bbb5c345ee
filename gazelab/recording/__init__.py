"""A reader's session, step by step."""
