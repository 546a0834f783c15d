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
    header = ["tuner", "tested (95% interval)", "standing", "claimed", "gap", "games", "s/run"]
    return [header] + [
        [
            label,
            interval(tuner["tested"]),
            _standing(result, label),
            number(tuner["claimed"]["mean"]),
            number(tuner["gap"]["mean"]),
            f"{tuner['games']:,.0f}",
            f"{seconds[label]['run']:,.2f}",
        ]
        for label, tuner in result["tuners"].items()
    ]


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
        "claimed: the best score that a search saw. gap: how much better that was than the test.",
    ]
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
    rows = [
        [
            *(label, tuner["name"], *tuner["tested"].values(), _standing(result, label)),
            *(tuner["claimed"]["mean"], tuner["gap"]["mean"], tuner["games"]),
            *(seconds[label]["run"], seconds[label]["own"], *map(tuner["beats"].get, labels)),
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
