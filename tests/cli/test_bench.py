"""No test here reads a speed. Where one must differ, it is a saved file or a laid-out timing that says so."""

import json
import shlex

import pytest

from fuzzops.bench.timing import Timing, is_slower
from fuzzops.workloads import configs
from fuzzops.workloads.api_call import Blank

KERNELS = """
@kernel(like="abs")
def right(x):
    return np.abs(x)

@kernel(like="abs")
def wrong(x):
    return x
"""


def lines(project):
    return [json.loads(line) for line in (project.folder / "times.json").read_text().splitlines()]


def test_a_config_is_timed_forward_and_backward_as_often_as_it_asks(project):
    (config,) = json.loads(configs.write("softmax", {"x": Blank((16, 9), "float32")}))
    project.write("softmax.json", json.dumps([config | {"repeat": 7}]))
    options = "--target torch --target paddle/static --time 1m --json times.json --paddle-fields"
    done = project("bench", "softmax.json", *options.split(), "--repeat", 17)
    assert done.returncode == 0, done.stderr
    assert [(line["target"], line["backward"], line["speed"]["repeat"]) for line in lines(project)] == [
        (target, backward, 17) for backward in (False, True) for target in ("torch", "paddle/static")
    ]
    assert all(line["consistent"] and line["host_ms"] <= line["median_ms"] for line in lines(project))
    project("bench", "softmax.json", "--target", "numpy", "--time", "1m", "--json", "times.json")
    assert [line.get("calls") for line in lines(project)] == [7, None]


def test_a_wrong_kernel_is_not_timed(project):
    project.kernels(KERNELS)
    done = project(
        *shlex.split(
            "bench --op abs --shape 4x5 --target mine.py --only forward --repeat 5 --json times.json"
        )
    )
    assert done.returncode == 1
    assert [(line["status"], "median_ms" in line) for line in lines(project)] == [
        ("passed", True),
        ("wrong", False),
    ]


def test_a_saved_result_is_what_a_run_is_held_to(project):
    command = shlex.split("bench --op matmul --shape 8x8 --target numpy --only forward --repeat 15")
    assert project(*command, "--json", "times.json").returncode == 0
    (saved,) = lines(project)
    for time, status in ((1e-12, 1), (1e9, 0)):
        times = {"median_ms": time, "least_ms": time, "quartiles_ms": [time, time]}
        project.write("saved.json", json.dumps(saved | times))
        done = project(*command, "--against", "saved.json")
        assert (done.returncode, "SLOWER" in done.stdout) == (status, bool(status))
    project.write("saved.json", json.dumps(saved | {"target": "torch"}))
    assert "nothing was compared" in project(*command, "--against", "saved.json").stderr


def timing(median, spread=0.0, least=None, calibration=1):
    return Timing(median, (median - spread, median + spread), least or median - spread, 15, calibration)


@pytest.mark.parametrize(
    ("new", "is_saved", "slower"),
    [
        (timing(2), False, True),
        (timing(1.2), False, False),
        (timing(2, least=1), False, False),
        (timing(2, calibration=2), True, False),
        (timing(2, calibration=0.5), True, True),
    ],
)
def test_a_slowdown_is_beyond_the_noise(new, is_saved, slower):
    assert is_slower(new, timing(1, 0.02), 0.25, is_saved) == slower


def test_a_real_gpu_has_a_time_of_its_own(project, live_target):
    live_target("torch:cuda")
    project(*shlex.split("bench --op matmul --shape 64x64 --target torch:cuda --repeat 30 --json times.json"))
    assert [line["device_ms"] > 0 and line["host_ms"] > 0 for line in lines(project)] == [True, True]
