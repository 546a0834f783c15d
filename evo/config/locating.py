"""Placing a config in its folder, and the checks that need its scenarios' files to be known."""

from pathlib import Path
from typing import Any

from evo.config.scenarios import expanded
from evo.config.schema import Config

MAX_REQUIREMENTS = 200


def located(config: Config, folder: Path) -> Config:
    """The config with its paths relative to `folder` and its patterns expanded."""
    changes: dict[str, Any] = {"folder": (folder / config.folder).resolve()}
    for key in ("scenarios", "test_scenarios"):
        try:
            taken = changes.get("scenarios", {})
            changes[key] = expanded(getattr(config, key), changes["folder"], taken)
        except ValueError as error:
            raise config.source.error((key,), str(error)) from None
    if changes["test_scenarios"] and not changes["scenarios"]:
        changes["scenarios"] = {"default": {}}
    config = config.model_copy(update=changes)
    _check_scenarios(config)
    _check_needed_metrics(config)
    return config


def _check_scenarios(config: Config) -> None:
    error, searched = config.source.error, list(map(repr, config.scenarios.values()))
    for key in ("scenarios", "test_scenarios"):
        for label, values in getattr(config, key).items():
            for name in values.keys() & config.parameters.keys():
                problem = "this value is also in parameters; keep one of the two"
                raise error((key, label, name), problem)
    for label, values in config.test_scenarios.items():
        if label in config.scenarios or repr(values) in searched:
            problem = "this is also under scenarios, so it would not be unseen; keep one"
            raise error(("test_scenarios", label), problem)
    for name, requirement in config.require.items():
        if requirement.every_scenario and not config.scenarios:
            problem = "there are no scenarios; add some, or remove this"
            raise error(("require", name, "every_scenario"), problem)


def _check_needed_metrics(config: Config) -> None:
    error, objective = config.source.error, config.make_objective()
    tested = config.make_objective(for_the_test=True)
    if max(len(objective.bands), len(tested.bands)) > MAX_REQUIREMENTS:
        limit = f"{MAX_REQUIREMENTS} requirements, with each scenario's counted"
        raise error(("require",), f"this is past the limit of {limit}")
    for name in objective.sources.keys() & tested.sources.keys():
        if objective.sources[name] != tested.sources[name]:
            problem = f"{name} names a scenario that is not both searched and tested"
            raise error(("test_scenarios",), f"{problem}; use every_scenario")
    # One number cannot be a bad score for metrics that pull in different directions.
    needed, score = objective.reported, config.failures.score
    given = config.failures.scores(needed) if isinstance(score, dict) else needed[:1]
    if score is not None and not set(needed) <= set(given):
        example = ", ".join(f"{name}: ..." for name in needed)
        problem = f"give a score for each metric, as in {{{example}}}"
        raise error(("failures", "score"), problem)
