"""Prints the linear solver's error for docs/solvers.md, against a recursion written out here.

Usage: recursion.py RATECHECK [SEED]
Every setting is large enough for the solver to go in strides.
"""

import json
import math
import random
import statistics
import subprocess
import sys

import numba
import numpy as np
from scipy.special import zeta

SETTINGS = 400
# The recursion adds 1e-200 at each step to stay clear of subnormals, so it knows no smaller risk.
VANISHED = 1e-150
# All are m = keep*m + g; w = w - eta*(direct*g + through*m), with the last three as functions of t.
RULES = {
    "sgd": lambda t: (0, 1, 0),
    "momentum": lambda t: (0.9, 0, 1),
    "nesterov": lambda t: (0.9, 1, 0.9),
    "m = 0.999*m + g; w = w - eta*m/500": lambda t: (0.999, 0, 0.002),
    "m = t/(t + 4)*m + g; w = w - eta*(g + m/t^0.8)": lambda t: (t / (t + 4), 1, t**-0.8),
    "m = t/(t + 3)*m + g; w = w - eta*m/t^0.9": lambda t: (t / (t + 3), 0, t**-0.9),
}
SCHEDULES = {
    "constant": lambda t: 1,
    "polynomial": lambda t: t**-0.5,
    "cosine": lambda t: (1 + np.cos(np.pi * (t - 1) / t[-1])) / 2,
    "wsd": lambda t: np.minimum(1, (t[-1] + 1 - t) / (0.2 * t[-1])),
    "2^-floor(12*t/T)": lambda t: 2 ** -np.floor(12 * t / t[-1]),
}


@numba.njit(fastmath=True)
def recurse(lam, errors, noise, batch, keep, direct, through, shares):
    """The second moments of the error e, the state m and the average a, step by step."""
    ee, em, mm, ea, ma, aa = np.zeros((6, lam.size))
    ee += errors**2
    risk = np.sum(lam * ee)
    for t in range(keep.size):
        k, on_g, on_m, s = keep[t], direct[t] + through[t], through[t] * keep[t], shares[t]
        felt, risk = noise + risk, 0.0
        for i in range(lam.size):
            x, y, z, p, q = ee[i], em[i], mm[i], ea[i] + s * ee[i], ma[i] + s * em[i]
            h, c = lam[i], 1 - on_g * lam[i]
            v = h * (h * x + felt) / batch
            aa[i] += s * (ea[i] + p)
            ee[i] = c * c * x - 2 * c * on_m * y + on_m * on_m * z + on_g * on_g * v + 1e-200
            em[i] = c * h * x + (c * k - on_m * h) * y - on_m * k * z - on_g * v + 1e-200
            mm[i] = h * h * x + 2 * h * k * y + k * k * z + v + 1e-200
            ea[i], ma[i] = c * p - on_m * q + 1e-200, h * p + k * q + 1e-200
            risk += h * ee[i]
    return np.sum(lam * aa) if shares.any() else risk


# In x, which is 0 at the bump's middle and 1 a width away.
BUMPS = {
    "exp(-x^2)": lambda x: np.exp(-(x**2)),
    "1/(1 + x^4)": lambda x: 1 / (1 + x**4),
    "(x^2 < 1)": lambda x: x**2 < 1,
    "max(0, 1 - x^2)": lambda x: np.maximum(0, 1 - x**2),
    "(1 - tanh(x)^2)": lambda x: 1 - np.tanh(x) ** 2,
}


def random_bump(draw, variable, last, highest):
    """A factor that is 1 but in one narrow place, as a text and as a function."""
    shape, middle = draw.choice(list(BUMPS)), round(draw.uniform(0.02, 1) * last) + 0.25
    width = max(1, round(last * 10 ** draw.uniform(-5, -1)))
    height = round(10 ** draw.uniform(-1, math.log10(highest)), 2)
    text = shape.replace("x^", "X^").replace("(x)", "(X)")
    text = text.replace("X", f"(({variable} - {middle})/{width})")
    return f"(1 + {height}*{text})", lambda at: 1 + height * BUMPS[shape]((at - middle) / width)


def random_setting(draw):
    """The keys, and the functions that multiply the steps and the signal."""
    size = round(10 ** draw.uniform(1.5, 4.3))
    setting = {
        "alpha": draw.uniform(1, 3),
        "beta": draw.uniform(1.2, 4),
        "M": size,
        "T": round(10 ** draw.uniform(8.1, 8.7) / size),
        "sigma": draw.choice([0, 0.1, 1]),
        "eta": 10 ** draw.uniform(-3.5, -2),
        "batch": draw.choice([1, 1, 64, math.inf]),
        "optimizer": draw.choice(list(RULES)),
        "schedule": draw.choice(list(SCHEDULES)),
        "output": draw.choice(["last", "last", "average", "tail-average"]),
    }
    shape, bump = SCHEDULES[setting["schedule"]], draw.choice([None, "schedule", "signal"])
    if bump == "schedule":
        text, shape = random_bump(draw, "t", setting["T"], 0.03 / setting["eta"])
        setting["schedule"] = text
    if bump != "signal":
        return setting, shape, np.ones_like
    text, factor = random_bump(draw, "i", size, 1e9)
    return {**setting, "signal": f"i^-beta * {text}"}, shape, factor


def by_recursion(s, shape, factor):
    i, t = np.arange(1.0, s["M"] + 1), np.arange(1.0, s["T"] + 1)
    eta = s["eta"] * shape(t) + 0 * t
    keep, direct, through = RULES[s["optimizer"]](t)
    first = {"last": s["T"], "average": 0, "tail-average": s["T"] // 2}[s["output"]]
    shares = (t > first) / max(1, s["T"] - first)
    noise = s["sigma"] ** 2 + (0 if "signal" in s else zeta(s["beta"], s["M"] + 1))
    lam, errors = i ** -s["alpha"], i ** ((s["alpha"] - s["beta"]) / 2) * np.sqrt(factor(i))
    by_step = keep + 0 * t, eta * direct, eta * through, shares
    return recurse(lam, errors, noise, s["batch"], *by_step)


def by_solver(setting):
    keys = [f"{key}={value}" for key, value in setting.items()]
    command = [sys.argv[1], "measure", "linear", "--method=solve", "--json", "--quiet", *keys]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if "Use --method simulate" in done.stderr:
        return None
    done.check_returncode()
    risk = json.loads(done.stdout)["points"][0]["quantities"]["reducible_risk"]["mean"]
    return math.inf if risk is None else risk


def main():
    draw = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 26)
    settings = [random_setting(draw) for _ in range(SETTINGS)]
    solved = [(s, risk) for s in settings if (risk := by_solver(s[0])) is not None]
    errors = [abs((risk + VANISHED) / (by_recursion(*s) + VANISHED) - 1) for s, risk in solved]
    print(f"Solved {len(solved)} of {SETTINGS}. Median error {statistics.median(errors):.5%}, "
          f"largest {max(errors):.4%}, at {solved[errors.index(max(errors))][0][0]}.")


if __name__ == "__main__":
    main()
