"""Files that a crash cannot leave half written, and folders that have one writer."""

import csv
import io
import itertools
import mmap
import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from evo.core.errors import InputError

LOCK = ".lock"
_UNFINISHED = ".unfinished"


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step: a reader sees the old content or the new."""
    draft = path.with_name(f".{path.name}{_UNFINISHED}")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def json_text(value: Any) -> bytes:
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    return orjson.dumps(value, option=options)


def read_json(path: Path) -> Any:
    try:
        return orjson.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path}: this file is damaged ({error}); restore it") from None


def csv_text(rows: Iterable[Sequence[Any]]) -> bytes:
    """CSV in which no text can be taken for a formula by a spreadsheet."""

    def cell(value: Any) -> Any:
        risky = isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value)
        return f"'{value}" if risky else "" if value != value else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(cell, row) for row in rows)
    content = text.getvalue()
    return content.encode("utf-8" if content.isascii() else "utf-8-sig")  # Excel needs the BOM


def open_log(path: Path) -> BinaryIO:
    """Open a file of lines for appending, after cutting off a torn last line."""
    log = path.open("a+b")
    if os.fstat(log.fileno()).st_size:
        with mmap.mmap(log.fileno(), 0, access=mmap.ACCESS_READ) as content:
            whole = content.rfind(b"\n") + 1
        log.truncate(whole)
    return log


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. The system lifts the lock when a process dies."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / LOCK, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{folder}: another process is writing here; let it end first") from None
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}; copy it to where you can write") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def new_folder(out: Path | None, stem: Path) -> Iterator[Path]:
    """An empty folder, locked: `out`, or else a new one named by `stem` and the time."""
    try:
        folder = (out or _unused(stem.parent, stem.name)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{out or stem}: no folder can be made here: {error.strerror}") from None
    _require_empty(folder)
    with locked(folder):
        _require_empty(folder)
        yield folder


def _unused(parent: Path, name: str) -> Path:
    stem = re.sub(r"[^\w.-]+", "-", name).strip("-.") + time.strftime("-%Y%m%d-%H%M%S")
    parent.mkdir(exist_ok=True)
    for number in itertools.count(1):
        folder = parent / (stem if number == 1 else f"{stem}-{number}")
        try:
            folder.mkdir()
            break
        except FileExistsError:
            continue
    return folder


def _require_empty(folder: Path) -> None:
    if any(file.name != LOCK and file.suffix != _UNFINISHED for file in folder.iterdir()):
        raise InputError(
            f"{folder} is not empty, and a run is never overwritten; "
            "choose another --out, or continue the run there with --resume"
        )
