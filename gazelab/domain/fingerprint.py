"""Name a piece of work by its settings and data, so that it can be found again."""

import dataclasses
import hashlib
import json
from collections.abc import Mapping
from typing import Any

import numpy as np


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
