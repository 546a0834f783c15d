import pytest

from evo.viewer.text import text_image


def test_accented_and_non_latin_letters_are_not_all_one_box(capsys):
    letters = "eéëжЖλשع"
    assert len({text_image(letter, 100).tobytes() for letter in letters}) == len(letters)
    assert not capsys.readouterr().err


def test_a_letter_that_no_font_has_is_named(capsys, monkeypatch):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    text_image("a 蟻", 100)
    assert "no font here has '蟻'; install" in capsys.readouterr().err


@pytest.mark.parametrize("text", ["W" * 10_000, "i" * 60 + "W" * 9, "two\nlines\0\ud800" * 9])
def test_long_text_is_cut_to_fit(text):
    assert 70 < text_image(text, 100).width <= 102
