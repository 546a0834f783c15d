"""Score settings of a game, with no search. Give a run's folder to score its answer."""

import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from typing import Any

from evo.cli.exits import exit_with
from evo.cli.flags import add_job_flags, parser_for
from evo.core.errors import InputError


def main(argv: Sequence[str] | None = None) -> None:
    parser = parser_for("evaluate", __doc__)
    add_job_flags(parser)
    many: dict[str, Any] = {"action": "append", "default": []}
    add = parser.add_argument
    add("--at", **many, metavar="NAME=VALUE", help="a value for every setting")
    add("--sweep", **many, metavar="NAME=VALUES", help="A,B,C or LOW:HIGH:POINTS; up to two names")
    add("--games", type=int, metavar="N", help="for each setting (default: test_games, or 200)")
    add("--sprt", metavar="ELO0,ELO1", help="with two players, play until the games decide")
    add("--game-seed", type=int, metavar="N", help="play just this game, and show its output")
    words = list(sys.argv[1:] if argv is None else argv)
    if "--sprt" in words[:-1]:  # argparse would take -5,0 for a flag
        at = words.index("--sprt")
        words[at : at + 2] = [f"--sprt={words[at + 1]}"]
    exit_with(partial(_evaluate, parser.parse_args(words)))


def _evaluate(args: Namespace) -> None:
    from evo.cli.jobs import config_from, do_job, show, stdout_kept_clean
    from evo.config import parse_assignment
    from evo.jobs.evaluation import (
        answer_in,
        from_answer,
        play_one_game,
        run_evaluation,
        with_values,
    )
    from evo.study.summary import evaluation_text, settings_lines

    if len(sweep := dict(map(_sweep, args.sweep))) < len(args.sweep):
        raise InputError("--sweep names a value twice; list all its values in one")
    config = config_from(args, {"test_games": args.games, "sprt": args.sprt, **sweep})
    if config.sprt and args.games:
        config = config.model_copy(update={"sprt_games": args.games})
    values = dict(parse_assignment(text, "--at") for text in args.at)
    best = answer_in(args.config, config)
    if args.game_seed is None:
        work = partial(run_evaluation, with_values(from_answer(config, best), values))
        do_job("evaluate", args, work, evaluation_text)
        return
    with stdout_kept_clean():
        result = play_one_game(config, best | values, args.game_seed)
    show(args, result, "\n".join(settings_lines(result["settings"], config.defaults)).rstrip())


def _sweep(text: str) -> tuple[str, Any]:
    from evo.config import parse_assignment

    name, _, values = text.partition("=")
    if re.fullmatch(r"[-+.\deE]+(:[-+.\deE]+){1,2}", values):
        return f"sweep.{name}", dict(
            zip(["low", "high", "points"], values.split(":", 2), strict=False)
        )
    return parse_assignment(f"sweep.{name}=[{values}]", "--sweep")


if __name__ == "__main__":
    main()
