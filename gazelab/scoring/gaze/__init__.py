"""Predict the gaze on an essay that nobody has read."""
