"""Add recordings and reports that were made elsewhere to a study."""

from gazelab.workflows.importing.outcome import ImportOptions, ImportResult, Outcome, TrialOutcome
from gazelab.workflows.importing.run import import_files

__all__ = ["ImportOptions", "ImportResult", "Outcome", "TrialOutcome", "import_files"]
