import numpy as np
from numpy.testing import assert_array_equal

from gazelab.store.journal import append_entries, read_entries
from gazelab.store.samples import append_samples, read_samples


def test_a_journal_cut_at_any_byte_opens_and_takes_new_entries(tmp_path):
    path = tmp_path / "journal.jsonl"
    append_entries(path, [{"n": 1}, {"n": 2}])
    whole = path.read_bytes()
    for cut in range(len(whole)):
        path.write_bytes(whole[:cut])
        before = [entry for _, entry in read_entries(path)]
        assert before == [{"n": 1}][: whole[:cut].count(b"\n")]
        append_entries(path, [{"n": 3}])
        assert [entry for _, entry in read_entries(path)] == [*before, {"n": 3}]


def test_samples_keep_a_tenth_of_a_pixel_and_a_torn_block_is_left_out(tmp_path):
    path = tmp_path / "samples.bin"
    samples = np.array([[4e9, -20.3, 3839.9, 900], [4e9 + 0.5, np.nan, np.nan, 0]])
    append_samples(path, samples)
    append_samples(path, samples)
    assert_array_equal(read_samples(path), np.vstack([samples, samples]))
    path.write_bytes(path.read_bytes()[:-1])
    assert_array_equal(read_samples(path), samples)
