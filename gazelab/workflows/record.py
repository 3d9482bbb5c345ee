"""Record a reader's session."""

from pathlib import Path

from gazelab.domain.errors import GazelabError
from gazelab.domain.page import Typesetter
from gazelab.domain.progress import Progress, silent
from gazelab.domain.reader import ReaderScreen
from gazelab.recording.session import reader_seed, run_session
from gazelab.recording.unattended import UnattendedReader
from gazelab.store.study import open_study
from gazelab.tracker.simulated import SimulatedTracker


def record(
    folder: Path,
    reader_id: str,
    tracker: str,
    typeset: Typesetter,
    *,
    screen: ReaderScreen | None = None,
    resume: bool = False,
    progress: Progress = silent,
) -> None:
    """Run a session. With no screen, the simulated reader answers. Progress is told of each trial once it is safe."""
    if tracker != SimulatedTracker.source:
        raise GazelabError(f"The tracker '{tracker}' is not available. Choose simulated.")
    study = open_study(folder)
    seed = reader_seed(study, reader_id)
    device = SimulatedTracker(seed, study.settings.tracker.sample_rate_hz)
    run_session(study, reader_id, device, screen or UnattendedReader(study, seed), typeset, resume, progress)
