import os
import signal
import threading

import numpy as np
import pytest

import ratecheck

SIZES = [1, 10, 100, 1000]


def error(n, seed):
    return np.random.default_rng(seed).uniform(0.5, 1.5) / np.sqrt(n)


def test_every_form_of_function_gives_the_same_result():
    plain = ratecheck.assert_rate(error, SIZES, "Theta(n^-0.5)")
    for function in (lambda seed, n: error(n, seed),
                     lambda k, s: error(k, s),
                     lambda n, *, seed=0, scale=1: scale * error(n, seed),
                     lambda n, rng: rng.uniform(0.5, 1.5) / np.sqrt(n),
                     lambda sizes, seed: error(sizes, seed),
                     lambda seed: [error(n, seed) for n in SIZES],
                     lambda n, seeds: [error(n, seed) for seed in seeds],
                     lambda sizes, seeds: [error(sizes, seed) for seed in seeds]):
        result = ratecheck.assert_rate(function, SIZES, "Theta(n^-0.5)")
        assert result.points[-1] == plain.points[-1]


def test_the_axes_are_named_as_the_user_names_them():
    for keys, heading in (({}, "error against n"),
                          ({"expect": "O(1/sqrt(T))"}, "error against T"),
                          ({"expect": "O(1/sqrt(T))", "x": "steps", "y": "risk"},
                           "risk against steps")):
        assert str(ratecheck.check(error, SIZES, **keys)).startswith(heading)


def test_an_exact_function_runs_once_a_size():
    calls = []

    def midpoint_error(n):
        calls.append(n)
        return abs(sum(((k + 0.5) / n)**2 for k in range(n)) / n - 1 / 3)

    ratecheck.assert_rate(midpoint_error, [4.0, 8, 16, 32, 64], order=2)
    assert calls == [4, 8, 16, 32, 64]
    ratecheck.assert_refuted(midpoint_error, calls[:], order=3)


def test_seeds_are_added_until_it_is_clear_and_none_twice():
    seen = []

    def noisy(n, seed):
        seen.append((n, seed))
        np.random.RandomState(seed)
        return np.random.default_rng([seed, n]).uniform(0.4, 1.6) / n

    sizes = [1, 3, 10, 30, 100, 300, 1000]
    first_look = ratecheck.check(noisy, sizes, "Theta(1/n)", replicates=16, looks=1)
    assert first_look.verdict == "inconclusive"
    seen.clear()
    result = ratecheck.assert_rate(noisy, sizes, "Theta(1/n)", replicates=16)
    assert result.points[0]["replicates"] > 16
    assert len(seen) == len(set(seen))


def test_a_failure_has_the_table_and_the_advice():
    with pytest.raises(AssertionError, match=r"(?s)refuted: Theta\(n\^-1\).*local slope.*1000"):
        ratecheck.assert_rate(error, SIZES, "Theta(1/n)")
    for assertion in (ratecheck.assert_rate, ratecheck.assert_refuted):
        with pytest.raises(AssertionError, match=r"(?s)inconclusive.*with seed \d+ is nan.*advice"):
            assertion(lambda n, seed: np.nan, SIZES, "Theta(1/n)")


def test_where_outliers_rule_the_advice_names_the_quantile():
    def heavy(n, seed):
        return np.random.default_rng([seed, n]).standard_cauchy()**2 / n

    assert "(quantile=0.5)" in ratecheck.check(heavy, SIZES, "Theta(1/n)", replicates=64).advice
    median = ratecheck.assert_rate(heavy, SIZES, "Theta(1/n)", replicates=1024, quantile=0.5)
    assert "0.5 quantile ±" in median._repr_svg_() and "mean" not in median._repr_svg_()


def test_two_functions_are_compared():
    ratecheck.assert_rate(lambda n, seed: error(n, seed)**2, SIZES, compare="faster", other=error)
    ratecheck.assert_refuted(error, SIZES, compare="faster", other=lambda n: 1 / n)


@pytest.mark.parametrize("raised", [KeyError("own"), ValueError("--limit 0"), KeyboardInterrupt()])
def test_the_functions_own_exception_passes_unchanged(raised):
    def failing(*_):
        raise raised

    for call in (lambda: ratecheck.check(lambda n, seed: failing(), SIZES, "O(n)"),
                 lambda: ratecheck.fit(SIZES, SIZES, at_most=failing)):
        with pytest.raises(type(raised)) as caught:
            call()
        assert caught.value is raised and caught.traceback[-1].name == "failing"


@pytest.mark.parametrize("function, keys, words", [
    (lambda n, seed: None, {}, "None"),
    (lambda n, seed: [1, 2], {}, "called sizes"),
    (lambda a, b, c: 1, {}, "must take"),
    (error, {"replicates": 1}, "at least 3"),
    (error, {"replicates": 1.5}, "whole"),
    (error, {"looks": 4}, "looks"),
    (lambda n, lr: lr / n, {}, "give any other parameter a default"),
    (error, {"group": "a"}, "no effect"),
    (error, {"from_": 10}, "does not go with"),
])
def test_bad_input_is_a_value_error(function, keys, words):
    with pytest.raises(ValueError, match=words):
        ratecheck.assert_rate(function, SIZES, "O(n)", **keys)


def test_no_assertion_goes_without_a_claim():
    with pytest.raises(ValueError, match="state a claim"):
        ratecheck.assert_rate(error, SIZES)


def test_ctrl_c_ends_a_long_experiment_and_other_threads_run_meanwhile():
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ratecheck.measure("linear", T=1e10, M=64, replicates=16)
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)


def test_a_function_may_reuse_its_array_and_change_its_arguments():
    buffer = np.zeros(16)

    def growing(n, seeds):
        seeds %= 7
        return np.multiply(1 + seeds / 70, n ** 0.5, out=buffer)

    result = ratecheck.check(growing, SIZES, "O(1)", replicates=16, looks=1)
    assert result.verdict == "refuted" and result.slope == pytest.approx(0.5)


@pytest.mark.parametrize("fourth_power", [
    lambda sizes: sizes**4,
    lambda sizes: (sizes * sizes) * (sizes * sizes),
    lambda sizes: np.power(sizes + 0, 4),
    lambda sizes: 1 / sizes**-4,
    lambda sizes: [n**4 for n in sizes],
    lambda sizes: [sizes[k]**4 for k in range(len(sizes))],
    lambda sizes: np.prod(np.stack(4 * [sizes]), axis=0),
    lambda sizes: np.arange(sizes.max() + 1.0)[sizes]**4,
])
def test_sizes_count_and_index_but_never_overflow(fourth_power):
    sizes = [10, 1000, 100_000, 1_000_000]
    means = [point["mean"] for point in ratecheck.check(fourth_power, sizes).points]
    assert means == pytest.approx([float(n)**4 for n in sizes])
