"""The sections on what the parameters do."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from evo.core.arrays import Floats
from evo.core.boxed import unboxed
from evo.problem.constraints.parsing import Parser
from evo.problem.space import Space
from evo.report.model.effects import Effect, Effects, Verdict
from evo.report.model.observations import Observations
from evo.report.model.surface import Surface
from evo.report.page import Block, Section, Table
from evo.report.parameter_charts import effect_charts, map_charts
from evo.report.search_log import Sample
from evo.stats.intervals import Z
from evo.storage import Run
from evo.study.text import interval, listed, number, value_text, values_text

FEWEST_SETTINGS = 12
MOST_PARAMETERS = 100
MOST_METRICS = 4
MOST_CHARTS = 12


def effect_sections(run: Run, sample: Sample) -> Iterator[Section]:
    heading = "What each parameter does"
    if run.objective.is_least_change:
        words = "Effects are not worked out for least_change. A sweep with evo.evaluate shows one."
        yield Section(heading, [words])
        return
    if run.space.dimensions > MOST_PARAMETERS:
        yield Section(heading, [f"Effects are worked out for up to {MOST_PARAMETERS} numbers."])
        return
    tied, limits = _constrained(run), []
    left_out = [axis for name in tied for axis in range(run.space.dimensions)[run.space.span(name)]]
    if tied:
        limits.append(
            f"No effect is given for {listed(tied)}: moving one value alone could break a "
            "constraint."
        )
    if len(left_out) == run.space.dimensions:
        yield Section(heading, limits)
        return
    seen = Observations.of(sample)
    if len(seen.games) < FEWEST_SETTINGS:
        words = "Too few games to tell: the search has played only a few settings."
        yield Section(heading, [words])
        return
    names = run.objective.metrics
    metrics = list(run.objective.sources)[:MOST_METRICS]
    if others := list(run.objective.sources)[MOST_METRICS:]:
        limits.append(
            f"Effects are worked out for the first {MOST_METRICS} metrics, and not for "
            f"{listed(others)}. A parameter may matter to those."
        )
    found = _found(run)
    with threadpool_limits(1):  # small matrices, on which BLAS threads only wait for each other
        held = run.space.point(found["values"]) if found else _leader(run, seen)
        surfaces = [Surface.fit(run.space, seen, names.index(name), held) for name in metrics]
        all_effects = [Effects.of(surface, held, left_out) for surface in surfaces]
    for metric, effects in zip(metrics, all_effects, strict=True):
        to = f" to {metric}" if len(metrics) > 1 else ""
        blocks = _effect_blocks(run, effects, metric, int(seen.games.sum()))
        yield Section(heading + to, [*limits * (metric == metrics[0]), *blocks])
    for metric, effects in zip(metrics, all_effects, strict=True):
        level = found["metrics"].get(metric, {}).get("mean") if found else None
        if maps := map_charts(effects, metric, level):
            words = (
                f"The model's mean {metric} over the leading parameters, with the others held. "
                "Colours fade where the games say little."
            )
            on = f", on {metric}" if len(metrics) > 1 else ""
            yield Section(f"Pairs of parameters{on}", [words, maps])


def targets(run: Run) -> dict[str, float]:
    return {name: aim for goal in run.objective.goals for name, aim in goal.aims.items()}


def _constrained(run: Run) -> list[str]:
    """The parameters that a constraint names, and those that can switch one of them on."""
    config = run.config
    if not config.constraints:
        return []
    names = [n for each in Parser(config.constraints, run.space, config.fixed).names for n in each]
    for name in names:  # it grows as it is read
        names += [other for other in config.parameters[name].when if other not in names]
    return [name for name in config.parameters if name in names]


def _found(run: Run) -> dict[str, Any] | None:
    """The search's own answer. It may have played nothing near defaults that were kept."""
    if not (result := run.result):
        return None
    if result.get("challenger", {}).get("metrics"):
        return {"name": "the best setting that the search found", **result["challenger"]}
    return {"name": "the answer", "values": result["best"], "metrics": result["metrics"]}


def _leader(run: Run, seen: Observations) -> Floats:
    """The tried setting that looks best after allowing for the model's error."""
    means, errors = seen.means.copy(), np.zeros_like(seen.means)
    for index in range(means.shape[1])[:MOST_METRICS]:
        surface = Surface.fit(run.space, seen, index, held=None)
        means[:, index], errors[:, index] = surface.predict(surface.features.design(seen.points))
    return seen.points[np.argmax(run.objective.fitness(means, margin=errors))]


def _effect_blocks(run: Run, effects: Effects, metric: str, games: int) -> list[Block]:
    values = run.space.values(effects.held)
    found = _found(run)
    held = found["name"] if found else f"the most promising setting so far ({values_text(values)})"
    blocks: list[Block] = [_summary(run.space, effects, metric, values)]
    if not effects.each:
        return blocks
    rows = [_row(run.space, effects, effect) for effect in effects.each]
    blocks.append(
        Table(["Parameter", "Verdict", f"Largest change in {metric} (95% interval)"], rows)
    )
    aim = None
    if found and metric in targets(run):
        aim = targets(run)[metric] - found["metrics"][metric]["mean"]
    blocks.append(effect_charts(effects, metric, MOST_CHARTS, aim))
    blocks.append(
        f"Each figure moves one parameter and holds the others at {held}, shown as a dot. Bands "
        "are 95% intervals, and the grey strip shows which values were tried. "
        + ("The dashed line is the target. " if aim is not None else "")
        + f"The estimates come from one model of all parameters, fitted to {games:,} search games. "
        "A parameter that does not matter here may matter elsewhere in the space."
    )
    return blocks


def _summary(space: Space, effects: Effects, metric: str, values: Mapping[str, Any]) -> str:
    named: dict[Verdict, list[str]] = {verdict: [] for verdict in Verdict}
    for effect in effects.each:
        named[effects.verdict(effect)].append(space.labels[effect.axis])
    sentences = []
    if names := named[Verdict.MATTERS]:
        sentences.append(f"{listed(names)} {'matters' if len(names) == 1 else 'matter'}.")
    if names := named[Verdict.NEGLIGIBLE]:
        verb, whose = ("does", "its") if len(names) == 1 else ("do", "their")
        bound = max(e.bound for e in effects.each if effects.verdict(e) == Verdict.NEGLIGIBLE)
        sentences.append(
            f"{listed(names)} {verb} not matter: anywhere in {whose} range, {metric} changes by "
            f"{_rough(bound)} at most, so the choice there is arbitrary."
        )
    if names := named[Verdict.UNKNOWN]:
        sentences.append(f"There are too few games to tell about {listed(names)}.")
    if names := [name for name in space.names if name not in values]:
        sentences.append(f"Switched off at these values: {listed(names)}.")
    return " ".join(sentences) or "No parameter is free to vary."


def _row(space: Space, effects: Effects, effect: Effect) -> list[str]:
    name, verdict = space.labels[effect.axis], effects.verdict(effect)
    if verdict == Verdict.NEGLIGIBLE:
        return [name, verdict, f"within ±{_rough(effect.bound)}"]
    if verdict == Verdict.UNKNOWN:
        is_covered = effects.surface.features.covers(effect.axis)
        words = f"could be up to ±{_rough(effect.bound)}" if is_covered else "not tried all over"
        return [name, verdict, words]
    at = int(np.abs(effect.change).argmax())
    change, reach = effect.change[at], Z * effect.error[at]
    estimate = interval({"mean": change, "low": change - reach, "high": change + reach})
    value = unboxed(space.scalars[effect.axis].decode(effect.places)[at])
    return [name, verdict, f"{estimate}, at {value_text(value)}"]


def _rough(value: float) -> str:
    return f"{value:.2g}" if value < 100 else number(value, value)
