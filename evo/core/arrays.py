"""Names for the arrays that pass between the parts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

Columns = dict[str, NDArray[Any]]
"""Parameter name to its value in each row. None marks a parameter that `when` switches off."""

Metrics = dict[str, Floats]
"""Metric name to its value in each game. NaN marks a game that did not report it."""
