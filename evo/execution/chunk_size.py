"""How many games to send at a time, from how long games and their delivery have been taking."""

import math

SHORTEST_CHUNK = 0.01  # seconds; below this, sending a chunk costs too large a share
USUAL_CHUNK = 0.2  # seconds; above this, progress and Ctrl-C lag
LONGEST_CHUNK = 0.5  # seconds; for distant or very many workers
TASK_COST = 0.0003  # seconds of the origin's own time for each chunk, roughly


class ChunkSizer:
    """Sizes the chunks for a pool of `workers`. A game longer than a chunk goes alone."""

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._games = self._seconds = 0.0  # recent totals
        self._delay = math.inf  # to a worker and back

    def record(self, games: int, seconds: float, waited: float) -> None:
        """A chunk's `games` took `seconds` to play, and came back `waited` after they were sent."""
        self._games = 0.8 * self._games + games
        self._seconds = 0.8 * self._seconds + seconds
        # A recent minimum, as a worker's start or a lost task says nothing about the link.
        self._delay = min(max(waited - seconds, 1e-6), 1.2 * self._delay)

    def chunk_size(self, left: int, idle: int) -> int:
        """The size of the next chunk, when `left` games wait and `idle` workers could take them.

        Chunks shrink towards the end of a batch, so that the workers finish together.
        """
        if not self._games:
            return 1
        per_game = max(self._seconds, 1e-9) / self._games
        work = left * per_game
        lap = self._workers * TASK_COST  # for the origin to serve every worker once
        shortest = max(SHORTEST_CHUNK, 4 * self._delay, lap)
        # Long enough that workers seldom wait for the link, and the origin is half idle.
        longest = max(USUAL_CHUNK, 20 * self._delay, 2 * lap)
        seconds = min(max(work / (2 * self._workers), shortest), longest, LONGEST_CHUNK)
        # k chunks take k * TASK_COST + work / k, which is least at this k.
        worth_waking = max(1, min(idle, int(math.sqrt(work / TASK_COST))))
        trusted = 8 * self._games  # a few quick games do not prove that all are quick
        return max(1, int(min(seconds / per_game, trusted, math.ceil(left / worth_waking))))
