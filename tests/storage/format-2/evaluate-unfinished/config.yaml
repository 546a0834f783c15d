game: hill.py
folder: ..
parameters:
  x: {type: float, default: 0.9, low: 0.0, high: 1.0, log: false}
  n: {type: int, default: 2, low: 1, high: 9, log: false}
tuner: {name: auto}
budget: 300
test_games: 20
seed: 1
failures: {retries: 0}
sweep:
  n: [2, 6]
