from gazelab.domain.essay import Essay
from gazelab.domain.placeholders import find_placeholders, replace_placeholders


def test_placeholders_are_found_beside_punctuation_but_not_in_addresses():
    essay = Essay("1", "1", '"@CAPS1\'s" (@NUM2), ann@BBC.com @home mid@CAPS1 @PERSON')
    assert [(found.name, found.count) for found in find_placeholders([essay])] == [
        ("@CAPS1", 2),
        ("@NUM2", 1),
        ("@PERSON", 1),
    ]


def test_a_replacement_is_literal_and_leaves_longer_names_alone():
    assert replace_placeholders("@CAPS1, @CAPS10", {"@CAPS1": r"\1 @CAPS10"}) == r"\1 @CAPS10, @CAPS10"
