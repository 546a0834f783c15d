"""The page of a comparison of tuners."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from matplotlib.axes import Axes

from evo.comparison.tables import pairs_table, remarks, table
from evo.report.chart import PANEL, WIDE, Chart, Legend
from evo.report.closing import repeat_section
from evo.report.evaluation_charts import ROW, name_rows
from evo.report.fitness_charts import goal_title
from evo.report.interval_chart import bounds
from evo.report.page import Block, Section, Table
from evo.report.style import ANSWER, BLUE, GREY, PALE, series_looks
from evo.storage import Run
from evo.study.text import interval

MOST_BANDS = 3

Tuners = Mapping[str, Any]


def sections(run: Run) -> Iterator[Section]:
    if run.result is None:
        done = "This comparison is unfinished. Its tuners are ranked once every repeat is in."
        yield Section("", [done])
        yield repeat_section(run)
        return
    result, title = run.result, goal_title(run.objective.goals[0])
    (header, *rows), (pair_header, *pairs) = table(run), pairs_table(run)
    method = (
        f"Each tuner ran {result['repeats']} times, and each run's answer played the same "
        f"{result['test_games']:,} fresh test games. Brackets and bands hold 95% intervals."
    )
    yield Section("", [_verdict(result), method, Table(header, rows), *remarks(run)])
    quality = _quality(result["tuners"], title)
    if run.config.require:
        quality.append("At each budget, answers with a tested mean outside a band are penalized.")
    yield Section("Tested quality against games", quality)
    if not run.config.require:  # a claim may be of a setting that breaks one
        gaps = "A search's best score is partly luck. The longer the line, the more it misleads."
        yield Section("Claimed and tested", [[_gaps(result["tuners"], result["measure"])], gaps])
    if pairs:
        corrected = "p is corrected for the number of pairs by Holm's method."
        yield Section("Pair by pair", [corrected, Table(pair_header, pairs)])
    counts = [f"{n:,} {fate}" for fate in ("scored", "retried") if (n := result["failures"][fate])]
    failed = f"Games that failed: {', '.join(counts)}." if counts else "No game failed."
    yield Section("Failures", [failed])
    yield repeat_section(run)


def _verdict(result: Mapping[str, Any]) -> str:
    (label, best), *others = result["tuners"].items()
    tied = [other for other, tuner in others if tuner["tied_with_best"]]
    start = f"With {result['budget']:,} games,"
    tested = f"{result['measure']} {interval(best['tested'])}"
    met = ""
    if counts := best.get("requirements"):
        tested += " with penalties" * bool(counts["penalized"])
        met = (
            f" Its answers were shown to meet every requirement in {counts['met']:,} of "
            f"{result['repeats']:,} runs."
        )
    if tied:
        return f"{start} {label} tests best, at {tested}, but ties with {', '.join(tied)}.{met}"
    return f"{start} {label} {'beats every other tuner' if others else 'tests'}, at {tested}.{met}"


def _quality(tuners: Tuners, title: str) -> list[Block]:
    words = "Each point is the answer that a tuner would have given with that many games, tested."
    together = [_curves(tuners, title)]
    if len(tuners) <= MOST_BANDS:
        return [together, words]
    words += f" Above, the leading {MOST_BANDS} have bands. Below, each stands against the rest."
    return [together, words, [_one_curve(tuners, label) for label in tuners]]


def _curves(tuners: Tuners, title: str) -> Chart:
    def draw(axes: Axes) -> Legend:
        _mark_budgets(axes, tuners, 8)
        return [
            (_draw_curve(axes, tuners[label], look, is_leading=rank < MOST_BANDS), label)
            for rank, (label, look) in enumerate(zip(tuners, series_looks(), strict=False))
        ]

    return Chart("quality", f"tested {title}", "budget, in games", draw, (WIDE[0], 2.7))


def _one_curve(tuners: Tuners, label: str) -> Chart:
    def draw(axes: Axes) -> None:
        _mark_budgets(axes, tuners, 4)
        for other in tuners.values():
            _draw_curve(axes, other, {"color": GREY, "alpha": 0.3}, is_leading=False)
        _draw_curve(axes, tuners[label], {"color": BLUE, "marker": "o"}, is_leading=True)
        every = bounds([point["tested"] for tuner in tuners.values() for point in tuner["curve"]])
        axes.update_datalim([(1, every.min()), (1, every.max())], updatex=False)

    return Chart(f"quality-{label}", label, "budget, in games", draw, PANEL)


def _draw_curve(axes: Axes, tuner: Any, look: dict[str, Any], is_leading: bool) -> Any:
    budgets = [point["budget"] for point in tuner["curve"]]
    mean, low, high = bounds([point["tested"] for point in tuner["curve"]])
    if not is_leading:
        return axes.plot(budgets, mean, markersize=3, linewidth=0.9, **look)[0]
    axes.fill_between(budgets, low, high, color=look["color"], alpha=0.14, linewidth=0)
    return axes.plot(budgets, mean, markersize=4, zorder=3, **look)[0]


def _mark_budgets(axes: Axes, tuners: Tuners, most: int) -> None:
    budgets = sorted({point["budget"] for tuner in tuners.values() for point in tuner["curve"]})
    axes.set_xscale("log")
    axes.set_xticks(budgets[:: -math.ceil(len(budgets) / most)])


def _gaps(tuners: Tuners, measure: str) -> Chart:
    def draw(axes: Axes) -> Legend:
        heights = name_rows(axes, list(tuners), 24)
        claimed, tested = (bounds([t[k] for t in tuners.values()]) for k in ("claimed", "tested"))
        axes.hlines(heights, claimed[0], tested[0], color=PALE, linewidth=7)
        legend: Legend = []
        for (mean, low, high), colour, marker, label in (
            (tested, ANSWER, "o", "tested"),
            (claimed, GREY, "D", "claimed by the search"),
        ):
            axes.hlines(heights, low, high, color=colour)
            legend.append((axes.plot(mean, heights, marker, color=colour, markersize=5)[0], label))
        return legend

    size = (WIDE[0], ROW * len(tuners) + 0.2)
    return Chart("claimed-and-tested", "claimed and tested, by tuner", measure, draw, size)
