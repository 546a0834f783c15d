"""A tiny UCI engine. It logs what it is told to `engine.log`, and can misbehave."""

import os
import sys
import time
from pathlib import Path
from random import Random

import chess

OPTIONS = """\
option name Style (Middle Game) type spin default 0 min -5 max 100
option name Weight[0] type string default 0.5
option name Fault type combo default Off var Off var Crash var Hang var Illegal var Null Move
option name Score type spin default 50 min -2000 max 2000
option name Delay type spin default 0 min 0 max 1000
option name Script type string default <empty>
option name Threads type spin default 4 min 1 max 8
option name OwnBook type check default true
option name Ponder type check default true
option name UCI_Chess960 type check default false
option name Clear Hash type button
uciok"""


def move(board, values, rng):
    fault = values.get("Fault")
    if fault == "Crash":
        os._exit(1)
    time.sleep(600 if fault == "Hang" else int(values.get("Delay", 0)) / 1000)
    if script := values.get("Script", "").split():
        return script[len(board.move_stack) % len(script)]
    legal = sorted(move.uci() for move in board.legal_moves)
    chosen = legal[(rng.randrange(999) + int(values.get("Style (Middle Game)", 0))) % len(legal)]
    return {"Illegal": "a1a1", "Null Move": "0000"}.get(fault, chosen)


def main():
    values, board, rng = {}, chess.Board(), Random()
    with Path("engine.log").open("a", buffering=1) as log:
        for line in map(str.strip, sys.stdin):
            log.write(f"{os.getpid()} {line}\n")
            word, _, rest = line.partition(" ")
            if word == "uci":
                print(OPTIONS, flush=True)
            elif word == "isready":
                print("readyok", flush=True)
            elif word == "ucinewgame":
                rng.seed(0)
            elif word == "setoption":
                name, _, value = rest.removeprefix("name ").partition(" value ")
                values[name] = value
            elif word == "position":
                start, _, moves = rest.partition(" moves ")
                board = chess.Board() if start == "startpos" else chess.Board(start[4:])
                for each in moves.split():
                    board.push_uci(each)
            elif word == "go":
                print(f"info depth 1 multipv 1 score cp {values.get('Score', 50)}")
                print("info depth 1 multipv 2 score mate -1\ninfo string score cp 0")
                print(f"bestmove {move(board, values, rng)}", flush=True)


main()
