from contextlib import closing

import numpy as np
import pytest

from fuzzops.checks.differential import settle
from fuzzops.core.case import UPSTREAM_LAYOUTS
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.execute.executor import Executor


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
    done = project("run", "--target", "numpy", "--check", "differential", "--max-cases", 50, "--seed", 1)
    assert (done.returncode, "needs two targets" in done.stderr) == (3, True)


@pytest.mark.parametrize("probe", ["", *UPSTREAM_LAYOUTS])
def test_alone_it_passes_no_case_of_one_target_in_any_layout(live_target, call, probe):
    case, torch = call("sin", x=np.ones((2, 2, 2, 2)), upstream=(1.0,), probe=probe), live_target("torch")
    with closing(Executor([torch], ["differential"])) as executor:
        assert executor.examine(case, torch.target).verdict.status == "inconclusive"
