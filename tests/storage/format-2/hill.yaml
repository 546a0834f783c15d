game: hill.py
parameters:
  x: {type: float, low: 0, high: 1, default: 0.9}
  n: {type: int, low: 1, high: 9, default: 2}
budget: 300
test_games: 20
