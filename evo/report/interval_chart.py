"""Tested means with their intervals, a row to each requirement or scenario."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from evo.core.arrays import Floats
from evo.report.chart import WIDE, Chart, Legend, shorten
from evo.report.evaluation_charts import ROW, name_rows
from evo.report.style import ANSWER, GREEN, INK, PALE, SKY, series_looks

MOST_NAMED = 24  # more rows than this are sorted, and drawn close together
CROWDED_HEIGHT = 3.2  # inches

Series = Mapping[str, Mapping[str, Any]]
"""By its name in the legend, each series's estimates by the name of their row."""

_OLD, _NEW = {"color": GREEN, "marker": "s"}, {"color": ANSWER, "marker": "o"}
_LOOKS = {"Yours": _OLD, "Yours (keep)": _OLD, "New": _NEW, "Best": _NEW, "Tried": _NEW}


def interval_chart(
    name: str, title: str, series: Series, band: Sequence[float | None] | None = None
) -> Chart:
    labels = list(dict.fromkeys(label for rows in series.values() for label in rows))
    if is_crowded := len(labels) > MOST_NAMED:
        means = {label: each["mean"] for rows in series.values() for label, each in rows.items()}
        labels.sort(key=means.__getitem__, reverse=True)
    lanes = max((sum(label in rows for rows in series.values()) for label in labels), default=1)

    def draw(axes: Axes) -> Legend:
        heights, legend = name_rows(axes, labels, 24), []
        looks = series_looks()
        for lane, (heading, rows) in enumerate(series.items()):
            look = _LOOKS[heading] if series.keys() <= _LOOKS.keys() else next(looks)
            colour, scale = look["color"], 0.45 if is_crowded else 1.0
            mean, low, high = bounds([rows.get(label, {}) for label in labels])
            up = heights - (lanes > 1) * (lane - (len(series) - 1) / 2) * 0.7 / len(series)
            line = axes.hlines(up, low, high, color=colour, linewidth=1.6 * scale, alpha=scale)
            dots = axes.plot(mean, up, look["marker"], color=colour, markersize=4.5 * scale)[0]
            legend.append(((line, dots), heading))
        if is_crowded:
            axes.set_yticks(heights[[0, -1]], [shorten(labels[end], 24) for end in (0, -1)])
            axes.set_ylim(-1.02 * len(labels), 0.02 * len(labels))
            axes.set_ylabel(f"all {len(labels):,}, sorted by mean")
        elif lanes > 1:
            for height in heights[1:]:
                axes.axhline(height + 0.5, color=PALE, linewidth=0.8, zorder=1)
        if band:
            legend.append((_draw_band(axes, band), "allowed"))
        return legend if len(legend) > 1 else []

    height = CROWDED_HEIGHT if is_crowded else ROW * max(lanes / 2, 1) * len(labels) + 0.1
    return Chart(name, title, "mean, with its 95% interval", draw, (WIDE[0], height))


def bounds(estimates: Sequence[Mapping[str, Any]]) -> Floats:
    """(3, n): the means, lows and highs; NaN where there is none."""
    return np.array([[e.get(key) for e in estimates] for key in ("mean", "low", "high")], float)


def _draw_band(axes: Axes, band: Sequence[float | None]) -> Any:
    """An open end reaches to the edge of the plot."""
    ends = [end for end in band if end is not None]
    for end in ends:
        axes.axvline(end, color=INK, linewidth=0.8, linestyle=(0, (4, 3)))
    least, most = min(axes.dataLim.x0, *ends), max(axes.dataLim.x1, *ends)
    pad = (most - least) * 0.08 or abs(most) * 0.1 or 1.0
    edges = (least - pad, most + pad)
    axes.set_xlim(edges)
    left, right = (edge if end is None else end for edge, end in zip(edges, band, strict=True))
    return axes.axvspan(left, right, color=SKY, alpha=0.2, linewidth=0, zorder=0)
