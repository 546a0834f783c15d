"""Playing on SCOOP's workers, whether `--hosts` or `python -m scoop` started them.

    origin: ScoopExecutor -- broker -- (ssh) -- workers: worker -- the game, in a child process
            Link ------ (ssh's stdin and stdout) ------ agent, which starts a host's workers

Only `internals` knows SCOOP. This file imports nothing, as every run reads it.
"""

import sys


def under_native_launcher() -> bool:
    """Whether `python -m scoop` started this program, and this is not one of its tasks."""
    if not getattr(sys.modules.get("scoop"), "IS_RUNNING", False):
        return False
    from evo.execution.scoop import internals

    return internals.in_main_program()


def adapt_to_native_launcher() -> None:
    """Let a command import and exit under `python -m scoop` as it does anywhere else."""
    if under_native_launcher():
        from evo.execution.scoop import internals

        internals.fix_import_path()
        internals.allow_exit()
