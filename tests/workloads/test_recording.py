"""`fuzzops.record`, on torch."""

import json
import math
import os
import signal
from contextlib import nullcontext

import pytest
import torch
from torch import nn

import fuzzops
from fuzzops.workloads import reading, recordings


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding, self.norm = nn.Embedding(50, 8), nn.LayerNorm(8)
        self.mlp = nn.Sequential(nn.Linear(8, 16), nn.GELU(), nn.Dropout(0.25), nn.Linear(16, 50))

    def forward(self, ids):
        logits = self.mlp(self.norm(self.embedding(ids)))
        return nn.functional.cross_entropy(logits.flatten(0, 1), ids.flatten())


def trained(context, steps=1):
    torch.manual_seed(0)
    model, ids = Net(), torch.randint(50, (2, 6))
    optimizer = torch.optim.Adam(model.parameters())
    with context:
        for _ in range(steps):
            model(ids).backward()
            optimizer.step()
    return [*model.parameters(), torch.rand(1)]


def lines_of(path, operator=None):
    lines = map(json.loads, path.read_text().splitlines())
    return [line for line in lines if operator in (None, line["operator"])]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "calls.jsonl"


def test_the_results_and_the_random_numbers_are_unchanged(path):
    assert all(map(torch.equal, trained(nullcontext(), 2), trained(fuzzops.record(path), 2)))


def test_a_call_has_its_count_and_the_module_that_made_it(path):
    trained(fuzzops.record(path), 3)
    found = {line["operator"]: (line["count"], line["modules"]) for line in lines_of(path)}
    assert found["aten.gelu.default"] == (3, ["Net.mlp.1"])
    assert found["aten.gelu_backward.default"] == (3, ["Net.mlp.1 (backward)"])
    assert found["aten.native_layer_norm_backward.default"] == (3, ["Net.norm (backward)"])
    assert found["aten.nll_loss_backward.default"] == (3, ["Net (backward)"])
    assert found["aten.addcdiv_.default"][1] == ["Adam.step"]


def test_every_call_of_a_step_is_taken(path):
    trained(fuzzops.record(path))
    workload = reading.read([path])
    assert (len(workload.entries), workload.skipped) == (len(lines_of(path)), [])


def test_no_value_and_no_text_is_stored(path):
    secret, ids = torch.tensor([0.7312, -5.25, math.inf, math.nan]), torch.tensor([40321])
    with fuzzops.record(path), torch.profiler.record_function("private"):
        secret.exp(), ids.neg(), torch._assert_async(ids, "private")
    assert [line["args"][0]["range"] for line in lines_of(path)[:2]] == [[-8, 1], [32768, 65536]]
    assert "private" not in path.read_text()


def test_layouts_and_numbers_that_json_lacks_come_back(path):
    x = torch.ones(2, 3).T
    with fuzzops.record(path):
        x.clamp(min=-math.inf), x * 2j
    json.loads(path.read_text().splitlines()[0], parse_constant=pytest.fail)
    clamp, product = (recordings.parse(line).args for line in path.read_text().splitlines())
    assert (clamp[0].strides, clamp[1], product[1]) == ((1, 3), -math.inf, 2j)


def test_numbers_that_change_in_each_step_do_not_fill_the_file(path):
    x = torch.ones(2)
    with fuzzops.record(path):
        for step in range(100):
            x * (step + 0.5)
    assert len(lines_of(path)) < 10 and sum(line["count"] for line in lines_of(path)) == 100


def test_an_error_keeps_the_call_that_raised_it(path):
    a, b = torch.ones(2, 3), torch.ones(2, 3)
    with pytest.raises(RuntimeError, match="cannot be multiplied"), fuzzops.record(path):
        a @ b
    assert [line["operator"] for line in lines_of(path)] == ["aten.mm.default"]


def in_a_fork(function):
    if not (pid := os.fork()):
        try:
            function()
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def test_a_crash_keeps_what_was_recorded(path):
    x, model = torch.ones(2), nn.Sequential(nn.ReLU(), nn.Tanh(), nn.ReLU())

    def crash():
        with fuzzops.record(path):
            model(x)
            os.kill(os.getpid(), signal.SIGKILL)

    assert in_a_fork(crash) == -signal.SIGKILL
    assert [(entry.plan.op, entry.times, entry.modules) for entry in reading.read([path]).entries] == [
        ("relu", 2, ("Sequential.0", "Sequential.2")),
        ("tanh", 1, ("Sequential.1",)),
    ]


def test_a_forked_loader_does_not_write(path):
    x = torch.ones(2)
    with fuzzops.record(path):
        in_a_fork(x.exp)
        assert not path.read_text()


def test_tensors_without_plain_values_are_recorded(path):
    tensors = (
        torch.ones(2, device="meta"),
        torch.eye(2).to_sparse(),
        torch.ones(1).expand(2**40),
        torch.ones(0),
    )
    with fuzzops.record(path):
        for tensor in tensors:
            tensor.t()
    workload = reading.read([path])
    assert [entry.plan.args["x"].range for entry in workload.entries] == [None, (1, 1), None]
    assert [skip.is_malformed for skip in workload.skipped] == [False]
