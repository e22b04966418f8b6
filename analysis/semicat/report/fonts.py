"""Fonts for the characters that the usual font lacks, such as those of Chinese or Japanese labels."""

from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any
from unittest.mock import patch

from fontTools import subset
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text
from matplotlib.ticker import ScalarFormatter

FONT = "DejaVu Sans"
"""It comes with Matplotlib, so figures look the same on every computer."""


@dataclass(frozen=True)
class Lettering:
    """How a figure's text can be drawn on this computer."""

    borrowed: tuple[str, ...] = ()
    """The installed fonts that it needs besides `FONT`."""
    missing: str = ""
    """The characters that no installed font has."""

    @property
    def settings(self) -> dict[Any, Any]:
        """Matplotlib's, for saving the figure."""
        # Many East Asian fonts are not TrueType, and a PDF that embeds one as such is invalid.
        return {"pdf.fonttype": 3} if self.borrowed else {}


def choose_fonts(figure: Figure) -> Lettering:
    """Let the figure's texts fall back on installed fonts where they need to."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if not isinstance(axis.get_major_formatter(), ScalarFormatter):
            axis.get_ticklabels()  # they get their text only when asked for
    texts = figure.findobj(Text)
    shown = {c for text in texts for c in text.get_text() if c.isprintable()}
    found = lettering("".join(sorted(c for c in shown if ord(c) not in _usual_characters())))
    if found != Lettering():
        for text in texts:
            text.set_fontfamily([FONT, *found.borrowed, "sans-serif"])
    return found


def quick_embedding() -> AbstractContextManager[Any]:
    """A PDF has no use for a font's tables of layout, and trimming them takes longer than the drawing."""
    load_font = subset.load_font

    def without_layout(*arguments: Any, **options: Any) -> Any:
        font = load_font(*arguments, **options)
        for table in {"GSUB", "GPOS", "GDEF", "MATH"}.intersection(font.keys()):
            del font[table]
        return font

    return patch.object(subset, "load_font", without_layout)


@cache
def _usual_characters() -> frozenset[int]:
    return frozenset(FT2Font(font_manager.findfont(FONT)).get_charmap())


@cache
def lettering(wanted: str) -> Lettering:
    """The installed fonts that have these characters, the one with the most first."""
    if not wanted:
        return Lettering()
    offers = []
    # Matplotlib's own list lacks the fonts that were installed after its first use.
    for path in font_manager.findSystemFonts():
        with suppress(OSError, RuntimeError):  # a damaged font, or one of bitmaps
            font = FT2Font(path)
            entry, has = (
                font_manager.ttfFontProperty(font),
                {c for c in wanted if font.get_char_index(ord(c))},
            )
            if has and "lastresort" not in entry.name.lower().replace(" ", ""):  # which has a box for each
                plain = entry.style == "normal" and entry.weight == 400
                offers.append(((-len(has), not plain, "Sans" not in entry.name, path), entry.name, has))
    borrowed, missing = [], set(wanted)
    for (*_, path), name, has in sorted(offers):
        if has & missing:
            font_manager.fontManager.addfont(path)
            borrowed.append(name)
            missing -= has
    return Lettering(tuple(borrowed), "".join(sorted(missing)))
