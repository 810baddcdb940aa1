"""Finds installed fonts for the characters that the usual one lacks, such as Japanese ones."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from logicpref.base.phrases import listing

USUAL_FONT = "DejaVu Sans"  # it comes with matplotlib
_LAST_OF_LATIN = "\u024f"


class Fonts(NamedTuple):
    """The font `families` to try in order, and `notes` on characters that none of them has."""

    families: list[str]
    notes: tuple[str, ...] = ()


def fonts_for(texts: Iterable[str]) -> Fonts:
    """Choose installed fonts that together cover the characters of these texts."""
    missing = {
        char for text in texts for char in text if char > _LAST_OF_LATIN and char.isprintable()
    }
    if not missing:
        return Fonts([USUAL_FONT])
    from matplotlib import font_manager

    families = []
    # The system is asked afresh, since matplotlib's own list misses fonts installed after it.
    installed = sorted(font_manager.findSystemFonts(), key=_plain_ones_first)
    for path in [font_manager.findfont(USUAL_FONT), *installed]:
        with suppress(OSError, RuntimeError, NotImplementedError):  # such as a font of bitmaps
            font = font_manager.get_font(path)
            found = {char for char in missing if font.get_char_index(ord(char))}
            if found:
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                missing -= found
        if not missing:
            return Fonts([USUAL_FONT, *families])
    note = f"No installed font has {listing(sorted(missing))}. Install one, such as Noto Sans CJK."
    return Fonts([USUAL_FONT, *families], (note,))


def _plain_ones_first(path: str) -> tuple[bool, bool, str]:
    name = path.lower()
    return "sans" not in name, any(word in name for word in ("bold", "italic", "oblique")), name
