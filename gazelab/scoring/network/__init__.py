"""The gaze multi-task networks of Mathias et al. (2020)."""
