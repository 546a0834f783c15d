import sys

import pytest

from game.chess import book
from game.chess.openings import opening
from game.chess.values import read_seat

E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"
D4 = "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq -"
C4 = "rnbqkbnr/pppppppp/8/8/2P5/8/PP1PPPPP/RNBQKBNR b KQkq -"
BOOKS = {
    "a.epd": f'{E4} id "one";\n\n# a comment\n{D4} 0 1\n \n{C4}',
    "a.PGN": '[Event "?"]\n\n\n[Result "*"]\n\n\n1. e4 {best\n\n[%eval 0]} (1. a3) *\n'
    f'[Event "?"]\n1. d4 *\n\n\n[FEN "{C4} 0 1"]\n\n*\n\n',
    "bare.pgn": "1. e4 *\n1.d4\n\n1. c4 1/2-1/2\n",
}


def starts(seeds=30, **values):
    rules = read_seat({"engine": sys.executable, **values}).rules
    return [opening(rules, seed).epd() for seed in range(seeds)]


@pytest.mark.parametrize("name", BOOKS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_the_seed_picks_from_a_book_that_is_scanned_once(tmp_path, name, encoding, newline):
    path = tmp_path / name
    path.write_text(BOOKS[name], encoding, newline=newline)
    scans = book._offsets.cache_info().misses
    assert set(starts(book=path)) == {E4, D4, C4}
    assert starts(book=path) == starts(book=path)
    assert book._offsets.cache_info().misses == scans + 1


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("a.epd", "\n", "holds no openings"),
        ("a.pgn", "some words", "holds no openings"),
        ("a.epd", f"{E4}\nsome words", "opening 2 of"),
        ("a.pgn", "1. e4 e4 *", "opening 1 of .*illegal"),
        ("a.pgn", '[Variant "Atomic"]\n1. e4 *', "standard chess"),
    ],
)
def test_a_bad_book_is_refused(tmp_path, name, text, problem):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=f"^book: .*{problem}"):
        starts(book=tmp_path / name)


def test_a_fen_comes_before_the_book():
    assert set(starts(fen=E4, book="unused.epd")) == {E4}


def test_random_plies_depend_on_the_seed_alone():
    assert starts() == starts()
    assert len(set(starts())) == 30
    assert len(set(starts(fen=E4, random_plies=2))) > 20
