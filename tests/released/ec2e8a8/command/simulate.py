"""Usage: simulate.py N SEED. Estimates the mean of a uniform number from N draws."""
import random
import sys

n = int(sys.argv[1])
draws = random.Random(int(sys.argv[2]))

# Starting Python costs more than an estimate, so each run averages over many.
errors = [(sum(draws.random() for _ in range(n)) / n - 0.5) ** 2 for _ in range(4000)]
print("error =", sum(errors) / len(errors))
