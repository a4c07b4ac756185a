"""What is a kernel's fault, what is not, and which kernel's."""

from dataclasses import replace

import numpy as np
import pytest

from fuzzops.core.limits import Limits
from fuzzops.core.outcome import Outcome
from fuzzops.execute.timeouts import Timeouts
from fuzzops.kernels.binding import Binding

ABS = '@kernel(like="abs", dtypes="float32")'


def test_a_leak_gets_a_new_worker_and_a_warning(project):
    project.kernels(f"""
        kept = []

        {ABS}
        def leaks(x):
            kept.append(np.empty(64 << 20, np.uint8))
            return np.abs(x)
    """)
    report = project.fuzz("--target mine.py", cases=400)
    assert (report["targets"][0]["passed"], report["exit_status"]) == (400, 0)
    (warning,) = report["done"].stderr.splitlines()
    assert warning.startswith("warning: mine.py::leaks leaks memory: abs kept ")


def test_a_worker_that_is_killed_from_outside_is_no_crash(project):
    project.kernels(f"""
        calls = iter(range(1, 10**9))

        {ABS}
        def innocent(x):
            if next(calls) == 60:
                os.kill(os.getpid(), 9)
            return np.abs(x)
    """)
    report = project.fuzz("--target mine.py", cases=200)
    assert (report["targets"][0]["passed"], report["exit_status"]) == (200, 0)
    assert "was killed from outside with SIGKILL" in report["done"].stderr


def test_awkward_kernels_side_by_side_get_one_finding_each(project):
    project.kernels(f"""
        import sys, tempfile

        {ABS}
        def exits(x):
            return np.abs(x) if x.size < 2 else sys.exit(0)

        {ABS}
        def names_a_file(x):
            if x.size > 1:
                raise RuntimeError(f"cannot open {{tempfile.mktemp()}} for {{object()}}")
            return np.abs(x)

        {ABS}
        def too_wide(x):
            return np.abs(x).astype(np.longdouble)
    """)
    findings = {f["target"].rpartition(":")[2]: f for f in project.fuzz("--target mine.py")["findings"]}
    assert {name: (f["title"], f["severity"]) for name, f in findings.items()} == {
        "exits": ("abs dies with a call of sys.exit", "crash"),
        "names_a_file": ("abs raises RuntimeError", "wrong"),
        "too_wide": ("abs gives a result of the wrong dtype", "wrong"),
    }
    assert len(list(project.folder.glob("corpus/*/*"))) == 3
    assert project.reproduce(findings["exits"]).returncode == 1


def test_files_of_one_name_in_two_folders_do_not_share_findings(project):
    for folder in "ab":
        project.kernels(f"{ABS}\ndef mine(x): return np.array(x)", f"{folder}/k.py")
    (first,) = project.fuzz("--target a/k.py", cases=100)["findings"]
    # From inside its folder, each file has the same path.
    home, project.folder = project.folder, project.folder / "b"
    (second,) = project.fuzz("--target k.py --corpus ../corpus", cases=100)["findings"]
    assert (second["status"], second["id"] == first["id"]) == ("new", False)
    project.folder = home
    both = project.fuzz("--target b/k.py --target ./a/k.py", cases=100)["findings"]
    assert {(f["id"], f["target"], f["status"]) for f in both} == {
        (first["id"], "a/k.py::mine", "known"),
        (second["id"], "b/k.py::mine", "known"),
    }


@pytest.mark.parametrize(("seconds_per_row", "least", "most"), [(5e-3, 4000 * 5e-3, 100), (1e-7, 2, 4)])
def test_a_slow_kernel_s_small_cases_foretell_its_large_ones(live_target, call, seconds_per_row, least, most):
    kernel = Binding(None, "slow", "slow", "abs", "slow(x)", (), Limits(), (), None, False)
    on_numpy = live_target("numpy")
    slow = replace(on_numpy, kernel=kernel)
    vars(slow)["adapter"] = on_numpy.adapter
    timeout_scale = Timeouts(slow)
    for shape in ((2, 300), (5, 4), (3, 64)):
        timeout_scale.returned(call("abs", x=np.ones(shape)), Outcome(seconds=shape[0] * seconds_per_row))
    assert least < timeout_scale.of_case(call("abs", x=np.ones((4000, 2))), 1) < most
