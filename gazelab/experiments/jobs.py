"""Independent jobs, each with one result file named by a hash of its settings and data, so a rerun resumes."""

import dataclasses
import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from gazelab.domain.progress import Progress, Step, silent
from gazelab.formats.atomic import atomic_file


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str | tuple | Mapping) and not value)


def fingerprint(value: object) -> str:
    """A hash of the contents of nested dataclasses, mappings, sequences and arrays, equal on any machine."""

    def plain(part: Any) -> object:
        if dataclasses.is_dataclass(part):
            # Empty fields are left out, so that a release which adds one still finds the earlier results.
            fields = {field.name: getattr(part, field.name) for field in dataclasses.fields(part)}
            return {name: own for name, own in fields.items() if not _is_empty(own)}
        if isinstance(part, np.ndarray):
            return hashlib.sha256(part.tobytes()).hexdigest()
        if isinstance(part, Mapping):
            return dict(part)
        raise TypeError(f"cannot fingerprint a {type(part).__name__}")

    return hashlib.sha256(json.dumps(value, default=plain, sort_keys=True).encode()).hexdigest()[:20]


@dataclasses.dataclass(frozen=True, eq=False)
class Job:
    """`function(*arguments)` gives a table. The arguments must settle the result, seed included."""

    function: Callable[..., pd.DataFrame]
    arguments: tuple[object, ...]

    def path(self, folder: Path) -> Path:
        return folder / f"{fingerprint([self.function.__name__, self.arguments])}.parquet"

    def run(self, path: Path) -> None:
        # One thread a job, so that results do not depend on the number of cores.
        with threadpool_limits(1):
            result = self.function(*self.arguments)
        with atomic_file(path) as partial:
            result.to_parquet(partial, index=False)


def run_jobs(jobs: Sequence[Job], folder: Path, workers: int = -1, progress: Progress = silent) -> list[pd.DataFrame]:
    """Each job's table, running only those whose file is not yet in the folder."""
    paths = [job.path(folder) for job in jobs]
    waiting = {path: job for path, job in zip(paths, jobs, strict=True) if not path.exists()}
    total = len(set(paths))
    progress(Step("Runs", total - len(waiting), total))
    parallel = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1, max_nbytes=None)
    finished = parallel(joblib.delayed(job.run)(path) for path, job in waiting.items())
    for count, _ in enumerate(finished, total - len(waiting) + 1):
        progress(Step("Runs", count, total))
    return [pd.read_parquet(path) for path in paths]
