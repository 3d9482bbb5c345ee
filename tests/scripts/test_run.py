from scripts.run import advice_on_missing


def test_a_missing_library_is_named_with_its_install_command():
    advice = advice_on_missing({"libnot-there.so.9": "libnot-there9"})
    assert "libnot-there.so.9" in advice
    assert "sudo apt-get install libnot-there9" in advice
