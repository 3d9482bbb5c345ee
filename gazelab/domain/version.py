"""The release number, and the versions of all else that a figure can depend on."""

from functools import cache

__version__ = "0.2.1"

_LIBRARIES = (
    *("numpy", "pandas", "pyarrow", "scipy", "scikit-learn", "torch", "transformers", "gpboost"),
    *("wordfreq", "pyspellchecker", "pocketsphinx", "spacy", "PySide6-Essentials", "sr-research-pylink"),
)


@cache
def versions() -> dict[str, str]:
    """Of gazelab, Python, the system, and each of those libraries that is installed."""
    import importlib.metadata  # slow to load
    import platform
    from contextlib import suppress

    found = {"gazelab": __version__, "python": platform.python_version(), "system": platform.system()}
    for name in _LIBRARIES:
        with suppress(importlib.metadata.PackageNotFoundError):
            found[name] = importlib.metadata.version(name)
    return found
