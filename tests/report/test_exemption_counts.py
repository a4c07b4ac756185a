import json
from pathlib import Path

import numpy as np

from fuzzops.checks.judge import judge
from fuzzops.checks.registry import CHECKS
from fuzzops.checks.result import Result
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.target import Target
from fuzzops.core.tensor import Tensor
from fuzzops.engine.stats import Summary
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.scope import scope_of
from fuzzops.generate.source import Batch, Recurrence
from fuzzops.reference.expectation import Expectation
from fuzzops.report import exemptions, files

JAX = LiveTarget(Target.parse("jax"), "jax", "1", Path())


def returns(values, dtype="float32"):
    return Outcome((Tensor(dtype, np.array(values, dtype)),))


def raises(text):
    return Outcome(fault=Fault("exception", "forward", text))


def test_each_form_is_counted_where_it_has_had_a_part(call):
    bad_index = call("index_select", x=[1], dim=0, index=[1], probe="invalid index")
    outcomes = [
        (call("sign", x=[1e-40]), returns([0])),
        (call("sign", x=[1e-40]), returns([1])),
        (call("sum", of="uint8", x=[1, 2]), returns(3, "uint64")),
        (call("sum", x=[1, 2]), returns(3)),
        (bad_index, returns([np.nan])),
        (bad_index, raises("IndexError")),
        (call("svd", x=[[1, 2, 3]], full_matrices=True), raises("JVP not implemented for full matrices")),
    ]
    ops, target, adapter = ["sign", "sum", "index_select", "svd", "squeeze"], JAX.target, JAX.adapter
    summary = Summary(1, None, ops, Path(), versions={target: "1"}, hardware={target: ""})
    summary.scopes[target] = scope_of(JAX, ops, {})
    results = [
        Result(
            case,
            target,
            got,
            judge(case, got, Expectation(case, adapter.reference_kwargs(case)), adapter, CHECKS),
        )
        for case, got in outcomes
    ]
    summary.tally.record_batch(Batch("", [JAX], Recurrence.SLOWLY), results)
    bools = call("sign", of="bool", x=[True])
    for _ in range(2):
        summary.tally.leave_out(target, bools, adapter.gap(bools))

    listed = json.loads(files.as_json(summary, 0))["targets"][0]["exemptions"]
    assert all(row["source"] for row in listed if row["form"] != "other")
    assert {(row["form"], row["reason"]): row["cases"] for row in listed if row["form"] != "other"} == {
        ("gap", "a bool has no sign, as in NumPy"): 2,
        ("gap", "an axis that is named must have length 1"): 0,
        ("leniency", "compiled code cannot raise, so a value outside its range is not checked"): 0,
        ("refusal", "full matrices have no derivative"): 1,
        ("convention", "unsigned integers widen to uint64"): 1,
        ("leniency", "XLA reads subnormals as zero"): 1,
        ("leniency", "compiled code cannot raise, so a bad index is clamped, dropped or filled"): 1,
    }
    first, *rows, last = exemptions.lines(summary, verbose=False)
    assert first == "Cases under an exemption on jax: gap 2, leniency 2, refusal 1, convention 1"
    assert (len(rows), last) == (3, "  and 2 more, which --verbose and --json list")
    assert len(list(exemptions.lines(summary, verbose=True))) == 6
