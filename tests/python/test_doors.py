"""Claim files, fit and Python take the same keys, and give the same answers."""

import json
import re
import subprocess

import pytest

import ratecheck
from ratecheck import _keywords, _program

SIZES = [10 * 2**k for k in range(10)]


def program(*arguments):
    return subprocess.run([_program.PROGRAM, *map(str, arguments)], capture_output=True, text=True)


@pytest.fixture
def table(tmp_path):
    rows = [f"{name},{n},{3 / n**power}" for name, power in (("a", 1), ("б", 0.5)) for n in SIZES]
    path = tmp_path / "t.csv"
    path.write_text("\n".join(["метод,n,y", *rows]), encoding="cp1251")
    return path


@pytest.mark.parametrize("keys, verdict", [
    ({"expect": "Theta(1/n)"}, "holds"),
    ({"rate": "Theta(n^-2)"}, "refuted"),
    ({"rate": "O", "exponent": -0.5}, "holds"),
    ({"rate": "Theta", "of": "1/n + n^-2"}, "holds"),
    ({"rate": "Theta", "exponent": -0.5, "clock": "n^2"}, "holds"),
    ({"expect": "Theta(1/n)", "log_power": 2, "tolerance": 0.01}, "refuted"),
    ({"order": 1}, "holds"),
    ({"min_order": 0.5}, "holds"),
    ({"min_order": 2}, "refuted"),
    ({"order": 3, "dim": 3}, "holds"),
    ({"order": 1, "floor": "fit"}, "holds"),
    ({"iteration_order": 2}, "inconclusive"),
    ({"expect": "geometric"}, "refuted"),
    ({"shape": "non-increasing"}, "holds"),
    ({"shape": "plateau", "from": 100}, "refuted"),
    ({"equals": "3/n", "absolute_tolerance": 1e-9}, "holds"),
    ({"at_most": "2/n"}, "refuted"),
    ({"at_least": 0}, "holds"),
    ({"compare": "faster"}, "holds"),
    ({"compare": "same-rate", "other_clock": "sqrt(n)"}, "holds")])
def test_every_kind_of_claim_is_in_all_three(table, keys, verdict):
    compares = "compare" in keys
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in keys.items()]
    by_flags = json.loads(program(
        "fit", table, "--x=n", "--y=y", "--where=метод=a", "--encoding=cp1251", "--json", *flags,
        *["--other-where=метод=б"] * compares).stdout)
    by_keywords = ratecheck.fit(
        {"n": SIZES, "y": [3 / n for n in SIZES]}, x="n", y="y",
        other={"n": SIZES, "y": [3 / n**0.5 for n in SIZES]} if compares else None,
        **{key + "_" * (key == "from"): value for key, value in keys.items()})
    claims = table.with_name("claims.toml")
    claims.write_text("\n".join([
        "format = 3", "[[claim]]", "id = 'c'", "statement = 's'", "file = 't.csv'", "sweep = 'n'",
        "expect = 'refuted'", "parameters = { where = 'метод=a', encoding = 'cp1251' }",
        *["other.parameters.where = 'метод=б'"] * compares,
        *[f"predict.y.{key} = {value!r}" for key, value in keys.items()]]), encoding="utf-8")
    by_file = ratecheck.verify(claims, progress=False)["c"]
    assert by_flags["verdict"] == by_keywords.verdict == by_file.verdict == verdict
    assert by_flags["finding"] == by_keywords.finding == by_file.finding


def test_the_types_list_every_flag_of_fit():
    flags = {flag.replace("-", "_") for flag in re.findall(r"^ +--([\w-]+)",
                                                           program("fit", "--help").stdout, re.M)}
    of_program = {"json", "junit", "table", "plot", "plots", "out", "seed", "threads",
                  "other_where"}
    keywords = {key.rstrip("_") for key in _keywords.TableKeys.__annotations__}
    assert flags - of_program == keywords | {"expect", "other"}


def test_each_door_names_its_own_option_for_the_encoding(table):
    assert "(--encoding)" in program("fit", table, "--x=n", "--y=y").stderr
    with pytest.raises(ValueError, match=r"t.csv:1: it is not text in utf-8.*\(encoding\)"):
        ratecheck.fit(table, x="n", y="y")
    assert ratecheck.fit(table, x="n", y="y", where="метод=a", encoding="cp1251", order=1)
    claims = table.with_name("claims.toml")
    claims.write_text("format = 3\n[[claim]]\nid = 'c'\nstatement = 's'\nfile = 't.csv'\n"
                      "sweep = 'n'\nexpect = 'refuted'\npredict.y = 'Theta(1/n)'")
    assert "(parameters.encoding)" in program("verify", claims, "--no-report").stderr
