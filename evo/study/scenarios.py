"""The test scenario by scenario, and the gap between the searched scenarios and the unseen ones."""

from collections.abc import Sequence
from typing import Any

from evo.problem.objective import Objective
from evo.problem.table import Games
from evo.stats.intervals import estimate, unpaired_difference
from evo.stats.outcomes import outcomes_of
from evo.study.tested import Tested


def by_scenario(test: Games, row: int) -> dict[str, Any]:
    """For each scenario, one tested setting's `metrics`, and how many games `failed` if any did."""
    assert test.request.scenarios is not None
    labels = list(dict.fromkeys(test.request.scenarios[row]))
    found: dict[str, Any] = {label: {"metrics": {}} for label in labels}
    seats = 1 if test.request.seats is None else 2
    for name in sorted(test.metrics):
        columns = test.measured(name)[row].reshape(-1, len(labels), seats).mean(axis=2).T
        games = {n: each[each == each] for n, each in zip(labels, columns, strict=True)}
        games = {label: each for label, each in games.items() if len(each)}
        outcomes = outcomes_of(list(games.values())) if games else []
        for (label, each), known in zip(games.items(), outcomes, strict=True):
            found[label]["metrics"][name] = estimate(each, known) | {"games": seats * len(each)}
    failures = (~test.finished[row]).reshape(-1, len(labels), seats).sum(axis=(0, 2)).tolist()
    for label, failed in zip(labels, failures, strict=True):
        found[label] |= {"failed": failed} if failed else {}
    return found


def gap(tests: Sequence[Games], objective: Objective, row: int, is_new: bool) -> dict[str, Any]:
    """The `tuned` figures of a setting, and the `gap` by which they lie above the unseen ones.

    Scenarios differ in difficulty. So for a setting that `is_new`, the gap is also given for its
    change from the defaults, which does not depend on that.
    """
    unseen, tuned = (Tested([test], [], Objective([])) for test in tests)
    ours, theirs, gaps = tuned.estimates(row), unseen.estimates(row), {}
    for name in objective.reported:
        if all(name in each and each[name]["low"] is not None for each in (ours, theirs)):
            gaps[name] = dict[str, Any](unpaired_difference(ours[name], theirs[name]))
            first, second = (each.difference(name, row, -1) for each in (tuned, unseen))
            if is_new and first and second:
                gaps[name]["change"] = unpaired_difference(first, second)
    return {"tuned": {"metrics": ours, "scenarios": by_scenario(tests[1], row)}, "gap": gaps}
