"""The functions that play games. They take what a config takes, and write the same folders."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from evo.api.arguments import GameLike, Keywords, Where, config_at, config_of, do_work, plain
from evo.api.result import Result
from evo.comparison.comparing import run_comparison
from evo.jobs.evaluation import answer_in, from_answer, run_evaluation, with_values
from evo.jobs.tuning import run_search


def tune(
    play: GameLike,
    parameters: Mapping[str, Mapping[str, Any]],
    objective: Mapping[str, Any] | Sequence[Mapping[str, Any]] | str | None = None,
    budget: int | None = None,
    **keywords: Unpack[Keywords],
) -> Result:
    """Tune `play`: a function, a module, or whatever a config's `game` may be.

    The other arguments are the config keys of the same names. Raises `InputError` for bad input
    and `RunError` when a game fails; the games played until then are kept for `resume=True`.
    """
    given = {"parameters": parameters, "objective": objective, "budget": budget, **keywords}
    return _on_game(run_search, "tune", play, given)


def compare_tuners(
    play: GameLike,
    parameters: Mapping[str, Mapping[str, Any]],
    objective: Mapping[str, Any] | str | None = None,
    budget: int | None = None,
    *,
    tuners: Sequence[Any] | Mapping[str, Any],
    repeats: int | None = None,
    **keywords: Unpack[Keywords],
) -> Result:
    """Compare `tuners` on `play`. The arguments are `evo.tune`'s, and the config's keys."""
    given = {"parameters": parameters, "objective": objective, "budget": budget, **keywords}
    given |= {"tuners": tuners, "repeats": repeats}
    return _on_game(run_comparison, "compare_tuners", play, given)


def run_config(
    config: Path | str, changes: Mapping[str, Any] | None = None, **where: Unpack[Where]
) -> Result:
    """Do what `evo.run` does. `changes` are its `--set`s: `{"tuner.population": 20}`."""
    return do_work(run_search, config_at(config, changes), where)


def evaluate_config(
    config: Path | str,
    changes: Mapping[str, Any] | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    **where: Unpack[Where],
) -> Result:
    """Do what `evo.evaluate` does, on a config or a run's folder. `at` is for every setting."""
    loaded = config_at(config, changes)
    started = from_answer(loaded, answer_in(Path(config), loaded))
    return do_work(run_evaluation, with_values(started, plain(at or {})), where)


def compare_config(
    config: Path | str, changes: Mapping[str, Any] | None = None, **where: Unpack[Where]
) -> Result:
    """Do what `evo.compare` does. `changes` are its `--set`s: `{"repeats": 40}`."""
    return do_work(run_comparison, config_at(config, changes), where)


def _on_game(work: Any, name: str, play: GameLike, given: dict[str, Any]) -> Result:
    where: Any = {key: given.pop(key) for key in Where.__annotations__ if key in given}
    config = config_of({"game": play, **given}, name)
    return do_work(partial(work, function=play if callable(play) else None), config, where)
