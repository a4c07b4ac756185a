import time
from dataclasses import replace

import psutil
import pytest

from fuzzops.execute.worker_handle import Worker

ABS = "--target planted --op abs --dtype float32"


@pytest.mark.parametrize(
    ("bug", "symptom"),
    [
        ("segfault", "dies of an invalid memory access"),
        ("abort", "dies with SIGABRT"),
        ("exit", "dies with exit status 0"),
        ("poison", "poisons the device"),
    ],
)
def test_a_lost_worker_is_pinned_on_its_case_and_the_run_goes_on(project, bug, symptom):
    project.plant(bug)
    report = project.fuzz(ABS)
    (finding,) = report["findings"]
    assert (finding["severity"], finding["elements"], project.entry(finding)["symptom"]) == (
        "crash",
        21,
        symptom,
    )
    assert report["cases"] == 500
    assert report["dropped"] == []


def test_a_hang_is_a_finding(project):
    project.plant("hang")
    (finding,) = project.fuzz(ABS, cases=300)["findings"]
    assert (finding["severity"], finding["title"]) == ("crash", "abs hangs (an empty tensor)")


def test_a_hang_that_only_a_fork_has_is_no_finding(project):
    project.plant("pool")
    report = project.fuzz(ABS)
    assert (report["findings"], report["targets"][0]["passed"]) == ([], 500)


@pytest.mark.parametrize("bug", [pytest.param("torn", marks=pytest.mark.slow), "stillborn"])
def test_a_fork_that_does_not_get_going_is_replaced(project, bug):
    project.plant(bug)
    report = project.fuzz(ABS, cases=50)
    assert (report["findings"], report["targets"][0]["passed"]) == ([], 50)


def test_a_script_that_hangs_in_one_fork_is_run_in_another(live_target, call, tmp_path):
    script = f"""
import os, time
if not os.path.exists(mark := {str(tmp_path / "tried")!r}):
    open(mark, "w").close()
    time.sleep(1000)
raise SystemExit(1)
"""
    worker = Worker(replace(live_target("numpy"), threaded=True), lambda: False, fork=True)
    assert worker.run_script(call("abs", x=[1]), script, tmp_path / "repro.py", 1) == ("exit", 1)


def test_memory_is_capped_and_running_out_is_no_finding(project):
    project.plant("greed")
    report = project.fuzz(ABS)
    assert report["findings"] == []
    assert report["targets"][0]["inconclusive"] > 0


def test_a_failure_in_every_fiftieth_call_is_one_finding(project):
    project.plant("flicker")
    report = project.fuzz(ABS)
    (finding,) = report["findings"]
    assert (finding["evidence"], finding["cases"]) == ("confirmed", report["ledger"]["failed"])
    assert project.reproduce(finding).returncode == 1


def test_nothing_outlives_a_killed_driver(project):
    project.plant("stuck")
    with project.start("run", *ABS.split(), "--budget", "10m", "--jobs", 2) as driver:
        while not list(project.folder.glob("stuck-*")):
            assert driver.poll() is None
            time.sleep(0.05)
        family = psutil.Process(driver.pid).children(recursive=True)
        driver.kill()
    assert len(family) >= 4

    def living():
        return [p for p in psutil.process_iter(["status"]) if p in family and p.info["status"] != "zombie"]

    for _ in range(600):
        if living():
            time.sleep(0.1)
    assert living() == []
