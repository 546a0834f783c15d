game: hill.py
folder: ..
parameters:
  x: {type: float, default: 0.9, low: 0.0, high: 1.0, log: false}
  n: {type: int, default: 2, low: 1, high: 9, log: false}
objective: {maximize: score}
tuner: {name: auto}
budget: 30
horizon: 30
test_games: 20
seed: 1
warm_start: [auto-finished]
parallel: 16
failures: {retries: 0}
