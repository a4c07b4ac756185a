import importlib.util
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture
def project(project):
    shutil.copytree(ROOT / "examples", project.folder / "examples")
    return project


@pytest.mark.parametrize("name", ["softmax.py", "layer_norm.py", "add_rms.py", "new_op/swiglu.py"])
@pytest.mark.slow
def test_the_correct_kernels_pass_with_their_backward(project, name):
    report = project.fuzz(f"--target examples/{name}", cases=1200)
    (target,) = report["targets"]
    assert (report["findings"], target["failed"], target["passed"] > 800, target["gradients"] > 200) == (
        [],
        0,
        True,
        True,
    )


@pytest.mark.slow
def test_the_softmax_s_test_passes(project):
    test = project.folder / "examples/test_softmax.py"
    test.write_text(test.read_text().replace('budget="10s"', "max_cases=200, seed=1"))
    assert "1 passed" in project(test, module="pytest").stdout


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
@pytest.mark.slow
def test_the_c_kernel_s_tail_bug_is_found(project):
    (finding,) = project.fuzz("--target examples/c_kernel/row_sum.py", cases=1500)["findings"]
    assert (finding["title"], finding["elements"]) == ("sum gives a wrong result (8+ elements)", 9)
    assert project.reproduce(finding).returncode == 1


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_the_triton_kernel_passes(project, live_target, device):
    if not importlib.util.find_spec("triton"):
        pytest.skip("Triton is not installed")
    live_target(f"torch:{device}")
    report = project.fuzz(f"--target examples/triton_softmax.py:{device}")
    assert (report["findings"], report["targets"][0]["passed"] > 400) == ([], True)


@pytest.mark.slow
def test_liger_s_two_bugs_are_found_in_triton_s_interpreter(project):
    if not importlib.util.find_spec("liger_kernel"):
        pytest.skip("Liger-Kernel is not installed")
    names = "cross_entropy", "fused_linear_cross_entropy"
    report = project.fuzz(" ".join(f"--target examples/liger.py::{name}:cpu" for name in names), cases=400)
    titles = " ".join(finding["title"] for finding in report["findings"])
    assert "wrong gradient for x (a strided view" in titles and "wrong gradient for weight" in titles
    assert "Triton's interpreter computes bfloat16 and float8 wrongly" in report["done"].stdout
    assert all(project.reproduce(finding).returncode == 1 for finding in report["findings"])


@pytest.mark.slow
def test_the_adapter_is_found_once_its_package_is_installed(project):
    assert project("run", "--target", "scipy").returncode == 2
    flags = ("--no-index", "--no-deps", "--no-build-isolation", "--target", "site")
    installed = project("install", *flags, "./examples/adapter", module="pip")
    assert installed.returncode == 0, installed.stderr
    project.variables["PYTHONPATH"] = str(project.folder / "site")
    report = project.fuzz(
        "--target scipy --op erf --op softmax --op sigmoid --op logsigmoid --dtype float64", cases=1500
    )
    assert report["findings"] == []
    assert all(counts["passed"] for counts in report["targets"][0]["ops"].values())
