"""The table on disk.

`evaluations.jsonl` has the finished blocks in the table's order, so its bytes do not depend on the
workers. `pending.jsonl` has the blocks after those: first each as a whole, and then, as games
finish, lines with just those games and their `places` in the block.
"""

import itertools
from pathlib import Path

import numpy as np

from evo.core.arrays import Bools, Ints
from evo.problem.table import DONE, Games, Table
from evo.storage import format_1
from evo.storage.files import append, write_whole
from evo.storage.lines import LOG, PENDING, LineReader, block_from, fields_of, line


class Log:
    """A folder's table, read as the log is opened. To write, hold the folder's lock."""

    def __init__(self, folder: Path) -> None:
        self.table = Table()
        self._log, self._pending = LineReader(folder / LOG), LineReader(folder / PENDING)
        self._logged = 0  # blocks
        self._saved: dict[Games, Bools] = {}  # which games of each pending block are on the disk
        self.catch_up()

    def catch_up(self) -> None:
        """Enter what other processes have saved. This one must have saved all its blocks."""
        table, old_parts = self.table, []
        for block in self._log.read():
            if self._logged < len(table.blocks):
                _update(table.blocks[self._logged], np.arange(len(block)), block)
            else:
                table.add(block)
            self._logged += 1
            self._pending, self._saved = LineReader(self._pending.path), {}  # it was replaced
        for fields, block in self._pending.read(lambda fields: (fields, block_from(fields))):
            places = np.array(fields.get("places", range(len(block))))
            if "id" not in fields:
                old_parts.append((fields["places"], block))
            elif block.id == len(table) and "places" not in fields:
                self._saved[table.add(block)] = block.status == DONE
            elif block.id < len(table):
                ours = table.locate(block.id)[0]
                if _update(ours, places, block):
                    saved = self._saved.setdefault(ours, np.zeros(len(ours), dtype=bool))
                    saved[places] |= block.status == DONE
        format_1.add_pending(table, old_parts)

    def has_news(self) -> bool:
        """Whether any game has finished since the last save."""
        return any(len(self._unsaved(block)) for block in self.table.blocks[self._logged :])

    def save(self) -> None:
        """Write out the table as it stands. After a crash in here, no saved game is missing."""
        blocks, before, offset = self.table.blocks, self._logged, self._log.offset
        finished = list(itertools.takewhile(lambda block: not block.is_open, blocks[before:]))
        try:
            self._append(self._log, [line(fields_of(block)) for block in finished])
            self._logged += len(finished)
        except BaseException:
            self._logged, self._log.offset = before, offset
            raise
        rest = blocks[self._logged :]
        sizes = {block: len(block) for block in rest}
        if finished or any(sizes.get(block) != len(done) for block, done in self._saved.items()):
            self._replace_pending(rest)
        else:
            self._append(self._pending, list(map(self._news, rest)))
        self._saved = {block: block.status == DONE for block in rest}

    def _replace_pending(self, blocks: list[Games]) -> None:
        self._pending = LineReader(path := self._pending.path)
        if text := b"".join(line(fields_of(block)) for block in blocks):
            write_whole(path, text)
            self._pending.skip(text)
        else:
            path.unlink(missing_ok=True)

    def _news(self, block: Games) -> bytes:
        if block not in self._saved:
            return line(fields_of(block))
        places = self._unsaved(block)
        return line(fields_of(block.take(places)) | {"places": places}) if len(places) else b""

    def _unsaved(self, block: Games) -> Ints:
        saved = self._saved.get(block, np.zeros(len(block), dtype=bool))[: len(block)]
        return np.flatnonzero((block.status == DONE) & ~saved)

    @staticmethod
    def _append(reader: LineReader, lines: list[bytes]) -> None:
        if text := b"".join(lines):
            append(reader.path, text, at=reader.offset)
            reader.skip(text)


def _update(ours: Games, places: Ints, theirs: Games) -> bool:
    """Enter saved games. After a crash, the pending file may have lines that no longer apply."""
    if applies := ours.is_open and places.max() < len(ours):
        ours.fill(places, theirs)
        ours.abandoned = theirs.abandoned
    return applies
