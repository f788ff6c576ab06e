"""Usage: train.py SIZES SEEDS DECAY. Prints the error of SGD on least squares, as a table."""
import sys

import numpy as np


def errors(sizes: list[int], seed: int, decay: float) -> list[float]:
    rng = np.random.default_rng(seed)
    truth, w, after = np.full(30, 0.1), np.zeros(30), {}
    for t in range(1, max(sizes) + 1):
        x = rng.normal(size=(32, 30))
        y = x @ truth + rng.normal(size=32)
        w -= x.T @ (x @ w - y) / 32 / (t + 1) ** decay
        after[t] = float(np.sum((w - truth) ** 2))
    return [after[t] for t in sizes]


sizes, seeds = ([int(word) for word in words.split(",")] for words in sys.argv[1:3])
print("seed T error")
for seed in seeds:
    for size, value in zip(sizes, errors(sizes, seed, float(sys.argv[3]))):
        print(seed, size, value)
