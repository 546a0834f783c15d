"""The panel's runs. Each is the command line in a child process, so it stops and resumes alike."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from evo.config import yaml_text
from evo.core.errors import InputError
from evo.panel.draft import Draft
from evo.storage.files import new_folder
from evo.storage.run import CONFIG

STOP_TIMEOUT = 10.0  # seconds that a run is given to stop by itself
REPLAY_TIMEOUT = 300.0
_OUTPUT_SHOWN = 3000  # bytes


class Launcher:
    """Starts one run at a time, under `runs/` in the panel's folder.

    Attributes:
        current: the folder of the run that was started last.
    """

    def __init__(self, folder: Path, workers: int | None = None) -> None:
        self.folder = folder
        self.current: Path | None = None
        self._flags = ["--workers", str(workers)] if workers is not None else []
        self._scratch = Path(tempfile.mkdtemp(prefix="evotune-panel-"))
        self._process: subprocess.Popen[bytes] | None = None
        self._config_name = ""
        self._was_stopped = False

    @property
    def is_busy(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def runs(self) -> dict[str, Path]:
        """The folders under `runs/` by name, the newest first."""
        configs = sorted(self.folder.glob(f"runs/*/{CONFIG}"), key=lambda f: -f.stat().st_mtime)
        return {config.parent.name: config.parent for config in configs}

    def start(self, draft: Draft) -> None:
        self._require_idle()
        config = self._scratch / CONFIG
        config.write_text(yaml_text.dump(draft.written()), encoding="utf-8")
        with new_folder(None, self.folder / "runs" / draft.path.stem) as out:
            self._config_name = draft.name
        self._launch(out, [str(config), "--out", str(out)])

    def resume(self, folder: Path) -> None:
        self._require_idle()
        self._launch(folder, ["--resume", str(folder)])

    def stop(self) -> None:
        """Ask the run to stop. Asked a second time, end it at once; its log survives either."""
        if self._process and self.is_busy:
            (self._process.kill if self._was_stopped else self._process.terminate)()
            self._was_stopped = True

    def error_output(self) -> str:
        """What the last run said, if it ended in an error."""
        if not self._process or not self._process.poll() or self._was_stopped:
            return ""
        with (self._scratch / "output").open("rb") as output:
            output.seek(max(0, output.seek(0, 2) - _OUTPUT_SHOWN))
            said = output.read().decode(errors="replace").strip()
        scratch_config = rf"{re.escape(str(self._scratch / CONFIG))}(, line \d+)?"
        said = re.sub(scratch_config, lambda _: self._config_name, said)
        return said or f"The run ended with code {self._process.returncode}."

    def replay(self, folder: Path, seed: str) -> bytes:
        """A GIF of the run's answer, on this seed or else on its first test seed."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as scratch:
            gif = Path(scratch, "replay.gif")
            line = _command("replay", str(folder), "--out", str(gif))
            line += [f"--seed={seed}"] if seed else []
            try:
                done = subprocess.run(
                    line, cwd=self.folder, capture_output=True, timeout=REPLAY_TIMEOUT
                )
            except subprocess.TimeoutExpired:
                raise InputError("this replay takes too long here; use evo.replay") from None
            if done.returncode:
                raise InputError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
            return gif.read_bytes()

    def close(self) -> None:
        self.stop()
        if self._process:
            try:
                self._process.wait(STOP_TIMEOUT)
            except subprocess.TimeoutExpired:
                self._process.kill()
        self._remove_empty_folder()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _require_idle(self) -> None:
        if self.is_busy:
            raise InputError("a run is under way; stop it first")

    def _remove_empty_folder(self) -> None:
        """A run that was refused, or stopped at once, leaves a folder with only its lock."""
        if self.current and not any(self.current.glob("[!.]*")):
            shutil.rmtree(self.current, ignore_errors=True)

    def _launch(self, folder: Path, arguments: list[str]) -> None:
        self._remove_empty_folder()
        self.current, self._was_stopped = folder, False
        with (self._scratch / "output").open("wb") as output:
            self._process = subprocess.Popen(
                _command("run", *arguments, *self._flags),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # Ctrl-C reaches it once, from `close`
            )


def _command(name: str, *arguments: str) -> list[str]:
    return [sys.executable, "-m", f"evo.{name}", *arguments]
