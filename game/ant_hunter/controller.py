"""Dynamic difficulty: a proportional-integral controller from deaths to trail length.

Deaths are rare, so feedback alone learns slowly who is playing. A feed-forward term on the share
of encounters that the player wins gets there sooner, and the integral corrects its errors.
"""

from game.ant_hunter.state import State
from game.core.compiled import kernel


@kernel
def start_controller(game: State) -> None:
    game.controller.trail_length = game.setting.trail_length
    game.controller.base_length = game.setting.trail_length
    game.controller.death_rate = game.setting.target_death_rate


@kernel
def adjust_trail_length(game: State) -> None:
    """Once a second, lengthen new trails if the player dies too seldom, or shorten them."""
    setting, controller = game.setting, game.controller
    is_off = setting.integral_gain == setting.proportional_gain == setting.skill_gain == 0
    if is_off or game.world.tick % setting.tick_rate:
        return
    deaths = game.player.deaths - controller.deaths_seen
    controller.deaths_seen = game.player.deaths
    controller.death_rate += (60 * deaths - controller.death_rate) / setting.rate_memory

    for_skill = setting.skill_gain * (share_won(game) - 0.5)
    integral = setting.integral_gain * (setting.target_death_rate / 60 - deaths)
    proportional = setting.proportional_gain * (setting.target_death_rate - controller.death_rate)
    # The integral stops at the limits, so that it has nothing to unwind after a spell there.
    length = allowed(game, controller.base_length + integral + for_skill)
    controller.base_length = length - for_skill
    controller.trail_length = round(allowed(game, length + proportional))


@kernel
def share_won(game: State) -> float:
    """Kills over encounters, counting five more of each outcome so that it starts calmly at 1/2."""
    return (game.player.kills + 5) / (game.player.kills + game.player.deaths + 10)


@kernel
def allowed(game: State, length: float) -> float:
    return min(max(length, 0.0), game.setting.max_trail_length)
