"""One run of one tuner on one task, through the product's loop, with nothing written to disk."""

import time
from pathlib import Path

import numpy as np

from evo.config import Source, build_config
from evo.storage import Record
from evo.study.loop import Loop
from evo.study.plan import Plan

PEERS = Path(__file__).parent / "peers"


class Player:
    """Stands in for the loop's recorder: plays each request at once, and counts."""

    replaying = False

    def __init__(self, task):
        self.task, self.games, self.seconds = task, 0, 0.0

    def play(self, request, deadline=None):
        started, single = time.process_time(), request.game_by_game()
        metrics = self.task.play(single.values, single.seeds.ravel())
        self.games += request.seeds.size
        self.seconds += time.process_time() - started
        shape = request.seeds.shape
        return Record(request, {k: np.reshape(v, shape).astype(float) for k, v in metrics.items()})

    play_all = play


def run(task, tuner, budget, seed):
    """The answer's values as columns, and this process's CPU seconds outside the games."""
    written = {"game": "task", "parameters": task.parameters, "objective": task.objective}
    plan = Plan.of(
        build_config(written | {"tuner": tuner, "budget": budget}, Source("task"), PEERS)
    )
    started, player, limit = time.process_time(), Player(task), plan.search_games(budget)
    loop = Loop(plan, seed)
    loop.search(player, limit)
    answer = loop.choose(player, budget - limit)
    assert player.games <= budget
    return plan.space.decode(answer), time.process_time() - started - player.seconds
