"""YAML, with the values that PyYAML would give the game. `1e-3` is a number too."""

import re
from typing import Any

import yaml
from yaml.constructor import SafeConstructor
from yaml.cyaml import CParser  # type: ignore[attr-defined]
from yaml.resolver import Resolver

from evo.datafiles.nodes import Node, Unreadable, check_limits, mapping_of

_TAG = "tag:yaml.org,2002:"
_SCALARS = {_TAG + kind for kind in ("null", "bool", "int", "float", "str", "timestamp")}
_EXPONENT = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)[eE][-+]?[0-9]+\Z")
_ANCHOR_AND_TAG = re.compile(r"(?:[&!][^\s,\]}]*(?:\s+(?:#.*\s+)*)?)*")
_COLON = re.compile(r"(\s*:)\s*")
_BOOLS = [("true", "false"), ("yes", "no"), ("on", "off")]
_MERGE = object()


class _Dumper(yaml.SafeDumper):
    """Quotes whatever `read` would not take for text."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


class _Reader(CParser, SafeConstructor, Resolver):
    """Makes nodes of libyaml's events. A tag of the game's own is passed over."""

    def __init__(self, text: str) -> None:
        CParser.__init__(self, text)
        SafeConstructor.__init__(self)
        Resolver.__init__(self)
        self._text, self._count = text, 0
        self._anchors: dict[str, Node] = {}

    def documents(self) -> list[Node]:
        nodes = []
        while self.check_event():
            if isinstance(self.get_event(), yaml.DocumentStartEvent):
                nodes.append(self._node(0))
        return [node for node in nodes if node.content is not None]

    def _node(self, depth: int) -> Node:
        self._count += 1
        check_limits(self._count // 2, depth)  # up to half of the nodes are keys
        event: Any = self.get_event()
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            if not (anchor := self._anchors.get(str(event.anchor))):
                raise self._error(f"*{event.anchor} has no anchor that ends before it", start)
            return Node(anchor.content, (start, end), anchor=anchor)
        if found := _ANCHOR_AND_TAG.match(self._text, start, end):
            start = found.end()
        if isinstance(event, yaml.ScalarEvent):
            end = start + len(self._text[start:end].rstrip("\r\n\t "))
            node = Node(self._scalar(event), (start, end), lead=" " * (start == end))
        else:
            node = self._collection(event, start, depth)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _scalar(self, event: Any) -> Any:
        tag = event.tag
        if tag not in _SCALARS:
            is_plain = not event.style and tag != "!"
            tag = self.resolve(yaml.ScalarNode, event.value, (is_plain, False))
        try:
            construct = self.yaml_constructors[tag if tag in _SCALARS else _TAG + "str"]
            return construct(self, yaml.ScalarNode(tag, event.value))
        except (ValueError, LookupError, AttributeError):
            problem = f"{event.value!r:.40} is not a valid {tag.removeprefix(_TAG)}"
            raise self._error(problem, event.start_mark.index) from None

    def _collection(self, event: Any, start: int, depth: int) -> Node:
        inner: list[Any] = []
        while not self.check_event(yaml.SequenceEndEvent, yaml.MappingEndEvent):
            inner.append(self._node(depth + 1))
        closing: Any = self.get_event()
        end = closing.end_mark.index if event.flow_style else inner[-1].span[1]
        node = Node(inner, (start, end), lead="" if event.flow_style else "  ")
        if isinstance(event, yaml.MappingStartEvent):
            node.content = self._mapping(list(zip(inner[::2], inner[1::2], strict=True)))
        return node

    def _mapping(self, pairs: list[tuple[Node, Node]]) -> dict[Any, Node]:
        own, merged = [], {}
        for key, node in pairs:
            assert key.span
            assert node.span
            if node.lead and (colon := _COLON.fullmatch(self._text, key.span[1], node.span[0])):
                node.span, node.lead = (colon.end(1), node.span[1]), " "
            if (name := self._key(key.content, self._text[slice(*key.span)])) is not _MERGE:
                own.append((name, node))
                continue
            for source in reversed(node.content) if isinstance(node.content, list) else [node]:
                if not isinstance(source.content, dict):
                    raise self._error("<< needs a mapping, or a list of mappings", key.span[0])
                self._count += len(source.content)
                check_limits(self._count // 2, 0)
                merged.update(source.content)
        return merged | mapping_of(own)

    def _error(self, problem: str, position: int) -> Unreadable:
        return Unreadable(problem, self._text.count("\n", 0, position) + 1)

    @staticmethod
    def _key(content: Any, written: str) -> Any:
        """A key such as `on`, `1e3` or `[1, 2]` is the text that was typed."""
        is_word = isinstance(content, bool) and written.lower() not in _BOOLS[0]
        if is_word or _EXPONENT.match(written) or isinstance(content, list | dict):
            return written
        return _MERGE if written == "<<" else content


for _class in (_Reader, _Dumper):
    _class.add_implicit_resolver(_TAG + "float", _EXPONENT, list("-+.0123456789"))


def read(text: str) -> Node:
    """A file of several documents is a list of them."""
    try:
        documents = _Reader(text).documents()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        hint = "; indent with spaces, not tabs" if re.search(r"(?m)^ *\t", text) else ""
        raise Unreadable(f"this is not valid YAML: {error.problem}{hint}", line) from None
    except yaml.reader.ReaderError as error:
        raise Unreadable(f"{error.reason} (byte {error.position})") from None
    return documents[0] if len(documents) == 1 else Node(documents)


def spell(value: Any, old: str) -> str:
    """`value` on one line, to take the place of the text `old`."""
    pair = next((words for words in _BOOLS if old.lower() in words), None)
    if isinstance(value, bool) and pair:
        word = pair[not value]
        return word.upper() if old.isupper() else word.title() if old.istitle() else word
    style = old[0] if isinstance(value, str) and old.startswith(("'", '"')) else None
    text = _in_brackets(value, style)
    return (text if text.isprintable() else _in_brackets(value, '"'))[1:-1]


def _in_brackets(value: Any, style: str | None) -> str:
    """As the item of a list, since what is safe there is safe anywhere."""
    options: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": float("inf")}
    text = yaml.dump(
        [value], None, _Dumper, default_style=style, default_flow_style=True, **options
    )
    return text.rstrip("\n")
