"""The search's progress beside what the test found: for one run, or several overlaid."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from evo.core.arrays import Floats
from evo.core.errors import InputError
from evo.problem.goal import CHANGE, Goal
from evo.problem.objective import Objective
from evo.problem.table import Games
from evo.report.chart import Chart, Legend
from evo.report.style import ANSWER, BLUE, GREEN, GREY, series_looks
from evo.storage import Run
from evo.storage.history import Step
from evo.study.conclusion import compared
from evo.study.tested import Tested
from evo.study.text import number

MOST_GENERATIONS, MOST_STRETCHES, MOST_OVERLAID = 300, 40, 25  # points on a line
LOG_SCALE_FROM = 300  # the ratio of the highest value to the lowest

Tests = Sequence[tuple[int, Games]]


class GoalEstimate(NamedTuple):
    """A tested value with its interval, in the units of a goal's label."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, goal: Goal, metrics: Mapping[str, Any]) -> "GoalEstimate":
        mean, *ends = (goal.sign * fitness for fitness in goal.fitness_interval(metrics))
        return cls(mean, min(ends), max(ends))

    def __str__(self) -> str:
        return number(self.mean, (self.high - self.low) / 2)


def in_generations(run: Run) -> bool:
    return "population" in run.config.tuner


def fitness_chart(run: Run, index: int, steps: Sequence[Step], tests: Tests = ()) -> Chart:
    """The progress towards the goal at `index`. `tests` are as in `SearchLog`."""
    goal, by_generation = run.objective.goals[index], in_generations(run)
    most = MOST_GENERATIONS if by_generation else MOST_STRETCHES

    def draw(axes: Axes) -> Legend:
        if not np.isfinite([step.mean for step in steps]).any():
            axes.figure.text(0.5, 0.5, "No batch of games has finished yet", ha="center")
            axes.set_axis_off()
            return []
        batch, games, best, mean, sd = _step_columns(steps, most)
        across = batch + 1 if by_generation else games
        dot: dict[str, Any] = {"marker": "o" if len(across) < 15 else "", "markersize": 3.5}
        low, high = mean - sd, mean + sd
        if goal.sign < 0:  # no setting lay beyond the best
            low = np.maximum(low, best)
        else:
            high = np.minimum(high, best)
        band = axes.fill_between(across, low, high, color=BLUE, alpha=0.16, linewidth=0)
        leader = "least" if goal.label == CHANGE else "best (partly luck)"
        legend: Legend = [
            (axes.plot(across, best, color=GREY, linewidth=0.9, **dot)[0], leader),
            ((band, axes.plot(across, mean, color=BLUE, **dot)[0]), "mean ± SD"),
        ]
        legend += _draw_tests(axes, run, goal, tests, across, games)
        if by_generation:
            axes.locator_params("x", integer=True, min_n_ticks=1)
        _fit_scale(axes)
        return legend

    name, title = f"fitness-{goal.label}" if index else "fitness", goal_title(goal)
    return Chart(name, title, "generation" if by_generation else "search games", draw)


def overlay_chart(runs: Mapping[str, Run]) -> Chart:
    """Each run's mean per batch against games, ending in the tested value of its answer."""
    titles = {label: goal_title(run.objective.goals[0]) for label, run in runs.items()}
    if len(set(titles.values())) > 1:
        listed = "; ".join(f"{label}: {title}" for label, title in titles.items())
        raise InputError(f"these runs have different objectives, so plot them apart ({listed})")

    def draw(axes: Axes) -> Legend:
        legend: Legend = []
        for (label, run), look in zip(runs.items(), series_looks(), strict=False):
            _, games, _, mean, _ = _step_columns(run.history(), MOST_OVERLAID)
            marker = look.pop("marker")
            line = axes.plot(games, mean, **look, linewidth=1.2, marker="." * (len(games) == 1))[0]
            if run.result is None:
                legend.append((line, f"{label}: unfinished"))
                continue
            tested = GoalEstimate.of(run.objective.goals[0], run.result["metrics"])
            spent = run.result["games"]["search"] + run.result["games"]["selection"]
            aside = 1 + 0.02 * (len(legend) % 8)  # so that equal budgets do not hide each other
            point = _draw_point(axes, spent * aside, tested, look["color"], marker)
            word = "answer" if run.objective.is_least_change else "tested"
            legend.append(((line, point), f"{label}: {word} {tested}"))
        _fit_scale(axes)
        return legend

    across = "games (lines: search means; points: tested answers)"
    return Chart("overlay", next(iter(titles.values())), across, draw)


def goal_title(goal: Goal) -> str:
    return f"{goal.label} ({'higher' if goal.sign > 0 else 'lower'} is better)"


def _step_columns(steps: Sequence[Step], most: int) -> Floats:
    """(5, stretches): the fields of `Step`. Batches in one `most`-th of the games are averaged."""
    table = np.array(steps, dtype=float).reshape(-1, len(Step._fields))
    table = table[np.isfinite(table).all(axis=1)]  # without batches in which every game failed
    if not len(table):
        return table.T
    played = table[:, 1]
    games = np.diff(played, prepend=0)
    starts = np.unique(np.ceil(played * most / played[-1]), return_index=True)[1]
    merged = np.add.reduceat(table.T * games, starts, axis=1) / np.add.reduceat(games, starts)
    merged[:2] = np.maximum.reduceat(table.T[:2], starts, axis=1)
    return merged


def _draw_tests(
    axes: Axes, run: Run, goal: Goal, tests: Tests, across: Floats, games: Floats
) -> Legend:
    legend: Legend = []
    is_exact = goal.label == CHANGE  # it follows from the values, with no test
    how = "" if is_exact else ", unseen scenarios" if run.config.test_scenarios else ", tested"
    objective = Objective([goal], {}, list(run.config.scenarios), run.objective.change)
    for played, test in tests[:-1] if run.result else tests:
        metrics = Tested([test], [], objective).estimates(0)
        if any(name not in metrics or metrics[name]["low"] is None for name in goal.metrics):
            continue
        place = float(np.interp(played, games, across))
        point = _draw_point(axes, place, GoalEstimate.of(goal, metrics), ANSWER, "o")
        point.set_markerfacecolor("white")
        legend = [(point, f"earlier answer{how}")]
    if (result := run.result) is None:
        return legend
    gap = max(across[-1] - across[0], across[0]) * 0.035
    tested = GoalEstimate.of(goal, result["metrics"])
    line = axes.axhline(tested.mean, color=ANSWER, linewidth=1, linestyle=(0, (4, 3)))
    point = _draw_point(axes, across[-1] + gap, tested, ANSWER, "o")
    is_kept = "Yours (keep)" in compared(result)
    name = "defaults (kept)" if is_kept else "answer"
    legend.insert(0, ((line, point), f"{name}{how}: {tested}"))
    if result.get("defaults", {}).get("metrics") and not (is_kept or is_exact):
        tested = GoalEstimate.of(goal, result["defaults"]["metrics"])
        point = _draw_point(axes, across[-1] + 2 * gap, tested, GREEN, "s")
        legend.append((point, f"defaults{how}: {tested}"))
    if "tuned" in result and not is_exact and {*goal.metrics} <= {*result["tuned"]["metrics"]}:
        tested = GoalEstimate.of(goal, result["tuned"]["metrics"])
        point = _draw_point(axes, across[-1] + 3 * gap, tested, BLUE, "D")
        legend.append((point, f"{name}, searched scenarios: {tested}"))
    return legend


def _draw_point(axes: Axes, place: float, tested: GoalEstimate, colour: str, marker: str) -> Any:
    axes.plot([place, place], [tested.low, tested.high], color=colour, zorder=4)
    return axes.plot(place, tested.mean, marker, color=colour, markersize=5.5, zorder=5)[0]


def _fit_scale(axes: Axes) -> None:
    """A cost that falls by orders of magnitude is only readable on a log scale."""
    low, high = axes.dataLim.intervaly
    first = np.asarray(axes.lines[0].get_ydata())
    if low > 0 and high > LOG_SCALE_FROM * low and len(first) and first[0] > 30 * first[-1]:
        axes.set_yscale("log")
