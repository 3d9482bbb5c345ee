"""Record the sample study's simulated readers again, from a seed."""

import argparse
import shutil
from dataclasses import replace
from pathlib import Path

from gazelab.store.session import SESSIONS_FOLDER
from gazelab.store.study import open_study, save_study
from gazelab.workflows.record import record
from gazelab_ui.painting.essay_pages import typeset
from gazelab_ui.qt import start_qt

SAMPLE = Path(__file__).parents[1] / "sample_sessions"
READERS = ("S01", "S02", "S03", "S04")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    start_qt()
    study = open_study(SAMPLE)
    session = replace(study.settings.session, order_seed=seed)
    save_study(replace(study, settings=replace(study.settings, session=session)))
    shutil.rmtree(SAMPLE / SESSIONS_FOLDER, ignore_errors=True)
    for reader in READERS:
        record(SAMPLE, reader, "simulated", typeset)


if __name__ == "__main__":
    main()
