"""A result in words, for the terminal, notebooks and the report."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

from evo.core.vectors import flattened
from evo.problem.goal import CHANGE
from evo.storage import Run
from evo.study.conclusion import compared, conclusion, games_each
from evo.study.match_text import match_rows, tournament_opening, tournament_tables
from evo.study.requirements import WORST_FIRST, each_band
from evo.study.tested import RARE
from evo.study.text import (
    WHOLE_LIST,
    Cells,
    aligned,
    band_text,
    interval,
    number,
    percent,
    setting_text,
    value_text,
    values_text,
)

MOST_ITEMS = 40  # with more numbers to tune, a vector takes one row and not one for each item
MOST_LINES = 100  # of values in the terminal
SHORTENED = "Not all values are shown here; result.json has them all."


def games_text(result: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{count:,} {phase.replace('selection', 'race')}"
        for phase, count in result["games"].items()
        if count or phase != "selection"
    )


def findings(run: Run) -> list[str]:
    """Sentences on how a finished run, evaluation or comparison went."""
    result, sentences = run.finished_result(), []
    if (rarest := result.get("rarest_covered", math.inf)) < RARE:
        sentences.append(
            f"In so few games, an outcome rarer than 1 in {rarest:,} may not have come up. "
            "The intervals cannot allow for one."
        )
    failures = result.get("failures", {})
    if failures.get("scored"):
        sentences.append(f"{failures['scored']:,} games failed.")
        sentences += [f"The commonest cause: {why}" for why in failures.get("reasons", [])][:1]
    if failures.get("retried"):
        sentences.append(f"{failures['retried']:,} games were played again after failing.")
    if result.get("ended_by") == "time_limit":
        sentences.append("The time limit ended this run.")
    if result.get("repeatable") is False:
        sentences.append(
            "This run cannot be repeated: the same values and seed gave another score. The game "
            "ignores its seed, keeps something from one game to the next, or differs between "
            "workers. If its copies may share a file, set private_folder."
        )
    if run.info.get("changed_at"):
        sentences.append(
            "The game was changed, or it failed, so the test was played again. These figures are "
            "of the game as it is now, though the search may have played an older version."
        )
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


def values_table(run: Run) -> Cells:
    """A header, and a row for each parameter with its old and its new value."""
    columns, vectors = compared(run.finished_result()), run.config.vectors
    settings = [setting["values"] for setting in columns.values()]
    items = [flattened(values, vectors) for values in settings]
    settings = items if max(map(len, items)) <= MOST_ITEMS else settings
    names = dict.fromkeys(name for values in settings for name in values)
    rows = [[name, *(value_text(values.get(name, "")) for values in settings)] for name in names]
    return [["Parameter", *columns], *rows]


def changes_tables(run: Run) -> tuple[Cells, Cells]:
    """The values in which the search's answer differs from the defaults, and the others.

    Each table has a header.
    """
    columns, vectors = compared(run.finished_result()), run.config.vectors
    settings = [flattened(setting["values"], vectors) for setting in columns.values()]
    old, new = settings[0], settings[-1]
    changed, kept = [["Parameter", *columns, "Change"]], [["Parameter", "Value"]]
    for name in old | new:
        cells = [name, *(value_text(values.get(name, "")) for values in (old, new))]
        if name not in old or name not in new:
            changed.append([*cells, "switched on" if name in new else "switched off"])
        elif old[name] != new[name]:
            changed.append([*cells, _difference_text(old[name], new[name])])
        else:
            kept.append(cells[:2])
    return changed, kept


def _difference_text(old: Any, new: Any) -> str:
    if not all(type(value) in (int, float) for value in (old, new)):
        return ""
    difference = f"{new - old:+.6g}"
    if not old:
        return difference
    share = (new - old) / abs(old)
    return f"{difference} ({share:+,.{0 if abs(share) >= 0.01 else 2}%})"


def has_long_vectors(run: Run) -> bool:
    """Whether `values_table` leaves out some of a vector's items."""
    settings = [setting["values"] for setting in compared(run.finished_result()).values()]
    return any(
        len(flattened(values, run.config.vectors)) > MOST_ITEMS for values in settings
    ) and any(
        isinstance(v, list) and len(v) > WHOLE_LIST for values in settings for v in values.values()
    )


def metrics_table(result: Mapping[str, Any]) -> Cells:
    """A header, and a row for each metric with the tested means of the old and the new values."""
    columns, games = compared(result), games_each(result)
    tested = [setting["metrics"] for setting in columns.values()]
    required = result.get("requirements", {})
    elsewhere = {CHANGE, *(each_band(required).keys() - required.keys())}
    rows = [
        [name, *(estimate_text(each[name], games) if name in each else "" for each in tested)]
        for name in dict.fromkeys(name for metrics in tested for name in metrics)
        if name not in elsewhere
    ]
    rates = [each.get("failure_rate") for each in columns.values()]
    if any(rates):
        rows.append(["failed games", *(percent(rate) if rate else "" for rate in rates)])
    if "elo" in result:
        rows = match_rows(list(columns.values())) + rows
    return [["Metric", *columns], *rows]


def worst_first(bands: Mapping[str, Any]) -> list[str]:
    """The names of these requirements: the missed ones, then the undecided, and then the met."""
    return sorted(bands, key=lambda name: WORST_FIRST.index(bands[name]["verdict"]))


def requirements_table(result: Mapping[str, Any], with_means: bool = False) -> Cells:
    """A header, and a row for each requirement with its band and the verdicts."""
    columns, bands = compared(result), each_band(result["requirements"])
    rows = {name: [name, band_text(bands[name]["band"])] for name in worst_first(bands)}
    for setting in columns.values():
        for name, each in each_band(setting["requirements"]).items():
            tested = with_means and setting["metrics"].get(name)
            rows[name].append(each["verdict"] + (f": {interval(tested)}" if tested else ""))
    return [["Requirement", "Band", *columns], *rows.values()]


def scenarios_table(settings: Mapping[str, Any], names: Sequence[str]) -> Cells:
    """A header with these tested settings, and a row for each of these metrics in each scenario."""
    settings = {label: each for label, each in settings.items() if "scenarios" in each}
    tested = [setting["scenarios"] for setting in settings.values()]
    rows = [
        [label, name, *(scenario_cell(each[label], name) for each in tested)]
        for name in names
        for label in tested[0]
    ]
    return [["Scenario", "Metric", *settings], *(row for row in rows if any(row[2:]))]


def scenario_cell(scenario: Mapping[str, Any], name: str) -> str:
    tested, failed = scenario["metrics"].get(name), scenario.get("failed")
    words = [tested and estimate_text(tested, tested["games"]), failed and f"{failed:,} failed"]
    return ", ".join(filter(None, words))


def gap_table(result: Mapping[str, Any]) -> Cells:
    """A header, and a row for each metric of the advised values, tuned against unseen."""
    has_change = any("change" in each for each in result["gap"].values())
    rows = [
        [name, *map(interval, [result["tuned"]["metrics"][name], result["metrics"][name], each])]
        + [interval(each["change"]) if "change" in each else ""] * has_change
        for name, each in result["gap"].items()
    ]
    return [["Metric", "Tuned on", "Unseen", "Gap", *["Gap in the change"] * has_change], *rows]


def estimate_text(estimate: Mapping[str, Any], games: int) -> str:
    """A mean with its interval and SD, and its own count if it is not of all the `games`."""
    words = [interval(estimate), estimate["sd"] and f"SD {number(estimate['sd'])}"]
    words += [estimate["games"] not in (0, games) and f"from {estimate['games']:,} games"]
    return ", ".join(filter(None, [*words, estimate.get("unsure") and "unsure"]))


def _values_lines(run: Run) -> list[str]:
    """The table of values. For the least change, or of many kept values, only those that differ."""
    columns, table, notes = compared(run.finished_result()), values_table(run), []
    is_kept = "Yours (keep)" in columns
    if run.objective.is_least_change and "New" in columns:
        table = changes_tables(run)[0]
    elif is_kept and len(table) - 1 > WHOLE_LIST:
        table, (_, *same) = changes_tables(run)
        if not table[1:]:
            return []
        notes = [f"Values that are the same in both: {len(same):,}."] * bool(same)
    elif has_long_vectors(run):
        notes = [SHORTENED]
    notes = [SHORTENED] if len(table) > MOST_LINES + 1 else notes
    return ["", *aligned(table[: MOST_LINES + 1]), *notes]


def run_text(run: Run) -> str:
    """The closing summary of a finished run."""
    result = run.finished_result()
    lines = [conclusion(result, run.objective), *_values_lines(run)]
    lines += ["", f"Tested on {games_each(result):,} fresh games; mean (95% interval):"]
    tables = [metrics_table(result)]
    tables += [requirements_table(result)] if "requirements" in result else []
    if "scenarios" in result:
        tables.append(scenarios_table(compared(result), run.objective.reported))
    tables += [gap_table(result)] if result.get("gap") else []
    for table in tables:
        lines += [""] * (table is not tables[0]) + aligned(table[: MOST_LINES + 1])
        lines += [SHORTENED] * (len(table) > MOST_LINES + 1)
    if "front" in result:
        lines += ["", "The front, beginning with the most balanced setting:"]
        for point in result["front"]:
            means = (f"{name} {interval(point['metrics'][name])}" for name in run.objective.metrics)
            lines.append(f"  {'; '.join(means)}: {values_text(point['values'])}")
    lines += ["", *findings(run), f"Games: {games_text(result)}."]
    return "\n".join([*lines, *effort_lines(run)])


def evaluation_text(run: Run) -> str:
    """The closing summary of a finished evaluation."""
    result = run.finished_result()
    if "pairings" in result:
        tables = [
            ["", *aligned(each[: MOST_LINES + 1])] for each in tournament_tables(result).values()
        ]
        lines = [" ".join(tournament_opening(result)), *itertools.chain(*tables), ""]
        return "\n".join([*lines, *findings(run), *effort_lines(run)])
    lines = settings_lines(result["settings"], run.config.defaults)
    if result["differences"]:
        lines.append("Differences on shared seeds (95% interval); p is Holm-corrected per metric:")
    for pair in result["differences"]:
        size = "" if pair["effect_size"] is None else f", d = {pair['effect_size']:.2f}"
        what = f"{pair['metric']}, {pair['first']} - {pair['second']}"
        lines.append(f"  {what}: {interval(pair)}, p = {pair['p']:.2g}{size}")
    return "\n".join([*lines, *findings(run), *effort_lines(run)])


def settings_lines(settings: Mapping[str, Any], defaults: Mapping[str, Any]) -> list[str]:
    lines = []
    for label, setting in settings.items():
        values = setting_text(setting["values"], defaults)
        heading = label if values in ("", label) else f"{label} ({values})"
        games = setting["games"]
        counted = "1 game" if games == 1 else f"{games:,} games; mean (95% interval)"
        if "failed" in setting:
            heading += f", {setting['failed']:,} FAILED"
        if "failure_rate" in setting:
            heading += f", which is {percent(setting['failure_rate'])}"
        rows = [[f"  {n}", estimate_text(each, games)] for n, each in setting["metrics"].items()]
        parts = [
            [f"  {where}.{name}", estimate_text(each, games)]
            for where, scenario in setting.get("scenarios", {}).items()
            for name, each in scenario["metrics"].items()
        ]
        lines += [f"{heading}, {counted}:", *aligned(rows + parts[:MOST_LINES])]
        lines += [
            f"  {name} must be {band_text(each['band'])}: {each['verdict']}"
            for name, each in each_band(setting.get("requirements", {})).items()
        ]
        lines += [SHORTENED] * (len(parts) > MOST_LINES) + [""]
    return lines


def effort_lines(run: Run) -> list[str]:
    """How long it took, who played, and where the files are."""
    hosts = ", ".join(f"{host} {games:,}" for host, games in sorted(run.info["hosts"].items()))
    played = [f"Time: {run.info['seconds']:.1f} s. Games by host: {hosts}."] if hosts else []
    return [*played, f"Files: {run.folder}"]
