"""From a recording of a model to the module whose kernel is wrong."""

import torch

import fuzzops

WRONG_SLOPE = """
import torch

library = torch.library.Library("aten", "IMPL")
library.impl("tanh_backward", lambda gradient, output: gradient * (1 - output.abs()), "CPU")
"""


@torch.library.custom_op("tests::doubled", mutates_args=())
def doubled(x: torch.Tensor) -> torch.Tensor:
    return x * 2


def test_a_planted_bug_is_named_by_its_module(project):
    model, x = torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.Tanh()), torch.ones(3, 4)
    with fuzzops.record(project.folder / "calls.jsonl"):
        model(doubled(x)).sum().backward()
    project.write("wrong_slope.py", WRONG_SLOPE)
    report = project.fuzz(
        "--workload calls.jsonl --target torch --import wrong_slope --check forward", cases=40
    )
    done = report["done"]
    assert done.returncode == 1
    assert [(found["op"], found["modules"]) for found in report["findings"]] == [
        ("tanh_backward", ["Sequential.1 (backward)"])
    ]
    (share,) = report["recorded"]
    assert share["judged"] == share["distinct"] - 1 > 8
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert "module Sequential.1 (backward)" in lines
    assert "tests.doubled.default is not in the catalogue (1)" in lines
    assert f"Judged on torch: {share['judged']} of the model's {share['distinct']} distinct" in done.stdout
