"""Find a pretrained model's files, in a folder or from the Hugging Face hub, and load them without running code."""

import hashlib
import importlib.util
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from gazelab.domain.errors import GazelabError, file_error, require
from gazelab.domain.extras import install_advice
from gazelab.scoring.torch_check import has_torch, require_torch

_WEIGHTS = "model*.safetensors"
# Settings, vocabulary and weights: no Python file, and no pickle.
_FILES = ("config.json", "tokenizer*.json", "vocab.*", "merges.txt", "*.model", _WEIGHTS, f"{_WEIGHTS}.index.json")


def has_extra() -> bool:
    return has_torch() and importlib.util.find_spec("transformers") is not None


def is_at_hand(name: str) -> bool:
    """Whether a model can be used with no download."""
    try:
        Pretrained.find(name, download=False)
    except GazelabError:
        return False
    return True


@dataclass(frozen=True)
class Pretrained:
    name: str  # on the hub, or the whole path of a folder
    checksum: str
    folder: str

    @classmethod
    def find(cls, name: str, *, download: bool) -> Self:
        """A name that is not a folder is the hub's. Without `download`, only an earlier download is found."""
        require_torch(f"The pretrained model {name}")
        require(has_extra(), f"The pretrained model {name} needs the 'encoder' extra. {install_advice('encoder')}")
        if Path(name).is_dir():
            folder = Path(name).absolute()
            name = str(folder)
        elif Path(name).is_absolute():
            raise file_error(Path(name), "there is no such folder.")
        else:
            folder = _from_hub(name, download)
        if not (folder / "config.json").is_file() or not any(folder.glob(_WEIGHTS)):
            raise file_error(Path(name), "a pretrained model needs config.json and model.safetensors.")
        return cls(name, _checksum(folder), str(folder))

    @classmethod
    def fetch(cls, name: str) -> Self:
        """For a model that the user has named, which is the request to download it if it is not at hand."""
        try:
            return cls.find(name, download=False)
        except GazelabError:
            return cls.find(name, download=True)

    def recorded(self) -> dict[str, str]:
        """What a trained model keeps of it."""
        return {"name": self.name, "checksum": self.checksum}

    @classmethod
    def as_recorded(cls, record: Mapping[str, str], advice: str, name: str | None = None) -> Self:
        """The very files that a model was trained with: under their recorded name, or another that the user gives."""
        try:
            found = cls.fetch(name) if name else cls.find(record["name"], download=False)
        except GazelabError as error:
            raise GazelabError(f"{error} {advice}" if has_extra() else str(error)) from error
        require(
            found.checksum == record["checksum"],
            f"{found.name} is not the {record['name']} that the model was trained with: its checksum differs. {advice}",
        )
        return found

    def load(self, auto_class: str, **settings: Any) -> Any:
        """What one of the `Auto` classes of transformers makes of the files."""
        import transformers

        transformers.logging.set_verbosity_error()  # it would list the layers that are left out on purpose
        transformers.logging.disable_progress_bar()
        try:
            return getattr(transformers, auto_class).from_pretrained(
                self.folder, local_files_only=True, trust_remote_code=False, use_safetensors=True, **settings
            )
        except Exception as error:  # transformers has no error type of its own
            cause = str(error).strip().partition("\n")[0]
            raise GazelabError(f"The pretrained model {self.name} cannot be used: {cause}") from error


def _from_hub(name: str, download: bool) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=list(_FILES), local_files_only=not download))
    except Exception as error:  # its errors come from several libraries
        if not download:
            raise GazelabError(f"The pretrained model {name} is not on this computer.") from error
        cause = str(error).strip().partition("\n")[0]
        raise GazelabError(f"{name} is not a folder, and could not be fetched from Hugging Face: {cause}") from error


def _checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted({path for pattern in _FILES for path in folder.glob(pattern)}, key=lambda path: path.name):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
