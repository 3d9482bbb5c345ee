"""The nouns of the lab, and the error types."""
