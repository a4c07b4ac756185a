"""Follows a trace step by step, with a ball for each tensor."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.op import Answers, Invalid, TooLarge, Undefined
from fuzzops.reference import bounds
from fuzzops.reference.aten import catalogued, choices, measured, movement, pointwise, precision, reductions
from fuzzops.reference.aten.call import Call, NoRule, Rule, constant, doubtful
from fuzzops.reference.aten.storages import Storages
from fuzzops.reference.ball import Ball
from fuzzops.runners.aten_steps import FILLED, READ, Step, Trace, View

RULES: dict[str, Rule] = (
    pointwise.RULES | reductions.RULES | choices.RULES | movement.RULES | catalogued.RULES
)
OWN_BACKWARD = "the backward of an autograd class"

_COPIES = ("_to_copy", "clone")
# Between constants, such as positions and masks, these are exact wherever the dtype holds the result.
_EXACT = ("add", "sub", "rsub", "mul", "div", "sum", "cumsum")
# The backward of these forms a square or a cube, in the dtype of the step.
_STEEP = ("reciprocal", "rsqrt", "div", "pow", "tan", "atan", "atan2", "asinh", "acosh", "hypot")
# What a norm does with its squares before it takes the root.
_ON_SQUARES = ("sum", "mean", "add", "mul", "div", *_COPIES)


class Results(tuple[Ball, ...]):
    measured: tuple[str, ...] = ()
    """The steps that have no rule."""


def _in_float64(x: Ball) -> Array:
    """Also in a dispute, since BLAS and torch have nothing wider."""
    return x.value.astype(np.complex128 if x.is_complex else np.float64, copy=False)


def _as_input(x: Ball) -> Ball:
    """A kernel's backward may take a few roundings more."""
    if not x.is_float:
        return x

    def pullback(g: Ball) -> Ball:
        loose = g if g.error is None else g.widened(bounds.close(g.value, x.dtype))
        return precision.relabelled(loose, x.dtype)

    held = Ball(_in_float64(x), precision.working(x.dtype), x.error).derived((x, pullback))
    return precision.stored(held, may_underflow=False, may_overflow=False)


def _as_held(x: Ball, view: View) -> Ball:
    """A rule's result in the shape and of the kind that torch's has."""
    if x.size != math.prod(view.shape):
        raise Undefined("the shape of a result depends on a rounding")
    x = x if x.shape == view.shape else x.reshape(view.shape)
    if view.dtype in FORMATS or x.dtype == view.dtype:
        return x if x.is_float or view.dtype not in FORMATS else pointwise.cast(x, x.dtype, view.dtype)
    error = None if x.error is None else np.floor(np.where(np.isfinite(x.value), x.error, np.inf) + 0.5)
    return Ball(dtypes.convert(np.rint(np.nan_to_num(x.value)), view.dtype), view.dtype, error)


def _unknown(view: View) -> Ball:
    """Memory that `torch.empty` leaves as it is, or what a step makes besides the results of its rule."""
    dtype = precision.working(view.dtype)
    return Ball(np.zeros(view.shape, float if dtype in FORMATS else dtype), dtype, np.inf)


def _returned_indices(trace: Trace) -> dict[int, int]:
    """For each result that holds the indices of a choice, by its place, the storage of those."""
    makers: dict[int, Step | None] = {}
    for maker in trace.steps:
        makers |= {view.storage: None if view.storage in makers else maker for view in maker.results}
    found: dict[int, int] = {}
    for place, view in enumerate(trace.results):
        while (step := makers.get(view.storage)) and view.dtype in dtypes.INTEGERS:
            made = step.results[-1]
            if (view.shape, view.strides, view.offset) != (made.shape, made.strides, made.offset):
                break
            if step.name not in _COPIES:
                found |= {place: view.storage} if step.name in choices.WITH_INDICES else {}
                break
            view = step.args["self"]
    return found


class _Interpreter:
    def __init__(
        self, trace: Trace, inputs: Mapping[str, Ball], evaluate: measured.Evaluate, answers: Answers
    ) -> None:
        self._trace, self._evaluate, self._storages = trace, evaluate, Storages()
        self._inputs = {name: _as_input(inputs[name]) for name in trace.inputs}
        for name, view in trace.inputs.items():
            self._storages.write(view, self._inputs[name])
        for storage, tensor in trace.constants.items():
            self._storages.hold(storage, constant(tensor.values, tensor.dtype))
        self._data = {view.storage for view in trace.inputs.values() if view.dtype in FORMATS}
        """The storages that follow from a float input."""
        self._squares: set[int] = set()
        self._scalar_error = 0.0
        self._indices = _returned_indices(trace)
        self._answers = {
            storage: answers[place] if answers else None for place, storage in self._indices.items()
        }
        self._returned: dict[int, Ball] = {}
        self.measured: dict[str, None] = {}

    def _read(self, value: Any) -> Any:
        if isinstance(value, View):
            return self._storages.read(value)
        return tuple(map(self._read, value)) if type(value) is tuple else value

    def _note_read(self, x: Ball) -> None:
        """Python has the reference's own values, which may be off by their bound."""
        if not precision.is_exact(x):
            share = float(np.max(np.where(doubtful(x), x.radius / np.abs(x.value), 0)))
            if not (x.is_float and share < 1):
                raise Undefined("what the reference does next depends on a rounding")
            self._scalar_error += share

    def _recorded(self, call: Call) -> list[Ball]:
        step = call.step
        if "empty" in step.name:
            return list(map(_unknown, step.results))
        doubts = [doubtful(operand) for operand in call.operands if step.name not in FILLED]
        unsure = sum(doubts, np.False_) if step.is_pointwise else any(doubt.any() for doubt in doubts)
        if np.any(unsure) and step.name in ("nonzero", "masked_select", "_unique2", "repeat_interleave"):
            raise Undefined("the shape of a result depends on a rounding")
        return [call.recorded(place).undecided(unsure) for place in range(len(step.results))]

    def _chosen(self, call: Call) -> list[Ball]:
        step = call.step
        if (storage := step.results[-1].storage) in self._answers:
            answer = self._answers[storage]
            call = Call(step, call.args, 0, step.recorded[-1].values if answer is None else answer)
        values, indices, self._returned[storage] = choices.chosen(call)
        return [values, indices][-len(step.results) :]

    def _by_rule(self, call: Call) -> Sequence[Ball]:
        step = call.step
        has_recorded = all(recorded is not None for recorded in step.recorded)
        is_plain = all(not operand.is_float and precision.is_exact(operand) for operand in call.operands)
        if choices.has_indices(call) and call.operands[0].size and math.prod(step.results[0].shape):
            return self._chosen(call)
        is_cast = step.name in (*_COPIES, "copy") and step.results[0].dtype in FORMATS
        if step.name in FILLED or (has_recorded and is_plain and not is_cast):
            return self._recorded(call)
        if step.origins is not None:
            return [movement.moved(call)]
        if step.name in RULES and not (step.name == "div" and step.results[0].dtype not in FORMATS):
            found = RULES[step.name](call)
            return found if isinstance(found, tuple) else [found]
        if has_recorded and all(
            not operand.is_float or precision.is_exact(operand) for operand in call.operands
        ):
            return self._recorded(call)
        if has_recorded and step.name in ("any", "all", "nonzero", "count_nonzero"):
            x = call.args["self"]
            return self._recorded(Call(step, {"self": pointwise.cast(x, x.dtype, "bool")}, 0))
        raise NoRule

    def _is_square(self, step: Step, views: list[View]) -> bool:
        if step.name in ("pow", "mul") and (step.args.get("exponent") == 2 or views[1:] == views[:1]):
            return True
        data = [view.storage in self._squares for view in views if view.storage in self._data]
        return step.name == "var" or (step.name in _ON_SQUARES and bool(data) and all(data))

    def _follow(self, step: Step) -> None:
        call = Call(step, {name: self._read(value) for name, value in step.args.items()}, self._scalar_error)
        if step.name == READ or not (step.results or step.spoiled):
            for operand in call.operands:
                self._note_read(operand)
            return
        try:
            balls = self._by_rule(call)
        except (NoRule, Invalid) as error:
            if isinstance(error, TooLarge):
                raise
            self.measured[step.name] = None
            balls = measured.results(call, self._evaluate)
        views = step.operands
        has_data = step.name not in FILLED and any(view.storage in self._data for view in views)
        is_square = self._is_square(step, views)
        for place, view in enumerate(step.results):
            ball = _as_held(balls[place], view) if place < len(balls) else _unknown(view)
            if (
                step.name in _EXACT
                and ball.is_float
                and not has_data
                and all(map(precision.is_exact, call.operands))
            ):
                is_held = dtypes.convert(ball.value, view.dtype) == ball.value
                ball = Ball(ball.value, ball.dtype, np.where(is_held, 0, ball.radius))
            if view.dtype == "float16" and step.name in _STEEP and ball.tracked:
                ball = ball.gradient_undecided(precision.cube_overflows([ball, *call.operands]))
            self._storages.write(view, precision.stored(ball, not is_square, view.dtype == "float16"))
            self._data |= {view.storage} if has_data else set()
            self._squares = self._squares | {view.storage} if is_square else self._squares - {view.storage}
        for view in step.spoiled:
            self._storages.write(view, _unknown(view))

    def _result(self, place: int, view: View) -> Ball:
        if (storage := self._indices.get(place)) in self._returned:
            indices = self._returned[storage].reshape(view.shape)
            return Ball(dtypes.convert(indices.value, view.dtype), view.dtype, indices.error)
        ball = self._storages.read(view)
        if not ball.is_float:
            return ball
        if view.dtype in dtypes.FLOAT8:
            return Ball(ball.value, view.dtype, ball.error)
        if ball.error is not None and view.dtype == "float16":
            # Past the range, the infinity is right.
            ball = ball.widened(np.where(ball.error > 0, FORMATS["float16"].subnormal, 0))
        return precision.relabelled(ball, view.dtype)

    def results(self) -> list[Ball]:
        for step in self._trace.steps:
            self._follow(step)
        balls = [self._result(place, view) for place, view in enumerate(self._trace.results)]
        if self._trace.has_own_backward:
            self.measured[OWN_BACKWARD] = None
        return list(map(self._finished, balls, self._trace.results))

    def _finished(self, x: Ball, view: View) -> Ball:
        """An input that it does not depend on has the gradient zero."""
        # No input is NaN, so this is a form such as 0 / 0, of which equal formulas make different things.
        x = x.undecided(np.isnan(x.value))
        if not (view.is_tracked and x.is_float) or view.dtype in dtypes.FLOAT8:
            return Ball(x.value, x.dtype, x.error)
        # Only a finite result has a derivative.
        x = x.gradient_undecided(~np.isfinite(x.value))
        # An autograd class may define any backward, as a straight-through estimator does.
        error = np.inf if self._trace.has_own_backward else None

        def nothing(own: Ball) -> tuple[Ball, Any]:
            return own, lambda _: Ball(np.zeros(own.shape), own.dtype, error)

        return Ball(x.value, x.dtype, x.error).derived(
            (x, lambda g: Ball(_in_float64(g), g.dtype, g.error)), *map(nothing, self._inputs.values())
        )


def interpreted(
    trace: Trace, inputs: Mapping[str, Ball], evaluate: measured.Evaluate, answers: Answers
) -> Results:
    """`answers` are a kernel's results in a dispute. Raises `Undefined`, and `TooLarge`."""
    interpreter = _Interpreter(trace, inputs, evaluate, answers)
    results = Results(interpreter.results())
    results.measured = tuple(interpreter.measured)
    return results
