import codecs
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evo import InputError
from evo.datafiles.document import Document
from evo.datafiles.patch import patched
from evo.datafiles.picking import pick
from evo.problem.parameters import parse_parameter

CLEAN = "Foo[0][1], int, 12, -5, 20, 2, 0.002\nLMR (v1.2) #2, float, 0.75, 0.25, 1.5, 0.1, 0.001\n"
PARAMETERS = {
    "Foo[0][1]": {"type": "int", "low": -5, "high": 20, "default": 12},
    "LMR (v1.2) #2": {"type": "float", "low": 0.25, "high": 1.5, "default": 0.75},
}


def read(text, name="tune.txt"):
    return Document(Path(name), text if isinstance(text, bytes) else text.encode())


@pytest.mark.parametrize("name", ["tune.txt", "TUNE.CSV", "spsa", "engine-1.2"])
def test_types_and_ranges_are_the_files(name):
    assert repr(pick(read(CLEAN, name)).parameters) == repr(PARAMETERS)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(" int,", "").replace(" float,", "").replace(", ", ","),
        CLEAN.replace("12, -5, 20", "12.0, -5.0, 2E1").replace("0.001", "1e-3"),
        CLEAN.replace("int", "INT").replace("0.75", "+.75"),
        CLEAN.replace("\n", ",,\r\n\r\n,,,\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " # a; b; c; d; e; f\n  // Old, int, 1, 0, 2, 1, 0.002\n"),
        CLEAN.replace(", ", ";"),
        CLEAN.replace(", ", "\t"),
        CLEAN.replace(", ", "\xa0,\t\t"),
        "".join('"' + line.replace(", ", '","') + '"\n' for line in CLEAN.splitlines()),
        "Engine 17 by us, and others\nName, Type, Default, Min, Max, C_end, R_end\n" + CLEAN,
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
    ],
    ids=range(13),
)
def test_a_file_as_people_save_it(text):
    picked = pick(read(text))
    assert repr(picked.parameters) == repr(PARAMETERS)
    assert [(d.c_end, d.r_end) for d in picked.declared.values()] == [(2, 0.002), (0.1, 0.001)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("A, int, 1, 0, 2, 0.002", "7 fields.*found 6"),
        ("A,0,5,0,2,1,0.002", "no comma in a name or a number"),
        ("A;0,5;0;2;1;0,002", "value should be a number"),
        ("A int 1 0 2 1 0.002", "commas between"),
        ("A, 12", "found 2"),
        ("A, bool, 1, 0, 2, 1, 0.002", "int or float"),
        ("A, int, , 0, 2, 1, 0.002", "value should be a number"),
        ("A,1,0,nan,1,0.002", "max should be a number"),
        ("A,1,0,1e999,1,0.002", "past the limit"),
        ("A,1,2,0,1,0.002", "min is above max"),
        ("A,3,0,2,1,0.002", "outside the line's range, 0 to 2"),
        ("A, int, 0.5, 0.2, 0.8, 1, 0.002", "no whole number"),
        ("A, float, 1, 0, 2, 0, 0.002", "c_end must be above 0"),
        (",1,0,2,1,0.002", "name is empty"),
        ("name,min,max,value,c_end,r_end", "should be name, value, min"),
        ("A,int,#N/A,0,2,1,0.002", "value should be a number"),
        ('A",1,0,2,1,0.002', "quote"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_bad_line_is_named_even_if_it_is_the_first(line, message, newline):
    with pytest.raises(InputError, match=f"line 2: .*{message}.*the line is '{line}'"):
        read(f"\n{line}\n{CLEAN}".replace("\n", newline))


def test_repeated_names_and_stray_text_are_refused():
    with pytest.raises(InputError, match=r"line 3: .* already given on line 1"):
        read(CLEAN * 2)
    with pytest.raises(InputError, match=r"line 3: .*start a comment with #"):
        read(CLEAN + "more to come")


def test_no_line_is_left_out_by_its_name_and_ints_are_whole():
    document = read("HistIndex, int, 010, 0, 20, 0, 1\nB[0], int, 2.6, 0.5, 2.9, 1, 1")
    picked = pick(document)
    assert document.data == {"HistIndex": 10, "B[0]": 2}
    assert picked.parameters["B[0]"] == {"type": "int", "low": 1, "high": 2, "default": 2}
    assert picked.declared["HistIndex"].c_end == 0.5
    assert list(pick(document, skip=["B"]).declared) == ["HistIndex"]


@pytest.mark.parametrize(
    ("value", "message"), [(21, "outside"), (12.5, "not read back"), ("a", "holds a number")]
)
def test_a_value_that_the_line_cannot_hold_is_refused(value, message):
    with pytest.raises(InputError, match=message):
        patched(read(CLEAN), {("Foo[0][1]",): value})


NAMES = st.from_regex(r"[A-Za-zé][\w .()\[\]#/-]{0,8}\w", fullmatch=True).filter(str.isprintable)
WHOLE = st.integers(-99, 99)


@given(
    rows=st.dictionaries(NAMES, st.tuples(WHOLE, WHOLE), min_size=1, max_size=4),
    kind=st.sampled_from([[], ["int"], ["Float"]]),
    style=st.sampled_from(["{}", "{}.0", "{}.00", '" {}"']),
    separator=st.sampled_from([",", ", ", "  ,\t", ";", "\t"]),
    end=st.sampled_from(["\n", "\r\n", "\r", ",\n\n", " # 1, 2\n"]),
)
def test_only_the_value_fields_change(rows, kind, style, separator, end):
    def saved(side):
        lines = [
            separator.join([name, *kind, style.format(pair[side]), "-99", "99", "5", "2e-3"])
            for name, pair in rows.items()
        ]
        return codecs.BOM_UTF8 + end.replace(",", separator).join([*lines, ""]).encode()

    changes = {(name,): new for name, (_, new) in rows.items()}
    assert patched(read(saved(0)), changes).content == saved(1)


PIECES = ["A", "int", "float", "0", "1", "1.5", "-2", "1e-300", "", '"', "#", "min", "\n", ";"]


@given(st.text() | st.lists(st.sampled_from(PIECES), min_size=5, max_size=8).map(",".join))
def test_any_text_gives_valid_parameters_or_a_message(text):
    with suppress(InputError):
        for parameter in pick(read(CLEAN + text)).parameters.values():
            assert parse_parameter(parameter).has_default
