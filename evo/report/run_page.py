"""The page of a run."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from evo.problem.table import Games
from evo.report.closing import failures_section, repeat_section
from evo.report.effect_sections import effect_sections, targets
from evo.report.fitness_charts import fitness_chart, in_generations
from evo.report.page import Block, Section, Table
from evo.report.parameter_charts import spread_chart
from evo.report.score_charts import distribution_chart, front_charts
from evo.report.search_log import Sample, SearchLog
from evo.storage import Run
from evo.study.summary import findings, games_text, interval, number, values_text

MOST_SPREADS = 36
MOST_VALUES_IN_SENTENCE = 8

_VERDICTS = ("The target", "Gain", "No gain")  # how the findings start that belong in the opening


def sections(run: Run) -> Iterator[Section]:
    log = SearchLog.read(run)
    yield _answer(run, run.result) if run.result else _unfinished(log)
    yield _search(run, log)
    if log.sample is not None:
        yield _spreads(run, log.sample)
        yield from effect_sections(run, log.sample)
    if run.result and log.tests:
        yield _scores(run, log.tests[-1][1], "defaults" in run.result)
    yield failures_section(run, log.failures)
    yield repeat_section(run)


def answer_sentence(run: Run) -> str:
    """The values, their tested mean with its interval, and the gain over the defaults."""
    result = run.finished_result()
    best, metrics = result["best"], result["metrics"]
    is_short = len(best) <= MOST_VALUES_IN_SENTENCE
    setting = f"is {values_text(best)}" if is_short else f"has {len(best)} values"
    means = " and ".join(f"{name} {interval(metrics[name])}" for name in run.objective.metrics)
    games = metrics[run.objective.metrics[0]]["games"]
    which = "most balanced setting on the front" if "front" in result else "best setting found"
    opening = f"The {which} {setting}, with mean {means} over {games:,} fresh test games."
    return " ".join([opening, *(each for each in findings(run) if each.startswith(_VERDICTS))])


def _answer(run: Run, result: Mapping[str, Any]) -> Section:
    remarks = [each for each in findings(run) if not each.startswith(_VERDICTS)]
    method = "Brackets hold 95% intervals. No test game had a part in the choice."
    blocks: list[Block] = [answer_sentence(run), " ".join([method, *remarks])]
    if len(result["best"]) > MOST_VALUES_IN_SENTENCE:
        blocks.append(f"The values are {values_text(result['best'])}.")
    blocks.append(_metrics_table(result))
    if "defaults" in result:
        defaults = values_text(result["defaults"]["values"])
        blocks.append(f"The defaults, tested on the same seeds, are {defaults}.")
    return Section("", blocks)


def _metrics_table(result: Mapping[str, Any]) -> Table:
    header = ["Metric", "Mean", "SD"]
    rows = [[name, interval(e), number(e["sd"] or 0)] for name, e in result["metrics"].items()]
    if "defaults" not in result:
        return Table(header, rows)
    theirs = result["defaults"]["metrics"]
    rows = [[*row, interval(theirs[row[0]]) if row[0] in theirs else ""] for row in rows]
    return Table([*header, "Mean of the defaults"], rows)


def _unfinished(log: SearchLog) -> Section:
    if log.sample is None:
        return Section("", ["This run is unfinished: no batch of games has been completed yet."])
    opening = f"This run is unfinished, after {log.steps[0][-1].games:,} search games."
    return Section("", [f"{opening} It has no tested answer yet."])


def _search(run: Run, log: SearchLog) -> Section:
    batch = "generation" if in_generations(run) else "batch"
    words = (
        f"The best setting of a {batch} is also its luckiest, so that line runs ahead of the "
        "truth. Trust the tested value."
    )
    if run.objective.goals[0].target:
        words += " A few games miss a target by more than their setting's true mean does."
    if run.result:
        words += f" Games: {games_text(run.result)}."
    charts = [fitness_chart(run, index, steps, log.tests) for index, steps in enumerate(log.steps)]
    if run.result and "front" in run.result:
        return Section("The search and its front", [charts, words, *_front(run, run.result)])
    return Section("The search", [charts, words] if log.steps[0] else [charts])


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
        words += f" These are the first {MOST_SPREADS} of {len(axes)} parameters."
    charts = [spread_chart(space, sample, axis, answer) for axis in axes[:MOST_SPREADS]]
    return Section("How each parameter's spread changed", [words, charts])


def _scores(run: Run, test: Games, with_defaults: bool) -> Section:
    blocks: list[Block] = []
    for name in run.objective.metrics:
        games = test.metrics[name]
        low, middle, high = (f"{cut:.4g}" for cut in np.quantile(games[0], [0.05, 0.5, 0.95]))
        defaults = games[-1] if with_defaults else None
        blocks += [
            f"The median {name} is {middle}, and nine games in ten lie from {low} to {high}.",
            [distribution_chart(name, games[0], defaults, targets(run).get(name))],
        ]
    return Section("The answer's scores, game by game", blocks)
