"""Deaths of three players under the tuned controller, and under each fixed trail length.

python -m benchmarks.ant_hunter_control [--games N]
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.ant_hunter_thesis import FIRST_SEED
from evo.config import load_config
from game import ant_hunter

CONFIGS = Path(__file__).parents[1] / "configs"
TUNED = dict(load_config(CONFIGS / "ant_hunter_adaptive.yaml").fixed)
PLAYERS = load_config(CONFIGS / "ant_hunter_controller.yaml").scenarios
GAME_MINUTES = ant_hunter.DEFAULTS["minutes"] * ant_hunter.DEFAULTS["game_speed"]


def deaths_with(params, games):
    """[player, trial]"""
    seeds = FIRST_SEED + np.arange(games)
    trials = [ant_hunter.play_batch(params | player, seeds) for player in PLAYERS.values()]
    return np.array([metrics["deaths"] for metrics in trials])


def worst_miss(deaths, rate):
    """The furthest that a player's mean lies from the target, as a share of the target."""
    return abs(deaths.mean(axis=1) / (rate * GAME_MINUTES) - 1).max()


def report(label, params, games):
    deaths = deaths_with(params, games)
    cells = ", ".join(f"{row.mean():.1f} ({row.std(ddof=1):.1f})" for row in deaths)
    miss = worst_miss(deaths, params["target_death_rate"])
    print(f"  {label}: {cells}; worst miss {miss:.1%}")


def main(games):
    rate = TUNED["target_death_rate"]
    print(f"Mean deaths (SD) of {', '.join(PLAYERS)} players, {games} trials each")
    print(f"A target of {rate * GAME_MINUTES:g}")
    report("controller", TUNED, games)
    for length in range(ant_hunter.DEFAULTS["max_trail_length"] + 1):
        report(f"length {length}", {"target_death_rate": rate, "trail_length": length}, games)
    print("The same gains at other targets")
    for other in (1.25, 1.75, 2.0):
        report(f"{other * GAME_MINUTES:g}", TUNED | {"target_death_rate": other}, games)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=400)
    main(parser.parse_args().games)
