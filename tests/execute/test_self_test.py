"""A target that cannot compute, or whose wrong answers would not show, ends the run at its start."""

import json

import pytest

ON_GPU = "run --target planted:cuda --target numpy --op abs --max-cases 50 --json run.json"

# The rule of torch.cuda: whatever compiles starts CUDA if a GPU is visible, and then no fork can use it.
WITH_A_GPU = """
import os
import torch
import torch._dynamo.convert_frame

started_by = None
compile_frame = torch._dynamo.convert_frame.compile_frame

def starting_cuda(*args, **kwargs):
    global started_by
    if os.environ.get("CUDA_VISIBLE_DEVICES") != "":
        started_by = started_by or os.getpid()
        if started_by != os.getpid():
            raise RuntimeError("Cannot re-initialize CUDA in forked subprocess")
    return compile_frame(*args, **kwargs)

torch._dynamo.convert_frame.compile_frame = starting_cuda
"""

VARIED_ADAPTER = """
from dataclasses import replace
from fuzzops.adapters.mode import Mode
from planted_adapter import ADAPTER as EAGER

JIT = Mode(build="program", warm_up="open('warmed', 'w').close()")
ADAPTER = replace(EAGER, modes={"jit": JIT}, forks_on_gpu=True)
"""


def plant_with_a_mode_and_forks(project, *bugs):
    project.plant(*bugs)
    project.write("site/varied_adapter.py", VARIED_ADAPTER)
    entry_points = "[fuzzops.adapters]\nplanted = varied_adapter:ADAPTER\n"
    project.write("site/planted-1.dist-info/entry_points.txt", entry_points)


def refusal(project, command):
    done = project(*command.split())
    report = json.loads((project.folder / "run.json").read_text())
    assert (done.returncode, report["exit_status"], report["findings"]) == (3, 3, [])
    assert not list(project.folder.glob("corpus/**/case.json"))
    assert report["problem"] in done.stderr
    return report["problem"]


def test_a_gpu_that_copies_but_runs_no_kernel(project):
    project.plant("no-image")
    project.variables["PLANTED_GPUS"] = "1"
    assert refusal(project, ON_GPU) == (
        "planted:cuda cannot compute even neg or abs of three numbers: RuntimeError: CUDA error: no kernel "
        "image is available for execution on the device. It needs free memory on an unknown GPU, and a "
        "build of planted that supports it."
    )


def test_a_gpu_that_gives_its_first_answer_again(project):
    project.plant("stale")
    project.variables["PLANTED_GPUS"] = "1"
    assert refusal(project, ON_GPU).startswith("planted:cuda would not show a wrong answer")


def test_a_broken_gpu_under_a_kernel_is_not_blamed_on_the_kernel(project):
    project.plant("no-image")
    project.variables["PLANTED_GPUS"] = "1"
    project.write(
        "mine.py",
        """
        import fuzzops, planted_library
        @fuzzops.kernel(like="abs", framework="planted", devices="cuda")
        def mine(x): return planted_library.absolute(x)
        """,
    )
    assert "no kernel image" in refusal(project, "run --target mine.py --max-cases 50 --json run.json")


def test_an_op_that_is_always_wrong_is_a_finding_and_replay_tests_its_target_too(project):
    project.plant("double")
    assert project.fuzz("--target planted --op abs --dtype float32 --check forward", cases=30)["findings"]
    project.plant("double", "no-image")
    done = project("replay")
    assert done.returncode == 3 and "planted cannot compute" in done.stderr


def test_a_mode_without_its_compiler(project):
    project.variables["CXX"] = "no-such-compiler"
    problem = refusal(project, "run --target torch/compile --op abs --max-cases 5 --json run.json")
    assert "No working C++ compiler found" in problem and "The mode needs a C++ compiler" in problem


def test_a_mode_on_the_cpu_works_beside_a_gpu(project):
    project.variables["CUDA_VISIBLE_DEVICES"] = "0"
    project.write("with_a_gpu.py", WITH_A_GPU)
    options = "--target torch/export --import with_a_gpu.py --op neg --nodes 1 --check forward"
    report = project.fuzz(f"{options} --option strict=true --dtype float32", cases=4)
    assert (report["findings"], report["targets"][0]["passed"]) == ([], 4)


@pytest.mark.parametrize(("device", "is_warmed"), [("cpu", True), ("cuda", False)])
def test_only_a_server_for_the_cpu_warms_up(project, device, is_warmed):
    plant_with_a_mode_and_forks(project)
    project.variables["PLANTED_GPUS"] = str(int(device == "cuda"))
    assert project.fuzz(f"--target planted:{device}/jit --op neg --nodes 1 --check forward", cases=4)["cases"]
    assert (project.folder / "warmed").exists() == is_warmed


@pytest.mark.parametrize(("bugs", "starts"), [((), 2), (("unforkable",), 3)])
def test_a_gpu_that_a_fork_cannot_use_gets_new_interpreters(project, bugs, starts):
    plant_with_a_mode_and_forks(project, *bugs)
    project.variables |= {"PLANTED_GPUS": "1", "CUDA_VISIBLE_DEVICES": "7"}
    report = project.fuzz("--target planted:cuda --op neg --check forward", cases=20)
    assert (report["cases"], report["findings"]) == (20, [])
    seats = (project.folder / "seats").read_text().splitlines()
    assert (len(seats), seats[-1]) == (starts, "7 0.8000")
