"""The part of a conclusion that is about the requirements."""

from collections.abc import Mapping, Sequence
from typing import Any

from evo.problem.objective import Objective
from evo.study.requirements import BREAKS, MEETS, NEARER, NO_NEARER, NO_NEED, WORST_FIRST, each_band
from evo.study.text import band_text, change_text, interval, listed

Result = Mapping[str, Any]

MOST_NAMED = 4  # in a sentence
ADVICE = {
    MEETS: "The new values meet every requirement.",
    NEARER: "Your values miss the requirements, and the new ones came nearer in the test.",
    BREAKS: "Keep your values: the best other setting did not keep to the requirements.",
    NO_NEARER: "Keep your values: no other setting was shown to come nearer to the requirements.",
    NO_NEED: "Keep your values: they meet every requirement.",
}


def advice_by_requirements(result: Result, objective: Objective) -> str | None:
    """The conclusion's opening, if the requirements decided between the old and the new values."""
    if (verdict := _verdict(result, objective)) not in (MEETS, NEARER):
        return ADVICE.get(verdict)
    defaults, opening, bands = (
        result["defaults"],
        ADVICE[verdict],
        each_band(result["requirements"]),
    )
    if verdict == NEARER and (met := sum(each["reached"] for each in bands.values())):
        opening += f" They are shown to meet {met} of {len(bands)}."
    if objective.change:
        changed, count = objective.change.counted(result["best"])
        return f"{opening} They differ from yours in {changed} of {count} values."
    change = change_text(defaults["metrics"], result["metrics"], objective.goals[0].metrics)
    return f"{opening} They take the mean of {change}."


def on_the_requirements(result: Result, objective: Objective) -> list[str]:
    """Sentences on those that the advised values do not meet."""
    bands = each_band(result.get("requirements", {}))
    if all(each["reached"] for each in bands.values()):
        is_said = _verdict(result, objective) in (MEETS, NO_NEED)
        return ["Every requirement is met."] if bands and not is_said else []
    sentences = []
    for word in ("missed", "undecided"):
        if names := [name for name, each in bands.items() if each["verdict"] == word]:
            means = [_mean_and_band(name, result, bands[name]) for name in names[:MOST_NAMED]]
            means += [f"and {len(names) - MOST_NAMED} more"] * (len(names) > MOST_NAMED)
            count = "This requirement is" if len(names) == 1 else "These requirements are"
            sentences.append(f"{count} {word}: {'; '.join(means)}.")
    if "conflict" in result:
        whose = "tried" if "challenger" in result else "advised"
        nearest = f"The {whose} values are the nearest that the search found."
        return [*sentences, _conflict(result["conflict"]), nearest]
    if needed := max(each.get("games_needed", 0) for each in bands.values()):
        sentences.append(f"About {needed:,} test games would settle what is undecided.")
    return sentences


def verdict_counts(verdicts: Sequence[str]) -> dict[str, int]:
    """How many of these are `met`, `undecided` and `missed`."""
    return {word: verdicts.count(word) for word in reversed(WORST_FIRST)}


def _verdict(result: Result, objective: Objective) -> str:
    verdict = str(result.get("defaults", {}).get("verdict", ""))
    if verdict or not (objective.is_least_change and "defaults" in result):
        return verdict
    return NO_NEED if all(v["reached"] for v in result["requirements"].values()) else NO_NEARER


def _mean_and_band(name: str, result: Result, verdict: Result) -> str:
    mean = interval(result["metrics"][name]) if name in result["metrics"] else "unknown"
    return f"{name} is {mean} and must be {band_text(verdict['band'])}"


def _conflict(names: list[str]) -> str:
    """A search that fails has proved nothing, so this names its own limits as a cause too."""
    together, cause = (
        (" together", "They may conflict") if names[1:] else ("", "It may be out of reach")
    )
    return (
        f"The search found no setting that meets {listed(names)}{together}. {cause}, or the search "
        "may need more games or fewer parameters."
    )
