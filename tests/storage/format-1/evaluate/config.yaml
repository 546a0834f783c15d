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
tuner: {name: ga, population: 8, games: 3, elitism: 1}
budget: 160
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
