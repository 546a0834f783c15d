"""YAML as users expect it: 1.2 scalars, no repeated keys, and limits on size and depth."""

import re
from typing import Any

import yaml
from yaml.composer import Composer
from yaml.constructor import SafeConstructor
from yaml.cyaml import CParser  # type: ignore[attr-defined]
from yaml.resolver import BaseResolver

from evo.core.errors import InputError

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_VALUES = 100_000

Key = tuple[str | int, ...]
"""Where a value sits: mapping keys and list positions, from the top down."""

_TAG = "tag:yaml.org,2002:"
_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_SCALARS = {
    "null": r"~|null|",
    "bool": r"true|false",
    "int": rf"[-+]?{_DIGITS}",
    "float": rf"[-+]?(?:(?:{_DIGITS}\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|\.inf)|\.nan",
    "merge": r"<<",
}
_HINTS = {
    "any token": "indent with spaces, not tabs, and quote text that starts with a symbol",
    "tab character": "indent with spaces, not tabs",
    "mapping values": "check the indentation, and that a plain space follows each colon above",
    "expected ','": "close each bracket, and quote text that holds brackets or braces",
}


class _Loader(Composer, CParser, SafeConstructor, BaseResolver):
    """libyaml's parser under PyYAML's composer, which is where nodes can be counted."""

    def __init__(self, text: bytes | str, at: Key) -> None:
        CParser.__init__(self, text)
        Composer.__init__(self)
        SafeConstructor.__init__(self)
        BaseResolver.__init__(self)
        self.lines: dict[Key, int] = {}
        self._at = at
        self._path: list[Any] = []
        self._sizes: dict[int, tuple[int, int]] = {}  # by node: values and depth, aliases expanded
        self._values = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        event: Any = self.peek_event()
        mark = event.start_mark
        is_alias = self.check_event(yaml.AliasEvent)
        self._path.append(index.value if isinstance(index, yaml.ScalarNode) else index)
        if len(self._path) > MAX_DEPTH:
            raise _problem(mark, f"this is nested deeper than the limit of {MAX_DEPTH} levels")
        if index is not None:
            self.lines[tuple(self._path[1:])] = getattr(index, "start_mark", mark).line + 1
        before = self._values
        node: Any = super().compose_node(parent, index)
        if not is_alias:
            self._values += 1
            self._sizes[id(node)] = (self._values - before, self._depth(node))
        elif id(node) in self._sizes:
            self._values += self._sizes[id(node)][0]
        else:
            raise _problem(mark, "this alias refers to something that holds it; remove it")
        if self._values > MAX_VALUES or self._sizes[id(node)][1] > MAX_DEPTH:
            limits = f"{MAX_VALUES:,} values and {MAX_DEPTH} levels"
            raise _problem(mark, f"with aliases written out, this is past the limit of {limits}")
        if isinstance(node, yaml.ScalarNode) and self._is_argument():
            node = yaml.ScalarNode(_TAG + "str", node.value, mark, mark)
            self._sizes[id(node)] = (1, 1)
        self._path.pop()
        if isinstance(node, yaml.MappingNode):
            _check_keys(node)
        return node

    def _is_argument(self) -> bool:
        """A program's arguments are text as typed: 1.10 and 007 are not numbers to be tidied."""
        path = [*self._at, *self._path[1:]]
        return len(path) == 3 and [str(key).lower() for key in path[:2]] == ["game", "command"]

    def _depth(self, node: Any) -> int:
        if isinstance(node, yaml.ScalarNode):
            return 1
        inner = [pair[1] for pair in node.value] if node.id == "mapping" else node.value
        return 1 + max((self._sizes[id(child)][1] for child in inner), default=0)


class _Dumper(yaml.CSafeDumper):
    """Quotes whatever either YAML 1.1 or our loader would not read back as text."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


for _kind, _pattern in _SCALARS.items():
    for _class in (_Loader, _Dumper):
        _class.add_implicit_resolver(_TAG + _kind, re.compile(rf"(?:{_pattern})\Z", re.I), None)
_Loader.add_constructor(_TAG + "int", lambda _, node: int(node.value))  # 010 is ten


def _problem(mark: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=mark)


def _check_keys(mapping: yaml.MappingNode) -> None:
    """Keys are names: each is read as the text that was typed, and stands once."""
    seen: dict[str, int] = {}
    for key, value in mapping.value:
        if not isinstance(key, yaml.ScalarNode):
            raise _problem(key.start_mark, "a key must be a name; put any {braces} in quotes")
        if mapping.flow_style and value.value == "" and not value.style:  # as in {a: 1,5} or {a:1}
            hint = (
                "put a space after each colon, no comma in a number, and {placeholders} in quotes"
            )
            raise _problem(key.start_mark, f"'{key.value}' has no value; {hint}")
        if key.value in seen:
            problem = f"'{key.value}' is already given on line {seen[key.value]}; remove one"
            raise _problem(key.start_mark, problem)
        seen[key.value] = key.start_mark.line + 1
        if key.tag != _TAG + "merge":
            key.tag = _TAG + "str"


def parse(text: bytes | str, origin: str, at: Key = ()) -> tuple[Any, dict[Key, int]]:
    """The value that `text` holds, and the line of each key.

    `origin` names it in errors, and `at` is where in a config it belongs.
    """
    if len(text) > MAX_BYTES:
        raise InputError(f"{origin}: larger than the limit of {MAX_BYTES:,} bytes")
    loader = _Loader(text, at)
    try:
        return loader.get_single_data(), loader.lines
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        within = ""
        if error.context and error.context_mark:
            within = f" ({error.context} that starts on line {error.context_mark.line + 1})"
        hint = next((f"; {hint}" for sign, hint in _HINTS.items() if sign in str(error)), "")
        raise InputError(f"{origin}, line {line}: {error.problem}{within}{hint}") from None
    except yaml.reader.ReaderError as error:
        problem = f"{error.reason} at byte {error.position}"
        raise InputError(f"{origin}: {problem}; save the file as UTF-8 text") from None
    except (ValueError, KeyError) as error:
        raise InputError(f"{origin}: a value cannot be read: {error}") from None


def dump(value: Any) -> str:
    """YAML that `parse` reads back as `value`."""
    return yaml.dump(
        value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None
    )


def inline(value: Any) -> str:
    """`value` on one line, as it may stand inside brackets."""
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": MAX_BYTES}
    return yaml.dump([value], Dumper=_Dumper, default_flow_style=True, **options).strip()[1:-1]
