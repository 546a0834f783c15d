"""The kinds of parameter, and how each maps the unit interval onto its values."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache, cached_property
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, TypeAdapter, model_validator

from evo.core.arrays import Bools, Floats, column_of
from evo.core.boxed import Boxed, boxed, frozen, unboxed
from evo.core.errors import suggest
from evo.core.section import Integer, Real, Section, lookup, refuse

LARGEST_INT = 10**15  # every whole number up to here is exact as a float
MAX_NUMBERS = 2_000  # in all parameters together


def _plain(value: Any) -> Any:
    value = unboxed(value)
    if isinstance(value, dict) and not all(isinstance(key, str) for key in value):
        raise ValueError(f"a mapping's keys must be text, got {value!r:.80}")
    if isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            _plain(inner)
    elif not isinstance(value, bool | int | float | str | None):
        kinds = "a number, a word, true, false, null, a list or a mapping"
        raise ValueError(f"expected {kinds}, got {value!r}")
    if isinstance(value, int | float) and not abs(value) < (
        2**63 if type(value) is int else np.inf
    ):
        raise ValueError(f"{value} is out of range; put it in quotes to pass it as text")
    return value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _one_or_list(kind: Any) -> BeforeValidator:
    """As `kind | list[kind] | None`, whose errors would name the branches and not the item."""

    @cache
    def adapter(is_list: bool) -> TypeAdapter[Any]:
        return TypeAdapter(list[kind] if is_list else kind | None)

    return BeforeValidator(lambda v: adapter(isinstance(v, list | tuple)).validate_python(v))


Value = Annotated[Any, BeforeValidator(_plain)]
Whole = Annotated[Integer, Field(ge=-LARGEST_INT, le=LARGEST_INT)]


class Parameter(Section):
    """One dimension of the search, or `size` like ones.

    `levels`, `decode`, `encode` and `takes` are about single numbers, in arrays of any shape. For
    `decode` to give a list of defaults back exactly, the last axis must run along the vector.
    Arrays hold values as columns do, so some choices are `Boxed` there. All else is plain data.
    """

    type: str
    size: Annotated[Integer, Field(ge=1)] | None = None
    default: Annotated[Any, _one_or_list(Value)] = None
    when: dict[str, Annotated[list[Value], Field(min_length=1), BeforeValidator(_listed)]] = {}

    @property
    def levels(self) -> int:
        """How many values there are; 0 for a continuum."""
        raise NotImplementedError

    @property
    def has_default(self) -> bool:
        """`default: null` is a default only where null is one of the choices."""
        is_written = "default" in self.model_fields_set
        return self.default is not None or (is_written and self.allows(None))

    @property
    def keeps_its_default(self) -> bool:
        """Whether a search can play a single number's default, if it has one."""
        return self.default is None or bool(self.takes(column_of([self.cells(self.default)]))[0])

    @cached_property
    def conditions(self) -> dict[str, list[Any]]:
        """`when`, with its values as columns hold them."""
        return {name: list(map(boxed, wanted)) for name, wanted in self.when.items()}

    def decode(self, unit: Floats) -> NDArray[Any]:
        """The values at these positions in [0, 1]."""
        raise NotImplementedError

    def encode(self, values: NDArray[Any]) -> Floats:
        """The positions of these values: the middle of the stretch that decodes to each."""
        raise NotImplementedError

    def allows(self, value: Any) -> bool:
        """Whether `value` lies in the range, or among the choices."""
        raise NotImplementedError

    def takes(self, values: NDArray[Any]) -> Bools:
        """Which of these a search could give it: those in its range, and on its steps."""
        taken = self._allowed(values)
        if self.levels and not isinstance(self, Choice):
            numbers = values[taken].astype(float)
            nearest = self.decode(np.clip(self.encode(numbers), 0.0, 1.0))
            taken[taken] = np.isclose(nearest, numbers, rtol=1e-12, atol=0)
        return taken

    def extremes(self) -> list[Any]:
        """The single values that a game is likeliest to refuse."""
        raise NotImplementedError

    def spread(self, value: Any) -> Any:
        """`value` as the game gets it. A vector's is a new list, and one value stands for all."""
        if self.size is None:
            return value
        value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        return list(value) if isinstance(value, list | tuple) else [value] * self.size

    def cells(self, value: Any) -> Any:
        """`value` as a row of a column holds it: one cell, or a list of them for a vector."""
        return self.spread(value)

    def scalars(self) -> list["Parameter"]:
        """A parameter without a size for each dimension that this one takes."""
        if self.size is None:
            return [self]
        fields = {key: getattr(self, key) for key in type(self).model_fields} | {"size": None}
        defaults = self.spread(self.default)
        kinds = {frozen(each): each for each in defaults}
        made = {key: self.model_construct(**fields | {"default": kinds[key]}) for key in kinds}
        return [made[frozen(each)] for each in defaults]

    def _allowed(self, values: NDArray[Any]) -> Bools:
        each = map(self.allows, values.ravel().tolist())
        return np.fromiter(each, bool).reshape(values.shape)

    def _level(self, unit: Floats) -> NDArray[np.int64]:
        return np.minimum((unit * self.levels).astype(np.int64), self.levels - 1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_values()
        if self.size and self.size > MAX_NUMBERS:
            refuse("size", f"{self.size:,} is past the limit of {MAX_NUMBERS:,} numbers in all")
        if self.default is None or self.allows(self.default):
            return self
        takes_lists = any(isinstance(each, list) for each in getattr(self, "values", []))
        if not isinstance(self.default, list) or (takes_lists and not self.size):
            refuse("default", f"{self.default!r} is not among this parameter's values")
        self._check_default_list()
        return self

    def _check_default_list(self) -> None:
        count = len(self.default)
        if self.size is None:
            refuse("default", f"a list needs a size; add size: {count or 1}, or give one value")
        if count != self.size:
            refuse("default", f"expected one value or a list of {self.size}, got a list of {count}")
        for index, value in enumerate(self.default):
            if not self.allows(value):
                problem = f"item [{index}], {value!r}, is not among this parameter's values"
                refuse(("default", index), problem)

    def _check_values(self) -> None:
        """Refuse a range or a list of choices that makes no sense."""


class Float(Parameter):
    """A real number: anywhere in the range, on a log scale, or on steps from `low`."""

    low: Real
    high: Real
    log: bool = False
    step: Annotated[Real, Field(gt=0)] | None = None
    default: Annotated[Any, _one_or_list(Real)] = None

    def _check_values(self) -> None:
        if self.low > self.high:
            refuse("low", f"low ({self.low:g}) is above high ({self.high:g}); swap them")
        if not math.isfinite(self.high - self.low):
            refuse("high", "the range is too wide for a float; narrow it")
        if self.log and self.low <= 0:
            refuse("low", f"a log scale needs low above 0, got {self.low:g}")
        if self.log and self.step is not None:
            refuse("step", "a log scale cannot have a step; remove one of the two")
        if self.step is not None and (self.high - self.low) / self.step > 2 * LARGEST_INT:
            refuse("step", "the step is too small for the range; remove it")

    @property
    def stride(self) -> float | None:
        """From one value to the next; None for a continuum."""
        return self.step

    @property
    def _ends(self) -> tuple[float, float]:
        """The ends of the continuum, on its own scale."""
        return (math.log(self.low), math.log(self.high)) if self.log else (self.low, self.high)

    @cached_property
    def levels(self) -> int:
        if self.stride is None:
            return int(self.low == self.high)
        return int((_decimal(self.high) - _decimal(self.low)) / _decimal(self.stride)) + 1

    def decode(self, unit: Floats) -> NDArray[Any]:
        if self.stride is None or self.log:
            start, end = self._ends
            values = start + unit * (end - start)
            if self.log:  # the ends must come back to the last digit
                values = np.select([unit <= 0, unit >= 1], [self.low, self.high], np.exp(values))
            if self.default is not None and not self.levels:  # it must come back to the last digit
                values = np.where(unit == self.encode(np.array(self.default)), self.default, values)
            return self._inside(values)
        stepped = self.low + self.stride * self._level(unit)
        if isinstance(self.stride, int):
            return stepped
        digits = max(-int(_decimal(x).as_tuple().exponent) for x in (self.low, self.stride))
        return self._inside(np.round(stepped, digits))  # 0.3, not 0.300...04

    def relaxed(self, unit: Floats) -> tuple[Floats, Floats]:
        """The numbers at these positions if there were no steps, and how fast they change."""
        if self.stride is not None and not self.log:
            width = self.stride * self.levels
            return self.low + width * unit - self.stride / 2, np.full(unit.shape, float(width))
        start, end = self._ends
        values = start + unit * (end - start)
        rates = np.exp(values) if self.log else np.ones(unit.shape)
        return rates if self.log else values, rates * (end - start)

    def _inside(self, values: NDArray[Any]) -> Floats:
        return np.minimum(np.maximum(values, self.low), self.high)

    def encode(self, values: NDArray[Any]) -> Floats:
        numbers = values.astype(float)
        if self.levels == 1:
            return np.full(numbers.shape, 0.5)
        if self.stride is None or self.log:
            start, end = self._ends
            return ((np.log(numbers) if self.log else numbers) - start) / (end - start)
        return ((numbers - self.low) / self.stride + 0.5) / self.levels

    def allows(self, value: Any) -> bool:
        return isinstance(value, int | float) and self.low <= value <= self.high

    def extremes(self) -> list[Any]:
        return list(self.scalars()[0].decode(np.array([0.0, 1.0])).tolist())

    def _allowed(self, values: NDArray[Any]) -> Bools:
        if values.dtype == object:
            return super()._allowed(values)
        return (self.low <= values) & (values <= self.high)


class Int(Float):
    """A whole number."""

    low: Whole
    high: Whole
    step: Annotated[Whole, Field(gt=0)] | None = None
    default: Annotated[Any, _one_or_list(Whole)] = None

    @property
    def stride(self) -> int:
        return self.step or 1

    @property
    def _ends(self) -> tuple[float, float]:
        return math.log(self.low - 0.5), math.log(self.high + 0.5)

    def decode(self, unit: Floats) -> NDArray[Any]:
        values = super().decode(unit)
        return np.rint(values).astype(np.int64) if self.log else values


class Choice(Parameter):
    """One of a list of values, in no order. A value is any plain data."""

    values: Annotated[list[Value], Field(min_length=1, max_length=10_000)]

    def _check_values(self) -> None:
        if len(set(self.listed)) < len(self.values):
            refuse("values", "a value is listed twice; remove one")

    @property
    def levels(self) -> int:
        return len(self.values)

    @cached_property
    def listed(self) -> Sequence[Any]:
        """`values`, as columns hold them."""
        return list(map(boxed, self.values))

    @cached_property
    def has_boxes(self) -> bool:
        """Whether any value is a list, a mapping or null."""
        return Boxed in map(type, self.listed)

    def decode(self, unit: Floats) -> NDArray[Any]:
        return np.array(self.listed, dtype=object)[self._level(unit)]

    def encode(self, values: NDArray[Any]) -> Floats:
        position = {value: index for index, value in enumerate(self.listed)}
        found = np.fromiter(map(position.__getitem__, values.ravel().tolist()), float)
        return (found.reshape(values.shape) + 0.5) / self.levels

    def allows(self, value: Any) -> bool:
        return unboxed(value) in self.values

    def extremes(self) -> list[Any]:
        return self.values

    def spread(self, value: Any) -> Any:
        """A list that is itself a choice stands for all items, unless it has a choice for each."""
        value = unboxed(value)
        if self.size and self.has_boxes and isinstance(value, list) and self.allows(value):
            is_each = len(value) == self.size and all(map(self.allows, value))
            value = value if is_each else [value] * self.size
        return unboxed(super().spread(value))

    def cells(self, value: Any) -> Any:
        def cell(item: Any) -> Any:
            return None if item is None and not self.allows(None) else boxed(item)

        return list(map(cell, self.spread(value))) if self.size else cell(self.spread(value))

    def _allowed(self, values: NDArray[Any]) -> Bools:
        each = map(self.listed.__contains__, values.ravel().tolist())
        return np.fromiter(each, bool).reshape(values.shape)


class Bool(Choice):
    """False or true."""

    values: list[bool] = Field(default=[False, True], exclude=True)
    default: Annotated[Any, _one_or_list(bool)] = None

    def _check_values(self) -> None:
        if self.values != [False, True]:
            refuse("values", "a bool has no list of values; remove it, or use type: choice")


KINDS: dict[str, type[Parameter]] = {
    "int": Int,
    "float": Float,
    "choice": Choice,
    "bool": Bool,
}


def parse_parameter(written: Any) -> Parameter:
    """Build the kind of parameter that `written["type"]` names."""
    if not isinstance(written, Mapping) or lookup(written, "type") is None:
        raise ValueError("expected a mapping with a type, such as {type: int, low: 1, high: 10}")
    kind = str(lookup(written, "type")).lower()
    if kind not in KINDS:
        refuse("type", f"'{kind}' is not known; {suggest(kind, KINDS)}")
    rest = {key: value for key, value in written.items() if str(key).lower() != "type"}
    return KINDS[kind].model_validate({"type": kind, **rest})


def _decimal(number: float) -> Decimal:
    return Decimal(repr(number))
