"""A copy of the config's folder for each worker, for games that use fixed file names."""

import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from evo.adapters.helpers import is_run_folder
from evo.core.errors import InputError

MOST_BYTES, MOST_FILES = 2 * 2**30, 100_000


def check_size(folder: Path) -> None:
    size = 0
    for count, file in enumerate(files_in(folder)):
        size += file.lstat().st_size
        if size > MOST_BYTES or count >= MOST_FILES:
            raise InputError(
                f"{folder} is too large to copy for each worker (the limit is {MOST_BYTES >> 30} "
                f"GiB or {MOST_FILES:,} files); set `folder` to a smaller one, and put links to "
                "large files in it"
            )


def copy_into(scratch: Path, folder: Path, others: Iterable[str]) -> Path:
    """Copy `folder`, and the files that are named from it by paths that lead out. Give its copy."""

    def place(path: Path) -> Path:
        path = Path(os.path.normpath(path))
        return scratch / "files" / path.relative_to(path.anchor)

    place(folder).mkdir(parents=True)
    outside = [folder / name for name in others if name.startswith(os.pardir)]
    for file in [*files_in(folder), *outside]:
        place(file).parent.mkdir(parents=True, exist_ok=True)
        if file.is_symlink():
            place(file).symlink_to(file.resolve())
        elif file.is_dir():
            place(file).mkdir(exist_ok=True)
        elif file.is_file():
            shutil.copy2(file, place(file))
    return place(folder)


def files_in(folder: Path) -> Iterator[Path]:
    """Everything in it but run folders, Git's folder and the contents of virtual environments."""
    for path in folder.iterdir():
        if path.name == ".git" or is_run_folder(path):
            continue
        yield path
        if path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            yield from files_in(path)
