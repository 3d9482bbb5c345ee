"""Record, analyse and learn from the gaze of people who grade essays."""
