"""Constraints on parameters: reading them, and keeping every point within them."""

from evo.problem.constraints.parsing import ConstraintError
from evo.problem.constraints.space import ConstrainedSpace

__all__ = ["ConstrainedSpace", "ConstraintError"]
