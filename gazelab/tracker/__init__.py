"""Eye trackers, behind one interface."""
