"""A stack of fills may clear only what each fill's own reference passes."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.adapters import registry
from fuzzops.checks import stacks
from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue, dtypes, probes
from fuzzops.core.outcome import Fault, Outcome, Stray
from fuzzops.core.tensor import Tensor
from fuzzops.execute.executor import Executor
from fuzzops.generate.cases import Generator
from fuzzops.generate.probing import with_probes
from fuzzops.reference.expectation import Expectation, is_valid

STACKED = catalogue.grammar().stackings
ADAPTERS = registry.adapters()


def drawn(op, structures, allowed=dtypes.ALL, backward=0.6):
    generator = Generator(catalogue.ops()[op], allowed, np.random.default_rng(0), backward)
    return generator.cases(structures, fills=6)


def assert_no_wider(stacked, place, count, alone):
    """A stack may leave an element undecided, since it then clears only the exact value."""
    assert (stacked.dtype, stacked.size) == (alone.dtype, count * alone.size)
    value, error = (
        np.broadcast_to(array, stacked.shape).reshape(count, *alone.shape)[place]
        for array in (stacked.value, 0.0 if stacked.error is None else stacked.error)
    )
    own_error = np.broadcast_to(0.0 if alone.error is None else alone.error, alone.shape)
    same = (value == alone.value) | ((value != value) & (alone.value != alone.value))
    if alone.dtype in ("float64", "complex128"):
        # NumPy may take the terms of a sum in another order.
        same |= np.abs(value - alone.value) <= own_error / 2
    elif alone.is_float:
        same |= np.abs(value - alone.value) <= own_error * 1e-6
    assert same.all()
    decided = np.isfinite(error)
    assert np.isfinite(own_error[decided]).all()
    assert (error[decided] <= own_error[decided] * (1 + 1e-9)).all()


@np.errstate(all="ignore")
def assert_as_alone(stack, reference_kwargs):
    count = len(stack.fills)
    for place, case in enumerate(stack.fills):
        alone = Expectation(case, reference_kwargs)
        for stacked, result in zip(stack.outputs, alone.outputs, strict=True):
            assert stack.shape_of_a_fill(stacked) == result.shape
            assert_no_wider(stacked, place, count, result)
        for name, stacked in stack.stacked_gradients().items():
            if case.tensors[name].requires_grad:
                assert_no_wider(stacked, place, count, alone.gradients[name])


def distinct_kwargs(fills):
    """The reference's own, and those of the frameworks that mean something else by the calls."""
    found = [{}]
    for adapter in ADAPTERS:
        if (
            not any(map(adapter.gap, fills))
            and (reference_kwargs := adapter.reference_kwargs(fills[0])) not in found
        ):
            found += (
                [reference_kwargs]
                if all(adapter.reference_kwargs(case) == reference_kwargs for case in fills)
                else []
            )
    return found


@pytest.mark.parametrize("op", STACKED)
def test_a_stack_has_the_values_of_each_fill_and_no_wider_bounds(op):
    made = 0
    for fills in stacks.groups(drawn(op, 24)):
        for reference_kwargs in distinct_kwargs(fills):
            if stack := stacks.stack_of(fills, reference_kwargs):
                assert_as_alone(stack, reference_kwargs)
                made += 1
    assert made >= 4


@pytest.mark.parametrize("op", [op for op, stacking in STACKED.items() if stacking == "pointwise"])
def test_a_pointwise_op_of_one_tensor_takes_any_shape(op):
    """So the `invalid` check need not try to break its shape."""
    for case in drawn(op, 8, backward=0)[::6]:
        for name, tensor in case.tensors.items() if len(case.tensors) == 1 else ():
            assert is_valid(case.changed({name: Tensor(tensor.dtype, np.stack([tensor.values] * 3, -1))}))


@pytest.fixture(scope="module")
def executor(live_target):
    with closing(Executor([live_target("numpy"), live_target("torch")], CHECKS)) as executor:
        yield executor


@pytest.mark.parametrize("op", STACKED)
def test_the_verdicts_are_those_of_each_case_by_itself(executor, op):
    cases = with_probes(drawn(op, 6), CHECKS, executor.adapters.values(), np.random.default_rng(0))
    batches = {
        target: [case for case in cases if target in executor.able(case)] for target in executor.workers
    }
    answers = {}
    for result in executor.examine_all(batches):
        answers.setdefault(result.case, []).append(result)
    for case, results in answers.items():
        outcomes = {result.target: result.outcome for result in results}
        alone = executor._judged(case, outcomes, {r.target: executor.expectation(r) for r in results})
        assert [r.verdict.status for r in results] == [r.verdict.status for r in alone]


def right_outcome(case):
    def stored(ball):
        return Tensor(ball.dtype, dtypes.convert(ball.value, ball.dtype))

    expected = Expectation(case, {})
    gradients = {name: stored(ball) for name, ball in expected.gradients.items()}
    return Outcome(tuple(map(stored, expected.outputs)), gradients)


def off(tensor):
    values = tensor.values.copy()
    values.flat[-1] *= 1.001
    return replace(tensor, values=values)


FLAWS = {
    "a value": lambda good: replace(good, outputs=(off(good.outputs[0]),)),
    "a dtype": lambda good: replace(good, outputs=(replace(good.outputs[0], dtype="bfloat16"),)),
    "a shape": lambda good: replace(good, outputs=(Tensor("float32", good.outputs[0].values[None]),)),
    "a second result": lambda good: replace(good, outputs=good.outputs * 2),
    "a gradient": lambda good: replace(good, gradients={"x": off(good.gradients["x"])}),
    "no gradient": lambda good: replace(good, gradients={"x": None}),
    "a fault": lambda good: replace(good, fault=Fault("death", "probe")),
    "a stray write": lambda good: replace(
        good, strays=[Stray("forward", "an input", True, *good.outputs * 2)]
    ),
    "a changed input": lambda good: replace(good, changed={"x": good.outputs[0]}),
    "another result": lambda good: replace(good, other=replace(good, outputs=(off(good.outputs[0]),))),
    "another gradient": lambda good: replace(good, other=FLAWS["a gradient"](good)),
    "a write to a gap": lambda good: replace(good, other=replace(good, gaps=good.outputs[0])),
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_one_flawed_fill_is_not_cleared_and_the_others_are(flaw):
    tensors = [Tensor("float32", np.float32([[0.5, n], [-2, 1.5]]), requires_grad=True) for n in range(4)]
    first = drawn("exp", 1, ["float32"], 1.0)[0]
    fills = [replace(first, tensors={"x": x}, upstream=(1.0, 2.0), probe=probes.DETERMINISM) for x in tensors]
    outcomes = {case: right_outcome(case) for case in fills}
    outcomes[fills[2]] = FLAWS[flaw](outcomes[fills[2]])
    assert stacks.groups(fills) == [fills]
    assert stacks.stack_of(fills, {}).cleared(outcomes) == [*fills[:2], fills[3]]
