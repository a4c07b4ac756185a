"""Paddle's PIR passes, run one at a time on a traced Program."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import paddle

from fuzzops.runners.paddle_static import execute, static_mode, trace
from fuzzops.runners.pass_syntax import parse_pass


def execute_afresh(traced: SimpleNamespace, *inputs: Any) -> list[Any]:
    # As long as an Executor lives, oneDNN kernels keep their first weights. The predictor makes that right by
    # folding constants, which Python cannot ask for on the CPU.
    traced.executor = paddle.static.Executor()
    try:
        return execute(traced, *inputs)
    finally:
        del traced.executor


@cache
def register_dialects() -> None:
    # Paddle learns the oneDNN ops when it first runs a program. Before that a pass makes ops with no kernel.
    ones = paddle.ones([1])
    execute(trace(lambda x: [x + x], [ones], (), [()]), ones)


def run_passes(traced: SimpleNamespace, passes: Sequence[str]) -> None:
    """Rewrites `traced.main`, and lists as `traced.fired` the passes that changed it."""
    register_dialects()
    place = paddle.framework._current_expected_place()
    # Python can give a pass no other kind of place.
    given = {"__place__": place} if isinstance(place, paddle.CUDAPlace) else {}
    with static_mode(), paddle.static.program_guard(traced.main):
        # A pass removes any value that no op uses, so the results are fetched by ops.
        for number, value in enumerate(traced.fetches):
            paddle._pir_ops.fetch(value, f"fetch{number}", number).persistable = True
    traced.fetches, traced.fired = [], []
    for text in passes:
        (name, attributes), before = parse_pass(text), str(traced.main)
        manager = paddle.pir.PassManager(opt_level=4)
        manager.add_pass(name, {"__param_scope__": traced.scope, **given, **attributes})
        manager.run(traced.main)
        if str(traced.main) != before:
            traced.fired.append(text)
    if not isinstance(place, paddle.CPUPlace):
        for op in traced.main.global_block().ops:
            if op.name() == "builtin.parameter":
                weight = traced.scope.find_var(op.attrs()["parameter_name"]).get_tensor()
                weight.set(np.array(weight), place)


def after_passes(
    program: Callable[..., Any],
    inputs: Sequence[Any],
    stored: Collection[int],
    dynamic: Sequence[Collection[int]],
    passes: Sequence[str],
) -> Callable[..., Any]:
    traced = trace(program, inputs, stored, dynamic)
    run_passes(traced, passes)
    compiled = partial(execute_afresh, traced)
    vars(compiled).update(fired=traced.fired)
    return compiled


def before_and_after(passes: Sequence[str], program: Any, inputs: Sequence[Any]) -> SimpleNamespace:
    """For `fuzzops.check_pass`. A Layer's state and the inputs that are parameters become weights.

    `rerun` does it all again with other `tensors`, which are the inputs and then the state.
    """
    layers = program.sublayers(include_self=True) if isinstance(program, paddle.nn.Layer) else []
    tables = [table for layer in layers for table in (layer._parameters, layer._buffers)]
    slots = [(table, name) for table in tables for name in table if table[name] is not None]
    state = [table[name] for table, name in slots]
    tensors = [*inputs, *state]
    stored = [place for place, tensor in enumerate(tensors) if place >= len(inputs) or tensor.persistable]

    def install(values: Sequence[Any]) -> None:
        for (table, name), value in zip(slots, values, strict=True):
            table[name] = value

    def function(*values: Any) -> list[Any]:
        install(values[len(inputs) :])
        try:
            return list(paddle.utils.flatten(program(*values[: len(inputs)])))
        finally:
            install(state)

    def run(given: Sequence[Any]) -> SimpleNamespace:
        plain, rewritten = (trace(function, given, stored, [()] * len(given)) for _ in range(2))
        before = execute_afresh(plain, *given)
        run_passes(rewritten, passes)
        return SimpleNamespace(
            before=before,
            after=execute_afresh(rewritten, *given),
            idle=[name for name in passes if name not in rewritten.fired],
            ops=[op.name() for op in rewritten.main.global_block().ops],
            listing=str(rewritten.main),
        )

    seen = run(tensors)
    seen.tensors, seen.rerun = tensors, run
    return seen
