"""Playing a game as the calling process has it, to compare that with what workers play."""

import io
import os
from contextlib import chdir, closing, redirect_stderr, redirect_stdout
from dataclasses import replace

from evo.adapters.isolated import Isolated
from evo.adapters.spec import GameSpec
from evo.core.global_random import restored
from evo.problem.table import Games, Request

HASH_SEEDS = 5  # to try: a set of two strings keeps its order under half of them


def play_in_caller(spec: GameSpec, chunk: Request) -> Games:
    """Play in silence, and leave the global generators and the working directory as they were."""
    hidden = io.StringIO()
    with restored(), chdir(os.curdir), redirect_stdout(hidden), redirect_stderr(hidden):
        return spec.open_here([0]).play(chunk)


def depends_on_hash_order(spec: GameSpec, chunk: Request) -> bool:
    """Whether the game varies with the order of sets, which is fixed in workers but not here."""

    def scores(seed: int) -> bytes:
        with closing(Isolated(replace(spec, hash_seed=seed))) as player:
            return player.play(chunk).stack(spec.needed or ["score"]).tobytes()

    usual = scores(0)
    return any(scores(seed) != usual for seed in range(1, 1 + HASH_SEEDS))
