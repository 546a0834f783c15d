game: hill.py
folder: ..
parameters:
  x: {type: float, default: 0.9, low: 0.0, high: 1.0, log: false}
  n: {type: int, default: 2, low: 1, high: 9, log: false}
objective: {maximize: score}
tuner: {name: auto}
budget: 100
test_games: 20
seed: 1
parallel: 16
failures: {retries: 0}
tuners:
  auto: {name: auto}
  ga: {name: ga, population: 10, generations: null, games: 3, shared_seeds: false,
    selection: roulette, tournament_size: 3, crossover: one_point, crossover_rate: 0.6,
    mutation: redraw, mutation_rate: 0.04, mutation_sigma: 0.1, elitism: 4, toolbox: null}
repeats: 2
