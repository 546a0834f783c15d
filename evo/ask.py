"""Ask a study for games to play yourself. Each is printed as a line of JSON; see evo.tell."""

import json
import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

from evo.cli.exits import exit_with
from evo.cli.flags import add_change_flags, parser_for
from evo.core.errors import InputError


def main(argv: Sequence[str] | None = None) -> None:
    parser = parser_for("ask", __doc__)
    add = parser.add_argument
    add("source", type=Path, metavar="CONFIG|DIR", help="a config for a new study, or its folder")
    add("--games", type=int, default=1, metavar="N", help="the most to hand out (default: 1)")
    add("--again", action="store_true", help="first hand out again those that were never told")
    add("--out", type=Path, metavar="DIR", help="for a new study (default: a new one under runs/)")
    add("--seed", type=int, metavar="N", help="the seed that all others come from")
    add_change_flags(parser)
    add("--json", action="store_true", help="print one object, with folder, done and games")
    exit_with(partial(_ask, parser.parse_args(argv)))


def _ask(args: Namespace) -> None:
    from evo.api.study import Study
    from evo.cli.jobs import changed_config, stdout_kept_clean

    is_folder = args.source.is_dir()
    if is_folder and args.out:
        raise InputError("a study stays in its folder; remove --out")
    with stdout_kept_clean():
        is_as_stored = is_folder and not args.set and args.seed is None
        config = None if is_as_stored else changed_config(args.source, args)
        study = Study(args.source if is_folder else args.out, config)
        games = [asdict(game) for game in study.ask(args.games, args.again)]
    if args.json:
        print(json.dumps({"folder": str(study.folder), "done": study.done, "games": games}))
    else:
        print(*(f"{json.dumps(game)}\n" for game in games), sep="", end="")
    place = shlex.quote(str(study.folder))
    if games:
        note = f"Tell each result with: python -m evo.tell {place} ID RESULT"
    elif study.done:
        note = f"The study is done. For its report, run: python -m evo.plot {place}"
    else:
        note = "The study is waiting for results. To list the games that are out, add --again."
    print(note, file=sys.stderr)


if __name__ == "__main__":
    main()
