"""A finished comparison as tables: for the terminal, the report and a spreadsheet."""

from collections.abc import Mapping
from typing import Any

from evo.storage import Run
from evo.storage.files import csv_text
from evo.study.summary import effort_lines, findings
from evo.study.text import Cells, aligned, interval, number


def table(run: Run) -> Cells:
    """A row for each tuner, the best first, under a header."""
    result, seconds = run.finished_result(), run.info["tuner_seconds"]
    rows = [
        {"tuner": label, "tested (95% interval)": interval(tuner["tested"])}
        | {"standing": _standing(result, label)}
        | (
            {word: f"{count:,}" for word, count in tuner["requirements"].items()}
            if run.config.require
            else {key: number(tuner[key]["mean"]) for key in ("claimed", "gap")}
        )
        | {"games": f"{tuner['games']:,.0f}", "s/run": f"{seconds[label]['run']:,.2f}"}
        for label, tuner in result["tuners"].items()
    ]
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def remarks(run: Run) -> list[str]:
    """What a reader of the table must know of the requirements and the scenarios."""
    result, sentences = run.finished_result(), []
    if run.config.require:
        tuners = result["tuners"].values()
        if not any(tuner["requirements"]["met"] for tuner in tuners):
            sentences.append("No run's answer was shown to meet every requirement.")
        sentences += [
            "met, undecided, missed: how many runs' answers had that as their worst verdict on a "
            "requirement.",
            "penalized: how many had a tested mean outside a band. Such an answer's "
            f"{result['measure']} is replaced by a figure that is worse than any answer's, and "
            "worse for a larger miss.",
        ]
    if run.config.test_scenarios:
        sentences.append("The test games are from scenarios that no search saw.")
        if not run.config.require:
            sentences.append(
                "The claims are from the searched ones, which may be easier or harder."
            )
    return sentences


def pairs_table(run: Run) -> Cells:
    """A row for each pair of tuners, under a header."""
    header = ["first", "second", "first - second (95% interval)", "P(beats)", "p (Holm)", "verdict"]
    return [header] + [
        [
            pair["first"],
            pair["second"],
            interval(pair),
            f"{pair['beats']:.2f}",
            f"{pair['p']:.2g}",
            pair["verdict"],
        ]
        for pair in run.finished_result()["pairs"]
    ]


def comparison_text(run: Run) -> str:
    """The closing summary of a finished comparison."""
    result = run.finished_result()
    direction = "higher" if result["sign"] > 0 else "lower"
    lines = [
        f"{result['measure']} ({direction} is better), after {result['budget']:,} games. "
        f"Each of {result['repeats']} runs was tested on the same {result['test_games']:,} games.",
        "",
        *aligned(table(run)),
        "",
    ]
    if not run.config.require:
        lines.append(
            "claimed: the best score that a search saw. "
            "gap: how much better that was than the test."
        )
    lines += remarks(run)
    if result["pairs"]:
        lines += ["", "The chance that a run of the row's tuner beats one of the column's."]
        lines += ["= marks a tie: no difference of means at 5%, corrected for all pairs (Holm)."]
        lines += ["", *aligned(_chances(result))]
    return "\n".join([*lines, "", *findings(run), *effort_lines(run)])


def comparison_csv(result: Mapping[str, Any], seconds: Mapping[str, Any]) -> bytes:
    """A row for each tuner, with plain numbers."""
    labels = list(result["tuners"])
    header = ["tuner", "name", "mean", "low", "high", "standing", "claimed", "gap", "games"]
    header += ["seconds", "tuner_seconds", *(f"P(beats {label})" for label in labels)]
    header += result["tuners"][labels[0]].get("requirements", {})
    rows = [
        [
            *(label, tuner["name"], *tuner["tested"].values(), _standing(result, label)),
            *(tuner["claimed"]["mean"], tuner["gap"]["mean"], tuner["games"]),
            *(seconds[label]["run"], seconds[label]["own"], *map(tuner["beats"].get, labels)),
            *tuner.get("requirements", {}).values(),
        ]
        for label, tuner in result["tuners"].items()
    ]
    return csv_text([header, *rows])


def _standing(result: Mapping[str, Any], label: str) -> str:
    leaders = [name for name, tuner in result["tuners"].items() if tuner["tied_with_best"]]
    return "worse" if label not in leaders else "best" if len(leaders) == 1 else "tied for best"


def _chances(result: Mapping[str, Any]) -> Cells:
    ties = [{p["first"], p["second"]} for p in result["pairs"] if p["verdict"] == "tie"]

    def cell(row: str, column: str) -> str:
        chance = result["tuners"][row]["beats"].get(column)
        return "" if chance is None else f"{chance:.2f}{'=' if {row, column} in ties else ''}"

    labels = list(result["tuners"])
    return [["", *labels], *([row, *(cell(row, column) for column in labels)] for row in labels)]
