"""What a run advises, and the changes that this asks of a data file."""

import json
from collections.abc import Mapping
from typing import Any

from evo.core.errors import InputError
from evo.datafiles.document import Document
from evo.datafiles.names import Names
from evo.datafiles.nodes import Keys, is_number, value_at
from evo.datafiles.patch import differences
from evo.problem.parameters import Parameter
from evo.storage import Run

Values = Mapping[str, Any]


def advice(run: Run) -> tuple[Values, str]:
    """The values that a finished run advises, and its conclusion."""
    if run.kind != "run":
        raise InputError(f"{run.folder} is from evo.{run.kind}, and has no answer; use evo.run")
    result = run.finished_result()
    if not run.is_finished:
        raise InputError(f"{run.folder} was extended and is not finished; finish it first")
    if result.get("format") != 1 or "defaults" not in result:
        return result["best"], result.get("conclusion", "")
    # Format 1 has the search's answer as `best`, even where it lost to the defaults.
    verdict = result["defaults"].get("verdict")
    if verdict == "gain":
        return result["best"], "The new values showed a gain over the defaults."
    why = f"its verdict is '{verdict}'" if verdict else "it was not compared with them"
    return result["defaults"][
        "values"
    ], f"Keep your values: the best other setting is not advised, as {why}."


def locate(
    document: Document, values: Values, parameters: Mapping[str, Parameter]
) -> dict[str, Keys]:
    """Where each of these values belongs. One error lists the names that have no such place."""
    names, problems = Names(document.data), []
    places: dict[str, Keys] = {}
    for name in values:
        try:
            places[name] = names.find(name)
            _check_kind(name, value_at(document.data, places[name]), parameters[name])
        except InputError as error:
            problems.append(str(error))
    owners = {keys: name for name, keys in places.items()}
    for name, keys in places.items():
        others = {owners.get(keys[: length + 1], name) for length in range(len(keys))} - {name}
        problems += [f"{name} and {other} set the same value" for other in others]
    if problems:
        more = [f"and {len(problems) - 10:,} more"] * (len(problems) > 10)
        raise InputError(f"{document.path}: " + "\n  ".join(problems[:10] + more))
    return places


def changes_to(document: Document, places: Mapping[str, Keys], values: Values) -> dict[Keys, Any]:
    """What must change for the file to hold these values."""
    return {
        keys: new
        for name, at in places.items()
        if name in values
        for keys, new in differences(value_at(document.data, at), values[name], at)
    }


def change_lines(
    document: Document, changes: Mapping[Keys, Any], places: Mapping[str, Keys], defaults: Values
) -> list[str]:
    """A line for each change. It says so where the file no longer holds the run's default."""
    names, rows = Names(document.data), []
    edited = changes_to(document, places, defaults)
    own_names = {keys: name for name, keys in places.items()}
    for keys, new in changes.items():
        change = f"{_shown(value_at(document.data, keys))} -> {_shown(new)}"
        if keys in edited:
            change += f"  (edited since the run, whose default was {_shown(edited[keys])})"
        rows.append((document.line(keys) or 0, own_names.get(keys) or names.name(keys), change))
    rows.sort(key=lambda row: row[0])
    digits, width = len(str(rows[-1][0])), max(len(row[1]) for row in rows)
    return [f"  line {line:>{digits}}  {name:<{width}}  {change}" for line, name, change in rows]


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return text if len(text) <= 60 else f"{text[:57]}..."


def _check_kind(name: str, old: Any, parameter: Parameter) -> None:
    """A choice may replace any value. A number or a bool replaces only one of its own kind."""
    if parameter.size and not (isinstance(old, list) and len(old) == parameter.size):
        raise InputError(f"{name} should be a list of {parameter.size} items, but is {_shown(old)}")
    for item in old if parameter.size else [old]:
        if parameter.type in ("int", "float") and not is_number(item):
            raise InputError(f"{name} should hold a number, but holds {_shown(item)}")
        if parameter.type == "bool" and not isinstance(item, bool):
            raise InputError(f"{name} should hold true or false, but holds {_shown(item)}")
