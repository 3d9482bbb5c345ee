"""The main window, and what every screen shares."""
