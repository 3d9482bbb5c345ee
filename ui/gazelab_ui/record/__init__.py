"""The Record screen, and the reader's window."""
