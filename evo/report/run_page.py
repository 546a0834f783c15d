"""The page of a run."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from evo.problem.goal import CHANGE
from evo.problem.table import Games
from evo.report.closing import failures_section, repeat_section
from evo.report.effect_sections import effect_sections, targets
from evo.report.fitness_charts import fitness_chart, in_generations
from evo.report.page import Block, Section, Table, folded_table
from evo.report.parameter_charts import spread_chart
from evo.report.requirement_section import requirement_section
from evo.report.scenario_sections import run_scenario_sections
from evo.report.score_charts import distribution_chart, front_charts
from evo.report.search_log import Sample, SearchLog
from evo.storage import Run
from evo.study.conclusion import compared, conclusion, games_each
from evo.study.summary import (
    SHORTENED,
    changes_tables,
    findings,
    games_text,
    has_long_vectors,
    metrics_table,
    values_table,
)
from evo.study.text import interval, number, values_text

MOST_SPREADS = 36
MOST_HISTOGRAMS = 6


def sections(run: Run) -> Iterator[Section]:
    log = SearchLog.read(run)
    yield _answer(run, run.result) if run.result else _unfinished(log)
    if run.result and "requirements" in run.result:
        yield requirement_section(run.result)
    if run.result and "scenarios" in run.result:
        yield from run_scenario_sections(run.result, run.objective.reported)
    yield _search(run, log)
    if log.sample is not None:
        yield _spreads(run, log.sample)
        yield from [] if log.is_self_play else effect_sections(run, log.sample)
    if run.result and run.is_finished and log.tests and run.config.seats == 1:
        yield _scores(run, log.tests[-1][1], run.result)
    yield failures_section(run, log.failures)
    yield repeat_section(run)


def _answer(run: Run, result: Mapping[str, Any]) -> Section:
    method = (
        f"Each setting played {games_each(result):,} fresh test games, which had no part in the "
        "search. Each figure is a mean, with its 95% interval in brackets."
    )
    values = _changes(run, result) if "New" in compared(result) else _values(run, result)
    metrics, remarks = folded_table(metrics_table(result)), " ".join([method, *findings(run)])
    return Section("", [conclusion(result, run.objective), *values, *metrics, remarks])


def _changes(run: Run, result: Mapping[str, Any]) -> list[Block]:
    changed, (header, *kept) = changes_tables(run)
    blocks = folded_table(changed) if changed[1:] else []
    if kept:
        fold = f"Values that stay as they are: {len(kept):,} of {len(kept) + len(changed) - 1:,}"
        blocks.append(Table(header, kept, fold))
    if run.objective.is_least_change:
        blocks.append(
            f"The total change is {number(result['metrics'][CHANGE]['mean'])}. It adds up each "
            "number's change as a share of its range, and a changed choice counts as 1."
        )
    return blocks


def _values(run: Run, result: Mapping[str, Any]) -> list[Block]:
    stay = ["All your values stay as they are."] * (
        "defaults" in result and run.objective.is_least_change
    )
    return [*stay, *folded_table(values_table(run)), *[SHORTENED] * has_long_vectors(run)]


def _unfinished(log: SearchLog) -> Section:
    if log.sample is None:
        return Section("", ["This run is unfinished: no batch of games has been completed yet."])
    opening = f"This run is unfinished, after {log.steps[0][-1].games:,} search games."
    return Section("", [f"{opening} It has no tested answer yet."])


def _search(run: Run, log: SearchLog) -> Section:
    charts = [fitness_chart(run, index, steps, log.tests) for index, steps in enumerate(log.steps)]
    blocks: list[Block] = [charts, _on_the_curve(run, log)] if log.steps[0] else [charts]
    if run.result and "front" in run.result:
        blocks += _front(run, run.result)
        return Section("The search and its front", blocks, is_summary=True)
    return Section("The search", blocks, is_summary=True)


def _on_the_curve(run: Run, log: SearchLog) -> str:
    objective, batch = run.objective, "generation" if in_generations(run) else "batch"
    words = (
        f"The best setting of a {batch} is also its luckiest, so that line runs ahead of the "
        "truth. Trust the tested value."
    )
    if objective.is_least_change:
        words = "This shows how far the settings that were tried lay from your values."
    elif log.is_self_play:
        words = (
            "The settings played each other, so their scores stay near 0.5 and show no progress."
        )
    elif len(run.config.scenarios) > objective.round // run.config.seats:
        words += " A setting may also have met only the easier scenarios."
    if objective.goals[0].target:
        words += " A few games miss a target by more than their setting's true mean does."
    if objective.bands:
        words += " The curves include settings that miss the requirements."
    return f"{words} Games: {games_text(run.result)}." if run.result else words


def _front(run: Run, result: Mapping[str, Any]) -> list[Block]:
    names = run.objective.metrics
    points = sorted(result["front"], key=lambda point: point["metrics"][names[0]]["mean"])
    rows = [[values_text(p["values"]), *(interval(p["metrics"][n]) for n in names)] for p in points]
    return [front_charts(run.objective, result), Table(["Setting", *names], rows)]


def _spreads(run: Run, sample: Sample) -> Section:
    space = run.space
    answer = space.point(run.result["best"]) if run.result else None
    axes = np.flatnonzero(space.levels != 1).tolist()
    words = (
        "The values tried as the search went on: their median, their middle half and nine tenths "
        "of them. "
        + ("A choice's ribbon is as thick as its share. " if space.categorical.any() else "")
        + ("The dot is the answer. " if run.result else "")
        + "A spread can narrow by drift alone, so that is no proof that a parameter matters."
    )
    if len(axes) > MOST_SPREADS:
        words += f" These are the first {MOST_SPREADS} of {len(axes):,} numbers."
    charts = [spread_chart(space, sample, axis, answer) for axis in axes[:MOST_SPREADS]]
    return Section("How each parameter's spread changed", [words, charts])


def _scores(run: Run, test: Games, result: Mapping[str, Any]) -> Section:
    blocks: list[Block] = []
    if len(result.get("scenarios", {})) > 1:
        blocks.append("The games of all the tested scenarios are counted together.")
    is_kept = "New" not in compared(result)
    for name in run.objective.reported[:MOST_HISTOGRAMS]:
        games = [row[np.isfinite(row)] for row in test.measured(name)]
        answer = games[test.request.settings().index(result["best"])]
        if not len(answer):  # a metric that is only required may be left out
            continue
        low, middle, high = (f"{cut:.4g}" for cut in np.quantile(answer, [0.05, 0.5, 0.95]))
        defaults = games[-1] if not is_kept and len(games[-1]) else None
        blocks += [
            f"The median {name} is {middle}, and nine games in ten lie from {low} to {high}.",
            [distribution_chart(name, answer, defaults, targets(run).get(name))],
        ]
    return Section("The answer's scores, game by game", blocks)
