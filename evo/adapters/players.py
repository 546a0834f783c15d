"""The open players of this process. `play_chunk` is the task that every kind of worker runs."""

import socket
import threading
from dataclasses import dataclass, field

from evo.adapters.isolated import Isolated
from evo.adapters.player import Player
from evo.adapters.spec import GameSpec
from evo.core.errors import RunError
from evo.problem.table import Games, Request


@dataclass
class _Players:
    idle: list[Player] = field(default_factory=list)
    busy: list[Player] = field(default_factory=list)
    closed: bool = False


_PLAYERS: dict[str, _Players] = {}
_LOCK = threading.Lock()

host_name = socket.gethostname()
"""The name under which this process's games are counted. An agent sets the hostfile's name."""


def play_chunk(spec: GameSpec, chunk: Request) -> tuple[Games, str]:
    """Play on an idle player of this game, opening one if there is none. Also give the host."""
    with _LOCK:
        if spec.key not in _PLAYERS:  # nobody tells a user's pool that its last run has ended
            for other in _PLAYERS.values():
                while other.idle:
                    other.idle.pop().close()
        players = _PLAYERS.setdefault(spec.key, _Players())
        if players.closed:
            raise RunError("the run has ended")
        if not players.idle:
            players.idle.append(Isolated(spec) if spec.isolated else spec.open_here([0]))
        players.busy.append(player := players.idle.pop(0))  # in turn, for the spot checks
    played = player.play(chunk)
    with _LOCK:
        players.busy.remove(player)
        players.idle.append(player)
    return played, host_name


def close_players(spec: GameSpec) -> None:
    """Close this game's players in this process, busy or not, for good."""
    with _LOCK:
        players = _PLAYERS.setdefault(spec.key, _Players())
        players.closed = True
        opened, players.idle = players.idle + players.busy, []
    for player in opened:
        player.close()
