"""`least_change` on rosters whose smallest possible change is known.

python -m benchmarks.limits.roster [REPEATS [KIND ...]]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.regret.__main__ import line
from benchmarks.regret.runs import played_out, study_of
from benchmarks.regret.task import Luck

BAND = (0.45, 0.55)
KINDS = {  # sides, stats of each, whether they are whole numbers, and the budget
    "4 sides, 16 floats": (4, 4, False, 4000),
    "4 sides, 16 whole numbers": (4, 4, True, 4000),
    "4 sides, 16 floats, 1,000 games": (4, 4, False, 1000),
    "6 sides, 36 floats": (6, 6, False, 4000),
    "6 sides, 120 floats": (6, 20, False, 10_000),
}
HEADINGS = ["Roster", "Change over the least", "Within 1.5 times", "Truly in the bands"]
HEADINGS += ["Shown to be met", "Values changed", "Idle values changed"]


class Roster:
    """In a game, each side fights one other at random. Its strength is a product of its stats.

    One stat of each side does nothing, and with many stats most do little.
    """

    objective = "least_change"

    def __init__(self, sides, stats, is_whole, rng):
        self.defaults = rng.integers(10, 50, (sides, stats)) * 2.0
        self.powers = rng.uniform(0.5, 2.5, (sides, stats)) * (np.arange(stats) > 0)
        self.powers[:, 4:] /= 5
        leads = rng.permutation(np.linspace(-0.9, 0.9, sides)) + rng.normal(0, 0.1, sides)
        self._leads, kind = leads, int if is_whole else float
        self.parameters = {
            f"side{side}.stat{stat}": {"type": kind.__name__, "default": kind(value)}
            | {"low": kind(value / 2), "high": kind(value * 3 / 2)}
            for (side, stat), value in np.ndenumerate(self.defaults)
        }
        self.require = {f"win{side}": {"min": BAND[0], "max": BAND[1]} for side in range(sides)}

    def wins(self, shares):
        """(n, sides): the true means, if each stat is changed by these shares (n, values)."""
        logs = np.log1p(shares).reshape(-1, *self.powers.shape)
        strengths = self._leads + (logs * self.powers).sum(axis=2)
        duels = expit(strengths[:, :, None] - strengths[:, None])
        return (duels.sum(axis=2) - 0.5) / (len(self._leads) - 1)

    def shares(self, values):
        return (
            np.column_stack([values[name] for name in self.parameters]) / self.defaults.ravel() - 1
        )

    def play(self, values, seeds):
        luck = Luck(shares := self.shares(values), seeds, 0.0)
        return dict(zip(self.require, map(luck.chance, self.wins(shares).T), strict=True))

    def least_change(self):
        """With no margin and no steps. A range is as wide as its default."""

        def room(parts):
            wins = self.wins(np.subtract(*np.split(parts, 2)))[0]
            return np.concatenate([wins - BAND[0], BAND[1] - wins])

        count, limits = 2 * self.defaults.size, {"type": "ineq", "fun": room}
        found = minimize(
            np.sum, np.zeros(count), jac=np.ones_like, bounds=[(0, 0.5)] * count, constraints=limits
        )
        assert found.success
        return found.fun


def outcome(kind, repeat):
    *shape, budget = KINDS[kind]
    roster = Roster(*shape, np.random.default_rng([repeat, *map(int, shape)]))
    study = study_of(roster, "auto", budget, repeat, require=roster.require, test_games=None)
    result = played_out(study, roster).result
    (shares,) = roster.shares({name: [value] for name, value in result["best"].items()})
    wins, ratio = roster.wins(shares)[0], np.abs(shares).sum() / roster.least_change()
    is_inside = ((BAND[0] <= wins) & (wins <= BAND[1])).all()
    is_met = all(each["reached"] for each in result["requirements"].values())
    changed = shares != 0
    idle = changed[roster.powers.ravel() == 0].sum()
    return ratio, is_inside and ratio <= 1.5, is_inside, is_met, changed.sum(), idle


def main(repeats, kinds):
    print(line(HEADINGS), line(["---"] * len(HEADINGS)), sep="\n")
    with ProcessPoolExecutor() as pool:
        for kind in kinds:
            found = np.array(list(pool.map(partial(outcome, kind), range(repeats))), dtype=float)
            ratio, *shares, changed, idle = found.mean(axis=0)
            cells = [f"{ratio:.2f}, at most {found[:, 0].max():.2f}", *(f"{s:.0%}" for s in shares)]
            print(line([kind, *cells, f"{changed:.1f}", f"{idle:.2f}"]), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20, sys.argv[2:] or list(KINDS))
