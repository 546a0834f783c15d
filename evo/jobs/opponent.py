"""Making a config ready for its game, once it is known whether that has two players."""

from dataclasses import replace

from evo.adapters.game import Game
from evo.study.plan import complete


def _is_numbers(value: object, size: int | None) -> bool:
    items = value if size and isinstance(value, list) else [value]
    return all(isinstance(item, int | float) for item in items)


def seated(game: Game) -> Game:
    """The game, with all of the opponent's values in its config if it has two players."""
    config = game.config
    if not game.is_match:
        for key in ("opponent", "sprt"):
            if getattr(config, key) not in (None, []):
                problem = "this is for a two-player game, which has play_match(first, second, seed)"
                raise config.source.error((key,), problem)
        return game
    if config.require or any(goal.maximize != "score" for goal in config.objective):
        key = "require" if config.require else "objective"
        raise config.source.error((key,), "a two-player game is tuned to win; remove this")
    given = config.opponent or {}
    game.check_spelling(given, ("opponent",), cutoff=0.65)
    for name, value in given.items():
        parameter = config.parameters.get(name)
        if (
            parameter
            and parameter.type in ("int", "float")
            and not _is_numbers(value, parameter.size)
        ):
            raise config.source.error(("opponent", name), f"expected a number, got {value!r}")
    opponent = complete(config, game.defaults, "give it a default, or a value in opponent", given)
    game = replace(game, config=config.model_copy(update={"opponent": opponent}))
    game.check(opponent, ("opponent",))
    return game
