"""A small fighting game. One game is a tournament, in which each pair of fighters has a duel."""

import itertools
import random
from typing import Any

Unit = dict[str, Any]


def tournament(units: dict[str, Unit], seed: int) -> dict[str, float]:
    """The share of its duels that each fighter won, and the mean `turns` of a duel."""
    rng = random.Random(seed)
    pairs = list(itertools.combinations(units, 2))
    wins, turns = dict.fromkeys(units, 0), 0
    for pair in pairs:
        winner, length = duel([units[name] for name in pair], rng)
        wins[pair[winner]] += 1
        turns += length
    shares = {f"{name}_wins": count / (len(units) - 1) for name, count in wins.items()}
    return shares | {"turns": turns / len(pairs)}


def duel(fighters: list[Unit], rng: random.Random) -> tuple[int, int]:
    """The winner, 0 or 1, and the number of turns. The faster fighter gets more of the turns."""
    hp = [fighter["hp"] for fighter in fighters]
    first_acts = fighters[0]["speed"] / (fighters[0]["speed"] + fighters[1]["speed"])
    turns = 0
    while min(hp) > 0:
        turns += 1
        attacker, defender = (0, 1) if rng.random() < first_acts else (1, 0)
        if rng.random() < fighters[attacker]["accuracy"]:
            damage = fighters[attacker]["attack"] * rng.uniform(0.5, 1.5)
            hp[defender] -= max(damage - fighters[defender]["armor"], 1)
    return attacker, turns
