"""EyeLink recordings as text. One pass reads events and messages; a second streams the samples."""

from gazelab.formats.asc.reader import RecordingCounts, count_asc, read_asc, read_trial_samples

__all__ = ["RecordingCounts", "count_asc", "read_asc", "read_trial_samples"]
