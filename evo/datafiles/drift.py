"""Where a game's files have drifted from a config's defaults, or from what a run tested."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from evo.adapters.digests import changed_files, content_digest
from evo.config import Config
from evo.core.errors import InputError
from evo.datafiles.document import Document
from evo.datafiles.names import Names
from evo.datafiles.nodes import Keys, value_at
from evo.datafiles.patch import differences, patched
from evo.storage import Run


def stale_defaults(config: Config) -> Iterator[str]:
    """A note for each data file under `files` that has all the parameters, but other values."""
    defaults = config.defaults
    for file in config.files if defaults else []:
        with suppress(InputError):  # it is not the file that the parameters come from
            data = Document(config.folder / file).data
            names = Names(data)
            held = {name: value_at(data, names.find(name)) for name in defaults}
            if other := [n for n in held if any(differences(held[n], defaults[n]))]:
                first, more = other[0], len(other) - 1
                yield (
                    f"Note: {file} has {first} = {held[first]}, but the config's default is "
                    f"{defaults[first]}{f', and {more} more differ' * bool(more)}. "
                    "The config's defaults are played as your values. To start from the file's "
                    "values, change the defaults."
                )


def changed_since(run: Run, document: Document, undone: Mapping[Keys, Any]) -> list[str]:
    """The game's files that the run did not test. In `document`, changes to `undone` do not count.

    Args:
        undone: the changes that would put the tuned values back to their defaults.
    """
    folder, revision = run.config.folder, run.info.get("revision", {})
    digests = {name: then for name, then in revision.items() if (folder / name).is_file()}
    digests.pop("game", None)  # that entry is the game's name
    changed = changed_files(folder, digests)
    for name in changed.copy():
        with suppress(InputError):
            # An export may have added decimals, so 0.8125 may once have been 0.7500 or 0.75.
            befores = (patched(document, undone, pad=pad).content for pad in (True, False))
            is_it = (folder / name).samefile(document.path)
            if is_it and digests[name] in map(content_digest, befores):
                changed.remove(name)
    return changed
