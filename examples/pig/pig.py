"""Pig, a dice game for two. Roll and add up, or hold and bank; a 1 loses the turn's points."""

import random

GOAL = 100


def holds(bot, turn, own, other):
    """Whether the bot banks this turn's points. It risks more when it is behind."""
    if own + turn >= GOAL:
        return True
    if other >= bot["sprint_from"]:
        return False
    return turn >= bot["hold_at"] + bot["catch_up"] * (other - own)


def play_match(first, second, seed):
    bots, banked = (first, second), [0, 0]
    dice = [random.Random(2 * seed + seat) for seat in range(2)]
    turns = 0
    while max(banked) < GOAL:
        seat, points = turns % 2, 0
        while (roll := dice[seat].randint(1, 6)) > 1:
            points += roll
            if holds(bots[seat], points, banked[seat], banked[1 - seat]):
                banked[seat] += points
                break
        turns += 1
    return {"score": float(banked[0] >= GOAL), "turns": turns}
