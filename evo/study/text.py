"""Numbers, intervals and values as text."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

Cells = list[list[str]]
"""A table, row by row."""

WHOLE_LIST, FIRST_ITEMS = 8, 4  # a longer list or mapping is shown by its first items


def number(value: float, precision: float = 0.0) -> str:
    """`value` down to the second digit of `precision`; without one, to four digits."""
    if not 1e-5 <= (precision or abs(value) or 1) < 1e12:
        digits = math.log10(max(abs(value), precision) / precision) + 1 if precision else 3
        return f"{value:.{int(digits)}e}"
    place = math.log10(precision) - 1 if precision else math.log10(abs(value) or 1000) - 3
    return f"{value:z,.{max(-math.floor(place), 0)}f}"


def interval(estimate: Mapping[str, Any]) -> str:
    """A mean with its interval: `82.1 (80.6 to 83.6)`."""
    reach = 0.0 if estimate["low"] is None else (estimate["high"] - estimate["low"]) / 2
    if reach <= 1e-9 * abs(estimate["mean"]):  # a single game, or only rounding error
        return f"{estimate['mean']:z.10g}"
    mean, low, high = (number(estimate[key], reach) for key in ("mean", "low", "high"))
    return f"{mean} ({low} to {high})"


def mean_text(estimate: Mapping[str, Any]) -> str:
    """The mean alone, to as many digits as its interval allows."""
    return interval(estimate).partition(" ")[0]


def change_text(old: Mapping[str, Any], new: Mapping[str, Any], names: Sequence[str]) -> str:
    """Some metrics' means before and after: `win from 0.7 to 0.5`."""
    return " and ".join(f"{n} from {mean_text(old[n])} to {mean_text(new[n])}" for n in names)


def band_text(band: Sequence[float | None]) -> str:
    least, most = map(value_text, band)
    if band[0] is None or band[1] is None:
        return f"at most {most}" if band[0] is None else f"at least {least}"
    return f"{least} to {most}"


def listed(names: list[str]) -> str:
    if len(names) > 12:
        names = [*names[:10], f"{len(names) - 10} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def value_text(value: Any) -> str:
    if isinstance(value, list):
        if len(value) <= WHOLE_LIST:
            return f"[{', '.join(map(value_text, value))}]"
        first = ", ".join(map(value_text, value[:FIRST_ITEMS]))
        return f"[{first}, and {len(value) - FIRST_ITEMS:,} more]"
    if isinstance(value, dict):
        pairs = [f"{key}: {value_text(inner)}" for key, inner in value.items()]
        if len(pairs) > WHOLE_LIST:
            pairs = [*pairs[:FIRST_ITEMS], f"and {len(pairs) - FIRST_ITEMS:,} more"]
        return f"{{{', '.join(pairs)}}}"
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def values_text(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value_text(value)}" for name, value in values.items())


def setting_text(values: Mapping[str, Any], defaults: Mapping[str, Any]) -> str:
    """A setting's values. Of many, those at their defaults are only counted."""
    other = {n: v for n, v in values.items() if n not in defaults or defaults[n] != v}
    usual = len(values) - len(other)
    if usual <= WHOLE_LIST:
        return values_text(values)
    if not other:
        return f"the defaults of all {usual:,} values"
    return f"{values_text(other)}, and the defaults of {usual:,} other values"


def percent(rate: Mapping[str, Any]) -> str:
    """A share with its interval: `12% (8.2% to 17%)`."""
    mean, low, high = (float(f"{100 * rate[key]:.3g}") for key in ("mean", "low", "high"))
    return f"{mean:g}% ({low:g}% to {high:g}%)"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
