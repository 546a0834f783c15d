import codecs
import json
import math
import tomllib
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from evo import InputError
from evo.datafiles.document import Document
from evo.datafiles.names import Names
from evo.datafiles.nodes import MAX_BYTES, MAX_VALUES, value_at
from evo.datafiles.numbers import respell
from evo.datafiles.patch import differences, patched


def read(kind, text):
    return Document(Path(f"data.{kind}"), text if isinstance(text, bytes) else text.encode())


def put(kind, text, values):
    document = read(kind, text)
    places = {name: Names(document.data).find(name) for name in values}
    changes = {
        keys: new
        for name, at in places.items()
        for keys, new in differences(value_at(document.data, at), values[name], at)
    }
    return patched(document, changes).content


SAMPLES = {
    "json": '// héros 🐉\n{"a" :{"hp":<>, "s": "90 // ,]"},\n\t"z": [1.50, 1e3,], /* 90 */}',
    "toml": "# héros 🐉\n[[u]]\nt = 1979-05-27 07:32:00\ns = '''\nx = ['''\n[a]\nhp  =  <> # 90\n"
    '[[u]]\n"x]=" = [ {y.z = """a""""}, # ]\n 1 ]\n',
    "yaml": "# héros 🐉\n---\nt: |\n  90\na: !unit\n    hp:   &unused !!int <>  # 90\nz: {x: 'y'}",
}


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be")],
)
def test_every_other_byte_stays(kind, newline, mark, encoding):
    def saved(hp):
        return mark + SAMPLES[kind].replace("<>", hp).replace("\n", newline).encode(encoding)

    assert put(kind, saved("90"), {"a.hp": 104}) == saved("104")


@pytest.mark.parametrize(
    ("old", "number", "new"),
    [
        ("0.50", 0.6, "0.60"),
        ("0.5", 0.625, "0.625"),
        ("2.0", 3, "3.0"),
        ("2", 3.0, "3"),
        ("2", 2.5, "2.5"),
        ("1_000", 12000, "12_000"),
        ("+5", 6, "+6"),
        ("+5", -6, "-6"),
        ("0x1F", 42, "0x2A"),
        ("1.5E+3", 2000, "2.0E+3"),
        ("1e-3", 0.002, "2e-3"),
        ("0.1", 1e-5, "0.00001"),
    ],
)
def test_a_number_keeps_its_spelling(old, number, new):
    assert respell(number, old) == new


@pytest.mark.parametrize(
    ("kind", "old", "value", "new"),
    [
        ("yaml", "a: Yes # c", False, "a: No # c"),
        ("yaml", "a: 'x'", "y", "a: 'y'"),
        ("yaml", "a: x", "no", "a: 'no'"),
        ("yaml", "a:\nb: 1", 2, "a: 2\nb: 1"),
        ("yaml", "a: 1", None, "a: null"),
        ("yaml", "a:\n- 1 # c\n- 2\n", [1, 3], "a:\n- 1 # c\n- 3\n"),
        ("yaml", "a:\n- 1\n- 2\n# c\nb: 1", [1], "a: [1]\n# c\nb: 1"),
        ("yaml", "a: # c\n- 1\n- 2\n", {"x": 1}, "a: # c\n  {x: 1}\n"),
        ("yaml", "b: &b 1\na: *b", 2, "b: &b 1\na: 2"),
        ("toml", "a = 'x'", "y", "a = 'y'"),
        ("toml", "a = [1, 2] # c", {"x y": [True]}, 'a = { "x y" = [true] } # c'),
        ("json", '{"a": 1, "b": 1, "b": 2}', True, '{"a": true, "b": 1, "b": 2}'),
    ],
)
def test_choices_of_any_kind(kind, old, value, new):
    assert put(kind, old, {"a": value}).decode() == new


@pytest.mark.parametrize(
    ("kind", "text", "value", "message"),
    [
        ("json", '{"a": {"x": 1, "x": 2}}', 5, "more than once"),
        ("yaml", "a: {x: 1}\na: {x: 2}", 5, "line 2: a.x: .*more than once"),
        ("yaml", "a: {x: &x 1}\nb: *x", 5, "shares this value with b"),
        ("yaml", "a: &a {x: 1}\nb: *a", 5, "shares this value with b.x"),
        ("yaml", "b: &b {x: 1}\na: {<<: *b}", 5, "shares this value with b.x"),
        ("yaml", "a: {x: [&y 1]}\nb: *y", 5, "would break"),
        ("yaml", "a: {x: !!str a}", 5, "would not read back"),
        ("toml", "a.x = 1", None, "TOML has no null"),
        ("toml", "[a.x]\ny = 1", 5, "only an inline table"),
        ("json", '{"a": {"x": 1}, "a.x": 2}', 5, "several values"),
        ("json", '{"a": {"xx": 1}}', 5, "not in the file; did you mean 'xx'"),
    ],
)
def test_refusals(kind, text, value, message):
    with pytest.raises(InputError, match=message):
        put(kind, text, {"a.x": value})


def test_a_merge_does_not_bar_values_of_their_own():
    text = "b: &b {x: 1, y: 1}\na: {<<: *b, x: 2}"
    assert put("yaml", text, {"a.x": 4, "b.x": 3}) == b"b: &b {x: 3, y: 1}\na: {<<: *b, x: 4}"


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("json", "[" * 100_000, "64 levels"),
        ("yaml", "[" * 70 + "]" * 70, "64 levels"),
        ("toml", "a = " + "[" * 100_000, "64 levels"),
        ("json", "[" + "1," * MAX_VALUES + "1]", "200,000 values"),
        (
            "yaml",
            "\n".join(["- &0 [1]", *(f"- &{n + 1} [*{n}, *{n}]" for n in range(40))]),
            "200,000 values",
        ),
        ("yaml", "a: &a [*a]", "no anchor"),
        ("json", '{\n"a": }', "line 2: this is not valid JSON"),
        ("toml", "\na = ", "line 2: this is not valid TOML"),
        ("yaml", "a:\n\tb: 1", "line 2: .*not tabs"),
        ("yaml", b"\na: \xe9", "line 2: .*UTF-8"),
        ("toml", "a =\xa01", r"the line is 'a =\\xa01'"),
        ("json", " ", "empty"),
        ("ini", "a = 1", r"ends in \.json"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_file_that_cannot_be_read(kind, text, message):
    with pytest.raises(InputError, match=message):
        read(kind, text)


def test_a_file_past_the_size_limit(tmp_path):
    (file := tmp_path / "big.json").write_bytes(b" " * MAX_BYTES + b"1")
    with pytest.raises(InputError, match="4,000,000 bytes"):
        Document(file)


def toml_text(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml_text(k)}={toml_text(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", # ]\n".join(map(toml_text, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


WORDS = st.sampled_from(["a", "b", "a.b", "0", "a[0]", "name", "no", "1e3", "<<"]) | st.text(
    "ab.[]0 \"'#=:{,\\\né🐉", max_size=4
)
NUMBERS = st.integers(-(10**6), 10**6) | st.floats(allow_nan=False, allow_infinity=False)


def trees(keys=WORDS, more=()):
    return st.recursive(
        st.one_of(NUMBERS, WORDS, st.booleans(), *more),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
        max_leaves=10,
    )


FORMATS = {
    "json": (lambda data: json.dumps(data, indent=1, ensure_ascii=False), json.loads),
    "toml": (lambda data: f"top = {toml_text(data['top'])}\n", tomllib.loads),
    "yaml": (lambda data: yaml.safe_dump(data, allow_unicode=True), yaml.safe_load),
}


@pytest.mark.parametrize("kind", FORMATS)
@given(st.data())
def test_another_reader_sees_just_the_new_value(kind, drawn):
    dump, load = FORMATS[kind]
    values = trees(more=[] if kind == "toml" else [st.none()])
    text = dump({"top": drawn.draw(st.lists(values, min_size=1, max_size=3))})
    document = read(kind, text)
    keys = drawn.draw(st.sampled_from(list(document.nodes)[1:]))
    value, expected = drawn.draw(values), load(text)
    value_at(expected, keys[:-1])[keys[-1]] = value
    new = patched(document, {keys: value}).text
    start, end = document.nodes[keys].span
    assert new.startswith(text[:start])
    assert new.endswith(text[end:])
    if kind != "yaml" or "e" not in new:  # PyYAML alone takes 1e3 for text
        assert not list(differences(load(new), expected))


@given(trees(keys=WORDS | st.integers(0, 2) | st.sampled_from([None, True, 0.5])))
def test_every_value_has_a_name_that_leads_back_to_it(data):
    document = read("yaml", yaml.safe_dump([data, data], default_style="'"))
    names = Names(document.data)
    for keys in list(document.nodes)[1:]:
        assert names.find(name := names.name(keys)) == keys
        assert not set(name) & set("={}\n")


@given(NUMBERS, st.sampled_from(["1", "0.50", "1_000.0", "+1", "1e3", "1.0E-02", "0xff"]))
def test_spelling_never_changes_a_number(number, old):
    read_back = tomllib.loads(f"a = {respell(number, old)}")["a"]
    assert math.isclose(read_back, number, rel_tol=1e-15)
