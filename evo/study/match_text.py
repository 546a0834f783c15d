"""The results of two-player games, in words and tables."""

from collections.abc import Mapping
from typing import Any

from evo.study.text import Cells, values_text

Result = Mapping[str, Any]


def elo_text(elo: Result) -> str:
    """Such as `+12.5 (+3.1 to +22.0)`. After a clean sweep, one end is open."""
    mean, low, high = (f"{elo[key] or 0:+.1f}" for key in ("mean", "low", "high"))
    if elo["low"] is None or elo["high"] is None:
        if elo["low"] == elo["high"]:
            return f"{mean} (unknown)"
        return f"{mean} (at most {high})" if elo["low"] is None else f"{mean} (at least {low})"
    return "0" if elo["low"] == elo["high"] == 0 else f"{mean} ({low} to {high})"


def record_text(record: Result) -> str:
    return f"{record['wins']:,} won, {record['draws']:,} drawn, {record['losses']:,} lost"


def advice_in_elo(result: Result) -> str:
    """The opening of a run's conclusion."""
    defaults, tried = result.get("defaults", {}), result.get("challenger", result)
    lead, verdict = elo_text(tried["elo"]), defaults.get("verdict")
    if not verdict:
        kept = "Keep your values: the search found no others. They rate"
        opening = kept if defaults else "The best setting found rates"
        return f"{opening} {lead} Elo against the opponent."
    if "record" in defaults:
        lead = f"{lead} Elo against the opponent, and yours rate {elo_text(defaults['elo'])}"
    else:
        lead = f"{lead} Elo against yours"
    if "challenger" not in result:
        better = "Gain over the defaults" if verdict == "gain" else "Fewer games failed"
        return f"{better}: the new values rate {lead}."
    why = {"loss": "The defaults are stronger", "more failures": "Too many games failed"}
    reason = why.get(verdict, "No gain was shown")
    return f"Keep your values. {reason}: the best other setting rates {lead}."


def match_rows(settings: list[Result]) -> Cells:
    """Rows for a table that has a column for each of these tested settings."""
    kinds = {
        "Elo": ("elo", elo_text),
        "games": ("record", record_text),
        "pairs with 0 to 2 points": ("record", lambda each: str(each["pentanomial"])),
        "first player's Elo": ("first_player_advantage", elo_text),
    }
    return [
        [label, *(text(each[key]) if key in each else "" for each in settings)]
        for label, (key, text) in kinds.items()
    ]


def tournament_opening(result: Result) -> list[str]:
    """Sentences that come before an evaluation's tables."""
    sentences = [f"Ratings are in Elo above '{result['anchor']}', with 95% intervals."]
    if advantage := result.get("first_player_advantage"):
        sentences.append(f"The first player's advantage is {elo_text(advantage)} Elo.")
    if not (sprt := result.get("sprt")):
        return sentences
    (pairing,) = result["pairings"]
    lead = f"'{pairing['first']}' leads '{pairing['second']}' by"
    said = {
        "passed": f"The test passed: {lead} more than {sprt['elo0']:g} Elo.",
        "failed": f"The test failed: {lead} less than {sprt['elo1']:g} Elo, if at all.",
        "undecided": "The test is undecided. To go on, resume it with more --games.",
    }
    lower, upper = sprt["bounds"]
    ratio = (
        f"The LLR is {sprt['llr']:.2f} ({lower:.2f}, {upper:.2f}) after {sprt['games']:,} games."
    )
    stopped = ["A test that stops early tends to overstate the lead, or the lack of one."]
    return [said[sprt["verdict"]], ratio, *sentences, *stopped * (sprt["verdict"] != "undecided")]


def ratings_table(result: Result) -> Cells:
    """A header, and a row for each setting, the strongest first."""
    rated = [(label, each) for label, each in result["settings"].items() if "elo" in each]
    anchor = result["settings"][result["anchor"]]["values"]

    def differences(values: Result) -> str:
        return values_text({n: v for n, v in values.items() if n not in anchor or anchor[n] != v})

    rows = [
        [label, elo_text(each["elo"]), record_text(each["record"]), differences(each["values"])]
        for label, each in sorted(rated, key=lambda item: -item[1]["elo"]["mean"])
    ]
    return [["Setting", "Elo", "Games", "Values that differ"], *rows]


def cross_table(result: Result) -> Cells:
    """Each row's wins, draws and losses against each column."""
    labels, cells = list(result["settings"]), {}
    for pairing in result["pairings"]:
        first, second, record = pairing["first"], pairing["second"], pairing["record"]
        counts = [record[key] for key in ("wins", "draws", "losses")]
        cells[first, second], cells[second, first] = (
            "+{} ={} -{}".format(*each) for each in (counts, counts[::-1])
        )
    rows = [[row, *(cells.get((row, column), "") for column in labels)] for row in labels]
    return [["Won, drawn, lost", *labels], *rows]


def players_table(result: Result) -> Cells:
    """The mean of each metric but the score, for each setting that reports any."""
    rows = [
        [label, name, f"{mean:.4g}"]
        for label, each in result["settings"].items()
        for name, mean in each["means"].items()
        if name != "score"
    ]
    return [["Setting", "Metric", "Mean"], *rows]


def tournament_tables(result: Result) -> dict[str, Cells]:
    """Those that say something, by their titles."""
    tables = {"Ratings": ratings_table(result)}
    if len(result["pairings"]) >= len(result["settings"]):
        tables["Cross table"] = cross_table(result)
    if len(result["pairings"]) == 1:
        (pairing,) = result["pairings"]
        tables["Pairs"] = [["", pairing["first"]], match_rows([pairing])[2]]
    tables["Other metrics"] = players_table(result)
    return {title: table for title, table in tables.items() if table[1:]}
