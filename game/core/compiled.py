"""The `@kernel` decorator: the one way in which a game's rules become machine code.

It is `numba.njit(cache=True, nogil=True)`, with two differences. numba is imported at the first
call, so checking a game's values is quick. And the cache folder is named after all the sources,
because numba itself does not notice when a callee or a constant in another file changes.
"""

import functools
import hashlib
import os
import pickle
import shutil
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

GAMES = Path(__file__).parents[1]
OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "forceinline": True,
    # No public option turns reference counting off, and it slows Treasure Hunt 20 times.
    "_nrt": False,
}
# A kernel inside another needs no wrappers for Python or C, which take seconds to compile.
NO_WRAPPERS: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
LOCK_SECONDS = 60  # The longest wait for another process that is compiling the same kernel.
_first_call = threading.Lock()


def kernel(function: Function) -> Function:
    """Make `function` compiled code, which Python and other kernels can call.

    From Python it takes, by position, numbers, arrays and tuples of these. It cannot allocate or
    return an array: the caller passes arrays in. Division by zero is not caught, nor is a bad
    index unless NUMBA_BOUNDSCHECK=1.
    """
    return cast(Function, Kernel(function))


class Kernel:
    """A function that is compiled when first needed, so that defining it costs nothing."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        # Read at import: by the first call, the files may no longer be what Python is running.
        self.sources = _sources_digest(Path(function.__code__.co_filename).parent)
        self._compiled: Any = None
        functools.update_wrapper(self, function)

    def __call__(self, *arguments: Any) -> Any:
        if self._compiled is None:
            with _first_call:
                self._compiled = self._compiled or self._load(arguments)
        return self._compiled(*arguments)

    @functools.cached_property
    def _numba_type_(self) -> Any:
        """What numba sees inside another kernel. This code is cached as a part of its caller."""
        import numba

        # Kept here, because the type holds only a weak reference to it.
        self._callee: Any = numba.njit(**OPTIONS, **NO_WRAPPERS)(self.function)
        return self._callee._numba_type_

    def _load(self, arguments: tuple[Any, ...]) -> Any:
        """The compiled function: from the cache, or else compiled now and cached if possible."""
        import filelock
        import numba

        uncached, folder = numba.njit(**OPTIONS)(self.function), self._cache_folder()
        if not any(folder.glob("*/*.nbc")):
            _announce(self.function.__module__.removeprefix("game.").split(".")[0])
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Processes that save at the same moment can give two entries the same file name.
            with filelock.FileLock(folder / "lock", timeout=LOCK_SECONDS):
                cached = _cached_in(folder, self.function)
                cached.compile(tuple(map(numba.typeof, arguments)))
                return cached
        except (EOFError, pickle.UnpicklingError):  # A damaged file. The next run replaces it.
            shutil.rmtree(folder, ignore_errors=True)
        except (OSError, RuntimeError):  # With nowhere to keep it, each process compiles its own.
            pass
        return uncached

    def _cache_folder(self) -> Path:
        """A name that changes with all that the code depends on."""
        import numba

        settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
        key = self.sources, self.function.__code__.co_filename, settings, numba.__version__
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
        return platformdirs.user_cache_path("evotune") / f"{self.function.__name__}-{digest}"


def _cached_in(folder: Path, function: Callable[..., Any]) -> Any:
    """`function` with its cache in `folder`. numba reads the setting only while it decorates."""
    import numba

    config: Any = numba.config
    previous, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        cached: Any = numba.njit(cache=True, **OPTIONS)(function)
    finally:
        config.CACHE_DIR = previous
    if not Path(cached.stats.cache_path).is_relative_to(folder):
        raise OSError(f"numba would not use {folder}, and a cache elsewhere could go stale")
    return cached


@functools.cache
def _sources_digest(folder: Path) -> bytes:
    """A hash of the code that a kernel in `folder` may use: that folder's, and all the games'."""
    sources = sorted(filter(Path.is_file, {*GAMES.rglob("*.py"), *folder.glob("*.py")}))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).digest()


@functools.cache
def _announce(game: str) -> None:
    print(f"Compiling {game}; later runs will start at once.", file=sys.stderr)
