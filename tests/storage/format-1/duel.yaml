game: duel.py
parameters:
  reach: {type: float, low: 0, high: 1, default: 0.2}
  style: {type: choice, values: [quick, héros], default: quick}
  depth: {type: int, low: 1, high: 3, when: {style: [héros]}}
tuner: {name: ga, population: 8, games: 3, elitism: 1}
failures: {retries: 1, score: -1}
budget: 160
test_games: 20
settings: {short: {reach: 0.1}, long: {reach: 0.9}}
tuners: {ga: {population: 4, games: 2, elitism: 1}, random: {games: 2}}
repeats: 2
