"""Digests of files, for telling when a game has changed."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from evo.core.errors import RunError


def digest(files: Iterable[Path]) -> str:
    """One digest of these files. Asking again is cheap while they stay as they are."""
    parts = []
    for file in files:
        status = file.stat()
        stamp = (status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns)
        parts.append(_file_digest(file, stamp))
    return _joined(parts)


def content_digest(content: bytes) -> str:
    """What `digest` would give for one file with this content."""
    return _joined([hashlib.sha256(content).digest()])


def changed_files(folder: Path, digests: Mapping[str, str]) -> list[str]:
    """The names of the files that no longer have these digests."""
    files = {name: folder / name for name in digests}
    return [name for name, f in files.items() if not f.is_file() or digest([f]) != digests[name]]


def check_unchanged(folder: Path, digests: Mapping[str, str]) -> None:
    for name in changed_files(folder, digests):
        raise RunError(
            f"{name} was changed during the run, which stops rather than mix two games; "
            "a resume checks whether the log still fits"
        )


def _joined(parts: list[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


@lru_cache(maxsize=4096)
def _file_digest(file: Path, _stamp: tuple[int, ...]) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
