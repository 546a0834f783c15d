"""The options that an engine declares, and a user's values as the text that sets them."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from game.chess.values import OWN_NAMES

# Set where the engine has them and the user does not, so that games are fair and repeat.
_PRESET = {"threads": "1", "ownbook": "false", "ponder": "false"}
_DECLARATION = re.compile(r"option\s+name\s+(.+?)\s+type\s+(spin|check|combo|string|button)\b(.*)")
# YAML reads these words as bools, but a combo option may have them as its choices.
_BOOL_WORDS = {True: ("true", "on", "yes"), False: ("false", "off", "no")}


class Option(NamedTuple):
    """One option. `low` and `high` are those of a spin, and `choices` those of a combo."""

    name: str
    kind: str
    low: float
    high: float
    choices: tuple[str, ...]

    def text(self, value: Any) -> str:
        """`value` as the engine takes it. The ValueError for a bad one does not name the option."""
        value = value.item() if isinstance(value, np.generic) else value
        match self.kind:
            case "spin":
                return self._spin(value)
            case "check":
                return _choose(value, ("true", "false"))
            case "combo":
                return _choose(value, self.choices)
            case "string":
                return _string(value)
        raise ValueError("this option is a button, which takes no value")

    def _spin(self, value: Any) -> str:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not (is_number and math.isfinite(value) and self.low <= value <= self.high):
            limits = f"from {self.low:.15g} to {self.high:.15g}"
            raise ValueError(f"must be a number {limits}, not {value!r}")
        return str(round(value))


Options = Mapping[str, Option]  # by the name in lower case, for UCI ignores case


def parse_options(lines: Iterable[str]) -> Options:
    """The options among an engine's answer to `uci`, in the engine's order."""
    options = {}
    for match in filter(None, map(_DECLARATION.match, lines)):
        name, kind, rest = match.groups()
        parts = re.split(r"\s(default|min|max|var)(?=\s|$)", rest)
        fields = list(zip(parts[1::2], map(str.strip, parts[2::2]), strict=True))
        bounds = {"min": -math.inf, "max": math.inf}
        for key, text in fields:
            with suppress(ValueError):
                bounds[key] = float(text)
        choices = tuple(text for key, text in fields if key == "var")
        options[name.lower()] = Option(name, kind, bounds["min"], bounds["max"], choices)
    return options


def option_texts(options: Options, values: Mapping[str, Any]) -> dict[str, str]:
    """What to set before a game, under the engine's names and in its order."""
    texts = dict(_PRESET)
    for name, value in values.items():
        key = name.lower()
        if key not in options:
            raise ValueError(f"{name}: the engine has no such option; {_nearest(key, options)}")
        try:
            texts[key] = options[key].text(value)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if (key, texts[key]) == ("uci_chess960", "true"):
            raise ValueError(f"{name}: only standard chess is played")
    return {option.name: texts[key] for key, option in options.items() if key in texts}


def _choose(value: Any, choices: tuple[str, ...]) -> str:
    words = _BOOL_WORDS[value] if isinstance(value, bool) else (str(value).lower(),)
    for choice in choices:
        if choice.lower() in words:
            return choice
    raise ValueError(f"must be one of {', '.join(choices)}, not {value!r}")


def _string(value: Any) -> str:
    if isinstance(value, float) and math.isfinite(value):
        return np.format_float_positional(value, trim="0")  # not every engine reads 1e-05
    if isinstance(value, int):
        return str(value).lower()
    if not isinstance(value, str) or re.search(r"[\r\n]", value):
        raise ValueError(f"must be a number or one line of text, not {value!r}")
    return value or "<empty>"


def _nearest(key: str, options: Options) -> str:
    names = [option.name for option in options.values()]
    known = {name.lower(): name for name in (*OWN_NAMES, *names)}
    if near := get_close_matches(key, known, n=1):
        return f"did you mean {known[near[0]]}?"
    return f"it has {', '.join(names) or 'none'}"
