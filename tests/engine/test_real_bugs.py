"""Publicly reported bugs, found with no more help than the name of the op."""

import pytest

from fuzzops.execute import environments


@pytest.mark.parametrize(
    ("target", "op", "severity", "title"),
    [
        (
            "torch",
            "div",
            "crash",
            "dies with SIGFPE (huge values, integers, negative values, rounding_mode=trunc)",
        ),
        pytest.param(
            "paddle", "prod", "wrong", "gives a wrong gradient for x (zero)", marks=pytest.mark.slow
        ),
        pytest.param(
            "paddle", "log_softmax", "wrong", "gives a wrong result (large values)", marks=pytest.mark.slow
        ),
        pytest.param("oneflow", "amax", "edge", "gives a wrong result (NaN)", marks=pytest.mark.slow),
        pytest.param(
            "oneflow", "roll", "crash", "dies with SIGFPE (an empty tensor)", marks=pytest.mark.slow
        ),
    ],
)
def test_found_shrunk_reproduced_and_then_known(project, live_target, target, op, severity, title):
    live_target(target)
    for seed, status, cases in ((1, "new", 2000 if target == "torch" else 500), (2, "known", 20)):
        report = project.fuzz(f"--target {target} --op {op}", seed, cases)
        (finding,) = [finding for finding in report["findings"] if finding["title"] == f"{op} {title}"]
        assert (finding["status"], finding["severity"]) == (status, severity)
    assert finding["elements"] <= 2
    done = project.reproduce(finding, environments.interpreter(target, ""))
    assert (done.returncode != 0, "expected" in done.stdout, "Traceback" in done.stderr) == (
        True,
        True,
        False,
    )
    assert project("replay", "--strict", finding["id"]).returncode == 0


@pytest.mark.slow
def test_a_lone_result_is_not_indexed_by_its_reproducer(project):
    """Without running statistics the reference of batch_norm has a tuple of one, and torch a tensor."""
    report = project.fuzz("--target torch --op batch_norm --dtype float32 --check gradient", cases=1000)
    scripts = [(project.folder / finding["repro"]).read_text() for finding in report["findings"]]
    assert any("grad(result," in script and "x, None, None" in script for script in scripts)
