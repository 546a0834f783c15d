"""The colours and sprites of Ant Hunter and the foraging demonstration."""

from game.core.drawing import Sketch, sprite

SAND, INK, SIGHT = "#f4efe4", "#2a2433", "#c4b697"
PLAYER, LASER = "#f28e1c", "#e8590c"
SEARCHING, ATTACKING, REMAINS = "#6236b0", "#d6204b", "#a99fb0"
TRAIL, FORAGER, GOAL = "#2f7fc1", "#1f7a4d", "#e0559b"
HEADINGS = 16


@sprite
def ant(art: Sketch, colour: str, heading: int, jaws_open: bool = False) -> None:
    """An ant that faces `heading` sixteenths of a turn clockwise from east."""
    for side in (-1, 1):
        for hip, knee, foot in ((46, 36, 24), (50, 50, 47), (54, 63, 72)):
            art.line(colour, 4, hip, 50, knee, 50 + 19 * side, foot, 50 + 32 * side)
        if jaws_open:
            art.line(INK, 6, 76, 50 + 7 * side, 88, 50 + 17 * side, 98, 50 + 8 * side)
        else:
            art.line(colour, 3, 78, 50 + 4 * side, 95, 50 + 13 * side)
    art.oval(colour, 6, 35, 44, 65)
    art.oval(colour, 40, 41, 64, 59)
    art.oval(colour, 60, 38, 84, 62)
    art.turn(heading * 360 / HEADINGS)


@sprite
def remains(art: Sketch) -> None:
    art.line(REMAINS, 9, 30, 30, 70, 70)
    art.line(REMAINS, 9, 30, 70, 70, 30)


@sprite
def player(art: Sketch) -> None:
    """The thesis's orange square, with a gun on each side."""
    art.block(INK, 3, 0, 42, 100, 58)
    art.block(INK, 3, 42, 0, 58, 100)
    art.block(INK, 16, 13, 13, 87, 87)
    art.block(PLAYER, 11, 19, 19, 81, 81)
    art.oval("#ffffff", 38, 38, 62, 62)


@sprite
def target(art: Sketch, colour: str) -> None:
    art.oval(SAND, 0, 0, 100, 100)
    art.ring(colour, 13, 0, 0, 100, 100)
    art.oval(colour, 29, 29, 71, 71)


@sprite
def chevron(art: Sketch, colour: str, direction: int) -> None:
    """It points `direction` eighths of a turn clockwise from east."""
    art.shape(colour, 80, 50, 27, 24, 40, 50, 27, 76)
    art.turn(direction * 45)
