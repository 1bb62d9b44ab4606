"""Finding fonts. These need Liberation and Noto, as CI has them."""

import pytest

from tulkki.formats import fonts
from tulkki.formats.fonts import font_for, font_runs, open_font
from tulkki_engine import InputError


@pytest.mark.parametrize("text", ["Größe", "Привет", "مرحبا", "שלום", "नमस्ते", "你好", "สวัสดี"])
def test_the_font_has_every_letter(text):
    assert all(open_font(font_for(text)).get_nominal_glyph(ord(each)) for each in text)


def test_the_font_is_of_the_style_asked_for():
    assert font_for("a", bold=True, italic=True, kind="serif").path.stem.endswith("rif-BoldItalic")
    assert font_for("a", kind="mono").path.stem == "LiberationMono-Regular"
    assert font_for("骨", language="ja") != font_for("骨", language="zh")


def test_mixed_scripts_get_a_font_each():
    assert [text for text, _ in font_runs("Tulkki नमस्ते你好")] == ["Tulkki ", "नमस्ते", "你好"]


def test_a_missing_font_is_named(monkeypatch):
    latin = font_for("a")
    monkeypatch.setattr(fonts, "_ranked", lambda *_: (latin,))
    with pytest.raises(InputError, match="install Noto Sans Devanagari"):
        font_for("a नमस्ते")
