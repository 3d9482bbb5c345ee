"""A study's design: what is read, and how."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gazelab.domain.errors import file_error
from gazelab.domain.essay import Essay, Prompt
from gazelab.domain.settings import Settings


@dataclass(frozen=True)
class Study:
    folder: Path
    prompts: Mapping[str, Prompt]
    essays: tuple[Essay, ...]  # those that readers see
    pool: tuple[Essay, ...] = ()  # the rest: for swaps, and for training a scorer
    settings: Settings = field(default_factory=Settings)
    note: str = ""  # shown wherever the study is, such as where its texts come from
    practice_id: str = ""  # of an essay in the pool; empty for no practice

    @property
    def practice(self) -> Essay | None:
        return self.essay(self.practice_id) if self.practice_id else None

    def essay(self, id: str) -> Essay:
        for essay in (*self.essays, *self.pool):
            if essay.id == id:
                return essay
        raise file_error(self.folder, f"there is no essay {id}.")
