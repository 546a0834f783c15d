"""Digests of files, for telling when a game has changed."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path


def digest(files: Iterable[Path]) -> str:
    """One digest of these files. Asking again is cheap while they stay as they are."""
    whole = hashlib.sha256()
    for file in files:
        status = file.stat()
        stamp = (status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns)
        whole.update(_file_digest(file, stamp))
    return whole.hexdigest()[:16]


@lru_cache(maxsize=4096)
def _file_digest(file: Path, _stamp: tuple[int, ...]) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
