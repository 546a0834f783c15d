import pytest
from hypothesis import given
from hypothesis import strategies as st

from evo.config import yaml_text
from evo.core.errors import InputError


def read(text):
    return yaml_text.parse(text, "c.yaml")[0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1e-3", 0.001),
        ("1E3", 1000.0),
        (".5", 0.5),
        ("010", 10),
        ("10_000", 10_000),
        ("1:30", "1:30"),
        ("on", "on"),
        ("off", "off"),
        ("no", "no"),
        ("TRUE", True),
        ("2027-01-02", "2027-01-02"),
        ("3\t", 3),
        ("", None),
    ],
)
def test_scalars_are_read_as_typed(typed, meant):
    value = read(f"a: {typed}\n")["a"]
    assert (value, type(value)) == (meant, type(meant))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "  \n\n"])
def test_saved_forms_read_alike(encoding, newline):
    text = newline.join(["# é", "a:", "  b: héros", "c: 2", ""])
    assert read(text.encode(encoding)) == {"a": {"b": "héros"}, "c": 2}


def test_anchors_and_merges_work():
    assert read("a: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}")["d"] == {"b": 1, "c": 3}


BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{i}: &a{i} [{f'*a{i - 1}, ' * 9}]\n" for i in range(1, 30))
CHAIN = "a0: &a0 [1]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}]\n" for i in range(1, 2000))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", "line 3: 'a' is already given on line 1"),
        ("a:\n\tb: 1", "line 2.*not tabs"),
        ("a: [1, 2\nb: 3", "starts on line 1"),
        ("a: " + "[" * 100, "limit of 32 levels"),
        ("a: " + "[" * 100_000, "limit of 32 levels|nesting depth"),
        (BOMB, "limit of 100,000 values"),
        (CHAIN, "32 levels"),
        ("a: {b: 1,5}", "'5' has no value"),
        ("a: {b:1}", "space after each colon"),
        ("a: &a [*a]", "refers to something that holds it"),
        ("#" * 1_000_001, "limit of 1,000,000 bytes"),
        ("a: héros".encode("cp1252"), "save the file as UTF-8"),
        ("a: !!python/object/apply:os.getpid []", "line 1"),
    ],
    ids=range(13),
)
def test_bad_yaml_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


WORDS = st.text(st.characters(codec="utf-8")) | st.sampled_from(["1e-3", "on", "010", "NULL", "<<"])
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | WORDS,
    lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner),
    max_leaves=10,
)


@given(DATA)
def test_what_is_dumped_reads_back(value):
    assert repr(read(yaml_text.dump(value).encode())) == repr(value)
