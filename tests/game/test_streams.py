import numpy as np

from game.core.compiled import kernel
from game.core.records import records
from game.core.streams import Stream, below, seed_stream, uniform


@kernel
def fill(streams, purpose, fractions, dice):
    for seed in range(len(fractions)):
        seed_stream(streams[0], seed, purpose)
        for index in range(fractions.shape[1]):
            fractions[seed, index] = uniform(streams[0])
            dice[seed, index] = below(streams[0], 6)


def draws(purpose):
    """Fractions and dice, [seeds, draws]."""
    fractions, dice = np.zeros((20_000, 3)), np.zeros((20_000, 3), int)
    fill(records(Stream, 1), purpose, fractions, dice)
    return fractions, dice


def test_draws_are_even():
    fractions, dice = draws(0)
    assert 0 <= fractions.min() <= fractions.max() < 1
    np.testing.assert_allclose(np.histogram(fractions, 10, (0, 1))[0], 6000, rtol=0.05)
    np.testing.assert_allclose(np.bincount(dice.ravel()), [10_000] * 6, rtol=0.04)


def test_a_seed_repeats_but_neighbouring_seeds_purposes_and_draws_are_unrelated():
    first, second = draws(0)[0], draws(1)[0]
    assert np.array_equal(first, draws(0)[0])
    columns = np.hstack([first[1:], first[:-1], second[1:], second[:-1]])
    assert np.abs(np.corrcoef(columns.T) - np.eye(12)).max() < 0.03
