from dataclasses import replace
from pathlib import Path

import pytest

from fuzzops.core.target import Target
from fuzzops.execute import sizing
from fuzzops.execute.live_target import LiveTarget
from fuzzops.worker import hardware
from fuzzops.worker.hardware import Gpu

GIB = 2**30
LARGE, SMALL = Gpu("0", "H100", "", 80 * GIB), Gpu("0", "T4", "", 15 * GIB)


def live_targets(names, gpus):
    targets = map(Target.parse, names.split())
    return [LiveTarget(target, target.framework, "1", Path(), gpus=tuple(gpus)) for target in targets]


@pytest.mark.parametrize(
    ("names", "gpus", "memory", "jobs"),
    [
        ("torch:cuda", [LARGE] * 8, 1024, 128),
        ("torch:cuda", [LARGE], 1024, 16),
        ("torch:cuda:1", [LARGE] * 8, 1024, 16),
        ("torch", [LARGE] * 8, 1024, 16),
        ("torch:cuda", [SMALL], 1024, 5),
        ("torch:cuda/compile", [SMALL], 1024, 2),
        ("torch:cuda torch:cuda/compile", [SMALL], 1024, 2),
        ("torch:cuda torch:cuda/compile jax:cuda", [LARGE], 1024, 10),
        ("torch:cuda", [LARGE._replace(is_exclusive=True)] * 2, 1024, 2),
        ("torch:cuda", [LARGE], 16, 6),
        ("torch:cuda", [LARGE], 1, 1),
        ("torch", [], 4, 8),
        ("torch", [], 0, 16),
    ],
)
def test_the_jobs_of_128_cores_fit_the_gpus_in_use_and_the_memory(names, gpus, memory, jobs):
    assert sizing.usual_jobs(128, memory * GIB, live_targets(names, gpus)) == jobs


@pytest.mark.parametrize(
    ("quota", "cores"), [("max 100000\n", 64), ("250000 100000\n", 3), ("-1\n100000\n", 64), ("", 64)]
)
def test_a_container_has_the_cores_of_its_quota(quota, cores):
    assert hardware.cores_within(quota, 64) == cores


def test_targets_on_one_gpu_share_its_memory(project):
    project.plant()
    project.variables["PLANTED_GPUS"] = "1"
    project.fuzz("--target planted:cuda --target planted:cuda:0 --op neg --check forward", cases=60)
    shares = [line.split()[1] for line in (project.folder / "seats").read_text().splitlines()]
    assert [share for share in shares if share != "None"] == ["0.4000"] * 2


def test_on_rocm_the_gpus_are_chosen_by_hips_own_variable(monkeypatch):
    monkeypatch.setenv("HIP_VISIBLE_DEVICES", "4,6")
    (live_target,) = live_targets("torch:cuda", hardware.gpus(2))
    assert replace(live_target.for_job(1, 2, False), share=1).variables == {"HIP_VISIBLE_DEVICES": "6"}
