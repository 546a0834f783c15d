"""The ways of writing scenarios, and the file patterns among their values."""

import glob
import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

MAX_SCENARIOS = 2_000
PLAIN_NAME = "scenario"  # under which the game gets a scenario that is a single value

Scenarios = dict[str, dict[str, Any]]


def labelled(written: Any) -> Any:
    """Each scenario's values by its label. Patterns are still as they were written."""
    if isinstance(written, str):
        written = [written]
    if isinstance(written, Mapping):
        entries = [each for key, value in written.items() for each in _entries(str(key), value)]
    elif isinstance(written, list | tuple):
        entries = [_unlabelled(PLAIN_NAME, each) for each in written]
    else:
        return written
    return _distinct(entries)


def expanded(scenarios: Scenarios, folder: Path, taken: Collection[str] = ()) -> Scenarios:
    """With a scenario for each file of a pattern, labelled by the file's name.

    A pattern's files are labelled by their paths if a name would be `taken`, or come up twice.
    """
    entries: list[tuple[str, dict[str, Any]]] = []
    found = {
        label: [name for name, value in values.items() if _is_pattern(value, folder)]
        for label, values in scenarios.items()
    }
    plain = [label for label, patterns in found.items() if not patterns]
    for label, values in scenarios.items():
        patterns = found[label]
        if len(patterns) > 1:
            raise ValueError(f"{label} has the patterns {' and '.join(patterns)}; keep one")
        if not patterns:
            entries.append((label, values))
            continue
        files = _files(values[name := patterns[0]], folder)
        prefix = f"{label}/" if len(scenarios) > 1 and not _is_pattern(label, folder) else ""
        labels = [prefix + PurePosixPath(file).stem for file in files]
        if len({*labels} - {*taken, *plain, *dict(entries)}) < len(files):
            labels = [prefix + file for file in files]
        entries += [(each, values | {name: file}) for each, file in zip(labels, files, strict=True)]
    return _distinct(entries)


def _entries(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list | tuple):
        yield from (_unlabelled(key, each) for each in value)
    elif isinstance(value, Mapping | None):
        yield key, value or {}
    else:
        yield key, {key if isinstance(value, str) and "*" in value else PLAIN_NAME: value}


def _unlabelled(name: str, value: Any) -> tuple[str, Any]:
    values = value if isinstance(value, Mapping) else {name: value}
    words = [str(v) if len(values) == 1 else f"{key}={v}" for key, v in values.items()]
    return ", ".join(words) or "default", values


def _distinct(entries: list[tuple[str, Any]]) -> Scenarios:
    if len(entries) > MAX_SCENARIOS:
        raise ValueError(f"this is past the limit of {MAX_SCENARIOS:,} scenarios")
    for label, count in Counter(label for label, _ in entries).most_common(1):
        if count > 1:
            example = "{cave: {map: cave.txt}, town: {map: town.txt}}"
            raise ValueError(f"two scenarios are called '{label}'; label each, as in {example}")
    return dict(entries)


def _is_pattern(value: Any, folder: Path) -> bool:
    """Other text may hold a star too, but it has no folder and no ending."""
    if not (isinstance(value, str) and "*" in value):
        return False
    looks_like_files = "/" in value.replace("\\", "/") or PurePosixPath(value).suffix[1:2].isalpha()
    return looks_like_files and not (folder / value).exists()


def _files(pattern: str, folder: Path) -> list[str]:
    found = glob.iglob(pattern.replace("\\", "/"), root_dir=folder, recursive=True)  # noqa: PTH207
    files = (Path(name).as_posix() for name in found if (folder / name).is_file())
    if not (first := sorted(itertools.islice(files, MAX_SCENARIOS + 1))):
        raise ValueError(f"no file in {folder} matches {pattern}")
    return first
