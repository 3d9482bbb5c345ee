"""Essay scorers, behind one interface."""
