"""A map in shades with its key. The key is drawn on the map's own axes: a second pair is slow."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from evo.core.arrays import Floats
from evo.report.chart import short
from evo.report.style import GREY, SHADES
from evo.study.summary import number

KEY_ROOM = 0.62  # inches


def draw_shades(
    axes: Axes,
    values: Floats,
    limits: tuple[float, float],
    meaning: str,
    strength: Floats | float = 1.0,
) -> None:
    """Fill the unit square with `values` (rows upwards, columns), paler where `strength` < 1."""
    low, high = limits
    shades = colormaps[SHADES]
    colours = shades((values - low) / (high - low or 1.0))
    colours[..., 3] *= strength
    axes.grid(False)
    axes.spines["bottom"].set_visible(False)
    key = shades(np.linspace(0, 1, 64))[:, np.newaxis]
    bar = 0.09 / max(axes.figure.bbox.width / axes.figure.dpi - KEY_ROOM - 0.5, 1.0)
    for picture, extent in (
        (key, (1 + 1.6 * bar, 1 + 2.8 * bar, 0.1, 0.9)),
        (colours, (0, 1, 0, 1)),
    ):
        axes.imshow(
            picture,
            extent=extent,
            origin="lower",
            aspect="auto",
            interpolation="none",
            clip_on=False,
        )
    for height, value in ((0.0, low), (0.94, high)):
        text = number(value, (high - low) / 2)
        axes.text(1 + 1.6 * bar, height, text, color=GREY, size=8.5 if len(text) < 7 else 6.5)
    axes.text(1 + 3.6 * bar, 0.5, short(meaning, 20), rotation=90, va="center", color=GREY)
    axes.set(xlim=(0, 1), ylim=(0, 1))
