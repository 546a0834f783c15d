"""evotune: tune the parameters of noisy games, and report a score that is true."""

import importlib
from typing import TYPE_CHECKING, Any

from evo.core.errors import InputError, RunError

if TYPE_CHECKING:
    from evo.api.functions import compare_config, compare_tuners, evaluate_config, run_config, tune
    from evo.api.result import Result, load
    from evo.api.study import Study
    from evo.datafiles.overlay import load_data
    from evo.viewer.replays import Replay, watch

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "Replay",
    "Result",
    "RunError",
    "Study",
    "compare_config",
    "compare_tuners",
    "evaluate_config",
    "load",
    "load_data",
    "run_config",
    "tune",
    "watch",
]

_HOMES = (
    "evo.datafiles.overlay",
    "evo.api.result",
    "evo.api.functions",
    "evo.api.study",
    "evo.viewer.replays",
)


def __getattr__(name: str) -> Any:
    """The API is imported on first use, so that commands and workers start without it."""
    for home in map(importlib.import_module, _HOMES if name in __all__ else ()):
        if hasattr(home, name):
            return globals().setdefault(name, getattr(home, name))
    raise AttributeError(f"module 'evo' has no attribute '{name}'")
