"""What a run does about GPUs, shown on the planted library's make-believe ones, and on real ones if any."""

import json
from collections import Counter
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops import catalogue, dtypes
from fuzzops.engine.examiner import Examiner
from fuzzops.engine.generation import Generator
from fuzzops.engine.probing import with_probes
from fuzzops.finding import CHECKS
from fuzzops.workers.hardware import Gpu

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

# Runs in an interpreter of its own, since the tests import no framework that they fork from.
FREIGHT = """
import sys
from pathlib import Path
import numpy as np
from fuzzops import catalogue
from fuzzops.engine.generation import Generator
from fuzzops.workers import execution
from fuzzops.workers.framework import Framework
from fuzzops.workers.freight import Carrier, Freight
from fuzzops.workers.progress import Progress

framework = Framework(f"fuzzops.adapters.{sys.argv[1]}:ADAPTER")
framework.use("cpu", 1)
copies = []
for name in ("with_storage", "download"):
    setattr(framework, name, lambda each, move=getattr(framework, name): copies.append(1) or move(each))
rng = np.random.default_rng(0)
generator = Generator(catalogue.ops()["maximum"], ("float32", "float64", "int64"), rng, 0.5)
cases = [each for each in generator.cases(30, fills=4) if each.elements and not framework.adapter.gap(each)]
answers = []
for make in (lambda: Carrier(framework), lambda: Freight(framework, cases)):
    copies.clear()
    carrier = make()
    outcomes = [execution._gathered(carrier, case, 0, Progress(Path("progress"))) for case in cases]
    carrier.deliver()
    answers.append([t for each in outcomes for t in (*each.outputs, *each.gradients.values()) if t])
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
    assert project("run", *ABS.split(), "--max-cases", 30, "--jobs", 3).returncode == 0
    seats = Counter((project.folder / "seats").read_text().splitlines())
    assert seats == {"5 0.4000": 2, "3 0.8000": 1}


def test_with_large_cases_one_job_on_each_gpu_has_half_of_its_memory(station):
    cpu = station("numpy")
    cuda = replace(
        cpu, target=replace(cpu.target, device="cuda"), gpus=(Gpu("0", "A", "d", 0), Gpu("1", "B", "d", 0))
    )
    seated = [cuda.seated(job, 6, True) for job in range(6)]
    assert [(each.hardware[0], each.share) for each in seated] == [
        ("A", 0.4),
        ("B", 0.4),
        *[("A", 0.2), ("B", 0.2)] * 2,
    ]


@pytest.mark.parametrize("bug", ["poison", "late"])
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


@pytest.mark.parametrize("framework", ["torch", "paddle"])
def test_a_batch_crosses_in_few_copies_and_gives_the_same(project, framework):
    project.write("freight.py", FREIGHT)
    done = project(framework, module="freight")
    alone, together, tensors, same = map(int, done.stdout.split()[-4:])
    assert together < alone / 5 and same == tensors > 100


@pytest.mark.parametrize("name", ["torch:cuda", "paddle:cuda", "jax:cuda"])
def test_a_real_gpu_gives_a_batch_what_it_gives_each_case(station, name):
    started, rng = station(name), np.random.default_rng(0)
    cases = Generator(catalogue.ops()["tril"], dtypes.FLOATS, rng, 0.5).cases(8, fills=4)
    cases = [
        each
        for each in with_probes(cases, CHECKS[:-1], [started.adapter], rng)
        if not started.adapter.gap(each)
    ]
    with closing(Examiner([started.seated(0, 4, False)], CHECKS)) as examiner:
        together = [each.verdict.status for each in examiner.examine_all({started.target: cases})]
        assert together == [examiner.examine(each, started.target).verdict.status for each in cases]
    assert "passed" in together and "unknown" not in started.hardware


def test_a_real_gpu_recovers_from_a_device_side_assert(station, call):
    started = station("torch:cuda")
    good = call("index_select", x=[1, 2], dim=0, index=[1])
    bad = call("index_select", x=[1, 2], dim=0, index=[5], probe="invalid index")
    with closing(Examiner([started], CHECKS)) as examiner:
        results = examiner.examine_all({started.target: [good, bad, replace(good)]})
    assert [each.outcome.fault and each.outcome.fault.kind for each in results] == [None, "poisoned", None]
    assert [each.verdict.status for each in results] == ["passed"] * 3
