"""Writing a new number in the way that the old one was written."""

import re
from decimal import Decimal

_BASES = {"0x": "x", "0o": "o", "0b": "b"}
_DECIMAL = re.compile(r"[-+]?[0-9_]*(?:\.([0-9_]*))?(?:([eE])([-+]?[0-9]+))?")


def respell(number: float, old: str) -> str:
    """`number` with the base, decimals, exponent, underscores and plus sign of the text `old`."""
    exact = Decimal(repr(number + 0))
    if (base := _BASES.get(old[:2])) and number >= 0 and number == int(number):
        case = base.upper() if base == "x" and not old[2:].islower() else base
        return f"{old[:2]}{int(number):0{len(old) - 2}{case}}"
    found = _DECIMAL.fullmatch(old)
    decimals, letter, power = found.groups() if found else (None, None, None)
    if power:
        sign, digits, exponent = exact.as_tuple()
        exact = Decimal((sign, digits, int(exponent) - int(power)))
    whole, _, fraction = f"{exact:{',' * ('_' in old)}f}".replace(",", "_").partition(".")
    least = 0 if decimals is None else max(1, len(decimals))
    fraction = fraction.rstrip("0").ljust(least, "0")
    plus = "+" * (old.startswith("+") and number >= 0)
    return f"{plus}{whole}{'.' * bool(fraction)}{fraction}{letter or ''}{power or ''}"


def depends_on_reader(written: str) -> bool:
    """Whether YAML 1.1 and 1.2 differ on this number, as on `010` and `1:30`."""
    return bool(re.fullmatch(r"[-+]?0+[1-7][0-7_]+|.*:.*", written))
