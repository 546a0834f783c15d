"""Each rule, on a game whose player and enemies are put in place by hand."""

import numpy as np
import pytest

from game.ant_hunter import Keys, Trial
from game.ant_hunter.compass import DX, DY, EAST, NORTH, SOUTH, WEST
from game.ant_hunter.state import ATTACKING, DEAD, MAX_LASERS, SEARCHING

IDLE = Keys()
# Ten ticks a second, so a speed of 100 is ten pixels a tick.
PLAIN = {
    "tick_rate": 10,
    "arena_size": 1000,
    "enemy_size": 10,
    "enemy_speed": 0,
    "sight": 100,
    "respawn_delay": 1000,
    "player_size": 10,
    "player_speed": 0,
    "laser_speed": 100,
    "laser_range": 300,
    "laser_cooldown": 1,
    "node_size": 10,
    "trail_length": 3,
    "fade_rate": 0,
}


def staged(*enemies, seed=1, **values):
    """The player at (500, 500), and an enemy at each of these places."""
    trial = Trial(PLAIN | values | {"enemies": len(enemies)}, seed)
    trial.player["body"] = 500, 500
    trial.enemies["body"] = list(enemies) or 0
    return trial


def place_of(record):
    return record["body"].item()


def test_an_enemy_attacks_within_sight_and_searches_beyond_it():
    trial = staged((560, 579), (560, 581))
    trial.advance(1, IDLE)
    assert list(trial.enemies["state"]) == [ATTACKING, SEARCHING]
    trial.player["body"] = 0, 0
    trial.advance(1, IDLE)
    assert list(trial.enemies["state"]) == [SEARCHING, SEARCHING]


def test_an_attacker_moves_straight_at_the_player():
    trial = staged((530, 460), enemy_speed=100)
    trial.advance(1, IDLE)
    assert place_of(trial.enemies[0]) == pytest.approx((524, 468))


def test_a_searcher_and_the_simulated_player_step_in_all_eight_directions():
    trial = staged((100, 100), enemy_speed=10, player_speed=10)
    places = []
    for _ in range(200):
        trial.advance()
        places.append([place_of(trial.enemies[0]), place_of(trial.player)])
    for steps in np.diff(places, axis=0).swapaxes(0, 1):
        assert set(map(tuple, steps)) == set(zip(DX[:8], DY[:8], strict=True))


def test_a_searcher_is_carried_along_a_trail():
    trial = staged((100, 100), enemy_speed=10)
    trial.pheromones.empty_at[:], trial.pheromones.direction[:] = 9, EAST
    trial.advance(500, IDLE)
    assert place_of(trial.enemies[0]) == pytest.approx((100 + 0.8 * 500, 100), abs=30)


def walk_into_sight(trial, places):
    for place in places:
        trial.enemies["body"] = place
        trial.advance(1, IDLE)
    rows, columns = trial.pheromones.strengths().nonzero()
    directions = trial.pheromones.directions()[rows, columns]
    return dict(zip(zip(columns, rows, strict=True), directions, strict=True))


def test_an_enemy_that_sights_the_player_lays_the_end_of_its_path():
    path = [(375, 475), (375, 485), (385, 485), (386, 486), (385, 495), (395, 495), (405, 495)]
    trial = staged(path[0])
    assert walk_into_sight(trial, path[:-1]) == {}
    assert walk_into_sight(trial, path[-1:]) == {(38, 48): SOUTH, (38, 49): EAST, (39, 49): EAST}
    assert trial.pheromones.strengths().max() == 9


def test_the_longest_trail_is_laid_whole_after_a_longer_walk():
    path = [(x, 500) for x in range(0, 3000, 4)]
    trial = staged(path[0], arena_size=4000, node_size=4, trail_length=200, sight=50)
    trial.player["body"] = 3043, 500
    assert walk_into_sight(trial, path) == {(column, 125): EAST for column in range(549, 749)}


def test_a_kill_lays_rays_that_point_at_the_body():
    trial = staged((705, 503))
    trial.advance(30, Keys(fire=(1, 0)))
    assert trial.score["kills"] == 1
    assert (trial.pheromones.strengths() == 9).sum() == 8 * 3
    assert list(trial.pheromones.directions()[50, [67, 73]]) == [EAST, WEST]


def test_a_trail_length_of_zero_lays_nothing():
    trial = Trial({"trail_length": 0}, 1)
    trial.advance(trial.setting.ticks)
    assert trial.score["kills"] > 0
    assert not trial.pheromones.empty_at.any()


def test_trails_fade_by_the_second():
    trial = staged(fade_rate=0.5)
    trial.pheromones.empty_at[0] = 9
    trial.advance(60, IDLE)
    assert trial.pheromones.strengths()[0, 0] == pytest.approx(6)


def test_contact_wipes_the_trails_moves_the_player_and_is_no_kill():
    trial = staged((510, 500))
    trial.pheromones.empty_at[:] = 10
    trial.advance(1, IDLE)
    assert trial.score["deaths"] == 0
    trial.enemies["body"] = 509, 509
    trial.advance(1, IDLE)
    assert trial.score.items() >= {"kills": 0, "deaths": 1, "encounters": 1, "kd_ratio": 0}.items()
    assert not trial.pheromones.strengths().any()
    assert trial.enemies["state"][0] == DEAD
    assert place_of(trial.player) != (500, 500)


@pytest.mark.parametrize("seed", range(20))
def test_an_enemy_returns_after_the_delay_and_clear_of_the_player(seed):
    trial = staged((500, 500), seed=seed, respawn_delay=2, spawn_clearance=350)
    trial.advance(20, IDLE)
    assert trial.enemies["state"][0] == DEAD
    trial.advance(1, IDLE)
    assert trial.enemies["state"][0] == SEARCHING
    assert np.hypot(*np.subtract(place_of(trial.enemies[0]), place_of(trial.player))) >= 350


def test_a_laser_takes_time_to_arrive_and_so_can_miss():
    for place_by_then, kills in [((700, 505), 1), ((700, 506), 0)]:
        trial = staged((700, 500))
        trial.advance(1, Keys(fire=(1, 0)))
        trial.advance(18, IDLE)
        assert trial.score["kills"] == 0
        trial.enemies["body"] = place_by_then
        trial.advance(1, IDLE)
        assert trial.score["kills"] == kills


def test_a_fast_laser_kills_only_the_first_enemy_in_its_way():
    trial = staged((500, 250), (500, 300), (500, 700), laser_speed=100_000)
    trial.advance(1, Keys(fire=(0, -1)))
    trial.advance(5, IDLE)
    assert list(trial.enemies["state"] == DEAD) == [False, True, False]


def test_a_laser_ends_at_its_range():
    trial = staged((806, 500))
    trial.advance(1, Keys(fire=(1, 0)))
    trial.advance(29, IDLE)
    assert (len(trial.lasers), trial.score["kills"]) == (0, 0)


@pytest.mark.parametrize(("cooldown", "lasers"), [(1, 3), (0, MAX_LASERS)])
def test_the_gun_cools_down_and_lasers_are_limited(cooldown, lasers):
    trial = staged(laser_cooldown=cooldown)
    trial.advance(21, Keys(fire=(-1, 0)))
    assert len(trial.lasers) == lasers


def test_keys_move_the_player_up_to_the_edge_and_fire_along_a_row():
    trial = staged(player_speed=100)
    trial.advance(2, Keys(move=(1, -1), fire=(-1, 1)))
    assert place_of(trial.player) == (520, 480)
    assert list(trial.lasers["direction"]) == [WEST]
    trial.advance(100, Keys(move=(1, -1)))
    assert place_of(trial.player) == (999, 0)


@pytest.mark.parametrize(
    ("enemies", "shots"),
    [
        ([(990, 505)], [EAST]),
        ([(10, 495)], [WEST]),
        ([(505, 900)], [SOUTH]),
        ([(900, 500), (495, 300)], [NORTH]),
        ([(900, 506), (494, 300)], []),
    ],
)
def test_the_simulated_player_fires_at_the_nearest_enemy_within_five_pixels(enemies, shots):
    trial = staged(*enemies)
    trial.advance()
    assert list(trial.lasers["direction"]) == shots


@pytest.mark.parametrize(
    ("skill", "stress", "attackers", "right"),
    [(1, 0, 3, 1), (0, 0, 0, 0), (0.7, 0.5, 1, 0.7), (0.8, 0.5, 2, 0.4), (0.8, 0.5, 3, 0.2)],
)
def test_aim_depends_on_skill_and_worsens_with_each_further_attacker(
    skill, stress, attackers, right
):
    places = [(990, 500)] + [(550, 550)] * attackers
    trial = staged(*places, skill=skill, stress=stress, laser_cooldown=0, laser_range=15)
    trial.advance(1, IDLE)
    shots = []
    for _ in range(600):
        trial.advance()
        shots.append(trial.lasers["direction"][-1])
    shares = np.bincount(shots, minlength=8)[[EAST, SOUTH, WEST, NORTH]] / 600
    assert shares == pytest.approx([right, *[(1 - right) / 3] * 3], abs=0.06)


def test_the_controller_lengthens_trails_until_deaths_shorten_them():
    trial = staged(target_death_rate=2, integral_gain=3, max_trail_length=12)
    trial.advance(600, IDLE)
    assert trial.trail_length == 3 + 2 * 3
    trial.advance(6000, IDLE)
    assert trial.trail_length == 12
    trial.player["deaths"] += 2
    trial.advance(10, IDLE)
    assert trial.trail_length == 12 - 2 * 3
    trial.player["deaths"] += 100
    trial.advance(10, IDLE)
    assert trial.trail_length == 0


def test_the_proportional_term_follows_the_recent_death_rate():
    trial = staged(target_death_rate=2, proportional_gain=8, rate_memory=60)
    trial.advance(600, IDLE)
    assert trial.trail_length == round(3 + 8 * 2 * (1 - np.exp(-1)))


@pytest.mark.parametrize(("kills", "deaths", "length"), [(0, 0, 8), (10, 0, 13), (0, 10, 3)])
def test_the_skill_term_follows_the_share_of_encounters_won(kills, deaths, length):
    trial = staged(trail_length=8, skill_gain=20)
    trial.player["kills"], trial.player["deaths"] = kills, deaths
    trial.advance(100, IDLE)
    assert trial.trail_length == length


def test_without_gains_the_length_is_left_alone():
    trial = staged(trail_length=90, max_trail_length=10)
    trial.advance(600, IDLE)
    assert trial.trail_length == 90
