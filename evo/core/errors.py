"""The two ways in which evotune gives up, and the wording that they share."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """The user asked for something that cannot be done. Commands exit with 2."""


class RunError(RuntimeError):
    """A run that was under way had to stop. Commands exit with 1."""


def suggest(word: object, known: Iterable[str]) -> str:
    """The mend for an unknown name: the nearest known one, or else all of them."""
    names = {name.lower(): name for name in known}
    parts = set(str(word).lower().split("."))
    near = difflib.get_close_matches(str(word).lower(), names, n=1)
    near = near or [name for name in names if parts < set(name.split("."))]
    if near:
        return f"did you mean '{names[near[0]]}'?"
    return f"use one of: {', '.join(names.values())}" if names else "remove it"
