# Run this with: python -m evo.run examples/pig/pig.yaml
game: pig.py
parameters:
  hold_at: {type: int, low: 5, high: 45, default: 12}
  catch_up: {type: float, low: -0.3, high: 0.5, default: 0}
  sprint_from: {type: int, low: 40, high: 100, default: 100}
budget: 8000
