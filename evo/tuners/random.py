"""Random search: uniform points, each played a few times."""

from evo.tuners.base import Search
from evo.tuners.population import PopulationOptions, PopulationTuner


class RandomSearch(PopulationTuner[PopulationOptions]):
    """It remembers nothing: the points with the best pooled games become the finalists."""

    options_type = PopulationOptions

    def search(self) -> Search:
        options = self.options
        points = self.initial_points(options.population)
        for _ in self.generations():
            yield self.batch(points, options.games, options.shared_seeds)
            points = self.rng.random(points.shape)
