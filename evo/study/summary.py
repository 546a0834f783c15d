"""A result in words, for the terminal, notebooks and the report."""

import math
from collections.abc import Mapping
from typing import Any

from evo.storage import Run


def number(value: float, precision: float = 0.0) -> str:
    """`value` down to the second digit of `precision`; without one, to four digits."""
    if not 1e-5 <= (precision or abs(value) or 1) < 1e12:
        digits = math.log10(max(abs(value), precision) / precision) + 1 if precision else 3
        return f"{value:.{int(digits)}e}"
    place = math.log10(precision) - 1 if precision else math.log10(abs(value) or 1000) - 3
    return f"{value:z,.{max(-math.floor(place), 0)}f}"


def interval(estimate: Mapping[str, Any]) -> str:
    """A mean with its interval: `82.1 (80.6 to 83.6)`."""
    if estimate["low"] is None:
        return f"{estimate['mean']:.10g}"
    reach = (estimate["high"] - estimate["low"]) / 2
    reach = reach if reach > 1e-9 * abs(estimate["mean"]) else 0.0  # less is rounding error
    mean, low, high = (number(estimate[key], reach) for key in ("mean", "low", "high"))
    return f"{mean} ({low} to {high})"


def value_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def values_text(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value_text(value)}" for name, value in values.items())


def games_text(result: Mapping[str, Any]) -> str:
    return ", ".join(f"{count:,} {phase}" for phase, count in result["games"].items())


def findings(run: Run) -> list[str]:
    """Sentences on the defaults, the targets and the failures of a finished run or evaluation."""
    result, sentences = run.finished_result(), []
    for name, target in result.get("targets", {}).items():
        start = f"The target {name} = {target['target']:g}"
        tested = interval(result["metrics"][name])
        missed = f"{start} was not reached. The nearest found is {tested}."
        sentences.append(f"{start} was reached." if target["reached"] else missed)
    if "gain" in (defaults := result.get("defaults", {})):
        goal = run.objective.goals[0]
        gain = f"{interval(defaults['gain'])} in {'' if goal.sign > 0 else 'lower '}{goal.label}"
        wordings = {
            "gain": f"Gain over the defaults: {gain}.",
            "loss": f"No gain: the defaults are better, so keep them. The gain is {gain}.",
            "no gain shown": f"No gain over the defaults was shown: the gain is {gain}.",
        }
        sentences.append(wordings[defaults["verdict"]])
    failures = result.get("failures", {})
    if failures.get("scored"):
        scores = values_text(run.config.failures.scores(run.objective.metrics))
        sentences.append(f"{failures['scored']:,} games failed, and were given {scores}.")
        sentences += [f"The commonest cause: {why}" for why in failures.get("reasons", [])][:1]
    if failures.get("retried"):
        sentences.append(f"{failures['retried']:,} games were played again after failing.")
    if result.get("ended_by") == "time_limit":
        sentences.append("The time limit ended the search.")
    if warm := result.get("warm_start"):
        sentences += [f"The search was told {warm['games']:,} earlier games."] * bool(warm["games"])
        if warm["starts"]:
            sentences.append(
                "An earlier run had another game or other values, so its scores were not used. "
                "The search started from its best settings."
            )
    if not run.is_finished:
        sentences.append("This is the last finished result. The work has been extended since.")
    return sentences


def run_text(run: Run) -> str:
    """The closing summary of a finished run."""
    result = run.finished_result()
    tested = result["metrics"][run.objective.metrics[0]]["games"]
    lines = [f"Best: {values_text(result['best'])}", ""]
    lines.append(f"Tested on {tested:,} fresh games; mean (95% interval):")
    lines += metric_lines(result["metrics"])
    if "front" in result:
        lines += ["", "Of this front, that point looked the most balanced before the test:"]
        for point in result["front"]:
            means = (f"{name} {interval(point['metrics'][name])}" for name in run.objective.metrics)
            lines.append(f"  {'; '.join(means)}: {values_text(point['values'])}")
    if "defaults" in result:
        lines += ["", f"The defaults ({values_text(result['defaults']['values'])}), same seeds:"]
        lines += metric_lines({n: result["defaults"]["metrics"][n] for n in run.objective.metrics})
    lines += ["", *findings(run), f"Games: {games_text(result)}."]
    return "\n".join([*lines, *effort_lines(run)])


def evaluation_text(run: Run) -> str:
    """The closing summary of a finished evaluation."""
    result = run.finished_result()
    lines = settings_lines(result["settings"])
    if result["differences"]:
        lines.append("Differences on shared seeds (95% interval); p is Holm-corrected per metric:")
    for pair in result["differences"]:
        size = "" if pair["effect_size"] is None else f", d = {pair['effect_size']:.2f}"
        what = f"{pair['metric']}, {pair['first']} - {pair['second']}"
        lines.append(f"  {what}: {interval(pair)}, p = {pair['p']:.2g}{size}")
    return "\n".join([*lines, *findings(run), *effort_lines(run)])


def settings_lines(settings: Mapping[str, Any]) -> list[str]:
    lines = []
    for label, setting in settings.items():
        values = values_text(setting["values"])
        heading = label if values in ("", label) else f"{label} ({values})"
        games = setting["games"]
        counted = "1 game" if games == 1 else f"{games:,} games; mean (95% interval)"
        if "failed" in setting:
            heading += f", {setting['failed']:,} FAILED"
        lines += [f"{heading}, {counted}:", *metric_lines(setting["metrics"]), ""]
    return lines


def metric_lines(metrics: Mapping[str, Any]) -> list[str]:
    width = max(map(len, metrics))
    return [
        f"  {name:<{width}}  {interval(each)}"
        + (f", SD {number(each['sd'])}" if each["sd"] else "")
        for name, each in metrics.items()
    ]


def effort_lines(run: Run) -> list[str]:
    """How long it took, who played, and where the files are."""
    hosts = ", ".join(f"{host} {games:,}" for host, games in sorted(run.info["hosts"].items()))
    played = [f"Time: {run.info['seconds']:.1f} s. Games by host: {hosts}."] if hosts else []
    return [*played, f"Files: {run.folder}"]
