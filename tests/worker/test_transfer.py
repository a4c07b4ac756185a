"""A batch on a device gives what its cases give alone, and waits for the device only a few times."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from fuzzops.core import probes
from fuzzops.core.case import STRIDED_UPSTREAM
from fuzzops.execute.batches import BatchWorker


def batches(project, *args):
    shutil.copy(Path(__file__).with_name("deliveries.py"), project.folder)
    done = project(*args, module="deliveries")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


# On torch: one upload, and a download and a round trip for the valid and the invalid cases.
# On Paddle: one upload and one download for each dtype, and a round trip.
@pytest.mark.parametrize(("framework", "most"), [("torch", 7), ("paddle", 26)])
def test_probed_cases_cross_in_a_few_copies_and_give_the_same(project, framework, most):
    found = batches(project, framework).values()
    assert [name for batch in found for name in batch["differing"]] == []
    assert max(batch["copies"] for batch in found) <= most
    wanted = {probes.PURITY, probes.DETERMINISM, probes.IN_PLACE, probes.STRIDED_OUT, STRIDED_UPSTREAM}
    assert wanted <= {probe for batch in found for probe in batch["probes"]}


def test_a_result_that_waits_for_delivery_is_safe_from_later_steps(project):
    found = batches(project, "torch", "unruly")
    assert [name for batch in found.values() for name in batch["differing"]] == []
    assert found["spoils_its_result"]["changed"] and found["negates_its_input"]["changed"]
    assert found["spoils_its_result"]["gaps"]
    assert found["spoils_its_result"]["copies"] == 4 < found["is_sparse_at_times"]["copies"]


@pytest.mark.parametrize(("device", "quick"), [("cpu", 1), ("cuda", 2)])
def test_on_a_device_invalid_calls_run_quickly_but_for_bad_indices(live_target, call, device, quick):
    cpu = live_target("numpy")
    cases = [call("abs", x=[1], probe=probe) for probe in ("", "invalid axis", "invalid index")]
    placed = replace(cpu, target=replace(cpu.target, device=device))
    worker = BatchWorker(placed, lambda: False, True, print)
    assert [worker._must_be_stepwise(case) for case in cases].index(True) == quick


@pytest.mark.slow
def test_an_invalid_call_that_kills_a_worker_on_a_device_is_found(project):
    project.plant("unchecked")
    project.variables["PLANTED_GPUS"] = "1"
    report = project.fuzz("--target planted:cuda --op softmax --dtype float32 --check invalid", cases=60)
    (finding,) = report["findings"]
    assert finding["title"].startswith("softmax dies of an invalid memory access")
    assert finding["evidence"] == "confirmed"
