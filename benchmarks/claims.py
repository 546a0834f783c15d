"""How often whole runs on games of known truth make a false claim, or miss a true one.

Usage: python -m benchmarks.claims [RUNS [KIND ...]]
"""

import math
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import ndtri

from benchmarks.regret.runs import played_out
from evo.config import Source, build_config
from evo.problem.table import Table
from evo.study.conclusion import conclusion
from evo.study.plan import Plan, default_values
from evo.study.study import Study
from evo.study.text import aligned
from evo.study.warm_start import WarmStart

BUDGETS = (100, 4000)
NAMES = "abcd"


@dataclass(frozen=True)
class Kind:
    """A game whose score is `luck`, a function of a uniform draw, plus `effect` times a hill.

    The hill runs from 0 at the defaults to 1. With `wins`, it moves the chance of a win instead.
    """

    luck: Callable[[Any], Any]
    mean: float
    effect: float = 0.0
    wins: bool = False
    shares_luck: bool = False
    has_defaults: bool = True
    keys: dict[str, Any] = field(default_factory=dict)

    def truth(self, values: dict[str, Any]) -> Any:
        return self.mean + self.effect * (1 - ((values["a"] - 0.7) / 0.7) ** 2)

    def play(self, values: dict[str, Any], seeds: Any) -> Any:
        """Unless the game `shares_luck`, any change of a value gives another game."""
        mixed = seeds.astype(np.uint64)
        for name in "" if self.shares_luck else NAMES:
            mixed = _hashed(mixed) ^ values[name].astype(float).view(np.uint64)
        draws = ((_hashed(mixed) >> np.uint64(12)) + 0.5) / 2**52
        if self.wins:
            return {"score": 1.0 * (draws < self.truth(values))}
        return {"score": self.luck(draws) + self.truth(values) - self.mean}


def _hashed(words: Any) -> Any:
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        words = (words ^ words >> np.uint64(31)) * np.uint64(factor)
    return words ^ words >> np.uint64(31)


def _jackpot(draws: Any) -> Any:
    return np.where(draws < 0.002, 1000.0, 10 + ndtri(draws * 1e6 % 1))


def _lognormal(draws: Any) -> Any:
    return np.exp(2 * ndtri(draws))


def _target(target: Any) -> dict[str, Any]:
    return {"objective": {"target": {"score": target}}}


LOGNORMAL_SD = math.sqrt((math.e**4 - 1) * math.e**4)
KINDS = {
    "normal": Kind(ndtri, 0),
    "normal, no defaults": Kind(ndtri, 0, has_defaults=False),
    "normal, cma_es": Kind(ndtri, 0, keys={"tuner": "cma_es"}),
    "60% wins": Kind(ndtri, 0.6, wins=True),
    "100 or 0, 99% wins": Kind(lambda draws: 100.0 * (draws < 0.99), 99),
    "jackpot": Kind(_jackpot, 0.998 * 10 + 2),
    "lognormal": Kind(_lognormal, math.e**2),
    "lognormal, minimized": Kind(_lognormal, math.e**2, keys={"objective": {"minimize": "score"}}),
    "60% wins, target 0.5": Kind(ndtri, 0.6, wins=True, keys=_target(0.5)),
    "55.1% wins, band 0.45 to 0.55": Kind(ndtri, 0.551, wins=True, keys=_target([0.45, 0.55])),
    "effect: normal": Kind(ndtri, 0, 1 / 3),
    "effect: normal, shared luck": Kind(ndtri, 0, 1 / 3, shares_luck=True),
    "effect: normal, no defaults": Kind(ndtri, 0, 1 / 3, has_defaults=False),
    "effect: normal, ga": Kind(ndtri, 0, 1 / 3, keys={"tuner": "ga"}),
    "effect: wins": Kind(ndtri, 0.42, 1 / 6, wins=True),
    "effect: wins, no defaults": Kind(ndtri, 0.42, 1 / 6, wins=True, has_defaults=False),
    "effect: jackpot": Kind(_jackpot, 0.998 * 10 + 2, 44.2 / 3),
    "effect: lognormal": Kind(_lognormal, math.e**2, LOGNORMAL_SD / 3),
}
COLUMNS = ["mean held", "gain held", "unsure", "held or unsure", "gain", "effect", "met"]


def run(kind: Kind, budget: int, seed: int) -> dict[str, Any]:
    """The result of one run, with nothing written to disk."""
    parameter = {"type": "float", "low": 0, "high": 1, "default": 0 if kind.has_defaults else None}
    written = {"parameters": dict.fromkeys(NAMES, parameter), "budget": budget, "seed": seed}
    plan = Plan.of(build_config(written | kind.keys, Source("claims"), Path()))
    study = Study(plan, Table(), WarmStart(), default_values(plan.config, {}))
    played_out(study, kind)
    return study.result | {"conclusion": conclusion(study.result, plan.objective)}


def claims(label: str, budget: int, seed: int) -> list[float]:
    """One run's entry in each of the `COLUMNS`; NaN where it makes no such claim."""
    kind = KINDS[label]
    result = run(kind, budget, seed)
    tested, defaults = result["metrics"]["score"], result.get("defaults", {})
    holds = tested["low"] <= kind.truth(result["best"]) <= tested["high"]
    gain_holds = math.nan
    if gain := defaults.get("gain"):
        tried = result.get("challenger", {"values": result["best"]})["values"]
        true_gain = kind.truth(tried) - kind.truth(defaults["values"])
        gain_holds = gain["low"] <= true_gain <= gain["high"]
    is_unsure = "unsure" in result["conclusion"]
    has_gain = defaults["verdict"] == "gain" if defaults else math.nan
    is_met = result["targets"]["score"]["reached"] if "targets" in result else math.nan
    return [
        holds,
        gain_holds,
        is_unsure,
        holds or is_unsure,
        has_gain,
        result["effect_shown"],
        is_met,
    ]


def main(runs: int, labels: list[str]) -> None:
    rows = [["game", "budget", *COLUMNS]]
    with ProcessPoolExecutor() as pool:
        for label in labels:
            for budget in BUDGETS:
                first = 10_000 * list(KINDS).index(label)
                found = pool.map(partial(claims, label, budget), range(first, first + runs))
                shares = np.mean(np.array(list(found), dtype=float), axis=0)
                rows.append([label, str(budget), *(f"{s:.1%}" * (s == s) for s in shares.tolist())])
    print(f"Shares of {runs} runs.", *aligned(rows), sep="\n")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200, sys.argv[2:] or list(KINDS))
