"""The run folder: the record of a run, from which it is resumed and reported."""

from evo.storage.run import Run

__all__ = ["Run"]
