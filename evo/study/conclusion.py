"""What a run advises, in words. The terminal, `result.json`, reports and the panel all use this."""

import math
from collections.abc import Mapping
from typing import Any

from evo.problem.goal import Goal
from evo.problem.objective import Objective
from evo.study.match_text import advice_in_elo
from evo.study.requirement_text import advice_by_requirements, on_the_requirements
from evo.study.targets import games_to_show, target_verdicts
from evo.study.text import change_text, interval, number, percent, value_text

Result = Mapping[str, Any]


def conclusion(result: Result, objective: Objective) -> str:
    goal = objective.goals[0]
    games = games_each(result)
    targets = target_verdicts(goal, result["metrics"], games) if "targets" in result else {}
    sentences = [_advice(result, objective)]
    sentences += [_target(name, each, result["metrics"][name]) for name, each in targets.items()]
    sentences += on_the_requirements(result, objective) + _on_the_gap(result)
    if (rate := result.get("failure_rate")) and rate["mean"]:
        sentences.append(f"These values fail in {percent(rate)} of games.")
    tested = [result["metrics"], *(result[key]["metrics"] for key in _others(result))]
    sentences += [
        f"The mean of {name} is unsure: a rare game could move it far, and no reliable interval "
        "can be given from so few games."
        for name in objective.metrics
        if any(metrics.get(name, {}).get("unsure") for metrics in tested)
    ]
    return " ".join(sentences)


def compared(result: Result) -> dict[str, Result]:
    """The tested settings, each with `values` and `metrics`, by the heading of its column."""
    best = {"values": result["best"], **result}
    if "defaults" not in result:
        return {"Best" if result.get("effect_shown", True) else "Tried": best}
    if "challenger" in result:
        return {"Yours (keep)": best, "Tried": result["challenger"]}
    if "verdict" not in result["defaults"] and "front" not in result:
        return {"Yours (keep)": best}
    return {"Yours": result["defaults"], "New": best}


def games_each(result: Result) -> int:
    """How many test games each setting played."""
    games, points = result["games"], len(result["front"]) if "front" in result else 1
    return int(games.get("defaults") or games["test"] // points)


def _others(result: Result) -> list[str]:
    return [key for key in ("defaults", "challenger") if key in result]


def _advice(result: Result, objective: Objective) -> str:
    names, defaults = " or ".join(objective.reported), result.get("defaults")
    wanted = dict.fromkeys(name for goal in objective.goals for name in goal.metrics)
    means = " and ".join(f"{name} {interval(result['metrics'][name])}" for name in wanted)
    verdict = (defaults or {}).get("verdict", "")
    keep = "Keep your values." if defaults else "Any other values may do as well as those below."
    if "elo" in result.get("challenger", result):
        return advice_in_elo(result)
    if "failures" in verdict:
        return f"{_on_failures(result, verdict)} The advised values have mean {means}."
    if advice := advice_by_requirements(result, objective):
        return advice
    if result.get("constant"):
        same = ", ".join(f"{n} = {result['metrics'][n]['mean']:.10g}" for n in objective.sources)
        first = [f"No effect was shown: every game scored the same, {same}.", result.get("hint")]
        return " ".join(filter(None, [*first, defaults and keep]))
    if not result.get("effect_shown", True):
        opening = f"No effect was shown: no parameter was seen to change {names}."
        return " ".join([opening, keep, *_games_for_an_effect(result, objective)])
    if "front" in result:
        return _on_the_front(verdict, means)
    if not defaults:
        return f"The best setting found has mean {means}."
    if not verdict:
        return f"Keep your values: the search found no others. They have mean {means}."
    return _on_the_gain(result, objective.goals[0], verdict)


def _on_the_gap(result: Result) -> list[str]:
    if not (gaps := result.get("gap")):
        return []
    verdicts = result.get("requirements", {})
    name = max(gaps, key=lambda name: verdicts.get(name, {}).get("verdict") == "missed")
    return [
        f"These figures are from scenarios that the search never saw. In those that it was tuned "
        f"on, the mean of {name} is {interval(result['tuned']['metrics'][name])}."
    ]


def _on_the_front(verdict: str, means: str) -> str:
    if verdict == "gain":
        return f"Gain over the defaults: the new values have {means}, and lose in no objective."
    if verdict == "trade-off":
        return (
            "Keep your values, or choose a trade-off from the front. Its most balanced setting "
            "gains in one objective and loses in another."
        )
    if verdict:
        return "Keep your values: the front's most balanced setting did not beat them."
    return f"The most balanced setting on the front has {means}."


def _on_the_gain(result: Result, goal: Goal, verdict: str) -> str:
    gain, old = result["defaults"]["gain"], result["defaults"]["metrics"]
    new = result.get("challenger", result)["metrics"]
    change = change_text(old, new, goal.metrics)
    if verdict == "gain":
        size = f"{interval(gain)}{' nearer the target' if len(goal.aims) == 1 else ''}"
        size += f" in the {goal.label}" if len(goal.aims) > 1 else ""
        return f"Gain over the defaults: {size}. The new values take the mean of {change}."
    if verdict == "loss":
        better = "nearer the target" if goal.target else "better"
        return (
            f"Keep your values: the defaults are {better}. The best other setting takes the mean "
            f"of {change}."
        )
    opening = (
        f"Keep your values. No gain over the defaults was shown: the best other setting gains "
        f"{interval(gain)}."
    )
    if gain["high"] <= 0:
        return opening
    reach = (gain["high"] - gain["low"]) / 2
    size = max(gain["mean"], min(reach, gain["high"]) / 2)
    needed = games_to_show(size, reach, result["games"]["defaults"])
    more = f"About {needed:,} test games would show a gain of {number(size, size)}"
    return f"{opening} {more}, if there is one."


def _games_for_an_effect(result: Result, objective: Objective) -> list[str]:
    """The effect named is half as large as those that this run could tell from luck."""
    name = objective.metrics[0]
    tested = result["metrics"][name]
    reach = math.sqrt(2) * (tested["high"] - tested["low"]) / 2
    if not reach:
        return []
    needed = games_to_show(reach / 2, reach, sum(result["games"].values()))
    size = number(reach / 2, reach / 2)
    return [
        f"A run of about {needed:,} games would show an effect of {size} on {name}, "
        "if there is one."
    ]


def _on_failures(result: Result, verdict: str) -> str:
    old = percent(result["defaults"]["failure_rate"])
    if verdict == "fewer failures":
        return f"The new values fail less often than the defaults, which fail in {old} of games."
    new = percent(result["challenger"]["failure_rate"])
    return f"Keep your values: the best other setting fails more often, in {new} of games."


def _target(name: str, target: Result, tested: Result) -> str:
    band = " to ".join(map(value_text, dict.fromkeys(target["band"])))
    start, mean = f"The target for {name}, {band},", interval(tested)
    if target["verdict"] != "undecided":
        return f"{start} is {target['verdict']}: its mean is {mean}."
    if "games_needed" not in target:
        return f"{start} is undecided: its mean is {mean}. Give it a band, such as [-0.1, 0.1]."
    settle = f"About {target['games_needed']:,} test games would settle it."
    return f"{start} is undecided: its mean is {mean}. {settle}"
