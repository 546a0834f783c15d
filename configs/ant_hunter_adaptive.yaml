# Ant Hunter with the controller on, for evo.evaluate, evo.replay and evo.play.
game: ant_hunter

fixed:  # from a run of ant_hunter_controller.yaml, rounded
  target_death_rate: 1.5
  trail_length: 6
  integral_gain: 0.1
  proportional_gain: 18.5
  skill_gain: 58
  rate_memory: 1200

settings:
  weak: {skill: 0.3, stress: 0.3}
  middling: {skill: 0.5, stress: 0.2}
  strong: {skill: 0.95, stress: 0.05}

test_games: 500
seed: 1
