from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from game.core.values import Number
from game.treasure_hunt import DEFAULTS, METRICS, play, play_batch
from game.treasure_hunt.values import VALUES, Setting


def mixed_values(games):
    draw = np.random.default_rng(4).choice
    return {
        "map": draw(["dungeon", "labyrinth"], games),
        "start": draw([[23, 1], [22, 3]], games),
        "when_blocked": draw(["ignore", "guard"], games),
        "enemies": draw([0, 3, 5, 17], games),
        "obstacle_radius": draw(50, games),
        "remapping_rate": 1 + draw(20, games),
        "critical_chance": draw([0.0, 0.5], games),
    }


def test_a_game_depends_only_on_its_values_and_seed():
    values = mixed_values(60)
    batch = play_batch(values, np.arange(60))
    assert tuple(batch) == METRICS == ("health", "won", "ticks", "kills", "plans")
    for seed in reversed(range(60)):
        alone = play({name: column[seed].tolist() for name, column in values.items()}, seed)
        assert alone == {name: column[seed] for name, column in batch.items()}


def test_threads_do_not_disturb_each_other():
    def health(_):
        return play_batch({"obstacle_radius": 9, "remapping_rate": 5}, np.arange(500))["health"]

    with ThreadPoolExecutor(4) as pool:
        assert (np.array(list(pool.map(health, range(8)))) == health(0)).all()


def test_results_are_the_same_on_every_machine():
    health = play_batch(DEFAULTS | {"remapping_rate": 5, "obstacle_radius": 9}, range(6))["health"]
    assert health.tolist() == [0, 107, 53, 36, 72, 12]


def test_no_seeds_give_no_scores():
    assert play_batch({}, [])["health"].shape == (0,)


def test_the_rules_see_every_declared_value():
    assert VALUES.dtype.names == tuple(Setting.__annotations__)


@pytest.mark.parametrize("name", [n for n, v in VALUES.declared.items() if isinstance(v, Number)])
def test_the_ends_of_each_range_can_be_played(write_map, name):
    room = write_map(*["." * 70] * 40)
    for value in VALUES.declared[name][1:]:
        score = play({"map": room, "time_limit": 1500, "remapping_rate": 4, name: value}, -1)
        assert score["won"] == (score["health"] > 0)
        assert score["plans"] >= 1


def test_the_largest_map_can_be_crossed(write_map):
    values = {"map": write_map(*["." * 1024] * 1024), "hero_health": 5000, "enemies": 20}
    score = play(values | {"health_threshold": 9999}, 0)
    assert score["won"]
    assert score["ticks"] > 14 * 1023
