"""The sections that break a test down by scenario, for a run and for an evaluation."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evo.report.chart import Chart
from evo.report.interval_chart import interval_chart
from evo.report.page import Block, Section, folded_table
from evo.study.conclusion import compared
from evo.study.summary import gap_table, scenario_cell, scenarios_table

MOST_METRICS = 6
MOST_SETTINGS = 6  # side by side

Settings = Mapping[str, Mapping[str, Any]]
"""Tested settings by name, each with its `scenarios`."""


def run_scenario_sections(result: Mapping[str, Any], metrics: Sequence[str]) -> Iterator[Section]:
    heading = "Unseen scenarios" if "tuned" in result else "Scenarios"
    yield scenario_section(heading, compared(result), metrics)
    if result.get("gap"):
        yield _gap(result)


def scenario_section(heading: str, settings: Settings, metrics: Sequence[str]) -> Section:
    settings = {label: each for label, each in settings.items() if "scenarios" in each}
    count = len(next(iter(settings.values()))["scenarios"])
    words = "The test was played in one scenario."
    if count > 1:
        words = (
            f"The test played the same seeds in each of {count:,} scenarios, and the overall means "
            "weigh the scenarios equally."
        )
    if count > 1 and any("elo" in each for each in settings.values()):
        words = f"The test played equally many pairs in each of {count:,} scenarios."
    if len(metrics) > MOST_METRICS:
        words += f" These are the first {MOST_METRICS} metrics; result.json has them all."
    blocks: list[Block] = [words]
    metrics = metrics[:MOST_METRICS]
    if len(settings) > MOST_SETTINGS:
        blocks += folded_table(_long_table(settings, metrics))
    else:
        for metric in metrics:
            chart = _chart("scenarios", metric, settings)
            blocks += [[chart], *folded_table(scenarios_table(settings, [metric]))]
    return Section(heading, blocks, is_summary=True)


def _long_table(settings: Settings, metrics: Sequence[str]) -> list[list[str]]:
    rows = [
        [name, label, *(scenario_cell(scenario, metric) for metric in metrics)]
        for name, setting in settings.items()
        for label, scenario in setting["scenarios"].items()
    ]
    return [["Setting", "Scenario", *metrics], *rows]


def _gap(result: Mapping[str, Any]) -> Section:
    words = (
        "The advised values also played fresh games in the scenarios that they were tuned on. The "
        "gap is their mean there, less their mean in the unseen scenarios. It may only show that "
        "one set of scenarios is harder."
    )
    if any("change" in each for each in result["gap"].values()):
        words += (
            " The gap in the change allows for that: it compares how far the new values move the "
            "mean from yours in each set."
        )
    words += " The intervals cover the luck of the games, and not the choice of scenarios."
    sets = {"tuned on": result["tuned"], "unseen": result}
    charts = [_chart("gap", metric, sets) for metric in list(result["gap"])[:MOST_METRICS]]
    blocks: list[Block] = [words, *folded_table(gap_table(result)), charts]
    return Section("Tuned against unseen", blocks, is_summary=True)


def _chart(kind: str, metric: str, settings: Settings) -> Chart:
    series = {
        name: {
            label: scenario["metrics"][metric]
            for label, scenario in setting["scenarios"].items()
            if metric in scenario["metrics"]
        }
        for name, setting in settings.items()
    }
    return interval_chart(f"{kind}-{metric}", f"{metric} by scenario", series)
