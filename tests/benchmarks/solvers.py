"""Prints the figures of docs/solvers.md: the quadratic solver's range, and its speed."""

import json
import math
import random
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

SETTINGS = 600


def measure(setting, *flags):
    """The first point's JSON, or None if the solver refuses."""
    keys = [f"{key}={value}" for key, value in setting.items()]
    done = subprocess.run(
        [sys.argv[1], "measure", "quadratic", "--json", "--quiet", "--threads=1", *keys, *flags],
        capture_output=True, text=True, check=False)
    if "too large for the solver" in done.stderr:
        return None
    done.check_returncode()
    return json.loads(done.stdout)["points"][0]


def random_setting(draw):
    def between(low, high):
        return math.exp(draw.uniform(math.log(low), math.log(high)))

    alpha, beta, steps = draw.uniform(1.3, 4), draw.uniform(1.3, 4), int(between(100, 3e4))
    effective = steps ** (1 / max(beta, (alpha + beta) / 2))
    size = max(2, min(300, int(effective * between(0.2, 4))))
    damping = min(effective, size) ** min(0, (alpha - beta) / 2 * draw.random())
    return {"alpha": alpha, "beta": beta, "M": size, "T": steps,
            "eta": between(0.01, 0.3) * damping,
            "v0": between(0.05, 1) * min(1, size ** ((alpha - beta) / 4)),
            "sigma": draw.choice([0, 0.3, 1, 1, 1, 2, 4])}


def compare(setting):
    """The solver's relative error and that figure's standard error, or None."""
    solved = measure(setting, "--method=solve")
    if solved is None:
        return None
    replicates = int(min(16384, max(128, 3e8 / (setting["T"] * (setting["M"] + 4)))))
    risk = measure(setting, f"--replicates={replicates}")["quantities"]["excess_risk"]
    error = abs(solved["quantities"]["excess_risk"]["mean"] / risk["mean"] - 1)
    return error, risk["stderr"] / risk["mean"]


def seconds(setting, *flags):
    def once():
        start = time.perf_counter()
        measure(setting, *flags)
        return time.perf_counter() - start

    return min(once() for _ in range(5))


def main():
    draw = random.Random(2)
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(compare, [random_setting(draw) for _ in range(SETTINGS)])
    accepted = [result for result in results if result]
    errors = [error for error, _ in accepted]
    print(f"Accepted {len(accepted)} of {SETTINGS} random settings. Median error "
          f"{statistics.median(errors):.2%}, largest {max(errors):.1%}; above 3% by more than two "
          f"standard errors: {sum(error - 2 * noise > 0.03 for error, noise in accepted)}.")
    for alpha, beta in (3, 2), (1.5, 1.5):
        setting = {"alpha": alpha, "beta": beta, "M": f"ceil(2 * T^(2 / {alpha + beta}))"}
        solved = seconds({**setting, "T": 1e30}, "--method=solve")
        simulated = seconds({**setting, "T": 1e5}, "--replicates=8")
        print(f"alpha = {alpha}, beta = {beta}: T = 1e30 takes {1000 * solved:.0f} ms with "
              f"start-up, {solved / simulated:.2f} of the time of 8 runs at T = 1e5.")


if __name__ == "__main__":
    main()
