import os
import pathlib
import select
import subprocess
import sys

import numpy as np
import pytest

import ratecheck


def test_measure_gives_what_the_program_prints(program, capsys):
    measured = ratecheck.measure("linear", T=np.array([1e2, 1e3]), optimizer="adam", replicates=8)
    assert measured == program("measure", "linear", "T=1e2,1e3", "optimizer=adam",
                               "--replicates", "8")
    assert "16 runs" in capsys.readouterr().err
    pytest.importorskip("pandas")
    assert list(measured.to_frame()["T"]) == [100, 1000]


def test_measure_runs_an_algorithm_of_several_lines():
    measured = ratecheck.measure(
        "algorithm", start="v = [1, 2]  # Two entries, and a comma.\ntotal = 0",
        step="repeat 2 {\n  total += scale * v[(t - 1) % 2]\n}", result="half = total / 2",
        scale=[1, 10], T=3, progress=False)
    assert [(point["parameters"]["scale"], point["quantities"]["half"]["mean"])
            for point in measured["points"]] == [(1, 4), (10, 40)]


def test_measure_names_an_unknown_key():
    with pytest.raises(ValueError, match="did you mean 'alpha'"):
        ratecheck.measure("linear", alpah=2)


def test_verify_checks_a_claim_file():
    subprocess.run(["ratecheck", "new", "--from", "table"], check=True)
    report = ratecheck.verify(pathlib.Path("claims.toml"))
    assert report and not pathlib.Path("ratecheck-report").exists()
    claim, control = report.claims.values()
    assert (claim.verdict, control.verdict) == ("holds", "refuted")
    assert claim.slope == report.json["claims"][0]["checks"][0]["rate"]["slope"]
    assert "refuted (control)" in report.table("latex")
    pytest.importorskip("pandas")
    assert list(report.to_frame()["expected"]) == ["holds", "refuted"]


def test_a_failing_program_is_no_verdict():
    subprocess.run(["ratecheck", "new", "--from", "command"], check=True)
    pathlib.Path("simulate.py").write_text("raise SystemExit('broken')")
    with pytest.raises(RuntimeError, match="(?s)exited with code 1.*broken"):
        ratecheck.verify("claims.toml")


def test_a_program_runs_afresh_unless_it_is_to_be_reused():
    subprocess.run(["ratecheck", "new", "--from", "command"], check=True)
    pathlib.Path("simulate.py").write_text("open('calls', 'a').write('.'); print(1)")
    calls = []
    for reuse in False, True, False:
        ratecheck.verify("claims.toml", cache="kept", replicates=3, reuse=reuse)
        calls.append(pathlib.Path("calls").stat().st_size)
    assert calls == [calls[0], calls[0], 2 * calls[0]]


def test_a_killed_python_leaves_nothing_running():
    subprocess.run(["ratecheck", "new", "--from", "command"], check=True)
    subprocess.run(["mkfifo", "alive"], check=True)
    pathlib.Path("simulate.py").write_text("import time; f = open('alive', 'w'); time.sleep(100)")
    script = "import ratecheck; ratecheck.verify('claims.toml', threads=1)"
    with subprocess.Popen([sys.executable, "-c", script]) as python, open("alive") as pipe:
        python.kill()
        # The pipe ends when its writer does.
        assert select.select([pipe], [], [], 50)[0] and pipe.read() == ""


def test_the_command_is_the_program_with_its_exit_code_and_usual_signals():
    command = [sys.executable, "-m", "ratecheck"]
    version = subprocess.run([*command, "--version"], capture_output=True, text=True)
    assert version.stdout == f"ratecheck {ratecheck.__version__}\n"
    assert subprocess.run([*command, "verify", "no-such-claim"]).returncode == 2
    read, write = os.pipe()
    os.close(read)
    closed = [subprocess.run([*start, "list"], stdout=write).returncode
              for start in (command, [ratecheck._program.PROGRAM])]
    os.close(write)
    assert closed[0] == closed[1] != 0
