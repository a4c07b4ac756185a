import json
import subprocess
import sys
import zipfile

import pytest


def visit(benchmarks, out, options):
    command = [sys.executable, benchmarks / "gpu.py", "--device", "cpu", "--out", out, *options.split()]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600)
    return done.returncode, json.loads((out / "figures.json").read_text())["parts"]


def test_a_part_that_fails_does_not_stop_the_others(benchmarks, tmp_path):
    status, parts = visit(
        benchmarks, tmp_path, "--part eager --op no_such_op --part recovery --part sanitize"
    )
    assert status == 1
    assert {name: part["status"] for name, part in parts.items()} == {
        "eager": "failed",
        "recovery": "passed",
        "sanitize": "skipped",
    }
    assert "no_such_op" in parts["eager"]["reason"] and "no_such_op" in (tmp_path / "log.txt").read_text()
    assert any(name.endswith("repro.py") for name in zipfile.ZipFile(tmp_path / "findings.zip").namelist())


@pytest.mark.slow
def test_the_catalogue_has_its_figures(benchmarks, tmp_path):
    status, parts = visit(benchmarks, tmp_path, "--part eager --op neg --op abs --scale 0.4")
    assert (status, parts["eager"]["ops"], parts["eager"]["findings"]) == (0, 2, 0)


@pytest.mark.slow
def test_the_whole_visit_passes_on_the_cpu(benchmarks, tmp_path):
    status, parts = visit(benchmarks, tmp_path, "")
    assert status == 0, parts
    assert {name for name, part in parts.items() if part["status"] != "passed"} <= {"sanitize", "triton"}
