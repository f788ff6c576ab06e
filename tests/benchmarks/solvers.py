"""Prints the figures of docs/solvers.md: the quadratic solver's error, and its speed.

Usage: solvers.py RATECHECK [SEED]
"""

import json
import math
import random
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

SETTINGS = 1500


def measure(setting, *flags):
    """The first point's JSON, or None if the solver refuses."""
    keys = [f"{key}={value}" for key, value in setting.items()]
    done = subprocess.run(
        [sys.argv[1], "measure", "quadratic", "--json", "--quiet", "--threads=1", *keys, *flags],
        capture_output=True, text=True, check=False)
    if "Use --method simulate" in done.stderr:
        return None
    done.check_returncode()
    return json.loads(done.stdout)["points"][0]


def random_setting(draw):
    def between(low, high):
        return math.exp(draw.uniform(math.log(low), math.log(high)))

    size = int(between(1, 200))
    steps = int(between(3, 3e5 / (size + 4)))
    setting = {"alpha": draw.choice([0, draw.uniform(0, 4), draw.uniform(1, 4)]),
               "beta": draw.choice([draw.uniform(1.1, 4), between(1.1, 12)]), "M": size, "T": steps,
               "eta": between(0.001, 0.2), "v0": between(0.01, 1.5),
               "sigma": draw.choice([0, 0, 0.03, 0.3, 1, 1, 2, 5]),
               "noise": draw.choice(["gaussian", "gaussian", "laplace", "rademacher"]),
               "schedule": draw.choice(["constant", "polynomial", "tail-geometric"]),
               "start": draw.choice(5 * ["uniform"] + ["target"]),
               "at": draw.choice(5 * [steps] + [math.ceil(steps * between(0.02, 1))])}
    if setting["schedule"] == "polynomial":
        setting["decay"] = draw.uniform(0.1, 1)
    return setting


def compare(setting):
    """The solver's relative error in the reducible risk and its standard error, or None."""
    solved = measure(setting, "--method=solve")
    if solved is None:
        return None

    def simulated(replicates):
        risk = measure(setting, f"--replicates={replicates}")["quantities"]["reducible_risk"]
        return risk["mean"], risk["stderr"] / risk["mean"]

    mean, noise = simulated(256)
    if noise > 0.007:
        mean, noise = simulated(int(min(40_000, 256 * (noise / 0.007) ** 2)))
    return abs(solved["quantities"]["reducible_risk"]["mean"] / mean - 1), noise


def seconds(setting, *flags):
    def once():
        start = time.perf_counter()
        measure(setting, *flags)
        return time.perf_counter() - start

    return min(once() for _ in range(5))


def main():
    draw = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 2027)
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(compare, [random_setting(draw) for _ in range(SETTINGS)])
    accepted = [result for result in results if result]
    errors = [error for error, _ in accepted]
    print(f"Accepted {len(accepted)} of {SETTINGS} random settings. Median error "
          f"{statistics.median(errors):.2%}, largest {max(errors):.1%}, where simulation's "
          f"standard error is {max(accepted)[1]:.1%}; above 5%: {sum(e > 0.05 for e in errors)}.")
    for alpha, beta in (3, 2), (1.5, 1.5):
        setting = {"alpha": alpha, "beta": beta, "M": f"ceil(2 * T^(2 / {alpha + beta}))"}
        solved = seconds({**setting, "T": 1e30}, "--method=solve")
        simulated = seconds({**setting, "T": 1e5}, "--replicates=8")
        print(f"alpha = {alpha}, beta = {beta}: T = 1e30 takes {1000 * solved:.0f} ms with "
              f"start-up, {solved / simulated:.2f} of the time of 8 runs at T = 1e5.")


if __name__ == "__main__":
    main()
