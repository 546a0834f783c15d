"""Seating two settings in a `play_match`, and reading its result from the first one's side."""

from collections.abc import Mapping

from evo.adapters.player import BadGame


def from_the_seat(metrics: Mapping[str, float], seat: int) -> dict[str, float]:
    """The metrics of the setting in this seat. `first.X` and `second.X` are each player's own."""
    if not 0 <= (score := metrics.get("score", -1)) <= 1:
        got = f"got {score:g}" if "score" in metrics else f"got only {', '.join(metrics)}"
        raise BadGame(f"score is the first player's: 1 for a win, 0.5 for a draw or 0; {got}")
    own, other = ("first.", "second.")[:: -1 if seat else 1]
    renamed = {
        f"opponent.{name.removeprefix(other)}"
        if name.startswith(other)
        else name.removeprefix(own): value
        for name, value in metrics.items()
    }
    return renamed | {"score": 1 - score if seat else score}
