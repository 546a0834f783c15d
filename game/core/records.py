"""Game state as numpy records, declared as classes so that mypy checks each field's use."""

import functools
import inspect
from typing import Any

import numpy as np


@functools.cache
def dtype_of(record: type) -> np.dtype[np.void]:
    """The layout of a class whose fields are numbers, numpy scalars or other such classes."""
    fields = inspect.get_annotations(record, eval_str=True)
    return np.dtype([(name, _field(kind)) for name, kind in fields.items()], align=True)


def records(record: type, count: int) -> Any:
    """An array of `count` zeroed records. Kernels read `row.field`; Python `row["field"]`."""
    return np.zeros(count, dtype_of(record))


def new_record(record: type) -> Any:
    """One zeroed record, which a kernel changes in place. Python too can read `record.field`."""
    return records(record, 1).view(np.recarray)[0]


def _field(kind: Any) -> Any:
    plain: bool = issubclass(kind, int | float | np.generic)
    return kind if plain else dtype_of(kind)
