import errno

import pytest

from gazelab.domain.errors import GazelabError, describe
from gazelab.formats.atomic import atomic_file, atomic_folder


def test_a_failed_write_keeps_the_old_file_and_is_reported_under_its_name(tmp_path):
    (tmp_path / "report.tsv").write_text("old")
    with pytest.raises(OSError) as failure, atomic_file(tmp_path / "report.tsv") as partial:
        partial.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert describe(failure.value).endswith("report.tsv: No space left on device.")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(GazelabError, match="already exists"), atomic_folder(tmp_path, replaces="model.json"):
        pass


def test_an_earlier_output_is_replaced_and_the_users_files_beside_it_stay(tmp_path):
    for name in ("model.json", "notes.txt"):
        (tmp_path / name).write_text("old")
    with atomic_folder(tmp_path, replaces="model.json") as partial:
        (partial / "model.json").write_text("new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"model.json": "new", "notes.txt": "old"}


def test_a_refused_output_leaves_no_new_folders(tmp_path):
    with pytest.raises(GazelabError, match="no good"), atomic_folder(tmp_path / "new/deep/out"):
        raise GazelabError("no good")
    assert not list(tmp_path.iterdir())
    (tmp_path / "file").touch()
    with pytest.raises(GazelabError, match="file is a file and not a folder"), atomic_file(tmp_path / "file/x.tsv"):
        pass
