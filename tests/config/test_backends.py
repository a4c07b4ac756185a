"""A vendor's device: real ones, added to torch through PrivateUse1 and to Paddle as a plug-in."""

import importlib.util
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from fuzzops.checks.registry import CHECKS

DEVICES = Path(__file__).parents[1] / "devices"
CONFIG = """
    [tool.fuzzops]
    target = "torch:toy"

    [tool.fuzzops.backends."torch:toy"]
    import = "toy_torch"
    ops = ["exp", "neg"]
    dtypes = ["float32"]

    [[tool.fuzzops.backends."torch:toy".deviations]]
    ops = "exp"
    when = "NaN"
    reason = "the hardware has no NaN"
"""


@pytest.mark.slow
def test_a_privateuse1_device_with_its_ops_dtypes_and_deviations(project):
    shutil.copy(DEVICES / "toy_torch.py", project.folder)
    done = project("run", "--target", "torch:toy")
    assert (done.returncode, "unknown device 'toy'" in done.stderr, "--import" in done.stderr) == (
        2,
        True,
        True,
    )

    project.write("pyproject.toml", CONFIG)
    # The toy keeps its values in a Python attribute, which fake tensors and those of torch.func lack.
    checks = [name for name in CHECKS if name not in ("forward-ad", "second-derivative", "vmap", "metadata")]
    report = project.fuzz(f"--check {','.join(checks)}", cases=600)
    (target,), (finding,) = report["targets"], report["findings"]
    assert (finding["target"], finding["title"]) == ("torch:toy", "neg gives a wrong result (8+ elements)")
    assert target["dtypes"] == {op: {"judged": ["float32"], "unsupported": []} for op in ("exp", "neg")}
    assert target["left_out"]["known deviation: the hardware has no NaN"] > 0
    assert re.search(r"left out +dtypes other than float32; \d+ of \d+ ops", report["done"].stdout)
    assert project.reproduce(finding).returncode == 1


@pytest.mark.skipif(not shutil.which("c++"), reason="there is no C++ compiler")
def test_a_paddle_custom_device_runs_another_framework_s_corpus(project):
    include = Path(importlib.util.find_spec("paddle").origin).with_name("include")
    (project.folder / "plugins").mkdir()
    build = [
        "c++",
        "-std=c++17",
        "-shared",
        "-fPIC",
        f"-I{include}",
        DEVICES / "toy_paddle.cc",
        "-DPADDLE_WITH_CUSTOM_DEVICE",
        include.with_name("libs") / "libphi_core.so",
        "-o",
        "plugins/toy.so",
    ]
    subprocess.run(build, cwd=project.folder, check=True)
    project.write("toy_card.py", "import os\nos.environ['CUSTOM_DEVICE_ROOT'] = os.path.abspath('plugins')")
    project.kernels(
        """
        f = kernel(like='neg', dtypes='float32')(lambda x: -np.abs(x))
        g = kernel(like='abs', dtypes='float32')(lambda x: x.copy())
        """
    )
    project.fuzz("--target mine.py", cases=100)
    done = project("replay", "--target", "paddle:toy_card", "--import", "toy_card")
    # The device has no kernel for neg, and the CPU's must not pass in its place.
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "1 passed, 1 skipped")


def test_a_deviation_excuses_no_crash_and_no_other_bug(project):
    project.plant("segfault")
    project.write(
        "pyproject.toml", '[tool.fuzzops.backends.planted]\ndeviations = [{ops = "abs", reason = "so"}]'
    )
    (finding,) = project.fuzz("--target planted --op abs --dtype float32")["findings"]
    assert finding["severity"] == "crash"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("[tool.fuzzops.backends.troch]", "Did you mean 'torch'"),
        ("[tool.fuzzops.backends.numpy]\nops = ['sofmax']", "Did you mean 'softmax'"),
        ("[tool.fuzzops.backends.numpy]\ndtypes = ['halve']", "unknown dtype 'halve'"),
        ("[tool.fuzzops.backends.numpy]\nops = []", "would leave nothing to check"),
        ("[tool.fuzzops.backends.numpy]\nimport = ['a b']", "neither the name of a module nor a .py file"),
        ("[tool.fuzzops.backends.numpy]\ndeviations = [{ops = 'exp'}]", "a deviation needs a reason"),
        ("[tool.fuzzops.backends.numpy]\ndeviations = [{reason = 'all'}]", "would cover every failure"),
        ("[tool.fuzzops.backends.numpy]\ndeviations = ['exp']", 'of "deviations" must be a table'),
    ],
)
def test_a_bad_table_is_named(project, table, message):
    project.write("pyproject.toml", table)
    done = project("run", "--target", "numpy")
    assert (done.returncode, "backends." in done.stderr, message in done.stderr) == (2, True, True), (
        done.stderr
    )


def test_a_module_that_cannot_be_imported_is_named(project):
    done = project("run", "--target", "numpy", "--import", "nowhere")
    assert (done.returncode, "nowhere cannot be imported: ModuleNotFoundError" in done.stderr) == (3, True)
