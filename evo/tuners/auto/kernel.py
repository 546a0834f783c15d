"""The covariance of a game's mean at two places, and its derivatives by the hyperparameters.

It sums a smooth Matérn 5/2 term, a rough Matérn 3/2 term at a quarter of that length, and the
parts of a quadratic: linear, products, squares, and a bowl with one curvature for all parameters.
"""

import numpy as np

from evo.core.arrays import Floats
from evo.tuners.auto.geometry import squared_distances
from evo.tuners.auto.hyperparameters import Hyperparameters

LEVEL = 30.0  # the variance of the overall level


def covariance(hyper: Hyperparameters, left: Floats, right: Floats) -> Floats:
    """(n, m) between places (n, columns) and (m, columns)."""
    inner, distance, decay, fast_decay = _parts(hyper, left, right)
    total = (distance * (distance / 3 + 1) + 1) * decay * hyper["smooth"]
    total += (distance * (4 * hyper["rough"]) + hyper["rough"]) * fast_decay
    total += (inner * hyper["product"] + hyper["linear"]) * inner
    total += _curvatures(hyper, left) @ _curvatures(hyper, right).T
    return total


def gradient(
    hyper: Hyperparameters, places: Floats, slope: Floats
) -> tuple[dict[str, float], Floats]:
    """Derivatives by the logarithm of each setting, and by that of each column's stretch.

    Args:
        slope: (n, n) the derivative by each entry of the covariance at `places`.
    """
    inner, distance, decay, fast_decay = _parts(hyper, places, places)
    decay *= slope
    fast_decay *= slope
    further = decay * distance
    smooth = decay.sum() + further.sum() + np.vdot(further, distance) / 3
    rough = fast_decay.sum() + 4 * np.vdot(fast_decay, distance)
    falls = (decay + further) * (hyper["smooth"] / 3) + fast_decay * (16 * hyper["rough"])
    by_length = (places * (falls @ places)).sum(axis=0) - falls.sum(axis=1) @ places**2
    by_length *= 2 * hyper["frequency"] ** 2
    squares = _squares(hyper, places)
    weighted = slope @ squares
    parts = {
        "linear": (places * (slope @ places)).sum(axis=0),
        "product": (places * ((slope * inner) @ places)).sum(axis=0),
        "square": (squares * weighted).sum(axis=0),
        "bowl": weighted.sum(axis=1) @ squares,
    }
    sums = {"smooth": smooth, "rough": rough} | {name: part.sum() for name, part in parts.items()}
    named = {name: float(hyper[name] * total) for name, total in sums.items()}
    by_column = by_length + sum(
        (2 if name == "linear" else 4) * hyper[name] * part for name, part in parts.items()
    )
    return named | {"frequency": float(by_length.sum())}, by_column


def _parts(
    hyper: Hyperparameters, left: Floats, right: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    inner = left @ right.T
    distance = np.sqrt(squared_distances(left, right, inner))
    distance *= hyper["frequency"]
    decay = np.exp(-np.minimum(distance, 100.0))  # denormal numbers are slow
    fast_decay = decay * decay
    fast_decay *= fast_decay
    return inner, distance, decay, fast_decay


def _squares(hyper: Hyperparameters, places: Floats) -> Floats:
    return places**2 * np.sqrt(len(hyper.relevance))


def _curvatures(hyper: Hyperparameters, places: Floats) -> Floats:
    squares = _squares(hyper, places)
    bowl = np.sqrt(hyper["bowl"]) * squares.sum(axis=1)
    level = np.full(len(places), np.sqrt(LEVEL))
    return np.column_stack([np.sqrt(hyper["square"]) * squares, bowl, level])
