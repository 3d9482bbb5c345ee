"""How a study's fixations are cleaned: the [cleaning] table of study.toml."""

from dataclasses import dataclass

from gazelab.domain.errors import require


@dataclass(frozen=True)
class CleaningSettings:
    max_data_loss: float = 0.3  # a trial that lost a larger share of its samples gives missing values

    def __post_init__(self) -> None:
        require(0 <= self.max_data_loss <= 1, "max_data_loss must be from 0 to 1.")
