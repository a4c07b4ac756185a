"""What a run does about GPUs, shown on the planted library's make-believe ones, and on real ones if any."""

import json
from collections import Counter
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue, dtypes
from fuzzops.core.outcome import Outcome
from fuzzops.execute.executor import Executor
from fuzzops.execute.timeouts import Timeouts
from fuzzops.generate.cases import Generator
from fuzzops.generate.probing import with_probes
from fuzzops.triage import sanitizer
from fuzzops.worker.hardware import Gpu

ABS = "--target planted:cuda --op abs --dtype float32"

SANITIZER = """#!/bin/sh
while [ "$1" != --log-file ]; do shift; done
log=$2; shift 2
"$@"
cat > "$log" <<END
========= COMPUTE-SANITIZER
========= Invalid __global__ write of size 4 bytes
=========     at abs_kernel(float *)+0x70
=========     by thread (21,0,0) in block (0,0,0)
========= ERROR SUMMARY: 1 error
END
"""

BANNER = "========= COMPUTE-SANITIZER\n"

# As NVIDIA's, it runs the program as a child, and has no handler for SIGUSR1.
LAUNCHING_SANITIZER = """
#!/bin/sh
while [ "$1" != --log-file ]; do shift; done
log=$2; shift 2
echo "========= COMPUTE-SANITIZER" > "$log"
INSTRUMENTED=1 "$@"
echo "========= Invalid __global__ read of size 4 bytes" >> "$log"
echo "========= ERROR SUMMARY: 1 error" >> "$log"
"""

SLOW_KERNEL = """
import os, time
import fuzzops

@fuzzops.kernel(like="abs", framework="planted", devices="cuda", dtypes=["float32"], empty=False)
def slow(x):
    time.sleep(2 * ("INSTRUMENTED" in os.environ))
    return abs(x) * 0 - 1
"""

# Runs in an interpreter of its own, since the tests import no framework that they fork from.
BATCHED_TRANSFER = """
import sys
from pathlib import Path
import numpy as np
from fuzzops.core import catalogue
from fuzzops.generate.cases import Generator
from fuzzops.worker import main
from fuzzops.worker.framework import Framework
from fuzzops.worker.transfer import Transfer, BatchedTransfer
from fuzzops.worker.progress import Progress

framework = Framework(f"fuzzops.adapters.{sys.argv[1]}:ADAPTER")
framework.use("cpu", 1)
copies = []
for name in ("with_storage", "download"):
    setattr(framework, name, lambda tensor, move=getattr(framework, name): copies.append(1) or move(tensor))
rng = np.random.default_rng(0)
generator = Generator(catalogue.ops()["maximum"], ("float32", "float64", "int64"), rng, 0.5)
cases = [case for case in generator.cases(30, fills=4) if case.elements and not framework.adapter.gap(case)]
answers = []
for make in (lambda: Transfer(framework), lambda: BatchedTransfer(framework, cases)):
    copies.clear()
    transfer = make()
    outcomes = [main._gathered(transfer, case, 0, Progress(Path("progress"))) for case in cases]
    transfer.deliver()
    answers.append([t for outcome in outcomes for t in (*outcome.outputs, *outcome.gradients.values()) if t])
    print(sum(copies))
print(len(answers[0]), sum(a.same_as(b) for a, b in zip(*answers, strict=True)))
"""


@pytest.fixture
def gpus(project):
    def plant(count, *bugs):
        project.plant(*bugs)
        project.variables["PLANTED_GPUS"] = str(count)

    return plant


def test_jobs_are_spread_over_the_visible_gpus_and_share_their_memory(project, gpus):
    gpus(2)
    project.variables["CUDA_VISIBLE_DEVICES"] = "5,3"
    assert project("run", *ABS.split(), "--max-cases", 30, "--jobs", 3, "--seed", 1).returncode == 0
    seats = Counter((project.folder / "seats").read_text().splitlines())
    self_tests = {"5 None": 1, "3 None": 1}
    assert seats == {"5 0.4000": 2, "3 0.8000": 1} | self_tests


def test_with_large_cases_one_job_on_each_gpu_has_half_of_its_memory(live_target):
    cpu = live_target("numpy")
    cuda = replace(
        cpu, target=replace(cpu.target, device="cuda"), gpus=(Gpu("0", "A", "d", 0), Gpu("1", "B", "d", 0))
    )
    of_jobs = [cuda.for_job(job, 6, True) for job in range(6)]
    assert [(live_target.hardware[0], live_target.share) for live_target in of_jobs] == [
        ("A", 0.4),
        ("B", 0.4),
        *[("A", 0.2), ("B", 0.2)] * 2,
    ]


@pytest.mark.parametrize("bug", ["poison", pytest.param("late", marks=pytest.mark.slow)])
def test_a_sticky_error_is_blamed_on_the_guilty_case_alone(project, gpus, bug):
    gpus(1, bug)
    report = project.fuzz(f"{ABS} --check forward", cases=150)
    (finding,) = report["findings"]
    assert (project.entry(finding)["symptom"], finding["elements"]) == ("poisons the device", 21)
    assert (report["cases"], report["dropped"]) == (150, [])
    assert finding["hardware"].endswith("TF32 and cuDNN autotuning off")


def test_a_gpu_that_runs_out_of_memory_has_no_finding(project, gpus):
    gpus(2, "oom")
    report = project.fuzz(ABS)
    assert (report["findings"], report["targets"][0]["inconclusive"] > 0) == ([], True)
    assert "uses 1 of 2 GPUs" in report["done"].stderr


def test_a_run_fails_if_the_gpu_that_it_names_was_not_tested(project, gpus):
    gpus(1, "half")
    done = project(
        *[
            "run",
            "--target",
            "planted:cuda",
            "--target",
            "numpy",
            "--op",
            "neg",
            "--dtype",
            "float16",
            "--max-cases",
            "50",
        ]
    )
    assert (done.returncode, done.stderr) == (3, "error: nothing was checked on planted:cuda: no kernel\n")


def test_findings_are_replayed_under_the_sanitizer(project, gpus):
    gpus(1, "nan")
    project.variables["CUDA_HOME"] = str(project.folder)
    project.write("bin/compute-sanitizer", SANITIZER)
    (project.folder / "bin/compute-sanitizer").chmod(0o755)
    project.variables["PATH"] = "/usr/bin:/bin"
    (finding,) = project.fuzz(f"{ABS} --sanitize")["findings"]
    said = "Invalid __global__ write of size 4 bytes at abs_kernel(float *)+0x70"
    assert (
        finding["sanitizer"]
        == json.loads((project.folder / finding["case"]).read_text())["sanitizer"]
        == said
    )
    assert f"  sanitizer  {said}\n" in project("replay", "--sanitize").stdout
    project.variables |= {"CUDA_HOME": "nowhere", "PATH": "nowhere"}
    assert "--sanitize does nothing" in project("replay", "--sanitize").stderr


def test_a_slow_kernel_gets_no_false_all_clear_from_a_sanitizer_that_dies_of_signals(project, gpus):
    gpus(1)
    project.write("slow.py", SLOW_KERNEL)
    project.write("bin/compute-sanitizer", LAUNCHING_SANITIZER.lstrip())
    (project.folder / "bin/compute-sanitizer").chmod(0o755)
    project.variables |= {"CUDA_HOME": str(project.folder), "PATH": "/usr/bin:/bin"}
    (finding,) = project.fuzz("--target slow.py --check forward --sanitize", cases=20)["findings"]
    assert finding["sanitizer"] == "Invalid __global__ read of size 4 bytes"


@pytest.mark.parametrize(
    ("log", "has_returned", "said"),
    [
        (BANNER, True, "it ended without a summary"),
        (BANNER + "========= ERROR SUMMARY: 0 errors", True, "no memory errors"),
        (BANNER + "========= ERROR SUMMARY: 0 errors", False, "no memory errors until the process was lost"),
        (BANNER + "========= Error: Device not supported.", True, "Error: Device not supported."),
    ],
)
def test_only_a_summary_of_no_errors_is_an_all_clear(log, has_returned, said):
    assert sanitizer.verdict(log, has_returned) == said


def test_a_worker_that_finds_the_gpu_full_is_tried_again(project, gpus):
    gpus(1, "crowded")
    done = project("run", *ABS.split(), "--max-cases", 60, "--jobs", 3, "--seed", 1, "--json", "run.json")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads((project.folder / "run.json").read_text())["cases"] == 60


@pytest.mark.slow
@pytest.mark.parametrize(("contexts", "status", "word"), [(2, 0, "warning"), (1, 3, "error")])
def test_a_job_without_a_worker_ends_and_the_last_one_fails_the_run(project, gpus, contexts, status, word):
    gpus(1, "taken")
    project.variables["PLANTED_CONTEXTS"] = str(contexts)
    done = project("run", *ABS.split(), "--max-cases", 40, "--jobs", 2, "--seed", 1)
    assert done.returncode == status
    assert f"{word}: a worker for planted:cuda did not start: RuntimeError: CUDA error: out of" in done.stderr


def test_a_gpu_may_load_a_kernel_at_any_call_of_an_op(live_target, call):
    cpu = live_target("numpy")
    on_cpu, on_gpu = (Timeouts(replace(cpu, target=replace(cpu.target, device=d))) for d in ("cpu", "cuda"))
    on_gpu.returned(call("neg", x=[1]), Outcome())
    other_dtype = call("neg", of="float16", x=[1])
    assert on_gpu.of_case(other_dtype, 1) == pytest.approx(on_cpu.of_case(other_dtype, 1) + 30)


@pytest.mark.parametrize("framework", ["torch", "paddle"])
def test_a_batch_crosses_in_few_copies_and_gives_the_same(project, framework):
    project.write("batched_transfer.py", BATCHED_TRANSFER)
    done = project(framework, module="batched_transfer")
    alone, together, tensors, same = map(int, done.stdout.split()[-4:])
    assert together < alone / 5 and same == tensors > 100


@pytest.mark.parametrize("name", ["torch:cuda", "paddle:cuda", "jax:cuda"])
def test_a_real_gpu_gives_a_batch_what_it_gives_each_case(live_target, name):
    started, rng = live_target(name), np.random.default_rng(0)
    cases = Generator(catalogue.ops()["tril"], dtypes.FLOATS, rng, 0.5).cases(8, fills=4)
    cases = [
        probed
        for probed in with_probes(cases, CHECKS[:-1], [started.adapter], rng)
        if not started.adapter.gap(probed)
    ]
    with closing(Executor([started.for_job(0, 4, False)], CHECKS)) as executor:
        together = [result.verdict.status for result in executor.examine_all({started.target: cases})]
        assert together == [executor.examine(case, started.target).verdict.status for case in cases]
    assert "passed" in together and "unknown" not in started.hardware


def test_a_real_gpu_recovers_from_a_device_side_assert(live_target, call):
    started = live_target("torch:cuda")
    good = call("index_select", x=[1, 2], dim=0, index=[1])
    bad = call("index_select", x=[1, 2], dim=0, index=[5], probe="invalid index")
    with closing(Executor([started], CHECKS)) as executor:
        results = executor.examine_all({started.target: [good, bad, replace(good)]})
    assert [result.outcome.fault and result.outcome.fault.kind for result in results] == [
        None,
        "poisoned",
        None,
    ]
    assert [result.verdict.status for result in results] == ["passed"] * 3


@pytest.mark.parametrize("name", ["torch:cuda", "torch:cuda/compile", "jax:cuda"])
def test_a_real_gpu_has_workers_that_are_forks(live_target, call, name):
    started = live_target(name)
    with closing(
        Executor([replace(started, target=replace(started.target, mode="eager"))], CHECKS)
    ) as executor:
        (target,) = executor.workers
        assert executor.examine(call("neg", x=[1, 2], upstream=(1,)), target).verdict.status == "passed"
    assert started.may_fork


def test_a_real_gpu_leaves_a_mode_on_the_cpu_working(live_target, call):
    live_target("torch:cuda")
    started = live_target("torch/export")
    with closing(Executor([started], CHECKS)) as executor:
        assert (
            executor.examine(call("neg", x=[1, 2], upstream=(1,)), started.target).verdict.status == "passed"
        )
