import shutil
from pathlib import Path

import pytest

FAULTY = Path(__file__).parents[2] / "benchmarks/faulty_kernels.py"


@pytest.mark.parametrize(
    ("kernel", "title", "elements"),
    [
        ("dropped_tail", "softmax gives a wrong result (8+ elements)", 65),
        ("ignored_strides", "softmax gives a wrong result (a strided view)", 2),
        ("ZeroBackward", "softmax gives a wrong gradient for x", 2),
        ("no_max_subtraction", "softmax gives a wrong result", 1),
        ("one_pass_variance", "layer_norm gives a wrong result", 2),
        ("crash", "softmax dies of an invalid memory access (8+ elements)", 33),
    ],
)
@pytest.mark.slow
def test_a_classic_bug_is_found_and_shrunk(project, kernel, title, elements):
    shutil.copy(FAULTY, project.folder)
    # How far an error of rounding shrinks depends on its values: on one seed in four the variance needs more.
    # With seed 1 an exp that underflows is first seen in the gradient, and must be joined to the overflow.
    seed = 1 if kernel == "no_max_subtraction" else 2
    report = project.fuzz(f"--target {FAULTY.name}::{kernel}", seed=seed, cases=1000)
    findings = report["findings"]
    assert len(report["groups"]) == 1
    assert min(finding["elements"] for finding in findings if finding["title"].startswith(title)) == elements
