"""The groups of features, and the measures that each gives for a text."""

from enum import StrEnum


class Group(StrEnum):
    """The first seven are those of the paper's section 3.3, in its order."""

    NGRAMS = "words and phrases"
    TAGS = "parts of speech"
    LENGTH = "length"
    RELATIONS = "grammatical relations"
    EXTREMES = "longest word and shortest sentence"
    COHESION = "cohesive devices"
    ERRORS = "error rate"
    GAZE = "predicted gaze"
    STYLE = "style"


PAPER_GROUPS = tuple(Group)[:7]
SYNTAX_GROUPS = (Group.TAGS, Group.RELATIONS)

Measures = dict[str, dict[str, float]]  # of one text: by group, then by the name that a user sees
