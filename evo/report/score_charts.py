"""What the test games showed: the scores of single games, and a front."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from evo.core.arrays import Floats
from evo.problem.goal import Goal
from evo.problem.objective import Objective
from evo.report.chart import PANEL, WIDE, Chart, Legend
from evo.report.fitness_charts import GoalEstimate, goal_title
from evo.report.style import ANSWER, BLUE, GREEN, INK

BARS = 35
MOST_FRONT_CHARTS = 6


def distribution_chart(
    metric: str,
    answer: Floats,
    defaults: Floats | None = None,
    target: float | None = None,
    small: bool = False,
) -> Chart:
    def draw(axes: Axes) -> Legend:
        scores = answer if defaults is None else np.concatenate([answer, defaults])
        edges = _edges(scores)

        def shares(games: Floats) -> Floats:
            return np.histogram(games, edges)[0] * 100 / len(games)

        bars = axes.stairs(shares(answer), edges, fill=True, color=BLUE, alpha=0.55)
        mean = axes.axvline(answer.mean(), color=ANSWER)
        legend: Legend = [(mean, f"mean: {answer.mean():.4g}")]
        if defaults is not None:
            outline = axes.stairs(shares(defaults), edges, color=GREEN, linewidth=1.4)
            legend += [(bars, "the answer"), (outline, "the defaults")]
        if target is not None:
            legend.append((axes.axvline(target, color=INK, linestyle="--", linewidth=1), "target"))
        if len(values := np.unique(scores).tolist()) <= 3:
            axes.set_xticks(values, [f"{value:.6g}" for value in values])
        return legend

    size = PANEL if small else (WIDE[0], PANEL[1])
    return Chart(f"scores-{metric}", "% of games", metric, draw, size)


def front_charts(objective: Objective, result: Mapping[str, Any]) -> list[Chart]:
    pairs = itertools.islice(itertools.combinations(objective.goals, 2), MOST_FRONT_CHARTS)
    return [_front_chart(pair, result) for pair in pairs]


def _edges(scores: Floats) -> Floats:
    """Bars that each hold equally many whole numbers, where the scores are whole."""
    low, high = scores.min(), scores.max()
    if (scores == np.rint(scores)).all() and max(-low, high) < 1e12:
        width = np.ceil((high - low + 1) / BARS)
        return np.arange(low - 0.5, high + width, width)
    slack = max(abs(low), abs(high)) * 1e-9 if high > low else abs(low) / 10
    return np.linspace(low - slack, high + slack, BARS + 1)


def _front_chart(goals: Sequence[Goal], result: Mapping[str, Any]) -> Chart:
    def draw_points(axes: Axes, settings: list[Any], colour: str, marker: str) -> Any:
        (x, left, right), (y, low, high) = (
            np.array([GoalEstimate.of(goal, setting["metrics"]) for setting in settings]).T
            for goal in goals
        )
        axes.hlines(y, left, right, color=colour, linewidth=0.9, alpha=0.6)
        axes.vlines(x, low, high, color=colour, linewidth=0.9, alpha=0.6)
        return axes.plot(x, y, marker, color=colour, markersize=5)[0]

    def draw(axes: Axes) -> Legend:
        axes.grid(axis="x")
        legend = [
            (draw_points(axes, result["front"], BLUE, "o"), "the front, tested"),
            (draw_points(axes, result["front"][:1], ANSWER, "D"), "most balanced"),
        ]
        if result.get("defaults", {}).get("metrics"):
            legend.append((draw_points(axes, [result["defaults"]], GREEN, "s"), "the defaults"))
        return legend

    across, up = (goal_title(goal) for goal in goals)
    return Chart(f"front-{goals[0].label}-{goals[1].label}", f"↑ {up}", across, draw)
