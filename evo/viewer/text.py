"""Lines of text as pictures, in whichever installed font has the letters."""

import sys
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from matplotlib import font_manager, get_data_path
from matplotlib.ft2font import FT2Font
from PIL import Image, ImageDraw, ImageFont

LINE = 20  # Pixels.
_SIZE, _BASELINE = 14, 15
_LONGEST = 400  # Letters: more than fit in any frame.


@lru_cache(maxsize=256)
def text_image(text: str, width: int, bold: bool = False) -> Image.Image:
    """A mask of `text` on one line, cut short with an ellipsis if it is wider than `width`."""
    text = "".join(letter if letter.isprintable() else " " for letter in text[:_LONGEST])
    font = _font(_file_for(frozenset(letter for letter in text if not letter.isascii()), bold))
    while len(text) > 1 and (length := font.getlength(text)) > width:
        text = text[: min(int(len(text) * width / length), len(text) - 2)] + "…"
    mask = Image.new("L", (int(font.getlength(text)) + 2, LINE))
    ImageDraw.Draw(mask).text((0, _BASELINE), text, 255, font, anchor="ls")
    return mask


@cache
def _font(file: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, _SIZE)


@lru_cache(maxsize=256)
def _file_for(letters: frozenset[str], bold: bool) -> str:
    """matplotlib's DejaVu Sans, unless another font has more of these letters."""
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    best = str(Path(get_data_path(), "fonts", "ttf", name))
    if not (lacking := _missing(best, letters)):
        return best
    for file in sorted(font_manager.findSystemFonts(), key=lambda file: ("Sans" not in file, file)):
        with suppress(OSError, RuntimeError):  # A damaged font, or one of bitmaps alone.
            if len(missing := _missing(file, letters)) < len(lacking) and _font(file):
                best, lacking = file, missing
        if not lacking:
            return best
    missed = "".join(sorted(lacking))
    print(f"Note: no font here has '{missed}'; install one, such as Noto.", file=sys.stderr)
    return best


def _missing(file: str, letters: frozenset[str]) -> frozenset[str]:
    font = FT2Font(file)
    if not font.get_char_index(ord("a")):
        return letters
    return frozenset(letter for letter in letters if not font.get_char_index(ord(letter)))
