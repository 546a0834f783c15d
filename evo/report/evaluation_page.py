"""The page of an evaluation. It is built from the log, so that an unfinished one has a page too."""

import copy
import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from evo.core.arrays import Floats
from evo.problem.objective import Objective
from evo.problem.table import Games
from evo.report.closing import failures_section, repeat_section
from evo.report.evaluation_charts import curve_chart, settings_chart, sweep_map
from evo.report.page import Block, Section, Table
from evo.report.scenario_sections import scenario_section
from evo.report.score_charts import distribution_chart
from evo.report.search_log import FailureCounts
from evo.report.tournament_page import tournament_sections
from evo.stats.intervals import Estimate
from evo.storage import Run
from evo.study.summary import estimate_text
from evo.study.tested import Tested
from evo.study.text import interval, number, setting_text, value_text

MOST_METRICS = 10
MOST_MAPS = 8
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class _Setting:
    """A setting that has been played. `ranges` holds each metric's 5% and 95% points."""

    label: str
    metrics: dict[str, Estimate]
    ranges: dict[str, list[float]]
    games: int
    all_failed: bool

    def row(self, metric: str) -> list[Any]:
        if self.all_failed or metric not in self.metrics:
            return [math.nan] * 5
        tested = self.metrics[metric]
        return [tested["mean"], tested["low"], tested["high"], *self.ranges.get(metric, [0, 0])]


def sections(run: Run) -> Iterator[Section]:
    if run.config.seats == 2:
        yield from tournament_sections(run)
        return
    if not run.is_finished:  # an earlier result may be of other settings
        run = copy.copy(run)
        run.result = None
    labels, failures, settings = _labels(run), FailureCounts(), []
    latest = {record.request.batch: record for record in run.records("test")}
    stored = [each["metrics"] for each in run.result["settings"].values()] if run.result else []
    for row, (label, record) in enumerate(zip(labels, latest.values(), strict=False)):
        failures.add(record)
        tested = stored[row] if stored else Tested([record], [], Objective([])).estimates(0)
        settings.append(_setting(label, record, tested, with_ranges=not run.config.sweep))
    reported = dict.fromkeys(name for setting in settings for name in setting.metrics)
    leading = [name for name in [*run.objective.reported, "score"] if name in reported]
    metrics = list(dict.fromkeys([*leading, *reported]))
    yield Section("", _opening(run, settings, metrics, len(labels)))
    if metrics:
        figures, *tables = _results(run, settings, metrics, len(labels), record)
        yield figures
        if run.result and run.config.tested_scenarios:
            yield scenario_section("Scenarios", run.result["settings"], metrics)
        yield from tables
    if run.result and run.result["differences"]:
        yield _differences(run.result["differences"], metrics)
    yield failures_section(run, failures)
    yield repeat_section(run)


def _results(
    run: Run, settings: list[_Setting], metrics: list[str], total: int, last: Games
) -> list[Section]:
    """The section with the main figures, and then any with their table."""
    drawn = metrics[:MOST_METRICS]
    if run.config.sweep:
        response = Section("The response", _sweep(run, settings, drawn, total))
        return [response, Section("Every point", [_wide_table(settings, metrics)])]
    if total == 1:
        return [_scores(last, drawn)]
    table = Section("Every metric", [_long_table(settings, metrics)])
    return [_side_by_side(settings, drawn), table]


def _swept(run: Run) -> dict[str, list[Any]]:
    """Each swept name's values, without the repeats that were played only once."""
    return {name: list({str(v): v for v in vs}.values()) for name, vs in run.config.sweep.items()}


def _labels(run: Run) -> list[str]:
    """The settings' labels, in the order in which they are played."""
    named, sweep = list(run.config.settings) or ["default"], _swept(run)
    points = [
        [f"{name}={value_text(value)}" for name, value in zip(sweep, point, strict=True)]
        for point in itertools.product(*sweep.values())
    ]
    return [
        ", ".join([label, *words] if len(named) > 1 or not words else words)
        for label, words in itertools.product(named, points)
    ]


def _setting(
    label: str, record: Games, metrics: dict[str, Estimate], with_ranges: bool
) -> _Setting:
    ranged = metrics if with_ranges and record.finished.any() else {}
    ranges = {name: np.nanquantile(record.measured(name), [0.05, 0.95]).tolist() for name in ranged}
    failed = len(record.failed)
    label += f" ({failed:,} failed)" if failed else ""
    return _Setting(label, metrics, ranges, len(record), failed == len(record))


def _opening(run: Run, settings: list[_Setting], metrics: list[str], total: int) -> list[Block]:
    if run.result is None:
        return [f"This evaluation is unfinished: {len(settings)} of {total} settings are played."]
    if not metrics:
        return ["Every game failed."]
    metric, games = metrics[0], settings[0].games
    ranked = sorted(
        (s for s in settings if metric in s.metrics), key=lambda s: s.metrics[metric]["mean"]
    )
    low, high = (interval(ranked[end].metrics[metric]) for end in (0, -1))
    defaults = run.config.defaults
    texts = [setting_text(each["values"], defaults) for each in run.result["settings"].values()]
    if total == 1:
        games = ranked[0].metrics[metric]["games"]
        where = f"At {texts[0]}, mean" if texts[0] else "Mean"
        opening = f"{where} {metric} is {high} over {games:,} games."
        return [opening, "Brackets hold 95% intervals.", _long_table(settings, metrics)]
    count = len(run.config.tested_scenarios)
    seeds = f"{games // count:,} seeds in each scenario" if count else f"{games:,} seeds"
    blocks: list[Block] = [
        f"The mean of {metric} runs from {low} for {ranked[0].label} "
        f"to {high} for {ranked[-1].label}."
        + _how_many_differ([p for p in run.result["differences"] if p["metric"] == metric]),
        f"Each of the {total:,} settings played the same {seeds}. Brackets hold 95% "
        "intervals, and trials.csv has every game.",
    ]
    if run.config.sweep:
        return blocks
    rows = [[s.label, text, _cell(s, metric)] for s, text in zip(settings, texts, strict=True)]
    return [*blocks, Table(["Setting", "Values", metric], rows)]


def _how_many_differ(pairs: list[Mapping[str, Any]]) -> str:
    shown = sum(pair["p"] < SIGNIFICANCE for pair in pairs)
    if len(pairs) <= 1:
        return f" The difference is {'more than' if shown else 'within'} luck." if pairs else ""
    return f" {shown or 'None'} of the {len(pairs)} pairs differ by more than luck."


def _cell(setting: _Setting, metric: str) -> str:
    if metric not in setting.metrics:
        return ""
    return estimate_text(setting.metrics[metric] | {"sd": None}, setting.games)


def _wide_table(settings: list[_Setting], metrics: list[str]) -> Table:
    rows = [[s.label, *(_cell(s, metric) for metric in metrics)] for s in settings]
    return Table(["Setting", *metrics], rows)


def _long_table(settings: list[_Setting], metrics: list[str]) -> Table:
    several = len(settings) > 1
    rows = [
        [metric, *[s.label] * several, _cell(s, metric), number(s.metrics[metric]["sd"] or 0)]
        for metric, s in itertools.product(metrics, settings)
        if metric in s.metrics
    ]
    return Table(["Metric", *["Setting"] * several, "Mean", "SD"], rows)


def _table(settings: list[_Setting], metric: str) -> Floats:
    return np.array([setting.row(metric) for setting in settings], dtype=float)


def _scores(record: Games, metrics: list[str]) -> Section:
    games = {name: (scores := record.measured(name))[np.isfinite(scores)] for name in metrics}
    charts = [distribution_chart(name, games[name], small=name != metrics[0]) for name in metrics]
    return Section("The scores, game by game", [charts[:1], charts[1:]])


def _side_by_side(settings: list[_Setting], metrics: list[str]) -> Section:
    labels = [setting.label for setting in settings]
    charts = [settings_chart(m, labels, _table(settings, m), m == metrics[0]) for m in metrics]
    return Section("The settings side by side", [charts[:1], charts[1:]])


def _sweep(run: Run, settings: list[_Setting], metrics: list[str], total: int) -> list[Block]:
    sweep, named = _swept(run), list(run.config.settings) or ["default"]
    charts = []
    for metric in metrics:
        table = np.full((total, 5), np.nan)
        table[: len(settings)] = _table(settings, metric)
        parts = dict(zip(named, table.reshape(len(named), -1, 5)[..., :3], strict=True))
        if len(sweep) == 1:
            ((swept, values),) = sweep.items()
            charts.append(curve_chart(metric, swept, values, parts, metric == metrics[0]))
            continue
        drawn = table[np.isfinite(table[:, 0]), 0]
        limits = (drawn.min(), drawn.max()) if len(drawn) else (0, 1)
        for label, part in parts.items():
            means = part[:, 0].reshape([len(values) for values in sweep.values()])
            meaning = f"{metric}, {label}" if len(named) > 1 else metric
            charts.append(sweep_map(meaning, sweep, means, limits))
    if len(sweep) == 1:
        return [charts[:1], charts[1:], "Each figure shows a mean, with its 95% interval."]
    return [charts[:MOST_MAPS], "Each cell is a mean. The table below has the intervals."]


def _differences(pairs: list[Mapping[str, Any]], metrics: list[str]) -> Section:
    rows = [
        [
            pair["metric"],
            f"{pair['first']} − {pair['second']}",
            interval(pair),
            "< 0.001" if pair["p"] < 0.001 else f"{pair['p']:.2g}",
            "" if pair["effect_size"] is None else f"{pair['effect_size']:.2f}",
            "differ" if pair["p"] < SIGNIFICANCE else "within luck",
        ]
        for pair in sorted(pairs, key=lambda pair: metrics.index(pair["metric"]))
    ]
    words = (
        "Paired tests on the shared seeds. Within each metric, p is corrected for the number of "
        "pairs by Holm's method; the intervals are not. d is the difference in standard deviations."
    )
    header = ["Metric", "Pair", "Difference", "p", "d", "Verdict"]
    return Section("Differences", [words, Table(header, rows)])
