"""Files that a crash cannot leave half written, and folders that have one writer."""

import csv
import io
import itertools
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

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


def rewrite(path: Path, content: bytes) -> None:
    """As `write_whole`, for a user's own file: its mode and owner stay, and so do links to it."""
    target = path.resolve()
    status = target.stat()
    if not (status.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise InputError(f"{path}: the file is read-only; make it writable")
    handle, name = tempfile.mkstemp(_UNFINISHED, ".", target.parent)
    draft = Path(name)
    try:
        with open(handle, "wb") as file:  # noqa: PTH123
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if hasattr(os, "chown"):
            for owner in ((-1, status.st_gid), (status.st_uid, -1)):
                with suppress(OSError):  # only root may give a file away
                    os.chown(draft, *owner)
        shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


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


def append(path: Path, lines: bytes, at: int) -> None:
    """Add to a file whose whole lines end at byte `at`. What a crash tore after that is cut off."""
    with path.open("ab") as file:
        file.truncate(at)
        file.write(lines)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def locked(folder: Path, wait: float = 0.0) -> Iterator[None]:
    """Be the folder's only writer, after at most `wait` seconds. A process that dies lets go."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / LOCK, timeout=wait)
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
def new_folder(out: Path | None, name: Path, wait: float = 0.0) -> Iterator[Path]:
    """An empty folder, locked: `out`, or else a new one that is called `name` and the time.

    If the block fails before it has written there, the folder is removed again.
    A caller that can `wait` for the lock may find that another process has filled the folder.
    """
    existed, had_parent = out and out.exists(), (out or name).parent.exists()
    try:
        folder = (out or _unused(name)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{out or name}: no folder can be made here: {error.strerror}") from None
    if not (folder / LOCK).exists():
        _require_empty(folder)
    with locked(folder, wait):
        if not wait:
            _require_empty(folder)
        try:
            yield folder
        except Exception:
            if not existed and _is_empty(folder):
                shutil.rmtree(folder, ignore_errors=True)
                if not had_parent:
                    with suppress(OSError):
                        folder.parent.rmdir()
            raise


def _unused(name: Path) -> Path:
    stem = re.sub(r"[^\w.-]+", "-", name.name).strip("-.") + time.strftime("-%Y%m%d-%H%M%S")
    name.parent.mkdir(exist_ok=True)
    for number in itertools.count(1):
        folder = name.parent / (stem if number == 1 else f"{stem}-{number}")
        try:
            folder.mkdir()
            break
        except FileExistsError:
            continue
    return folder


def _is_empty(folder: Path) -> bool:
    return all(file.name == LOCK or file.suffix == _UNFINISHED for file in folder.iterdir())


def _require_empty(folder: Path) -> None:
    if not _is_empty(folder):
        raise InputError(
            f"{folder} is not empty, and a run is never overwritten; "
            "choose another --out, or continue the run there with --resume"
        )
