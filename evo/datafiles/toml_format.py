"""TOML. tomlkit is not used, as it moves `[[tables]]` that have other tables between them."""

import json
import re
from collections.abc import Iterator
from typing import Any

import tomli

from evo.datafiles.nodes import MAX_DEPTH, Node, Unreadable, check_limits

_TOKEN = re.compile(
    r"""
      \#[^\n]*
    | "{3} (?:[^"\\] | \\. | "(?!""))*+ "{3,5}  |  " (?:[^"\\] | \\.)*+ "
    | '{3} .*? '{3,5}  |  ' [^']* '
    | (?:\d{4}-\d\d-\d\d[ ](?=\d))? [^\s,=\[\]{}\#"']+
    | [=\[\]{}]
    """,
    re.S | re.X,
)


def read(text: str) -> Node:
    """The parser reports no places, so it is given each value as `[start, value, end]`."""
    try:
        tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        problem = f"this is not valid TOML: {error.msg} (column {error.colno})"
        raise Unreadable(problem, error.lineno) from None
    except RecursionError:
        check_limits(0, MAX_DEPTH + 1)
    pieces, done = [], 0
    for count, (position, mark) in enumerate(_marks(text)):
        check_limits(count // 2, 0)
        pieces += [text[done:position], mark]
        done = position
    return _node(tomli.loads("".join(pieces) + text[done:]), 0)


def _marks(text: str) -> Iterator[tuple[int, str]]:
    """What to insert before and after each value of a valid text, and where."""
    brackets: list[str] = []
    previous = ""
    for found in _TOKEN.finditer(text):
        token, (start, end) = found[0], found.span()
        if token in ("]", "}") and brackets:
            brackets.pop()
            yield end, f",{end}]"
        elif token[0] != "#" and (previous == "=" or brackets[-1:] == ["["]):
            yield start, f"[{start},"
            if token in ("[", "{"):
                brackets.append(token)
                check_limits(0, len(brackets))
            else:
                yield end, f",{end}]"
        previous = token


def _node(marked: Any, depth: int) -> Node:
    check_limits(0, depth)
    content, span = marked, None
    if isinstance(marked, list) and isinstance(marked[0], int):
        content, span = marked[1], (marked[0], marked[2])
    if isinstance(content, dict):
        content = {key: _node(inner, depth + 1) for key, inner in content.items()}
    elif isinstance(content, list):
        content = [_node(inner, depth + 1) for inner in content]
    return Node(content, span)


def spell(value: Any, old: str) -> str:
    """`value` on one line, to take the place of the text `old`."""
    if value is None:
        raise ValueError("TOML has no null")
    if isinstance(value, list):
        return f"[{', '.join(spell(inner, '') for inner in value)}]"
    if isinstance(value, dict):
        pairs = [f"{_key(key)} = {spell(inner, '')}" for key, inner in value.items()]
        return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
    if isinstance(value, str) and old.startswith("'") and value.isprintable() and "'" not in value:
        return f"'{value}'"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else spell(key, "")
