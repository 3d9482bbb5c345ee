"""A reader, and what they answer."""

from dataclasses import dataclass

from gazelab.domain.errors import require

EYES = ("right", "left")


@dataclass(frozen=True)
class Profile:
    consent: bool = False
    first_language: str = ""
    eye: str = "right"  # the one that is tracked
    fields: tuple[tuple[str, str], ...] = ()  # (name, value): free text, which may identify the reader

    def __post_init__(self) -> None:
        require(self.eye in EYES, f"The tracked eye must be right or left, not '{self.eye}'.")


@dataclass(frozen=True)
class Answer:
    score: float | None = None  # None until the reader has chosen one
    justification: str = ""
