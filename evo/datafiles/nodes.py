"""Values that know their place in a file's text. Each format's module reads text into these."""

from dataclasses import dataclass
from typing import Any

MAX_BYTES = 4_000_000
MAX_VALUES = 200_000
MAX_DEPTH = 64

Keys = tuple[Any, ...]
"""Where a value sits: mapping keys and list positions, from the top down."""


@dataclass(frozen=True, slots=True)
class Declared:
    """How an SPSA line says to tune its value. `note` tells of a choice made in reading it."""

    type: str
    low: float
    high: float
    c_end: float
    r_end: float
    note: str = ""


@dataclass(eq=False, slots=True)
class Node:
    """One value of a file. YAML's aliases and merges put one node at several places.

    Attributes:
        content: a scalar, a list of nodes, or a dict of nodes.
        span: the characters that spell it. None if they are not in one piece, as in a TOML table.
        lead: what must be written before a one-line value that takes its place.
        is_repeated: its key stands more than once in its mapping.
        anchor: for an alias, the node that it refers to.
        declared: its type and range, if the file gives them.
    """

    content: Any
    span: tuple[int, int] | None = None
    lead: str = ""
    is_repeated: bool = False
    anchor: "Node | None" = None
    declared: Declared | None = None


class Unreadable(ValueError):
    """Text that is not in its format, or is past a limit."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line


def check_limits(values: int, depth: int) -> None:
    if values > MAX_VALUES:
        raise Unreadable(f"this is past the limit of {MAX_VALUES:,} values; split the file")
    if depth > MAX_DEPTH:
        raise Unreadable(f"this is nested deeper than the limit of {MAX_DEPTH} levels")


def line_at(text: str, position: int) -> int:
    """The line of this character, counted from 1. A line ends in LF, CR or both."""
    feeds, returns, both = (text.count(end, 0, position) for end in ("\n", "\r", "\r\n"))
    return 1 + feeds + returns - both


def mapping_of(pairs: list[tuple[Any, Node]]) -> dict[Any, Node]:
    """The last of a repeated key's values stands, as in most readers, and is marked."""
    mapping: dict[Any, Node] = {}
    for key, node in pairs:
        node.is_repeated = key in mapping
        mapping[key] = node
    return mapping


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def value_at(data: Any, keys: Keys) -> Any:
    for key in keys:
        data = data[key]
    return data
