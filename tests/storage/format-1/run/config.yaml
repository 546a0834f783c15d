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
tuner: {name: ga, population: 8, generations: null, games: 3, shared_seeds: false,
  selection: roulette, tournament_size: 3, crossover: one_point, crossover_rate: 0.6,
  mutation: redraw, mutation_rate: 0.04, mutation_sigma: 0.1, elitism: 1}
budget: 260
horizon: 160
test_games: 20
seed: 1
failures: {retries: 1, score: -1.0}
tuners:
  ga: {population: 4, games: 2, elitism: 1, name: ga}
  random: {games: 2, name: random}
repeats: 2
settings:
  short: {reach: 0.1}
  long: {reach: 0.9}
