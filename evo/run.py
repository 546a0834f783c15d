"""Tune a game: search its parameters, race the finalists, and test the answer on fresh games."""

from argparse import Namespace
from collections.abc import Sequence
from functools import partial

from evo.cli.exits import exit_with
from evo.cli.flags import add_job_flags, parser_for


def main(argv: Sequence[str] | None = None) -> None:
    parser = parser_for("run", __doc__)
    add_job_flags(parser)
    exit_with(partial(_run, parser.parse_args(argv)))


def _run(args: Namespace) -> None:
    from evo.cli.jobs import config_from, do_job
    from evo.jobs.tuning import run_search
    from evo.study.summary import run_text

    do_job("run", args, partial(run_search, config_from(args)), run_text)


if __name__ == "__main__":
    main()
