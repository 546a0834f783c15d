"""Chunk sizes, judged on a simulated pool so that no clock is involved."""

import heapq

import pytest

from evo.execution.chunk_size import LONGEST_CHUNK, TASK_COST, ChunkSizer


def simulate(sizer, games, seconds, workers, delay):
    """The time that a batch takes, and its chunks."""
    now, running, sizes = 0.0, [], []
    while games or running:
        while games and len(running) < workers:
            sizes.append(size := sizer.chunk_size(games, workers - len(running)))
            games, now = games - size, now + TASK_COST
            heapq.heappush(running, (now + delay + size * seconds, size))
        back, size = heapq.heappop(running)
        now = max(now, back)
        sizer.record(size, size * seconds, delay + size * seconds)
    return now, sizes


@pytest.mark.parametrize(
    ("games", "seconds", "workers", "delay"),
    [
        (1_000_000, 1e-5, 16, 0.001),
        (10_000_000, 1e-5, 16, 0.02),
        (800, 0.05, 16, 0.001),
        (100_000, 0.05, 1000, 0.001),
        (64, 60, 16, 0.02),
    ],
)
def test_workers_are_kept_busy(games, seconds, workers, delay):
    sizer = ChunkSizer(workers)
    simulate(sizer, games, seconds, workers, delay)
    took, sizes = simulate(sizer, games, seconds, workers, delay)
    assert sum(sizes) == games
    assert games * seconds / workers / took > 0.85
    assert max(sizes) * seconds <= max(seconds, LONGEST_CHUNK * 1.01)


def test_a_quick_batch_does_not_wake_every_worker():
    sizer = ChunkSizer(1000)
    chunks = [len(simulate(sizer, 500, 1e-5, 1000, 0.001)[1]) for _ in range(3)]
    assert chunks[-1] < 12


def test_one_quick_game_is_not_taken_for_the_rule():
    sizer = ChunkSizer(2)
    assert sizer.chunk_size(10_000, 2) == 1
    sizer.record(1, 1e-6, 1e-3)
    assert sizer.chunk_size(10_000, 2) == 8
