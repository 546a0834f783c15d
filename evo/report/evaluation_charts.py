"""Settings side by side, and the response curve or map of a sweep."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from evo.core.arrays import Floats
from evo.report.chart import PANEL, WIDE, Chart, Legend, draw_heatmap, name_values, shorten
from evo.report.style import BLUE, series_looks

ROW = 0.27  # inches
MOST_TICKS = 11


def name_rows(axes: Axes, labels: Sequence[str], room: int) -> Floats:
    """Give each label a row, the first on top; the rows' heights."""
    heights = -np.arange(len(labels), dtype=float)
    axes.set_yticks(heights, [shorten(label, room) for label in labels])
    axes.set_ylim(0.4 - len(labels), 0.6)
    axes.grid(False, axis="y")
    axes.grid(True, axis="x")
    return heights


def settings_chart(metric: str, labels: Sequence[str], table: Floats, is_main: bool) -> Chart:
    """`table` is (settings, 5): the mean, its interval, and the 5% and 95% points of the games."""

    def draw(axes: Axes) -> Legend:
        heights = name_rows(axes, labels, 24 if is_main else 14)
        mean, low, high, least, most = table.T
        games = axes.hlines(heights, least, most, color=BLUE, alpha=0.16, linewidth=8)
        line = axes.hlines(heights, low, high, color=BLUE)
        dots = axes.plot(mean, heights, "o", color=BLUE, markersize=4.5)[0]
        legend: Legend = [((line, dots), "mean, 95% interval"), (games, "nine games in ten")]
        return legend if is_main else []

    size = (WIDE[0] if is_main else PANEL[0], ROW * len(labels) + 0.2)
    return Chart(f"settings-{metric}", f"{metric} by setting", metric, draw, size)


def curve_chart(
    metric: str, swept: str, values: Sequence[Any], curves: Mapping[str, Floats], is_main: bool
) -> Chart:
    """`curves` holds (values, 3) for each setting: the mean and its interval."""

    def draw(axes: Axes) -> Legend:
        legend: Legend = []
        is_numeric = _are_numbers(values)
        places = np.array(values if is_numeric else range(len(values)), dtype=float)
        order = np.argsort(places)
        for (label, curve), look in zip(curves.items(), series_looks(), strict=False):
            across, (mean, low, high), colour = places[order], curve[order].T, look["color"]
            if is_numeric:
                axes.fill_between(across, low, high, color=colour, alpha=0.18, linewidth=0)
            else:
                across = across + (len(legend) - (len(curves) - 1) / 2) * 0.4 / len(curves)
                axes.vlines(across, low, high, color=colour)
                look["linestyle"] = ""
            size = 4 if len(values) <= 25 or not is_numeric else 0
            legend.append((axes.plot(across, mean, markersize=size, **look)[0], label))
        if not is_numeric:
            name_values(axes.xaxis, places, values, MOST_TICKS, 14)
            axes.set_xlim(-0.5, len(values) - 0.5)
        elif places.min() > 0 and places.max() > 30 * np.median(places):
            axes.set_xscale("log")
        return legend if len(curves) > 1 else []

    return Chart(f"sweep-{metric}", metric, swept, draw, WIDE if is_main else PANEL)


def sweep_map(
    meaning: str, sweep: Mapping[str, Sequence[Any]], means: Floats, limits: tuple[float, float]
) -> Chart:
    """`means` is (first name's values, second name's values). Each value gets an equal cell."""
    orders = [_order(values) for values in sweep.values()]
    columns, rows = ([vs[i] for i in o] for vs, o in zip(sweep.values(), orders, strict=True))
    (across, up), means = sweep, means[np.ix_(*orders)]

    def draw(axes: Axes) -> None:
        draw_heatmap(axes, means.T, limits, meaning)
        for axis, values in ((axes.xaxis, columns), (axes.yaxis, rows)):
            name_values(axis, (np.arange(len(values)) + 0.5) / len(values), values, MOST_TICKS, 14)

    return Chart(f"sweep-{meaning}", f"↑ {up}", across, draw, (WIDE[0], 2.8))


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _order(values: Sequence[Any]) -> list[int]:
    """Numbers rise along an axis; anything else stays as it was listed."""
    return np.argsort(values).tolist() if _are_numbers(values) else list(range(len(values)))
