"""pycma with a penalty, and Optuna with constraints. Each may aim inside the limits."""

import itertools
import warnings

import numpy as np

from benchmarks.limits.tasks import TOLERANCE

BUDGET = 4000
TIGHTER = (0.0, 0.02)  # the share of each limit that is kept as a margin


def means_of(task, points, games, rng):
    """Each metric's mean (n,) at these points, which all play the same fresh seeds."""
    seeds = np.tile(rng.integers(2**31, size=games), len(points))
    played = task.play({"x": np.repeat(points, games, axis=0)}, seeds)
    return {name: scores.reshape(-1, games).mean(axis=1) for name, scores in played.items()}


def pycma(task, rng, penalty, power, games, tighter):
    import cma

    options = {"bounds": [0, 1], "seed": int(rng.integers(1, 2**31)), "verbose": -9, "popsize": 16}
    strategy = cma.CMAEvolutionStrategy(np.full(task.size, 0.5), 0.2, options)
    for _ in range(BUDGET // 16 // games):
        points = strategy.ask()
        means = means_of(task, np.array(points), games, rng)
        excesses = np.maximum(task.excesses(np.array(points), means, tighter), 0)
        # At a miss of a tenth, both powers cost the same.
        costs = penalty * ((10 * excesses) ** power).sum(axis=1) / 10 - means["score"]
        strategy.tell(points, costs.tolist())
    return strategy.result.xfavorite


def optuna(task, rng, sampler, trials, tighter):
    """It recommends its best trial that kept the limits, or else the one that came nearest."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.filterwarnings("ignore")
    kind, found = getattr(optuna.samplers, sampler), []
    made = kind(seed=int(rng.integers(2**31)), constraints_func=lambda t: t.user_attrs["excesses"])
    study = optuna.create_study(direction="maximize", sampler=made)
    has_equality = any(low == high for _, low, high in task.constraints.values())
    for _ in range(trials):
        trial = study.ask()
        x = np.array([[trial.suggest_float(f"{axis:03}", 0, 1) for axis in range(task.size)]])
        means = means_of(task, x, BUDGET // trials, rng)
        excesses = task.excesses(x, means, tighter)[0] - 0.99 * TOLERANCE * has_equality
        trial.set_user_attr("excesses", excesses.tolist())
        study.tell(trial, means["score"][0])
        found.append((max(excesses.max(), 0), -means["score"][0], x[0].tolist()))
    return min(found)[2]


def _grid(**lists):
    return [dict(zip(lists, each, strict=True)) for each in itertools.product(*lists.values())]


PEERS = {  # each one's function, its settings, and the trial repeats that choose among them
    "pycma": (
        pycma,
        _grid(penalty=(3, 10, 30, 100), power=(1, 2), games=(2, 8), tighter=(*TIGHTER, 0.05)),
        6,
    ),
    "Optuna's TPE": (optuna, _grid(sampler=["TPESampler"], trials=(100, 250), tighter=TIGHTER), 3),
    "Optuna's GP": (optuna, _grid(sampler=["GPSampler"], trials=[50], tighter=TIGHTER), 2),
}
