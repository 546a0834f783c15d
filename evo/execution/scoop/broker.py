"""The broker's process: `python -m evo.execution.scoop.broker SOCKET`. It ends with its stdin."""

import os
import resource
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path

from evo.execution.scoop import internals


def main(socket: Path) -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    with suppress(ValueError):  # each worker has up to two connections
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    threading.Thread(target=_end_with_origin, args=(socket.parent,), daemon=True).start()
    internals.run_broker(f"ipc://{socket}")


def _end_with_origin(folder: Path) -> None:
    os.read(0, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
