"""The ranker's settings: the paper's, and the tuned ones that users get."""

from dataclasses import dataclass, replace

from gazelab.scoring.ranker.groups import PAPER_GROUPS, SYNTAX_GROUPS, Group


@dataclass(frozen=True)
class RankerSettings:
    """The defaults are the paper's TAP."""

    multi_task: bool = False  # a block of weights for each prompt, beside the shared block
    constrained: bool = False  # pairs stay inside a prompt, and each prompt has its own map to scores
    groups: tuple[Group, ...] = PAPER_GROUPS
    tau: float = 1.0
    margin: float = 2.0
    pairs_per_essay: int = 5
    # The paper is silent on these two.
    passes: int = 100
    measure_weight: float = 0.01  # of every feature but the n-grams, whose vector has length 1
    # The rest go beyond the paper.
    standardise: bool = False  # take the logarithm of each measure, and divide by its spread
    least_share: float = 0.0  # a target prompt gets at least this share of the pairs that all essays would give
    max_source_essays: int | None = None
    held_out_folds: int = 0  # the map to scores is stretched on this many folds; with 0 it is a plain regression

    @classmethod
    def of_paper(cls, name: str) -> "RankerSettings":
        """For "tap", "mtl-tap" or "mtl-ctap"."""
        return cls(multi_task=name != "tap", constrained=name == "mtl-ctap")

    @classmethod
    def tuned(cls, name: str) -> "RankerSettings":
        return replace(
            cls.of_paper(name),
            groups=tuple(Group),
            tau=1.5,
            pairs_per_essay=10,
            passes=60,
            measure_weight=0.05,
            standardise=True,
            least_share=0.125,
            max_source_essays=2000,
            held_out_folds=5,
        )

    def without(self, *groups: Group) -> "RankerSettings":
        return replace(self, groups=tuple(group for group in self.groups if group not in groups))

    def without_parser(self) -> "RankerSettings":
        return self.without(*SYNTAX_GROUPS)
