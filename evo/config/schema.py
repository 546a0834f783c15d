"""The keys of a config, and the rules that hold between them."""

import math
import re
import shlex
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    PrivateAttr,
    SerializeAsAny,
    TypeAdapter,
    ValidationInfo,
    model_validator,
)

from evo.config.scenarios import labelled
from evo.config.source import Source
from evo.core.arrays import column_of
from evo.core.boxed import boxed
from evo.core.errors import InputError, suggest
from evo.core.modules import find_object
from evo.core.section import MAX_GAMES, Count, Integer, Real, Section, lookup, refuse
from evo.core.vectors import labels
from evo.problem.change import Change
from evo.problem.constraints import ConstrainedSpace, ConstraintError
from evo.problem.goal import CHANGE, LEAST_CHANGE, Goal
from evo.problem.objective import Objective
from evo.problem.parameters import MAX_NUMBERS, Parameter, parse_parameter
from evo.problem.requirements import Requirement, as_requirement
from evo.problem.space import Space
from evo.problem.spelling import respelt

MAX_CONSTRAINT_LENGTH = 10_000
MAX_SWEEP_POINTS = 200
MAX_SPRT_BOUND = 2000
USUAL_PARALLEL, MAX_PARALLEL = 16, 10_000
FUNCTION_PREFIX = "<function "
"""How the `game` of a stored config starts when the game was passed to `evo.tune`."""

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86_400}


def _seconds(written: Any) -> Any:
    found = re.fullmatch(r"([0-9.]+) *([a-z]+)", str(written).lower())
    return float(found[1]) * _SECONDS[found[2]] if found and found[2] in _SECONDS else written


Seconds = Annotated[Real, Field(gt=0), BeforeValidator(_seconds)]
Seed = Annotated[Integer, Field(ge=0, lt=2**63)]
GameCount = Annotated[Integer, Field(ge=1, le=MAX_GAMES)]
Values = dict[str, JsonValue]


def _arguments(written: Any) -> Any:
    if isinstance(written, str):
        return shlex.split(written)
    if not isinstance(written, list | tuple):
        return written
    if any(isinstance(argument, Mapping | list | None) for argument in written):
        raise ValueError("each argument must be text or a number; put it in quotes")
    return [str(each).lower() if isinstance(each, bool) else str(each) for each in written]


class Program(Section):
    """A game that is an external program: run once per game, or `lasting` over many."""

    command: Annotated[list[str], Field(min_length=1), BeforeValidator(_arguments)]
    lasting: bool = False
    players: Annotated[Integer, Field(ge=1, le=2)] = 1
    startup: Seconds = 60.0
    """What a lasting program's first game may take on top of the timeout."""


def _scores(written: Any) -> Any:
    kind: Any = dict[str, Real] if isinstance(written, Mapping) else Real | None
    return TypeAdapter(kind).validate_python(written)


class Failures(Section):
    """What becomes of a game that fails: played again, then avoided, or else the run stops."""

    retries: Annotated[Integer, Field(ge=0, le=100)] = 0
    avoid: bool = False
    """Go on, and count a failed game as worse than the finished ones."""
    score: Annotated[Any, BeforeValidator(_scores)] = None
    """As `avoid`, but no better than this number, or than one for each metric."""

    @property
    def are_allowed(self) -> bool:
        """Whether a run goes on past a failed game."""
        return self.avoid or self.score is not None

    def scores(self, metrics: Sequence[str]) -> dict[str, float]:
        """What is logged for a failed game, if the objective needs these metrics."""
        if isinstance(self.score, dict):
            return dict(respelt(self.score, metrics))
        return dict.fromkeys(metrics or ["score"], math.nan if self.score is None else self.score)


class Range(Section):
    """Evenly spaced values to sweep: whole numbers if they all are, or if the parameter is."""

    low: Real
    high: Real
    points: Annotated[Integer, Field(ge=2, le=MAX_SWEEP_POINTS)] = 11

    def values(self, rounded: bool) -> list[Any]:
        spaced = [float(f"{x:.12g}") for x in np.linspace(self.low, self.high, self.points)]
        if rounded:
            return list(dict.fromkeys(map(round, spaced)))
        return [int(x) for x in spaced] if all(x.is_integer() for x in spaced) else spaced


def _game(written: Any) -> Any:
    return written if isinstance(written, str) else Program.model_validate(written)


def _goals(written: Any) -> Any:
    return written if isinstance(written, list | tuple) else [written]


def _texts(written: Any) -> Any:
    return [written] if isinstance(written, str) else written


def _elo_bounds(written: Any) -> Any:
    return written.strip("[]").split(",") if isinstance(written, str) else written


def _rising(bounds: list[float]) -> list[float]:
    if len(bounds) != 2 or not -MAX_SPRT_BOUND <= bounds[0] < bounds[1] <= MAX_SPRT_BOUND:
        raise ValueError(
            f"expected two rising bounds in Elo, within ±{MAX_SPRT_BOUND:,}, such as 0,5"
        )
    return bounds


def _tuner(written: Any) -> Any:
    if isinstance(written, str):
        return {"name": written}
    if isinstance(written, Mapping) and lookup(written, "name") is None:
        if written:
            refuse("name", "these options need the name of their tuner; add it, as in name: ga")
        return {"name": "auto"}
    return written


def _labelled(written: Any) -> Any:
    """A section without a name is the tuner that its label names; a list is a list of names."""
    if isinstance(written, list | tuple) and all(isinstance(name, str) for name in written):
        if len(set(written)) < len(written):
            raise ValueError("a tuner is listed twice; label each, as in {one: ga, two: ga}")
        written = dict.fromkeys(written)
    if not isinstance(written, Mapping):
        return written
    sections = {str(label): section or {} for label, section in written.items()}
    return {
        label: {**section, "name": label}
        if isinstance(section, Mapping) and lookup(section, "name") is None
        else section
        for label, section in sections.items()
    }


def _sweep(written: Any, info: ValidationInfo) -> Any:
    """Each range as its list of values."""
    if not isinstance(written, Mapping):
        return written
    whole = {name: p for name, p in info.data.get("parameters", {}).items() if p.type == "int"}
    ints = {*whole, *(label for name, p in whole.items() for label in labels(name, p.size))}
    given = {name: each for name, each in written.items() if isinstance(each, Mapping)}
    ranges = TypeAdapter(dict[str, Range]).validate_python(given) if given else {}
    return {**written, **{name: each.values(name in ints) for name, each in ranges.items()}}


def _few_enough(written: Any) -> Any:
    """Refuse too many parameters before any is read, and too many numbers once they are."""
    if isinstance(written, Mapping):
        count = sum(getattr(each, "size", None) or 1 for each in written.values())
        if count > MAX_NUMBERS:
            raise ValueError(
                f"these are {count:,} numbers to tune, and the limit is {MAX_NUMBERS:,}; "
                "move some to fixed"
            )
    return written


TunerSection = Annotated[dict[str, Any], BeforeValidator(_tuner)]
Swept = Annotated[list[JsonValue], Field(min_length=1, max_length=MAX_SWEEP_POINTS)]
Constraint = Annotated[str, Field(max_length=MAX_CONSTRAINT_LENGTH)]
Scenarios = Annotated[dict[str, Values], BeforeValidator(labelled)]


class Config(Section):
    """What the user asked for. Reading one runs no game and no tuner."""

    game: Annotated[str | Program | None, BeforeValidator(_game)] = None
    """None in a study whose games the user plays."""
    folder: Path = Path()
    """What paths are relative to. Absolute, once the config is loaded."""
    files: list[str] = []
    fixed: Values = {}
    parameters: Annotated[
        dict[str, Annotated[SerializeAsAny[Parameter], BeforeValidator(parse_parameter)]],
        BeforeValidator(_few_enough),
        AfterValidator(_few_enough),
    ] = {}
    constraints: Annotated[list[Constraint], BeforeValidator(_texts)] = []
    objective: Annotated[list[Goal], BeforeValidator(_goals)] = []
    require: dict[str, Annotated[Requirement, BeforeValidator(as_requirement)]] = {}
    scenarios: Scenarios = {}
    test_scenarios: Scenarios = {}
    opponent: Values | None = None
    """Once a two-player game is found, this has all of the opponent's values."""
    tuner: TunerSection = {"name": "auto"}
    budget: GameCount | None = None
    horizon: GameCount | None = None
    """The budget that the tuner plans for. It stays as it was when a run is extended."""
    time_limit: Seconds | None = None
    test_games: Count | None = None
    seed: Seed = 1
    test_seed: Seed | None = None
    warm_start: Annotated[list[str], Field(max_length=1000), BeforeValidator(_texts)] = []
    parallel: Annotated[Integer, Field(ge=1, le=MAX_PARALLEL)] | None = None
    asynchronous: bool = False
    timeout: Seconds | None = None
    failures: Failures = Field(default_factory=Failures)
    private_folder: bool = False
    spot_checks: bool = True
    tuners: Annotated[dict[str, TunerSection], BeforeValidator(_labelled)] = {}
    repeats: Annotated[Integer, Field(ge=2, le=10_000)] = 20
    settings: Annotated[
        dict[str, Annotated[Values, BeforeValidator(lambda values: values or {})]],
        Field(max_length=200),
    ] = {}
    sprt: Annotated[list[Real], BeforeValidator(_elo_bounds), AfterValidator(_rising)] = []
    sprt_games: GameCount | None = None
    sweep: Annotated[dict[str, Swept], Field(max_length=2), BeforeValidator(_sweep)] = {}

    _source: Source = PrivateAttr(Source("config"))
    _objects: Mapping[str, Any] = PrivateAttr({})

    @property
    def source(self) -> Source:
        return self._source

    @property
    def game_text(self) -> str:
        if isinstance(self.game, Program):
            return shlex.join(self.game.command)
        return self.game or "played by you, through ask and tell"

    @property
    def objects(self) -> Mapping[str, Any]:
        return self._objects

    @property
    def defaults(self) -> dict[str, Any]:
        """Each parameter's `default`, where it has one. A vector's is a whole list."""
        parameters = self.parameters.items()
        return {name: p.spread(p.default) for name, p in parameters if p.has_default}

    @property
    def vectors(self) -> set[str]:
        """The parameters that have a `size`. A list under another name is a single value."""
        return {name for name, parameter in self.parameters.items() if parameter.size}

    @property
    def vector_items(self) -> dict[str, tuple[str, int]]:
        """For each label such as `weights[3]`, its vector's name and its index."""
        return {
            label: (name, index)
            for name, parameter in self.parameters.items()
            if parameter.size
            for index, label in enumerate(labels(name, parameter.size))
        }

    @property
    def seats(self) -> int:
        return 1 if self.opponent is None else 2

    @property
    def tested_scenarios(self) -> dict[str, Values]:
        return self.test_scenarios or self.scenarios

    @property
    def usual_values(self) -> Values:
        """What a single game gets besides its parameters: it is played in the first scenario."""
        return self.fixed | next(iter(self.tested_scenarios.values()), {})

    def make_space(self) -> Space:
        """The parameters' space, within the constraints."""
        if not self.constraints:
            return Space(self.parameters)
        try:
            space = ConstrainedSpace(self.parameters, self.constraints, self.fixed)
        except ConstraintError as error:
            raise self.source.error(("constraints", error.index), str(error)) from None
        return space

    def make_objective(self, for_the_test: bool = False) -> Objective:
        """The goals with the requirements, over the search's scenarios or the test's."""
        is_least_change = any(goal.minimize == CHANGE for goal in self.objective)
        change = Change(Space(self.parameters), self.defaults) if is_least_change else None
        labels = list(self.tested_scenarios if for_the_test else self.scenarios)
        return Objective(self.objective, self.require, labels, change, self.seats)

    def find(self, reference: str) -> Any:
        """The class or function that a tuner's section names: in a file, or passed in Python."""
        if reference in self._objects:
            return self._objects[reference]
        if reference.startswith("<"):
            raise InputError(f"{reference} was passed in Python, so pass it there again")
        return find_object(reference, self.folder)

    def with_parallel(self, workers: int) -> "Config":
        """This config, with `parallel` filled in for so many workers."""
        return self.model_copy(update={"parallel": self.parallel or max(USUAL_PARALLEL, workers)})

    @model_validator(mode="after")
    def _check_vectors(self) -> Self:
        items = self.vector_items
        for section, names in (("parameters", self.parameters), ("fixed", self.fixed)):
            for name in filter(items.__contains__, names):
                refuse(
                    (section, name), f"this is an item of the vector {items[name][0]}; rename it"
                )
        vectors = {*items, *(name for name, _ in items.values())}
        for name, parameter in self.parameters.items():
            for other in filter(vectors.__contains__, parameter.when):
                problem = "a condition cannot name a vector or its items; use a single parameter"
                refuse(("parameters", name, "when", other), problem)
        return self

    @model_validator(mode="after")
    def _check_parameters(self, info: ValidationInfo) -> Self:
        is_stored = (info.context or {}).get("stored")
        for name, parameter in self.parameters.items():
            if name in self.fixed:
                refuse(("fixed", name), "this value is also in parameters; keep one of the two")
            for other, wanted in parameter.when.items():
                at = ("parameters", name, "when", other)
                if other not in self.parameters:
                    refuse(at, f"there is no such parameter; {suggest(other, self.parameters)}")
                if not self.parameters[other].levels:
                    refuse(at, "a condition needs a choice, a bool or an int, not a float")
                for value in wanted:
                    # Format 1 allowed a value between two steps, and its folders must still open.
                    if is_stored or self.parameters[other].takes(column_of([boxed(value)]))[0]:
                        continue
                    if self.parameters[other].allows(wanted):
                        refuse(at, f"this lists several values; for that one, write [{wanted}]")
                    shown = "null" if value is None else repr(value)
                    refuse(at, f"{other} is never {shown}; use one of its values")
        try:
            TopologicalSorter({name: p.when for name, p in self.parameters.items()}).prepare()
        except CycleError as error:
            circle = error.args[1]
            problem = f"the conditions go in a circle ({' -> '.join(circle)}); remove one"
            refuse(("parameters", circle[0], "when"), problem)
        return self

    @model_validator(mode="after")
    def _check_least_change(self) -> Self:
        if any(goal.minimize == CHANGE for goal in self.objective):
            if not self.require:
                example = "require: {win: {min: 0.45, max: 0.55}}"
                refuse("objective", f"{LEAST_CHANGE} needs something to meet; add, say, {example}")
            for name, parameter in self.parameters.items():
                if not (parameter.has_default or parameter.when):
                    problem = f"{LEAST_CHANGE} needs the value to stay near; add its default"
                    refuse(("parameters", name), problem)
                if not all(each.keeps_its_default for each in parameter.scalars()):
                    problem = f"{LEAST_CHANGE} could not keep a default that lies between two steps"
                    refuse(("parameters", name, "default"), f"{problem}; change low or step")
        return self

    def written(self) -> dict[str, Any]:
        """The config as plain data in the form that users write, without what is empty."""
        data = self.model_dump(exclude_none=True)
        data["folder"] = str(self.folder)
        if len(self.objective) == 1:
            (goal,) = data["objective"]
            data["objective"] = LEAST_CHANGE if goal == {"minimize": CHANGE} else goal
        for name, parameter in data["parameters"].items():
            if self.parameters[name].has_default:
                parameter.setdefault("default", None)
            if not parameter["when"]:
                del parameter["when"]
        for section, key, usual in (
            (data, "asynchronous", False),
            (data, "private_folder", False),
            (data, "spot_checks", True),
            (data["failures"], "avoid", False),
        ):
            if section[key] == usual:
                del section[key]
        if not self.tuners:
            del data["repeats"]
        if isinstance(self.game, Program) and self.game.players == 1:
            del data["game"]["players"]
        return {k: value for k, value in data.items() if value not in ({}, []) or k == "opponent"}
