"""Optional parts, which are imported on first use."""

import importlib
from types import ModuleType

from gazelab.domain.errors import GazelabError


def install_advice(extra: str) -> str:
    return (
        f"In gazelab's folder, run `python scripts/run.py install --extras {extra}`, "
        f'or `pip install ".[{extra}]"` if you installed it with pip.'
    )


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """The module, or an error that names the extra and the command that installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise GazelabError(f"{purpose} needs the '{extra}' extra ({error}). {install_advice(extra)}") from error
