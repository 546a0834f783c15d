"""`evo.evaluate` on a two-player game: a round robin, or a sequential test of one pairing."""

import itertools
from collections import defaultdict
from collections.abc import Generator, Mapping
from typing import Any

import numpy as np

from evo.config import Config
from evo.core.arrays import Floats
from evo.core.errors import RunError
from evo.jobs.workspace import Workspace
from evo.problem.matches import pair_scores, seat_columns
from evo.problem.seeds import Seeds
from evo.problem.table import STARTED, Games
from evo.stats.elo import ratings
from evo.stats.sprt import Sprt
from evo.study.matches import first_player_advantage, record, whole_pairs
from evo.study.requests import shared_games
from evo.study.schedule import Schedule, Steps, wait_for
from evo.study.verdict import failure_counts

OPPONENT = "opponent"
SPRT_GAMES = 200_000  # the most, unless `sprt_games` is given
MOST_FAILED = 50  # pairs, if none has finished
FIRST_PAIR = 2**28  # the index of its seed; a run's own test has those before it
FEWEST_PAIRS, BLOCK_SHARE = 4, 1 / 32  # in a block of a sequential test

Values = dict[str, Any]
Pairing = tuple[str, str]


def pairings_of(
    config: Config, settings: Mapping[str, Values]
) -> tuple[dict[str, Values], list[Pairing]]:
    """The players, the anchor first, and who plays whom. A sweep plays the opponent alone."""
    assert config.opponent is not None
    if list(settings) == ["default"]:  # beside the opponent, that label would read backwards
        settings = {"tested": settings["default"]}
    if len(settings) > 1 and not config.sweep:
        players, pairings = dict(settings), [(b, a) for a, b in itertools.combinations(settings, 2)]
    elif OPPONENT in settings:
        raise config.source.error(("settings", OPPONENT), "this label is taken; choose another")
    else:
        players, pairings = (
            {OPPONENT: config.opponent, **settings},
            [(n, OPPONENT) for n in settings],
        )
    if config.sprt and len(pairings) > 1:
        raise config.source.error(("sprt",), "a test is of one pairing; keep one or two settings")
    if config.sprt and players[pairings[0][0]] == players[pairings[0][1]]:
        mend = "give the new ones with --at, or name a run whose answer is not its defaults"
        raise config.source.error(("sprt",), f"both players have the same values; {mend}")
    return players, pairings


class Tournament(Schedule):
    """All pairings play the same seeds."""

    def __init__(
        self, workspace: Workspace, players: dict[str, Values], pairings: list[Pairing]
    ) -> None:
        super().__init__(workspace.journal.log.table)
        self._workspace, self._config = workspace, workspace.journal.config
        self._players, self._pairings = players, pairings
        self._blocks: dict[Pairing, list[Games]] = defaultdict(list)

    def steps(self) -> Steps:
        config, more = self._config, Values()
        assert config.test_games
        if config.sprt:
            sprt = Sprt(config.sprt[0], config.sprt[1])
            pairs, more = yield from self._sequential(sprt, (config.sprt_games or SPRT_GAMES) // 2)
            scores = {self._pairings[0]: pairs}
        else:
            self.expected = len(self._pairings) * config.test_games
            for number, pairing in enumerate(self._pairings):
                yield from self._add(pairing, number, 0, config.test_games // 2)
            yield from wait_for(self.table.open)
            scores = {pairing: pair_scores(block) for pairing, (block,) in self._blocks.items()}
        blocks = list(itertools.chain(*self._blocks.values()))
        result = more | self._result(scores) | {"failures": failure_counts(blocks)}
        self._workspace.journal.finish(result | self._workspace.closing_check(blocks), {})

    def _add(self, pairing: Pairing, number: int, first: int, pairs: int) -> Steps:
        """Add a block, and wait until the workers are about to need the next."""
        config = self._config
        values, second = (seat_columns(self._players[n], config.parameters) for n in pairing)
        seeds, labels = Seeds(config.seed, FIRST_PAIR, config.test_seed), config.tested_scenarios
        request = shared_games(
            config, seeds, number, values, list(labels), 2 * pairs, first, second
        )
        self._blocks[pairing].append(self.table.provide(request))
        while self.table.waiting > self._workspace.dispatcher.pool.workers:
            yield

    def _sequential(self, sprt: Sprt, most: int) -> Generator[None, None, tuple[Floats, Values]]:
        """The pairs count in the order of their seeds, so the workers cannot change the verdict."""
        (pairing,), asked, seen, decision = self._pairings, 0, 0, None
        blocks, pairs = self._blocks[pairing], np.empty((0, 2))
        while not decision and (asked < most or seen < len(blocks)):
            if seen < len(blocks) and not blocks[seen].is_open:
                pairs, seen = np.vstack([pairs, whole_pairs(pair_scores(blocks[seen]))]), seen + 1
                decision = sprt.first_decision(pairs.mean(axis=1)) if len(pairs) else None
            elif asked < most and (
                self._time_is_up() or (asked > MOST_FAILED and seen and not len(pairs))
            ):
                most = asked
            elif asked < most:
                count = min(max(FEWEST_PAIRS, int(BLOCK_SHARE * asked)), most - asked)
                yield from self._add(pairing, len(blocks), asked, count)
                asked += count
            else:
                yield
        self.is_paused = True
        while any((block.status == STARTED).any() for block in self.table.open):
            yield
        for block in self.table.open:
            block.abandoned = True
        del blocks[seen:]
        pairs = pairs[: decision[0]] if decision else pairs
        test = {"elo0": sprt.elo0, "elo1": sprt.elo1, "bounds": list(sprt.bounds)}
        test |= {"llr": sprt.llr(pairs.mean(axis=1)) if len(pairs) else 0.0, "games": pairs.size}
        verdict = ("passed" if decision[1] else "failed") if decision else "undecided"
        return pairs, {"sprt": {"verdict": verdict, **test}}

    def _time_is_up(self) -> bool:
        limit = self._config.time_limit
        return bool(
            limit and self._blocks[self._pairings[0]] and self._workspace.journal.seconds > limit
        )

    def _result(self, scores: Mapping[Pairing, Floats]) -> Values:
        """Ratings rest on the seeds on which no game of any pairing failed."""
        labels, every = list(self._players), np.array(list(scores.values()))
        if not (usable := np.isfinite(every).all(axis=(0, 2))).any():
            first, second = max(scores, key=lambda pairing: np.isnan(scores[pairing]).sum())
            (why, *_) = failure_counts(self._blocks[first, second])["reasons"]
            raise RunError(
                f"there are no ratings, for a game failed on every seed, most of all between "
                f"{first} and {second}: {why}\nMend that and resume, or leave the setting out."
            )
        means = {
            (labels.index(first), labels.index(second)): pairs[usable].mean(axis=1)
            for (first, second), pairs in scores.items()
        }
        settings = {}
        for label, elo in zip(labels, ratings(means, len(labels)), strict=True):
            own = np.vstack(
                [s if p[0] == label else 1 - s[:, ::-1] for p, s in scores.items() if label in p]
            )
            settings[label] = {"values": self._players[label], "games": own.size, "elo": elo}
            settings[label] |= {"record": record(own), "means": self._means(label)}
        return {
            "anchor": labels[0],
            "settings": settings,
            "pairings": [
                {"first": first, "second": second, "record": record(pairs)}
                for (first, second), pairs in scores.items()
            ],
            "first_player_advantage": first_player_advantage(every[:, usable].mean(axis=0)),
        }

    def _means(self, label: str) -> dict[str, float]:
        """Of a player's own metrics, and of those that are about the game as a whole."""
        found = defaultdict(list)
        for pairing, blocks in self._blocks.items():
            for block in blocks if label in pairing else []:
                for name in block.metrics.keys() - {"score"}:
                    if not name.startswith(f"{OPPONENT}."):
                        theirs = label == pairing[1] and f"{OPPONENT}.{name}" in block.metrics
                        found[name].append(block.measured(f"{OPPONENT}." * theirs + name)[0])
        games = {name: np.concatenate(found[name]) for name in sorted(found)}
        return {n: float(np.nanmean(each)) for n, each in games.items() if np.isfinite(each).any()}
