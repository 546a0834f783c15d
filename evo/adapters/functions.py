"""Playing a chunk on a `play` or a `play_batch` function, and checking what it returns."""

import copy
import time
from collections.abc import Callable, Mapping, MutableSequence, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

import numpy as np

from evo.adapters.generators import GlobalGenerators
from evo.adapters.matches import from_the_seat
from evo.adapters.player import BadGame, Player
from evo.core.arrays import Ints, Metrics, active_rows, plain_column
from evo.core.boxed import Boxed
from evo.core.errors import suggest
from evo.core.modules import user_trace
from evo.problem.spelling import respelt
from evo.problem.table import LARGEST_SCORE, Games, Request, is_usable

REPORT_EVERY = 0.5
"""Seconds after which a player hands back what it has, so that little is lost in a crash."""

Fixed = Mapping[str | None, Mapping[str, Any]]
"""The values that are not tuned: for each scenario's label, and under None for no scenario."""


class Wanted(NamedTuple):
    """The `names` of the metrics that a game must report. It may leave out the `optional` ones."""

    names: Sequence[str]
    optional: Sequence[str]

    def allows(self, name: str, value: Any) -> Any:
        """Whether a score will do, or each of an array of them. NaN stands for none."""
        return is_usable(value) | ((value != value) & (name in self.optional))


class OneByOne(Player):
    """Plays `play` or `play_match`. `current[0]` tells a watcher which game is under way."""

    def __init__(
        self,
        play: Callable[..., Any],
        fixed: Fixed,
        wanted: Wanted,
        current: MutableSequence[int],
        generators: GlobalGenerators,
    ) -> None:
        self._generators = generators
        self._play, self._fixed, self._wanted, self._current = play, fixed, wanted, current

    def play(self, chunk: Request) -> Games:
        with self._generators.turn():
            return self._play_each(chunk)

    def _play_each(self, chunk: Request) -> Games:
        began = time.perf_counter()
        results: list[dict[str, float]] = []
        failures = {}
        labels, opponents = _scenarios(chunk), chunk.opponents()
        given = {label: {**self._fixed[label], **chunk.fixed} for label in set(labels)}
        for game, (values, seed) in enumerate(
            zip(chunk.settings(), chunk.seeds.ravel().tolist(), strict=True)
        ):
            self._current[0], fixed = game, given[labels[game]]
            self._generators.seed(seed)
            try:
                if chunk.seats is None:
                    params = _copied(fixed) | {n: v for n, v in values.items() if n not in fixed}
                    results.append(checked_metrics(self._play(params, seed), self._wanted))
                else:
                    sides = [_copied(fixed) | each for each in (values, opponents[game])]
                    results.append(self._match(sides, int(chunk.seats[game, 0]), seed))
            except (Exception, SystemExit) as error:
                failures[game] = _reason(error)
            if failures or time.perf_counter() - began > REPORT_EVERY:
                break
        names = dict.fromkeys(name for result in results for name in result)
        metrics = {name: np.array([r.get(name, np.nan) for r in results]) for name in names}
        played = Games(chunk, failed=failures, seconds=time.perf_counter() - began)
        played.enter(np.arange(len(results)), metrics)
        return played

    def _match(self, sides: list[dict[str, Any]], seat: int, seed: int) -> dict[str, float]:
        returned = self._play(sides[seat], sides[1 - seat], seed)
        return from_the_seat(checked_metrics(returned, self._wanted), seat)


class Batched(Player):
    """Plays `play_batch(params, seeds)`: a call for each scenario and set of active parameters."""

    def __init__(
        self,
        play_batch: Callable[[dict[str, Any], Ints], Any],
        fixed: Fixed,
        wanted: Wanted,
        generators: GlobalGenerators | None,
    ) -> None:
        self._play_batch, self._fixed, self._wanted = play_batch, fixed, wanted
        self._generators = generators

    def play(self, chunk: Request) -> Games:
        groups = _calls(chunk)
        if len(groups) > 1:
            return self.play_in_parts(chunk, groups)
        began = time.perf_counter()
        params = _copied({**self._fixed[_scenarios(chunk)[0]], **chunk.fixed})
        for name, column in chunk.values.items():
            if active_rows(column[:1])[0]:
                params[name] = _native(column)
        seeds = chunk.seeds.flatten()
        try:
            with self._generators.turn() if self._generators else nullcontext():
                if self._generators:
                    self._generators.seed(int(seeds[0]))
                returned = self._play_batch(params, seeds)
            played = self._checked(chunk, _arrays(returned, len(seeds), self._wanted))
        except (Exception, SystemExit) as error:
            if len(seeds) > 1:
                return self.play_in_parts(chunk)
            played = Games(chunk, failed={0: _reason(error)})
        played.seconds = time.perf_counter() - began
        return played

    def _checked(self, chunk: Request, metrics: Metrics) -> Games:
        if (wanted := self._wanted).names:
            sound = np.ones(len(chunk.seeds), dtype=bool)
            for name in metrics.keys() & wanted.names:
                sound &= wanted.allows(name, metrics[name])
        else:
            sound = is_usable(np.array(list(metrics.values()))).any(axis=0)
        failures = {
            game: _complaint({name: float(v[game]) for name, v in metrics.items()}, wanted)
            for game in np.flatnonzero(~sound).tolist()
        }
        played = Games(chunk, failed=failures)
        played.enter(np.flatnonzero(sound), {name: v[sound] for name, v in metrics.items()})
        return played


def _copied(params: Mapping[str, Any]) -> dict[str, Any]:
    """A game that changes a list it was given must not change the next game."""
    return {n: copy.deepcopy(v) if isinstance(v, (list, dict)) else v for n, v in params.items()}


def _scenarios(chunk: Request) -> list[str | None]:
    return [None] * len(chunk.seeds) if chunk.scenarios is None else chunk.scenarios[:, 0].tolist()


def _calls(chunk: Request) -> list[Ints]:
    kinds: list[Any] = [
        ~active_rows(column) for column in chunk.values.values() if column.dtype == object
    ]
    if chunk.scenarios is not None:
        kinds.append(np.unique(chunk.scenarios[:, 0], return_inverse=True)[1])
    if not np.any(kinds):
        return []
    group = np.unique(kinds, axis=1, return_inverse=True)[1].ravel()
    return [np.flatnonzero(group == each) for each in range(group.max() + 1)]


def _native(column: Any) -> Any:
    """An array of the values' own type, or of objects if they are mixed or were boxed."""
    if column.dtype != object:
        return column.copy()
    kinds = set(map(type, column.flat))
    is_uniform = Boxed not in kinds and (len(kinds) == 1 or kinds == {int, float})
    return np.array(column.tolist()) if is_uniform else plain_column(column)


def _reason(error: BaseException) -> str:
    return str(error) if isinstance(error, BadGame) else user_trace(error)


def _named(returned: Any, names: Sequence[str] = ()) -> Mapping[str, Any]:
    """What was returned, by name. Those among `names` are spelt as they are there."""
    if not isinstance(returned, Mapping):
        return {"score": returned}
    return respelt({str(name): value for name, value in returned.items()}, names)


def numbers_in(returned: Any, names: Sequence[str] = ()) -> dict[str, float]:
    """The numbers among what one game returned; words, lists and the like are left out."""
    pairs = _named(returned, names).items()
    return {name: float(value) for name, value in pairs if _is_number(value)}


def checked_metrics(returned: Any, wanted: Wanted) -> dict[str, float]:
    """As `numbers_in`, but a result without the `wanted` metrics is a `BadGame`."""
    numbers = numbers_in(returned, wanted.names)
    for name in wanted.names:
        if name in numbers:
            is_sound = wanted.allows(name, numbers[name])
        else:
            is_sound = name in wanted.optional and _named(returned, [name]).get(name) is None
        if not is_sound:
            raise BadGame(_complaint(returned, wanted))
    may_be_empty = wanted.optional and isinstance(returned, Mapping)
    if not (may_be_empty or any(map(is_usable, numbers.values()))):
        raise BadGame(_complaint(returned, wanted))
    return numbers


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) or (
        hasattr(value, "__float__") and not isinstance(value, str) and not np.ndim(value)
    )


def _arrays(returned: Any, games: int, wanted: Wanted) -> Metrics:
    arrays = {name: np.asarray(values) for name, values in _named(returned, wanted.names).items()}
    usable = {n: a for n, a in arrays.items() if a.dtype.kind in "biuf" and a.shape == (games,)}
    left_out = wanted.optional - arrays.keys() if isinstance(returned, Mapping) else set()
    if not (usable or left_out) or wanted.names - usable.keys() - left_out:
        rule = f"play_batch must return one number for each seed ({games} here)"
        rule += ", or NaN where a game leaves a required metric out" * bool(wanted.optional)
        raise BadGame(f"{_complaint(returned, wanted)}\n{rule}")
    return {name: values.astype(float) for name, values in usable.items()}


def _complaint(returned: Any, wanted: Wanted) -> str:
    given = _named(returned, wanted.names)
    start = f"the game returned {returned!r:.300}"
    for name in wanted.names:
        if name not in given and name not in wanted.optional and returned is not None:
            rule = "\nEvery game must report the objective's metrics." * bool(wanted.optional)
            return f"{start}, without the metric '{name}'; {suggest(name, given)}{rule}"
    return f"{start}; expected a finite number (within ±{LARGEST_SCORE:g})" + (
        f" for {', '.join(wanted.names)}" if wanted.names else ""
    )
