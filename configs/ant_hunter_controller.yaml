# Tunes the controller that holds the death rate at a target by changing trail length in play.
game: ant_hunter
fixed: {target_death_rate: 1.5}  # a minute of game time, so 30 deaths in a trial

scenarios:
  weak: {skill: 0.3, stress: 0.3}
  middling: {skill: 0.5, stress: 0.2}
  strong: {skill: 0.95, stress: 0.05}

parameters:
  trail_length: {type: int, low: 0, high: 15}  # where the controller starts
  integral_gain: {type: float, low: 0.1, high: 5, log: true}
  proportional_gain: {type: float, low: 1, high: 50, log: true}
  skill_gain: {type: float, low: 0, high: 150}
  rate_memory: {type: float, low: 10, high: 1200, log: true}

# The means alone can be met by guessing the player's skill and ignoring deaths. The last target
# is out of reach, but asks that each single trial come near 30 too.
objective:
  target: {weak.deaths: 30, middling.deaths: 30, strong.deaths: 30, squared_miss: 0}
budget: 36000
test_games: 3000
seed: 1
