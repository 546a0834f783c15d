"""Books of openings. A file is scanned once for where each begins, and only one is parsed."""

import io
import re
from array import array
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from random import Random

import chess
import chess.pgn

_TAG = re.compile(rb'\[\s*\w+\s+"')
_FIRST_MOVE = re.compile(rb"1\.(?!\.)")
_COMMENT_MARKS = (b"#", b"%", b";")


def from_book(book: str, rng: Random) -> chess.Board:
    """One of the book's openings, each as likely as any other."""
    path = Path(book).expanduser().absolute()
    try:
        stat = path.stat()
        offsets = _offsets(path, (stat.st_mtime_ns, stat.st_size))
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    if len(offsets) < 2:
        raise ValueError(f"{book} holds no openings")
    index = rng.randrange(len(offsets) - 1)
    with path.open("rb") as file:
        file.seek(offsets[index])
        entry = io.BytesIO(file.read(offsets[index + 1] - offsets[index]))
    text = b"\n".join(line for _, line in _lines(entry)).decode(errors="replace")
    try:
        return playable(_from_pgn(text) if _is_pgn(path) else from_fen(text))
    except ValueError as error:
        raise ValueError(f"opening {index + 1} of {book}: {error}") from None


def from_fen(text: str) -> chess.Board:
    """The position of a FEN or an EPD line. An EPD's operations are ignored."""
    fields = text.partition(";")[0].split()
    has_counters = all(field.isdigit() for field in fields[4:6])
    return chess.Board(" ".join(fields[: 6 if has_counters else 4]))


def playable(board: chess.Board) -> chess.Board:
    """`board`, once it is known that a game of standard chess can go on from it."""
    is_standard = type(board) is chess.Board and not board.chess960 and all(board.move_stack)
    if not (is_standard and board.is_valid()):
        raise ValueError(f"{board.fen()} is not a legal position of standard chess")
    if board.is_game_over():
        raise ValueError(f"the game is already over in {board.fen()}")
    return board


def _from_pgn(text: str) -> chess.Board:
    board = chess.pgn.read_game(io.StringIO(text), Visitor=chess.pgn.BoardBuilder)
    if board is None or not (board.move_stack or text.startswith("[")):
        raise ValueError("it is not PGN")
    return board


def _is_pgn(path: Path) -> bool:
    return path.suffix.lower() == ".pgn"


@lru_cache(maxsize=16)
def _offsets(path: Path, version: tuple[int, int]) -> "array[int]":
    """Where each opening starts, and where the file ends. `version` only keys the cache."""
    with path.open("rb") as file:
        lines = _lines(file)
        offsets = array("q", _game_starts(lines) if _is_pgn(path) else (at for at, _ in lines))
        offsets.append(file.tell())
    return offsets


def _game_starts(lines: Iterator[tuple[int, bytes]]) -> Iterator[int]:
    """A game starts at its first tag or, in a file without tags, at its first move."""
    has_tags = after_tag = False
    for offset, line in lines:
        is_tag = bool(_TAG.match(line))
        if (is_tag and not after_tag) or (not has_tags and _FIRST_MOVE.match(line)):
            yield offset
        has_tags, after_tag = has_tags or is_tag, is_tag


def _lines(file: io.BufferedIOBase) -> Iterator[tuple[int, bytes]]:
    """Each line that is neither blank nor a comment, stripped, with its offset."""
    offset = 0
    for raw in file:
        line = raw.removeprefix(BOM_UTF8).strip()
        if line and not line.startswith(_COMMENT_MARKS):
            yield offset, line
        offset += len(raw)
