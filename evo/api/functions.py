"""The functions that play games. They take what a config takes, and write the same folders."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from evo.api.jobs import GameLike, Where, config_for, continuing, do_work, plain, reference
from evo.api.result import Result
from evo.comparison.comparing import run_comparison
from evo.config import Source, build_config
from evo.jobs.evaluation import run_evaluation, with_values
from evo.jobs.tuning import run_search


def tune(
    play: GameLike,
    parameters: Mapping[str, Mapping[str, Any]],
    objective: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
    budget: int | None = None,
    *,
    tuner: str | Mapping[str, Any] | None = None,
    fixed: Mapping[str, Any] | None = None,
    test_games: int | None = None,
    seed: int | None = None,
    time_limit: float | str | None = None,
    timeout: float | str | None = None,
    failures: Mapping[str, Any] | None = None,
    **where: Unpack[Where],
) -> Result:
    """Tune `play`: a function, a module, or whatever a config's `game` may be.

    The other arguments are the config keys of the same names. Raises `InputError` for bad input
    and `RunError` when a game fails; the games played until then are kept for `resume=True`.
    """
    written: dict[str, Any] = {"parameters": parameters, "objective": objective, "tuner": tuner}
    written |= {"budget": budget}
    written |= {"fixed": fixed, "test_games": test_games, "seed": seed, "failures": failures}
    written |= {"time_limit": time_limit, "timeout": timeout, "game": reference(play)}
    config = continuing(build_config(plain(written), Source("tune"), Path.cwd()), where)
    return do_work(partial(run_search, config, function=play if callable(play) else None), where)


def run_config(
    config: Path | str, changes: Mapping[str, Any] | None = None, **where: Unpack[Where]
) -> Result:
    """Do what `evo.run` does. `changes` are its `--set`s: `{"tuner.population": 20}`."""
    return do_work(partial(run_search, config_for(config, changes, where)), where)


def evaluate_config(
    config: Path | str,
    changes: Mapping[str, Any] | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    **where: Unpack[Where],
) -> Result:
    """Do what `evo.evaluate` does. `at` gives values for every setting."""
    settled = with_values(config_for(config, changes, where), plain(at or {}))
    return do_work(partial(run_evaluation, settled), where)


def compare_tuners(
    play: GameLike,
    parameters: Mapping[str, Mapping[str, Any]],
    objective: Mapping[str, Any] | None = None,
    budget: int | None = None,
    *,
    tuners: Sequence[str] | Mapping[str, str | Mapping[str, Any]],
    repeats: int | None = None,
    fixed: Mapping[str, Any] | None = None,
    test_games: int | None = None,
    seed: int | None = None,
    timeout: float | str | None = None,
    failures: Mapping[str, Any] | None = None,
    **where: Unpack[Where],
) -> Result:
    """Compare `tuners` on `play`. The arguments are `evo.tune`'s, and the config's keys."""
    written: dict[str, Any] = {"game": reference(play), "parameters": parameters, "fixed": fixed}
    written |= {"objective": objective, "budget": budget, "tuners": tuners, "repeats": repeats}
    written |= {"test_games": test_games, "seed": seed, "timeout": timeout, "failures": failures}
    config = build_config(plain(written), Source("compare_tuners"), Path.cwd())
    work = partial(run_comparison, config, function=play if callable(play) else None)
    return do_work(work, where)


def compare_config(
    config: Path | str, changes: Mapping[str, Any] | None = None, **where: Unpack[Where]
) -> Result:
    """Do what `evo.compare` does. `changes` are its `--set`s: `{"repeats": 40}`."""
    return do_work(partial(run_comparison, config_for(config, changes, where)), where)
