game: duel.py
folder: ..
parameters:
  reach: {type: float, default: 0.2, low: 0.0, high: 1.0, log: false}
  style:
    type: choice
    default: quick
    values: [quick, héros]
  depth:
    type: int
    when:
      style: [héros]
    low: 1
    high: 3
    log: false
objective: {maximize: score}
tuner: {name: ga, population: 8, games: 3, elitism: 1}
budget: 160
test_games: 20
seed: 1
failures: {retries: 1, score: -1.0}
tuners:
  ga: {name: ga, population: 4, generations: null, games: 2, shared_seeds: false,
    selection: roulette, tournament_size: 3, crossover: one_point, crossover_rate: 0.6,
    mutation: redraw, mutation_rate: 0.04, mutation_sigma: 0.1, elitism: 1}
  random: {name: random, population: 20, generations: null, games: 2, shared_seeds: false}
repeats: 2
settings:
  short: {reach: 0.1}
  long: {reach: 0.9}
