"""Graphs are valid and varied, and their bounds hold whatever the intermediates are within theirs."""

from collections import Counter
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import with_members
from fuzzops.core.grammar import Vocabulary
from fuzzops.core.op import Undefined
from fuzzops.generate.cases import GraphGenerator
from fuzzops.reference.ball import Ball, backward
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.propagation import carried
from fuzzops.reference.steps import steps

KINDS = catalogue.grammar().kinds
WRITES = frozenset({"setitem", "add", "mul", "relu", "neg"})


@cache
def graphs(backward, count=500):
    words = Vocabulary(frozenset(catalogue.ops()), dtypes.ALL, range(2, 11), WRITES)
    generator = GraphGenerator(words, np.random.default_rng(backward))
    return [case for _ in range(count) for case in generator.cases(1, backward)]


def test_graphs_are_valid_and_mostly_decided():
    cases = graphs(False)
    assert len(cases) > 490
    assert {len(case.calls) for case in cases} == set(range(2, 11))
    valid = [case for case in cases if steps(case)]
    assert len(valid) > 0.95 * len(cases)
    outputs = [Expectation(case, {}).outputs for case in valid]
    decided = [all(np.isfinite(ball.radius).all() for ball in output) for output in outputs if output]
    assert sum(decided) > 0.8 * len(valid)


def uses(case):
    return Counter(name for call in case.calls for name in call.operands.values())


@pytest.mark.parametrize(
    "has",
    [
        lambda case: case.compile_options.stored,
        lambda case: len(case.outputs) > 1,
        lambda case: any(count > 1 and name not in case.tensors for name, count in uses(case).items()),
        lambda case: any(not call.operands for call in case.calls),
        lambda case: any(step.is_shared for step in steps(case)),
        lambda case: "matmul+add+" in case.op,
        lambda case: "conv2d+batch_norm+" in case.op,
        lambda case: "cast+mul" in case.op,
        lambda case: "tril" in case.op,
        lambda case: "softmax+matmul" in case.op,
        lambda case: "argwhere+gather_nd" in case.op,
        lambda case: case.calls[0].op not in KINDS,
    ],
)
def test_graphs_reach(has):
    assert any(map(has, graphs(False)))


def refer(case, operands):
    results = catalogue.ops()[case.op].reference(**with_members(case.args, operands))
    return results if isinstance(results, tuple) else (results,)


def evaluated(case, run, values, errors):
    """The results, and then the gradients."""
    operands = {
        name: Ball(values[name], tensor.dtype, errors.get(name)) for name, tensor in case.tensors.items()
    }
    for name, ball in operands.items():
        ball.tracked = case.tensors[name].requires_grad
    results = run(operands)
    upstream = np.cos(np.arange(results[0].size)).reshape(results[0].shape)
    found = backward(results[0], Ball(upstream, results[0].dtype)) if results[0].tracked else {}
    return {
        **dict(enumerate(results)),
        **{name: found[ball] for name, ball in operands.items() if ball in found},
    }


def test_a_graph_may_start_with_an_op_whose_strategy_gives_a_whole_tensor():
    words = Vocabulary(frozenset({"yolo_box", "neg"}), dtypes.ALL, range(2, 3), frozenset())
    generator = GraphGenerator(words, np.random.default_rng(0))
    cases = (case for _ in range(300) for case in generator.cases(1, False))
    assert any(case.calls[0].op == "yolo_box" and steps(case) for case in cases)


def graphs_with_every_op(seen, rng):
    """After the usual ones, small graphs of each op that is still missing from `seen`."""
    yield from graphs(True)
    for name in KINDS:
        words = Vocabulary(frozenset({name, "neg"}), dtypes.ALL, range(2, 3), frozenset())
        generator = GraphGenerator(words, rng)
        for _ in range(200):
            if name not in seen:
                yield from generator.cases(1, True)


def test_every_kind_covers_what_the_operands_may_be(seed):
    rng, seen, broken = np.random.default_rng(seed), Counter(), set()
    for case in (step.case for graph in graphs_with_every_op(seen, rng) for step in steps(graph)):
        op = catalogue.ops()[case.op]
        if case.op not in KINDS or seen[case.op] >= 8:
            continue
        data = [
            n
            for n, t in case.tensors.items()
            if t.dtype in dtypes.FLOATS and op.parameter(n).role != "written"
        ]
        case = case.changed({n: replace(case.tensors[n], requires_grad=True) for n in data})
        values = {
            n: t.values.astype(float) if t.dtype in dtypes.FLOATS else t.values
            for n, t in case.tensors.items()
        }
        errors = {name: 0.01 * rng.random(values[name].shape) for name in data}
        carry = partial(
            carried,
            partial(refer, case),
            kind=KINDS[case.op],
            inputs=frozenset(),
            selectors=frozenset(),
            regrouped=False,
            has_answers=False,
            periodic=case.op in catalogue.grammar().periodic,
        )
        with np.errstate(all="ignore"):
            try:
                bounded = evaluated(case, carry, values, errors)
            except Undefined:
                continue
            seen[case.op] += 1
            for _ in range(4):
                moved = {
                    name: values[name] + error * rng.choice((-1, 1, 0.3), error.shape)
                    for name, error in errors.items()
                }
                for slot, exact in evaluated(case, partial(refer, case), values | moved, {}).items():
                    distance = np.abs(exact.value * 1.0 - bounded[slot].value)
                    if (distance > bounded[slot].radius * 1.001 + 1e-12).any():
                        broken.add((case.op, slot))
    assert not broken
    assert set(KINDS) - set(seen) == set()
