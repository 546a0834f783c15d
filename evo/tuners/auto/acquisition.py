"""Choosing a batch among candidates, from a model's belief about them."""

import numpy as np

from evo.core.arrays import Floats, Ints

_NOT_ZERO = 1e-150


class PosteriorVariance:
    """The candidates' variances, as they will be once the rows chosen so far have been played.

    Args:
        covariance: (n, n) the belief about the candidates' means.
        noise: (n,) the variance of a row at each.
    """

    def __init__(self, covariance: Floats, noise: Floats) -> None:
        self._covariance = covariance
        self.variances = np.abs(covariance.diagonal())
        self._noise = noise + 1e-6 * self.variances + _NOT_ZERO
        self._lessons = np.empty((0, len(noise)))

    @property
    def totals(self) -> Floats:
        """(n,): the variance of what a row at each candidate would score."""
        return self.variances + self._noise

    def choose(self, index: int) -> Floats:
        """(n,): how each mean would move if a row at `index` scored one SD above its due."""
        remaining = self._covariance[index] - self._lessons[:, index] @ self._lessons
        limit = np.sqrt(self.variances)  # rounding must not explain more than there is
        lesson = np.clip(remaining / np.sqrt(self.totals[index]), -limit, limit)
        self._lessons = np.vstack([self._lessons, lesson])
        self.variances = np.abs(self.variances - lesson**2)
        return lesson


def given_pending(covariance: Floats, noise: Floats, pending: int) -> Floats:
    """The covariance of the other candidates, once the first `pending` have been played."""
    variance = PosteriorVariance(covariance, noise)
    lessons = np.array([variance.choose(index) for index in range(pending)])
    lessons = lessons.reshape(pending, len(noise))[:, pending:]
    return covariance[pending:, pending:] - lessons.T @ lessons


def most_informative(covariance: Floats, noise: Floats, questions: Floats, count: int) -> Ints:
    """Greedily, the `count` candidates whose rows would most narrow the answers to `questions`.

    Args:
        questions: (q, n) weighted sums of the candidates' means.
    """
    variance, bearing = PosteriorVariance(covariance, noise), questions @ covariance
    variances = np.abs((bearing * questions).sum(axis=1)) + _NOT_ZERO
    weights = variances**-0.5  # an answer's worth grows with its SD, not with its variance
    chosen = []
    for _ in range(count):
        chosen.append(int(np.argmax(weights @ bearing**2 / variance.totals)))
        answered = bearing[:, chosen[-1]] / np.sqrt(variance.totals[chosen[-1]])
        bearing -= np.outer(answered, variance.choose(chosen[-1]))
    return np.array(chosen)


def draws(means: Floats, covariance: Floats, count: int, rng: np.random.Generator) -> Floats:
    """(count, n, metrics): what the true means (n, metrics) might be."""
    try:
        root = np.linalg.cholesky(covariance + np.diag(1e-6 * covariance.diagonal()))
    except np.linalg.LinAlgError:
        variances, axes = np.linalg.eigh(covariance)
        root = axes * np.sqrt(np.maximum(variances, 0.0))
    normals = rng.normal(size=(len(means), count, means.shape[1]))
    return means + np.tensordot(root, normals, axes=1).swapaxes(0, 1)
