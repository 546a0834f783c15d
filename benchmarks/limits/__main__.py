"""`auto` against the peers on tasks with limits. The peers' results are kept in peers.json."""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy.stats import gmean

from benchmarks.limits.peers import BUDGET, PEERS
from benchmarks.limits.tasks import TASKS, TOLERANCE, task_for
from benchmarks.regret.__main__ import LEAST_RATIO, line, summary
from benchmarks.regret.runs import run

KEPT = Path(__file__).with_name("peers.json")
REPEATS, FIRST_TRIAL = range(20), 1000
CONTENDER = 2.0  # a peer whose trials had this many times the best one's regret is not measured
HEADINGS = ["Task", "Numbers", "`auto`", "Worthless", "Best peer", "Its regret", "Ratio"]


def regrets(name, peer, setting, repeats):
    tasks = {repeat: task_for(name, repeat) for repeat in repeats}
    function = PEERS[peer][0]
    return [t.regret(function(t, np.random.default_rng(r), **setting)) for r, t in tasks.items()]


def measure_peers(name):
    """Each peer's best setting on trial repeats; and the contenders' regrets on other repeats."""
    found = {}
    for peer, (_, settings, trials) in PEERS.items():
        repeats = range(FIRST_TRIAL, FIRST_TRIAL + trials)
        means = [np.mean(regrets(name, peer, setting, repeats)) for setting in settings]
        found[peer] = {"setting": settings[np.argmin(means)], "trials": float(f"{min(means):.4g}")}
    least = min(each["trials"] for each in found.values())
    for peer, each in found.items():
        if each["trials"] <= CONTENDER * least:
            measured = regrets(name, peer, each["setting"], REPEATS)
            each["regrets"] = [float(f"{regret:.4g}") for regret in measured]
    return found


def compare(name, peers):
    ours, worthless = [], 0
    for repeat in REPEATS:
        task = task_for(name, repeat)
        x = run(task, "auto", BUDGET, repeat, **task.keys)[0]["x"]
        ours.append(task.regret(x))
        worthless += task.excesses(x, task.means(x)).max() > TOLERANCE
    best = min(peers, key=lambda peer: np.mean(peers[peer].get("regrets", np.inf)))
    ratio = np.mean(ours) / np.mean(theirs := peers[best]["regrets"])
    cells = [name, task.size, summary(ours), worthless, best, summary(theirs), f"{ratio:.2g}"]
    print(line(cells), flush=True)
    return max(ratio, LEAST_RATIO)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(TASKS), help=", ".join(TASKS))
    names, ratios = parser.parse_args().tasks, []
    kept = json.loads(KEPT.read_text(encoding="utf-8")) if KEPT.exists() else {}
    print(line(HEADINGS), line(["---"] * len(HEADINGS)), sep="\n")
    for name in names:
        if name not in kept:
            kept[name] = measure_peers(name)
            lines = (f"{json.dumps(task)}: {json.dumps(each)}" for task, each in kept.items())
            KEPT.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
        ratios.append(compare(name, kept[name]))
    print(f"Geometric mean of the ratios: {gmean(ratios):.2f}; the highest: {max(ratios):.2f}")


if __name__ == "__main__":
    main()
