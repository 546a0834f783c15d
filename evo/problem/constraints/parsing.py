"""From the text of constraints to comparisons. Python's parser reads it, and nothing runs it."""

import ast
import itertools
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from evo.core.boxed import Boxed, boxed
from evo.core.errors import InputError, suggest
from evo.problem.constraints.expressions import Expression, Linear, apply, scaled
from evo.problem.constraints.numbers import Numbers, has_codes
from evo.problem.space import Space
from evo.problem.spelling import as_in, spellings

MAX_COMPARISONS = 200
FUNCTIONS = ("sum", "mean", "min", "max", "abs")

_KEYWORDS = {"and", "or", "not", "in", *FUNCTIONS}
_SPELLINGS = {"true": "True", "false": "False", "≤": "<=", "≥": ">=", "≠": "!=", "=": "=="}
_SPELLINGS |= {"−": "-", "×": "*", "&&": " and ", "||": " or ", "^": "**", "null": "None"}
_QUOTED = r"""'[^']*'|"[^"]*\""""
_OTHERS = r"[\d.]+(?:[eE][-+]?\d+)?|[^\W\d][\w.]*|[<>=!]=|\*\*|//|&&|\|\||\S"
_SIGNS = {ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"}
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


class ConstraintError(InputError):
    """A problem with the constraints. `index` is that of the one to blame."""

    def __init__(self, index: int, problem: str) -> None:
        super().__init__(problem)
        self.index = index


class Comparison(NamedTuple):
    """`excess` stands in the `relation` (<, <= or ==) to zero."""

    excess: Expression
    relation: str


@dataclass
class Rule:
    """It holds if all its comparisons do, and one rule from each list of `alternatives`."""

    comparisons: list[int] = field(default_factory=list)
    alternatives: list[list["Rule"]] = field(default_factory=list)


class _Coded(NamedTuple):
    """A choice that is not a number."""

    expression: Expression
    values: list[Any]


_Item = Expression | _Coded | str | Boxed
"""A value in a constraint. Every part of one is a list of these, as it may be a vector.

The only `Boxed` one is null.
"""


class Parser:
    """Reads constraints on a space. They may use the `fixed` values too.

    Attributes:
        rules: one for each constraint.
        names: for each constraint, the parameters that it names.
    """

    def __init__(self, texts: Sequence[str], space: Space, fixed: Mapping[str, Any]) -> None:
        self._space, self._fixed = space, fixed
        self._known = sorted({*space.names, *fixed}, key=lambda name: (-len(name), name))
        self._aliases = {name: f"_{number}" for number, name in enumerate(self._known)}
        spelt = {each: name for name in self._known for each in spellings(name)}
        spelt |= {name: name for name in self._known}
        names = "|".join(map(re.escape, sorted(spelt, key=len, reverse=True)))
        token = re.compile(rf"{_QUOTED}|(?:{names})(?!\w|\.\w)|{_OTHERS}")
        tokens = [[spelt.get(each, each) for each in token.findall(text)] for text in texts]
        self.names = [[n for n in dict.fromkeys(each) if n in space.parameters] for each in tokens]
        self.numbers = Numbers(space, dict.fromkeys(itertools.chain(*self.names)))
        self._size = len(self.numbers.axes)
        self.comparisons: list[Comparison] = []
        self.rules: list[Rule] = []
        for index, (text, each) in enumerate(zip(texts, tokens, strict=True)):
            try:
                self.rules.append(self._rule(self._tree(each), negated=False))
            except (SyntaxError, RecursionError, MemoryError, OverflowError):
                problem = f"{text!r:.200} cannot be read; expected a comparison, as in a + b <= 10"
                raise ConstraintError(index, problem) from None
            except ValueError as error:
                raise ConstraintError(index, str(error)) from None
            if not self.names[index]:
                raise ConstraintError(index, "this names no parameter; remove it")

    def _tree(self, tokens: list[str]) -> ast.expr:
        words = []
        for index, (token, following) in enumerate(zip(tokens, [*tokens[1:], ""], strict=False)):
            if token in self._aliases and not (following == "(" and token in FUNCTIONS):
                words.append(self._aliases[token])
            elif token.lower() in _KEYWORDS | _SPELLINGS.keys():
                words.append(_SPELLINGS.get(token.lower(), token.lower()))
            elif _is_word(token):
                name = " ".join(itertools.takewhile(_is_word, tokens[index:]))
                raise ValueError(self._unknown(name, is_called=following == "("))
            else:
                words.append(token)
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(" ".join(words).strip(), mode="eval").body

    def _unknown(self, word: str, is_called: bool) -> str:
        if is_called:
            return f"there is no function '{word}'; use {', '.join(FUNCTIONS)}"
        if word in self.numbers.codes:
            return f"put the value {word} in quotes, as '{word}'"
        hint = "To limit the mean of a metric, use require."
        return f"there is no parameter '{word}'; {suggest(word, self._known)} ({hint})"

    def _rule(self, node: ast.expr, negated: bool) -> Rule:
        match node:
            case ast.UnaryOp(ast.Not(), inner):
                return self._rule(inner, not negated)
            case ast.BoolOp(kind, parts):
                rules = [self._rule(part, negated) for part in parts]
                return _joined(rules, isinstance(kind, ast.And) != negated)
            case ast.Compare(first, relations, others):
                links = zip([first, *others], relations, others, strict=False)
                return _joined([self._link(*link, negated) for link in links], not negated)
        (item, *rest), numbers = self._items(node), self.numbers
        if isinstance(node, ast.Name | ast.Subscript) and isinstance(item, Linear) and not rest:
            used = item.weights != 0
            if (numbers.is_discrete & (numbers.low == 0) & (numbers.high == 1))[used].all():
                return self._compared(item, "==", self._constant(not negated))  # a switch
        raise SyntaxError

    def _link(self, left: ast.expr, relation: ast.cmpop, right: ast.expr, negated: bool) -> Rule:
        """Vectors are compared item by item. They differ if any of their items do."""
        if isinstance(relation, ast.In | ast.NotIn):
            sign, for_all = "==", False
            negated ^= isinstance(relation, ast.NotIn)
            if len(self._items(left)) > 1:
                raise ValueError("`in` takes one value on its left, and not a vector")
        elif sign := _RELATIONS.get(type(relation), ""):
            for_all = sign != "!="
        sign = _OPPOSITES[sign] if negated else sign
        pairs = _paired(self._items(left), self._items(right))
        return _joined([self._compared(a, sign, b) for a, b in pairs], for_all != negated)

    def _compared(self, left: _Item, sign: str, right: _Item) -> Rule:
        if sign in ("==", "!="):
            left, right = self._coded(left, right), self._coded(right, left)
        if sign == "!=":
            return _joined([self._compared(left, each, right) for each in "<>"], for_all=False)
        if sign[0] == ">":
            left, sign, right = right, sign.replace(">", "<"), left
        excess = apply("+", [_number(left), scaled(_number(right), -1, self._size)])
        self.comparisons.append(Comparison(excess, sign))
        if len(self.comparisons) > MAX_COMPARISONS:
            raise ValueError(f"this is past the limit of {MAX_COMPARISONS} comparisons in all")
        return Rule([len(self.comparisons) - 1])

    def _coded(self, item: _Item, other: _Item) -> _Item:
        """`item` as a number, in a test for equality with `other`."""
        if isinstance(item, _Coded):
            return item.expression
        if not isinstance(other, _Coded):
            return item
        value = item.constant if isinstance(item, Linear) and not item.weights.any() else item
        if isinstance(value, str):
            value = as_in([each for each in other.values if isinstance(each, str)], value)
        if isinstance(value, str | float | Boxed) and value in map(boxed, other.values):
            return self._constant(self.numbers.codes[value])
        shown = value if isinstance(value, str | float) else "a number"
        shown = "null" if isinstance(value, Boxed) else shown
        words = [v if isinstance(v, str) else json.dumps(v) for v in other.values]
        problem = f"this choice is never {shown}; {suggest(shown, words)}"
        if any(isinstance(each, list | dict) for each in other.values):
            problem += " (A constraint cannot name a value that is a list or a mapping.)"
        raise ValueError(problem)

    def _items(self, node: ast.expr) -> list[_Item]:
        match node:
            case ast.Constant(value):
                return self._constants(value)
            case ast.Name(alias) if alias not in FUNCTIONS:
                return self._named(self._known[int(alias[1:])])
            case ast.List(parts) | ast.Tuple(parts) if parts:
                return [item for part in parts for item in self._items(part)]
            case ast.Subscript(vector, index):
                return _indexed(self._items(vector), index)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as kind, inner):
                factor = -1 if isinstance(kind, ast.USub) else 1
                return [scaled(_number(each), factor, self._size) for each in self._items(inner)]
            case ast.BinOp(left, ast.Sub(), right):
                return self._items(ast.BinOp(left, ast.Add(), ast.UnaryOp(ast.USub(), right)))
            case ast.BinOp(left, kind, right) if type(kind) in (ast.Add, *_SIGNS):
                pairs = _paired(self._items(left), self._items(right))
                return [apply(_SIGNS.get(type(kind), "+"), [*map(_number, p)]) for p in pairs]
            case ast.Call(ast.Name(name), arguments, []) if name in FUNCTIONS and arguments:
                return self._called(name, [*map(_number, self._items(ast.Tuple(arguments)))])
        raise SyntaxError

    def _called(self, name: str, items: list[Expression]) -> list[_Item]:
        if name == "abs":
            return [apply("max", [each, scaled(each, -1, self._size)]) for each in items]
        if name in ("min", "max"):
            return [apply(name, items)]
        return [scaled(apply("+", items), 1 / len(items) if name == "mean" else 1, self._size)]

    def _named(self, name: str) -> list[_Item]:
        if not (parameter := self._space.parameters.get(name)):
            return self._constants(self._fixed[name])
        span = self.numbers.spans[name]
        items = [Linear(row, 0.0) for row in np.eye(span.stop - span.start, self._size, span.start)]
        return [_Coded(i, parameter.extremes()) if has_codes(parameter) else i for i in items]

    def _constants(self, value: Any) -> list[_Item]:
        if value is None:
            return [Boxed(None)]
        values = value if isinstance(value, list) and value else [value]
        if not all(isinstance(each, str | int | float) for each in values):
            raise ValueError(f"{value!r:.80} is not a number, a word or a list of them")
        return [each if isinstance(each, str) else self._constant(each) for each in values]

    def _constant(self, value: float) -> Linear:
        return Linear(np.zeros(self._size), float(value))


def _is_word(token: str) -> bool:
    return (token[0].isalpha() or token[0] == "_") and token.lower() not in _KEYWORDS


def _joined(rules: list[Rule], for_all: bool) -> Rule:
    if not for_all and len(rules) > 1:
        return Rule(alternatives=[rules])
    comparisons = [index for rule in rules for index in rule.comparisons]
    return Rule(comparisons, [each for rule in rules for each in rule.alternatives])


def _number(item: _Item) -> Expression:
    if isinstance(item, Boxed):
        raise ValueError("null can only be compared with a choice that lists it, by ==, != or in")
    if isinstance(item, str | _Coded):
        raise ValueError("a word can only be compared with a choice, by ==, != or in")
    return item


def _paired(left: list[_Item], right: list[_Item]) -> list[tuple[_Item, _Item]]:
    """Item by item. A single value goes with each item of a vector."""
    if len(left) != len(right) and min(len(left), len(right)) > 1:
        raise ValueError(f"these vectors have {len(left)} and {len(right)} items; make them equal")
    return [(left[i % len(left)], right[i % len(right)]) for i in range(max(len(left), len(right)))]


def _indexed(items: list[_Item], index: ast.expr) -> list[_Item]:
    try:
        if not isinstance(index, ast.Slice):
            return [items[ast.literal_eval(index)]]
        written = index.lower, index.upper, index.step
        ends: Any = [each and ast.literal_eval(each) for each in written]
        if part := items[slice(*ends)]:
            return part
    except (IndexError, TypeError, ValueError):
        pass
    raise ValueError(
        f"there is no item [{ast.unparse(index)}]; they run from 0 to {len(items) - 1}"
    )
