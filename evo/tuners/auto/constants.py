"""Every number that `auto` is built on.

A number with a source says so. A "guard" only bounds time, memory or rounding. All others were
set on the design tasks, and docs/auto-constants.md gives what changing most of them does. Those
for requirements were set on the tasks in benchmarks/limits.
"""

# Which search runs, and what it plans for.
MOST_MODELLED = 10  # the most parameters for the model-based search
MOST_MODELLED_IF_SMALL = 20  # the same, with a small budget
MOST_MODELLED_FOR_TARGETS = 40
MOST_MODELLED_FOR_REQUIREMENTS = 64
MOST_MODELLED_IF_SHORT = 400  # the same, when each has fewer games than this:
SHORT_OF_GAMES = 100  # the gradient search would then end outside the bands
SMALL_BUDGET = 500
FIRST_HORIZON = 256  # the games to plan for when there is no budget
HORIZON_GROWTH = 4  # a search that outlasts its horizon plans for so many times as much
GROUP = 8  # so many points share their seeds
FEWEST_SEEDS = 32  # guard: fewer share them in a short search, which must not rest on a few seeds
KNEE = 10.0  # scores are on a log scale from so many times the best one's lead below a good one,
GOOD_QUANTILE = 0.75  # which is this quantile
OUTGROWN = 1e15  # guard: scores so much larger than the first ones begin a new search
LARGEST_BATCH = 1_000_000  # guard
TINY = 1e-30  # guard: added to variances, in units of about a score
JITTER = 1e-10  # guard: a share of each prior variance

# The model-based search: batches and rows.
SMALLEST_BATCH = 8
GROWTH = 0.1  # a batch's games, as a share of all those before it
MOST_BATCHES = 60  # in the horizon
FEWEST_BATCHES = 8  # guard: in the horizon of a warm start
BATCH_ROWS = 16  # the scout adds up to as many again
ENOUGH_GAMES = 6.0  # a row stops where its noise is this many times less than the model's doubt,
LEAST_PART = 0.2  # but has at least this part of its share of a batch
OPENING_ROWS = 2.0  # for each parameter, before the first model
NEAREST_OPENING = 0.2  # opening points lie from this share of their distance to the defaults
MOST_ROWS = 256  # in a model; a fit's time grows with the cube of this
MOST_KEPT_ROWS = 1200  # guard: for the scout, and to choose a warm start's rows from
MOST_PENDING = 48  # guard: points under way that a new batch allows for
ROW_GAP = 0.1  # in choosing rows, this share of a row's gap to the best counts as noise
ROW_LOTTERY = 0.3  # and each row's noise is varied by this SD of its logarithm
FALL = 0.5  # a row that lies so many SDs of the rows lower than was expected shows a cliff,
FALL_MEMORY = 10  # which is kept in mind for so many batches
MOST_COLUMNS = 32  # guard: for the code of one choice
CHOICE_DISTANCE = 0.7  # between two values of a choice; a number's range is 1
THIN = 0.6  # a direction is stretched below this share of the variance that chance would give it

# The link between scores and the model's scale.
PILED = 0.03  # with this share of the games on it, the lowest or highest score is a bound
ROOM_BELOW = 0.7  # otherwise the lower bound lies so many ranges further,
ROOM_ABOVE = 3.0  # and the upper bound so many
LEAST_SHARE = 0.01  # no mean is taken nearer to a bound than this share of the usual distance
OVERRULE = 3.0  # a row overrules the model where they are so many standard errors apart

# The model's priors: each hyperparameter's median, where the rows' means have an SD of 1. Distances
# are divided by the root of the number of parameters, as in Hvarfner, Hellsten and Nardi (2024).
LINEAR = 0.37
SQUARE = 0.14
WAVES = 0.002  # each parameter's own curve
PRODUCT = 0.08
SMOOTH = 0.06
ROUGH = 0.01
BOWL = 0.37
FREQUENCY = 1.6  # one over the smooth term's length
MISFIT = 0.01  # a row may miss the model by a variance of this times its squared gap to the best
EVEN_NOISE = 0.37  # shares of the scores' variance: the same everywhere,
BINOMIAL_NOISE = 0.22  # as in a game that is won or lost,
GAP_NOISE = 0.05  # and growing with the gap to the best
SHARED_LUCK = 0.37  # the luck that follows the seed, over the rest
PRIOR_SD = 2.3  # of each logarithm
FREQUENCY_SD = 0.6
RELEVANCE_SD = 0.7
MEASURED_SD = 0.15  # for the shared luck, once it has been measured
MEASURED_AFTER = 20  # degrees of freedom
MOST_MISFIT = 0.08
MOST_NOISE = 1.5  # guard: a share cannot be much over 1
MOST_LUCK = 20.0  # guard: until it is measured, or a whole group's fall would pass for bad luck
MOST_FREQUENCY = 10.0  # guard: above it, the smooth term is noise by another name
EXPECTED_BOWL = 0.25  # the prior mean falls by this times the mean squared distance from the start
FIRST_WAVE = 1.3  # the frequency of a curve's first wave; each of the others has twice the last
WAVE_DECAY = 0.35  # and this share of its height
WAVE_COUNT = 3
LEVEL_SD = 5.0  # guard: wide enough to say nothing about the overall level

# Learning them by Rprop.
RPROP_SHRINK = 0.5  # source: the default of PyTorch's `Rprop`
RPROP_GROW = 1.2  # source: the same
FIRST_STEP = 0.3
LEAST_STEP = 0.04
MOST_STEP = 0.7
LEARNING_STEPS = 2  # for each batch with a full model, and more for a small one
SETTLING_STEPS = 8  # the most for a batch, and added for the first model and for the answer
LOG_BOUND = 25.0  # guard

# Choosing a batch.
CANDIDATES = 200
DRAWS = 48
DIRECT = 0.5  # this over the number of parameters is the share of points that are likely winners
CAUTION = 0.3  # by how many SDs a point must be ahead to become the centre
LEADERS = 6  # played points that might become the centre
TRAIL = 64  # the best and the latest points, which give candidates their spread
LONGEST_MOVE = 2.0  # of a candidate, in that spread
MOVE_RANGE = 3.0  # the shortest is e to this power times shorter
WIDEST_MOVE = 0.4  # the most spread, as a share of a range
AXIS_SHARE = 0.17  # of candidates change one parameter alone,
ELSEWHERE_SHARE = 0.15  # this share start from other good points,
ANYWHERE_SHARE = 0.2  # and this share lie anywhere
OVERHANG = 0.06  # points that lie anywhere are drawn this far past each bound, and put on it
CLIMB_STEPS = 8
CLIMB_REACH = 2.5  # in spreads of the rows
NEIGHBOURS = 48  # tried in each step of a climb through choices and whole numbers
NUDGE = 1e-4  # guard: the step of finite differences

# The scout.
SCOUT_SHARE = 0.7  # of each batch at first
SCOUT_END = 0.65  # the share of the horizon at which it stops; it fades from half of that
SCOUT_BREADTH = 4.0  # with more parameters that matter, its share falls with their square
SCOUT_BUDGET = 2000  # with fewer games, its share falls in proportion
PEAK_WIDTH = 0.6  # of the peak that it looks for, in spacings of `CANDIDATES` points
PEAK_HEIGHT = 0.3  # above the best so far, as a share of the relief
BASELINE_WIDTH = 3.0  # in widths of that peak
MOST_EVIDENCE = 8.0  # the highest log odds for a peak
MOST_DISCOUNT = 1.5  # what a planned row takes off them
FOLLOWED_UP = 40  # rows, the most surprising
LOW_QUANTILE = 0.07  # lower means are raised to it, and the relief is measured from it

# The gradient search: its pairs.
STEPS_PER_E_FOLD = 100  # a batch has this share of the games before it
MOST_PAIRS = 256  # guard: in a batch; past that, each plays several games
FIRST_WIDTH = 0.18  # a perturbation, as a share of the range
DEFAULTS_WIDTH = 0.13  # the same, from the user's defaults
WIDEST = 0.4
AT_BOUND = 0.35  # the share of its width that a parameter keeps next to a bound
OVERSHOOT = 0.5  # the centre may pass a bound by so many widths, so that noise seldom lifts it off
LEAST_STEPS = 0.25  # the least width of a whole number, in its steps
RESTING = 0.3  # the share of parameters that a pair leaves alone, which shows their curvature
NARROW = 0.35  # one pair of a group is so much narrower, which shows the overall curvature
NARROW_PAIRS = 500  # after so many pairs, ever fewer groups have one
LATEST_KNOWN = 0.25  # the share of a warm start's rows that give the first centre

# Its estimates. A memory is a share of the pairs so far.
CLIP = 4.0  # outcomes are cut at so many root mean squares
LEAST_MEMORY = 30  # pairs
NOISE_MEMORY = 0.05
CURVATURE_MEMORY = 0.4
CURVATURE_SD = 1.0  # the prior for the logarithm of each parameter's curvature
CURVATURE_DRIFT = 0.15  # the variance that it gains while the centre is renewed once
EVEN_FLOOR = 0.01  # guard: the least variance of pairs' means, over that of their differences
MOST_CHANGE = 0.3  # of a logarithm in one step

# Its widths and steps.
WIDTH = 2.5  # perturbations cost this times parameters × noise / √games
MOST_COST = 0.9  # and at most this times the noise
WIDTH_MEMORY = 0.1
WIDENING = 0.05  # in each step, while all games score the same
GAIN = 2.5  # each pair takes this over the pairs so far of a Newton step,
HEAD_START = 0.5  # counting this share of the horizon as played, which keeps to the start
MOST_GAIN = 1.5  # over the parameters and the pairs under way
MOST_WALK = 3.0  # noise alone moves a parameter at most so many widths over the horizon
PATH_MEMORY = 0.2
PATH_MARGIN = 1.0  # the SDs of agreement with the path that are put down to chance
BOOST_RATE = 2.0
LEAST_BOOST = 1 / 30  # guard
BOOST_WIDENS = 0.3  # perturbations cost more by this power of the boost
TAIL = 0.15  # the memory of the average that is recommended
MOST_WANDER = 0.08  # guard: the variance of a number that is anywhere in its range
LEAST_TRUST = 0.4  # at least this share of the way from the start is recommended
PREFERENCE_PRIOR = 4.0  # the pairs that the first belief about a choice's value is worth
BRANCH_SHARE = 0.5  # of the horizon, for which the choices that a `when` names are drawn evenly
TARGET_WIDTH = 0.2  # once targets are met, the widest pair narrows to the square of this share
NEAR = 2.0  # the standard errors of a miss that are put down to chance
TARGET_GAIN = 8.0  # with targets, as `GAIN`
ROUNDINGS = 200  # guard: tried for the whole numbers of an answer to targets
TARGET_RANK = 0.03  # a blend of metrics is left alone below this share of the steepest one's slope

# Requirements.
TEST_SHARE = 0.5  # source: the usual `test_games` with requirements, over the budget,
MOST_TESTED = 4000  # source: and their most
SAFE = 2.5  # a margin is at least so many SDs of the doubt about its mean,
LEAST_MARGIN = 0.001  # guard: and this share of the metric's spread,
MOST_MARGIN = 0.9  # but at most this share of half its band
LEAST_OWN_LUCK = 0.15  # guard: with less, tiny errors in a slope would pass for news of the level
MISS_COST = 8.0  # missing by a margin costs half of so many spreads of the goal
RISK_COST = 1.0  # in spreads of the goal, for a true mean outside its band
CENTRE_SHARE = 0.7  # of a batch, times the share of the horizon that is played
COMMIT = 0.5  # from this share of the horizon, the search counts the risk of unplayed points
RESTORING = 1.0  # the share of a miss that a gradient search steps back, in each `NOISE_MEMORY`

# The least change: its batches.
CHANGE_BATCHES = 20  # in the horizon
MOST_PAIRED = 0.85  # the share of a batch that is played in pairs
PAIRS_FADE = 0.25  # until this share of the horizon,
LEAST_PAIRED = 0.05  # and the share
PAIRS_END = 0.6  # from this one on
LOST_PAIRED = 0.6  # the least share while a band is clearly missed
LEAST_PAIRS = 32  # in a batch, or one for each lever, before a pair plays several games
LEVER_WIDTH = 0.35  # the largest perturbation, as a share of the range,
LEVER_WIDENING = 1.1  # which grows by this in each batch while no lever shows an effect
NOISE_EFFECT = 0.4  # one lever's perturbation may move a metric by this share of a game's SD,
MISS_EFFECT = 0.2  # or of the defaults' miss

# Its models.
BENDING = 0.3  # a linear model's error, as a share of the effect that it predicts
BLUR = 0.15  # the error of the pairs' mean, as a share of their effect
PAIRED_WORTH = 0.7  # of a game in a pair, for that mean, as the two may share their luck
NEARBY = 3.0  # a pair counts half for the slopes at this times the squared effect of the widths
NOISE_GAMES = 200  # the memory of a game's SD
LEAST_ROUGHNESS = 0.25  # the variance of the error that a centre has alone, over that of the rest,
ROUGHNESS_RATIO = 8.0  # and the ratio from one grade of it to the next
BENDING_RATIO = 4.0  # the same, for the error that centres share
ROUGHNESS_GRADES = 6
SLOPE_SCALES = 6  # normal laws in the prior of a slope, beside a spike at 0,
SLOPE_LADDER = 6.0  # each with this many times less variance than the last
SWEEPS = 5  # over all levers, for each batch
LEAD_CLIP = 3.0  # the pairs' differences are cut at so many root mean squares
SHOWN = 2.5  # the SDs by which a slope must be seen,
PROVEN = 5.0  # or have been seen once
SURE = 3.0  # the SDs of a miss that are put down to chance
MOST_CENTRES = 32  # guard

# Its steps.
REACH = 1.5  # in widths
TRUST_GROWTH = 1.2  # of that, after each step that went well; one that did not halves it
LEAST_STEP_TRUST = 0.02  # guard
FUNNEL = 0.5  # at first, a step may miss by this share of the defaults' miss
IDLE_FROM = 0.5  # the share of the horizon from which a lever must show an effect
CARE_FROM = 0.65  # from this one, a step narrows the bands
LAST_CARE = 0.6  # by up to this share of the doubt about its effect
VALUE_COST = 0.04  # a change grows by this share to leave one more value alone
CHANGE_FOR_MISS = 1.0  # missing by a margin costs this times the whole change,
FAR_MISS = 5.0  # and no miss counts as more margins than this
FENCE_FAILURES = 5  # failed settings past a lever's furthest finished one, which keep steps from it
PAST_FENCES = 0.2  # the share of the pairs' points that may try further
MORE_FAILURES = 0.15  # a centre is given up if this much more of its games fail
TANGENTS = 10  # guard: lines that stand for a square,
TANGENT_RATIO = 1.7  # which touch it this ratio apart

# Self-play. These were set on the engines of benchmarks/engines.py, on other repeats.
MATCH_WIDTH = 0.18  # the largest perturbation, as a share of the range
MATCH_SHIFT = 0.35  # a pairing's middle lies so many widths off the centre, which shows curvature
WIDTH_FOR_DOUBT = 0.3  # a width is the root of this times the doubt about the best value
MOST_LEAD = 0.2  # the perturbations' effect on a pair's score, as a root mean square
MATCH_MEMORY = 0.4  # a pair's weight grows with this power of the pairs before it
MATCH_NEARBY = 1.5  # in widths: games that lie further from the centre are forgotten
MATCH_GROWTH = 0.04  # a batch's pairs, as a share of those before it
USUAL_BOWL = 7.0  # the prior for the sum of all curvatures: 100 Elo for moving all by a fifth
BOWL_SD = 2.0  # of the logarithm of that,
BOWL_SPREAD = 1.2  # and of each number's curvature about it
USUAL_MISS = 0.2  # the prior SD of a best value about its default, as a share of the range,
MISS_SD = 0.5  # and that of its logarithm
BOWL_GRID = 0.6  # guard: the step between logarithms of curvatures
MATCH_REACH = 1.0  # of a step, in widths
