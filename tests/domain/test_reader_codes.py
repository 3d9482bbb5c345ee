from gazelab.domain.reader_codes import ReaderCodes


def test_codes_are_kept_and_anything_like_a_name_is_replaced():
    readers = ["R01", "A", "sub-7", "012", "priya", "JS", "anna1990", "X01", "R-01", "李"]
    codes = ReaderCodes(readers)
    assert [codes[id] for id in readers] == ["X03", "A", "sub-7", "012", "X05", "X02", "X04", "X01", "R-01", "X06"]
    assert codes.in_text("Priya sneezed, as A did") == "X05 sneezed, as A did"


def test_ids_that_are_kept_on_request_still_differ_as_bids_labels():
    codes = ReaderCodes(["anna", "an-na", "李"], keep_ids=True)
    assert [codes[id] for id in ("an-na", "anna", "李")] == ["an-na", "X01", "X02"]
