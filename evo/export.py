"""Write a run's answer into a JSON, TOML, YAML or SPSA file. Only the tuned values change."""

import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from evo.cli.exits import exit_with
from evo.cli.flags import MANY, parser_for
from evo.core.errors import InputError

UNTESTED = "The run's figures may not hold for the result, so measure it with evo.evaluate."


def main(argv: Sequence[str] | None = None) -> None:
    parser = parser_for("export", __doc__)
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the folder of a finished run")
    add("--into", type=Path, metavar="FILE", required=True, help="the data file to change")
    add("--only", **MANY, metavar="PATTERN", help="just the names that fit, as in 'knight.*'")
    add("--dry-run", action="store_true", help="show the changes, and write nothing")
    exit_with(partial(_export, parser.parse_args(argv)))


def _export(args: Namespace) -> None:
    from evo.datafiles.answer import advice, change_lines, changes_to, locate
    from evo.datafiles.document import Document
    from evo.datafiles.drift import changed_since
    from evo.datafiles.patch import differences, patched
    from evo.storage import Run
    from evo.storage.files import rewrite
    from evo.study.text import listed

    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    run, document = Run(args.folder), Document(args.into)
    best, conclusion = advice(run)
    defaults = run.finished_result().get("defaults", {}).get("values")
    values = _only(best, args.only)
    places = locate(document, values, run.config.parameters)
    changes = changes_to(document, places, values)
    if changed := changed_since(run, document, changes_to(document, places, defaults or {})):
        conclusion = f"The game has changed since the run, in {listed(changed)}. {UNTESTED}"
    elif any(value != (defaults or {}).get(n) for n, value in best.items() if n not in values):
        conclusion = f"This is only a part of the run's answer. {UNTESTED}"
    if conclusion:
        print(conclusion, end="\n\n")
    if defaults is not None and not any(differences(defaults, best)):
        print(f"The run advises keeping its defaults, so {args.into} is left as it is.")
        if changes:
            print(f"Note: the file differs from those defaults in {_count(changes)}.")
    elif not changes:
        print(f"{args.into} already holds the run's answer, and is left as it is.")
    else:
        new = patched(document, changes)
        if not args.dry_run:
            rewrite(args.into, new.content)
        print(*change_lines(document, changes, places, defaults or {}), sep="\n")
        verb = "Dry run: this would change" if args.dry_run else "Changed"
        print(f"\n{verb} {_count(changes)} in {args.into}.")


def _only(values: Mapping[str, Any], patterns: Sequence[str]) -> dict[str, Any]:
    from evo.datafiles.names import matching

    for pattern in patterns:
        if not any(matching(name, pattern) for name in values):
            raise InputError(f"--only {pattern}: no tuned value has a name that fits")
    return {n: v for n, v in values.items() if any(matching(n, p) for p in patterns or ["*"])}


def _count(changes: Mapping[Any, Any]) -> str:
    return "1 value" if len(changes) == 1 else f"{len(changes):,} values"


if __name__ == "__main__":
    main()
