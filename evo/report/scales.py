"""Axes for parameters. Figures place a value at its position in [0, 1], whatever its type."""

import math
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from evo.core.arrays import Floats
from evo.problem.parameters import Choice, Float, Parameter
from evo.report.chart import name_ticks, short, tick_labels
from evo.study.summary import values_text

MOST_NAMED_CHOICES = 8


def value_text(value: Any) -> str:
    return values_text({"": value}).removeprefix("=")


def value_at(parameter: Parameter, place: float) -> Any:
    return parameter.decode(np.array([place])).tolist()[0]


def mark_values(axis: Axis, parameter: Parameter) -> None:
    """Span the parameter's range, with ticks at round values or at its choices."""
    axis.set_view_interval(-0.02, 1.02, ignore=True)
    axis.axes.autoscale(False, axis="x" if axis is axis.axes.xaxis else "y")
    if isinstance(parameter, Choice):
        values = parameter.values[:: math.ceil(parameter.levels / MOST_NAMED_CHOICES)]
        labels = [short(value_text(value), 11) for value in values]
    else:
        assert isinstance(parameter, Float)
        values = _round_values(parameter)
        labels = tick_labels(values)
    name_ticks(axis, _places(parameter, values).tolist(), labels)


def _places(parameter: Parameter, values: list[Any]) -> Floats:
    return parameter.encode(np.array(values, dtype=object))


def _round_values(parameter: Float) -> list[Any]:
    low, high = parameter.low, parameter.high
    if 0 < parameter.levels <= 5:
        return [value_at(parameter, (i + 0.5) / parameter.levels) for i in range(parameter.levels)]
    if parameter.log and high / low >= 20:
        powers = range(math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9) + 1)
        values = [10.0**power for power in powers[:: math.ceil(len(powers) / 4)]]
        return values if len(values) > 1 else [low, high]
    locator = MaxNLocator(5, steps=[1, 2, 5, 10], integer=parameter.type == "int", min_n_ticks=3)
    slack = (high - low) * 1e-9
    values = [float(v) for v in locator.tick_values(low, high) if low - slack <= v <= high + slack]
    has_room = values[0] - low > (high - low) / 7 and len(f"{low:g}") < 5
    return [low, *values] if has_room else values
