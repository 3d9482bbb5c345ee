"""Run jobs on a SLURM cluster, through submitit. The nodes must see the output folder and this Python."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gazelab.domain.errors import GazelabError
from gazelab.domain.extras import import_extra
from gazelab.experiments.jobs import Job

_ARRAY_SIZE = 1000  # SLURM's usual limit
_FIRST_POLL_S, _LAST_POLL_S = 1.0, 30.0
_SHARED_DISK_DELAY_S = 60.0  # NFS can hide a new file for this long


@dataclass(frozen=True)
class Slurm:
    """Anything else that sbatch needs comes from its own variables, such as SBATCH_ACCOUNT."""

    partition: str | None = None
    minutes: int = 60  # for one job
    workers: int | None = None  # jobs at a time

    def __post_init__(self) -> None:
        import_extra("submitit", "slurm", "Running on a SLURM cluster")
        if not shutil.which("sbatch"):
            raise GazelabError("There is no sbatch here. Run this on the cluster's login node, or leave out --slurm.")

    def __call__(self, jobs: Mapping[Path, Job]) -> Iterator[Path]:
        import submitit

        folder = next(iter(jobs)).parent
        folder.mkdir(parents=True, exist_ok=True)
        logs = Path(tempfile.mkdtemp(prefix="slurm-", dir=folder))
        executor = submitit.SlurmExecutor(logs)
        executor.update_parameters(job_name="gazelab", time=self.minutes, partition=self.partition, cpus_per_task=1)
        executor.update_parameters(array_parallelism=self.workers or _ARRAY_SIZE)
        paths = list(jobs)
        waiting: dict[Path, Any] = {}
        try:
            for start in range(0, len(paths), _ARRAY_SIZE):
                part = paths[start : start + _ARRAY_SIZE]
                waiting.update(zip(part, executor.map_array(_run, [jobs[p] for p in part], part), strict=True))
            yield from _watch(waiting)
        except submitit.core.utils.FailedJobError as error:
            raise GazelabError(f"SLURM did not run the jobs: {error}") from error
        finally:
            if waiting:
                subprocess.run(["scancel", *{_array_of(task) for task in waiting.values()}], check=False)
        shutil.rmtree(logs, ignore_errors=True)


def _run(job: Job, path: Path) -> str | None:
    """On a node. Gives the message of an error that the user can act on."""
    try:
        if not path.exists():  # tasks queued by a command that was killed may have got there first
            job.run(path)
    except GazelabError as error:
        return str(error)
    return None


def _watch(waiting: dict[Path, Any]) -> Iterator[Path]:
    """Remove and yield each task as it ends. The queue is asked, since not every cluster keeps accounts."""
    pause_s, last_queued = _FIRST_POLL_S, time.monotonic()
    while waiting:
        time.sleep(pause_s)
        pause_s = min(pause_s * 1.1, _LAST_POLL_S)
        if _any_queued({_array_of(task) for task in waiting.values()}):
            last_queued = time.monotonic()
        for path, task in list(waiting.items()):
            if task.paths.result_pickle.exists() and (message := task.result()):
                raise GazelabError(message)
            if task.paths.result_pickle.exists() and path.exists():
                del waiting[path]
                yield path
            elif time.monotonic() - last_queued > _SHARED_DISK_DELAY_S:
                raise GazelabError(
                    f"SLURM job {task.job_id} ended with no result; see {task.paths.stderr}. It may need more "
                    "time (--minutes) or memory (SBATCH_MEM_PER_NODE). Run the command again to go on."
                )


def _array_of(task: Any) -> str:
    return task.job_id.partition("_")[0]


def _any_queued(arrays: set[str]) -> bool:
    queue = subprocess.run(["squeue", "--noheader", "--name=gazelab", "--format=%F"], capture_output=True, text=True)
    return queue.returncode != 0 or not arrays.isdisjoint(queue.stdout.split())  # a busy controller proves nothing
