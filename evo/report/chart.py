"""A figure: described first, drawn only when it is wanted."""

import io
import itertools
import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import Formatter

from evo.core.arrays import Floats
from evo.report.style import house_style
from evo.study.text import value_text

WIDE, PANEL = (5.2, 2.3), (3.1, 1.55)
TICK_STEPS = [1, 2, 5, 10]

Legend = list[tuple[Any, str]]

_LETTER, _LINE, _MARGINS = 0.078, 0.21, 0.8  # inches
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Chart:
    """One plot.

    Attributes:
        name: the stem of its file.
        title: stands above the plot, and says what the heights or colours mean.
        xlabel: the label of the horizontal axis.
        draw: fills the axes, and returns the entries of the legend if there is one.
        size: the figure's width and the plot's height, in inches.
    """

    name: str
    title: str
    xlabel: str
    draw: Callable[[Axes], Legend | None]
    size: tuple[float, float] = WIDE

    def render(self, kind: str) -> bytes:
        """The content of a file in this format: png, svg or pdf."""
        file = io.BytesIO()
        with house_style():
            self._figure().savefig(file, format=kind, metadata=_UNDATED.get(kind))
        return file.getvalue()

    def _figure(self) -> Figure:
        width, height = self.size
        figure = Figure(layout="constrained")
        axes = figure.add_subplot()
        axes.locator_params(nbins=5, steps=TICK_STEPS, min_n_ticks=3)
        axes.locator_params("x", nbins=int(width) + 1)
        legend = self.draw(axes)
        axes.minorticks_off()
        for axis in (axes.xaxis, axes.yaxis):
            if axis.isDefault_majfmt:
                axis.set_major_formatter(NumberFormatter())
        letters = int(width / _LETTER)
        figure.suptitle(shorten(self.title, int(letters * 0.85)), x=0.012, ha="left")
        room = letters - max((text_width(y.get_text()) for y in axes.get_yticklabels()), default=0)
        axes.set_xlabel(shorten(self.xlabel, room))
        has_colour_bar = len(figure.axes) > 1
        height += _slant(axes, room - (13 if has_colour_bar else 3))
        if legend:
            handles = [handle for handle, _ in legend]
            labels = [shorten(label, letters - 9) for _, label in legend]
            columns = letters // (max(map(text_width, labels)) + 5)
            figure.legend(handles, labels, loc="outside lower center", ncols=columns)
            height += _LINE * math.ceil(len(labels) / columns) + 0.1
        figure.set_size_inches(width, height + _MARGINS)
        return figure


class NumberFormatter(Formatter):
    """The shortest labels that are true to an axis's numbers."""

    def format_ticks(self, values: list[float]) -> list[str]:
        largest = max(map(abs, values), default=0)
        unit, suffix = (1e6, "M") if largest >= 1e6 else (1e3, "k")
        are_round = all(v % 500 == 0 and (not v or abs(v) >= unit / 10) for v in values)
        if are_round and 1e4 <= largest < 1e9:
            return [self.fix_minus(f"{v / unit:,.10g}{suffix}") if v else "0" for v in values]
        gap = min((abs(a - b) for a, b in itertools.pairwise(values)), default=0.0)
        return [self.fix_minus(f"{v:,.12g}") if abs(v) >= gap * 1e-6 else "0" for v in values]


def text_width(text: str) -> int:
    """How many Latin letters' room `text` takes."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def shorten(text: object, most: int) -> str:
    """One printable line that fits the room of `most` letters. Its middle gives way."""
    line = "".join(letter if letter.isprintable() else " " for letter in str(text))
    if text_width(line) <= most:
        return line
    half = max(1, (most - 1) * len(line) // text_width(line) // 2)
    return f"{line[:half]}…{line[-half:]}"


def name_values(axis: Axis, places: Floats, values: Sequence[Any], most: int, room: int) -> None:
    """Put evenly spaced ticks on up to `most` of the values, each in `room` letters."""
    step = math.ceil(len(values) / most)
    axis.set_ticks(places[::step], [shorten(value_text(value), room) for value in values[::step]])


def draw_heatmap(
    axes: Axes, values: Floats, limits: tuple[float, float], meaning: str, alpha: Any = None
) -> None:
    """Fill the unit square with `values` (rows upwards, columns), and add a colour bar."""
    shades = ScalarMappable(Normalize(*limits), "viridis")
    axes.figure.colorbar(shades, ax=axes, label=shorten(meaning, 20))
    colours = shades.to_rgba(values, alpha)
    axes.imshow(colours, extent=(0, 1, 0, 1), origin="lower", aspect="auto", interpolation="none")
    axes.grid(False)


def _slant(axes: Axes, room: int) -> float:
    """Turn the labels of the horizontal axis if they would touch; the extra height they need."""
    low, high = axes.get_xlim()
    labels = [label for label in axes.get_xticklabels() if low <= label.get_position()[0] <= high]
    longest = max((text_width(label.get_text()) for label in labels), default=0)
    if longest * len(labels) <= room:
        return 0.0
    for label in labels:
        label.set(rotation=35, horizontalalignment="right", rotation_mode="anchor")
    return longest * _LETTER / 2
