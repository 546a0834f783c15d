"""Tell a study the result of a game that evo.ask handed out."""

import re
import sys
from argparse import REMAINDER, Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from evo.cli.exits import exit_with
from evo.cli.flags import assignments, parser_for
from evo.core.errors import InputError

FORMS = """a number, such as 3.5; metrics, such as fun=4 won=true; JSON, such as '{"fun": 4}'"""
FORMS += "; or the word failed, and then the reason"


def main(argv: Sequence[str] | None = None) -> None:
    parser = parser_for("tell", __doc__)
    parser.usage = "%(prog)s DIR ID RESULT"
    parser.add_argument("folder", type=Path, metavar="DIR", help="the study's folder")
    parser.add_argument("id", type=int, metavar="ID", help="the game's id")
    parser.add_argument("result", nargs=REMAINDER, metavar="RESULT", help=FORMS)  # takes -1e-3
    exit_with(partial(_tell, parser.parse_args(argv)))


def _tell(args: Namespace) -> None:
    from evo.api.study import Study
    from evo.cli.jobs import stdout_kept_clean
    from evo.config import yaml_text
    from evo.report import write_report
    from evo.storage import Run
    from evo.study.summary import run_text

    has_failed = [word.lower() for word in args.result[:1]] == ["failed"]
    if has_failed:
        result: Any = " ".join(args.result[1:])
    elif args.result and all(re.match(r"[^{=]+=", word) for word in args.result):
        result = assignments(args.result, "RESULT")
        if len(result) < len(args.result):
            raise InputError("RESULT: a metric is given twice; remove one")
    elif len(args.result) == 1:
        result = yaml_text.parse(args.result[0], "RESULT")[0]
    else:
        raise InputError(f"RESULT: expected {FORMS}")
    with stdout_kept_clean():
        study = Study(args.folder)
        was_done = study.done
        (study.fail if has_failed else study.tell)(args.id, result)
    print(f"Saved game {args.id}.", file=sys.stderr)
    if study.done and not was_done:
        print(run_text(run := Run(study.folder)))
        write_report(run)


if __name__ == "__main__":
    main()
