import numpy as np

from fuzzops.checks.differential import settle
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor


def returning(*values):
    return Outcome((Tensor("float32", np.array(values, "float32")),))


def test_agreement_settles_a_case_and_a_difference_does_not():
    assert settle(returning(np.inf, 1), [returning(0, 1), returning(np.inf, 1)]).status == "passed"
    assert settle(returning(np.inf, 1), [returning(0, 1)]).status == "inconclusive"
    assert settle(returning(1), []).status == "inconclusive"


def test_alone_it_blames_the_target_that_is_wrong(project):
    report = project.fuzz("--target torch --target paddle --op log_softmax --check differential", cases=1500)
    assert {(f["target"], f["check"]) for f in report["findings"]} == {("paddle", "differential")}
    assert "reproduced" in project("replay").stdout


def test_alone_it_needs_two_targets(project):
    done = project("run", "--target", "numpy", "--check", "differential", "--max-cases", 50)
    assert (done.returncode, "needs two targets" in done.stderr) == (3, True)
