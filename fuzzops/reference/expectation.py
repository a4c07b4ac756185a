"""Runs an op's reference on a case."""

import inspect
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, repeat
from typing import Any

import numpy as np

from fuzzops.core import catalogue
from fuzzops.core.case import Case, with_members
from fuzzops.core.dtypes import FLOAT8, FLOATS, FORMATS
from fuzzops.core.limits import FINITE, PROFILES_KEY, WRITES_KEY
from fuzzops.core.op import Invalid, Op, Undefined, Unspecified, require
from fuzzops.core.other_call import other_call
from fuzzops.core.outcome import Outcome
from fuzzops.core.probes import HUGE, LARGER, is_invalid
from fuzzops.core.tensor import Tensor
from fuzzops.core.traced_op import TracedOp
from fuzzops.reference import rows, tracing
from fuzzops.reference.aten.pointwise import to_float8
from fuzzops.reference.ball import Ball, Pullback, backward
from fuzzops.reference.bounds import all_set, profiles
from fuzzops.reference.graph import CALLS_KEY, graph_outputs
from fuzzops.reference.profiles import Outputs, backward_may_overflow, profiled_outputs

WHOLE = "the reference"


class SlowReference(BaseException):
    """Raised into a reference to stop it. It is no `Exception`, so that nothing on its way retries."""


def _another_use(x: Ball) -> Ball:
    use = Ball(x.value, x.dtype, x.error).derived((x, lambda g: g))
    use.claimed = x.claimed
    return use


class Expectation:
    """The right results of a case, with their bounds.

    Raises `Invalid` if the case is not valid, or not invalid in the way that its probe says.

    `reference_kwargs` holds a target's conventions and profiles. With the `disputed` outcome of a target,
    this is the second opinion: it works in extended precision, and where several results or subgradients
    are right, it takes the target's own if that is one of them.
    """

    measured: tuple[str, ...] = ()
    """What has no bound but measured noise: steps of a torch reference, or `WHOLE` of a NumPy one."""
    is_sequence = False

    @np.errstate(all="ignore")
    def __init__(
        self, case: Case, reference_kwargs: Mapping[str, Any], disputed: Outcome | None = None
    ) -> None:
        self._case, self._reference_kwargs = case, reference_kwargs
        self._profiles = reference_kwargs.get(PROFILES_KEY, ())
        self._precision = np.float64 if disputed is None else np.longdouble
        self.outputs: tuple[Ball | Unspecified, ...] | None = None
        """None if the call has no defined result."""
        self.broken = ""
        """The constraint that an invalid call breaks."""
        with profiles.allowing(self._profiles):
            self._inputs = {name: self._ball(tensor) for name, tensor in case.tensors.items()}
            for name, claim in disputed.gradients.items() if disputed else ():
                shape = self._inputs[name].shape
                given = claim is not None and claim.shape == shape
                self._inputs[name].claimed = self._ball(claim).value if claim and given else np.zeros(shape)
            try:
                if case.is_graph:
                    kwargs_list, answers = (
                        reference_kwargs.get(CALLS_KEY, ()),
                        disputed.outputs if disputed else (),
                    )
                    self.outputs = graph_outputs(
                        case, self._inputs, kwargs_list, answers, FINITE in self._profiles
                    )
                else:
                    self._refer(catalogue.ops()[case.op], disputed)
            except (Undefined, SlowReference):
                self.outputs = None
            except Invalid as error:
                if case.probe != error.probe:
                    raise
                self.broken = str(error)
        require(self.broken or not is_invalid(case.probe), "the call breaks no such constraint")
        if case.probe == HUGE:
            alike = rows.repeat_alike(case, self.outputs, self._outputs_of)
            # A convention that ties the rows together leaves the case valid, and without a verdict.
            require(alike or reference_kwargs, "the op does not treat each row by itself")
            self.outputs = self.outputs if alike else None

    @property
    def case(self) -> Case:
        return self._case

    @property
    def reference_kwargs(self) -> Mapping[str, Any]:
        return self._reference_kwargs

    def _refer(self, op: Op, disputed: Outcome | None) -> None:
        args = self._case.bound(self._inputs)
        if (twins := self._case.twins) and op.in_balls and not op.is_traced:
            # A backward finishes the gradient of each argument, which may overflow, before they are added.
            names = {**twins, **{name: name for name in twins.values()}}
            args = with_members(args, {own: _another_use(self._inputs[name]) for own, name in names.items()})
        if self._reference_kwargs:
            args |= self._reference_kwargs
            args.pop(PROFILES_KEY, None)
        written = args.pop(WRITES_KEY, 0)
        if op.reference is None:
            return
        if op.in_balls:
            results = op.reference(**args)
            self.outputs, self.is_sequence = _listed(results), isinstance(results, tuple)
            if op.is_traced:
                self.measured, self.is_sequence = results.measured, len(results) > 1
        else:
            self.outputs, traced = tracing.follow(op.reference, args, op.dtype_of(self._case.args))
            self.is_sequence = len(self.outputs) > 1
            is_loose = not traced and any(output.dtype in FORMATS for output in self.outputs)
            self.measured = (WHOLE,) if is_loose else ()
        if disputed and op.takes_answers and self._resembles(disputed.outputs):
            answers = tuple(output.values for output in disputed.outputs)
            self.outputs = _listed(op.reference(**args, answers=answers))
        if disputed and written and len(disputed.outputs) == len(self.outputs) + written:
            # The kernel returns copies of the new values, besides writing them.
            self.outputs += self.outputs[-written:]
        if disputed and not op.in_balls:
            self.outputs = tuple(map(_as_returned, self.outputs, chain(disputed.outputs, repeat(None))))
        if self._profiles:
            self.outputs = profiled_outputs(self.outputs, self._case, self._profiles, self._outputs_of)

    def _outputs_of(self, case: Case) -> Outputs:
        try:
            return Expectation(case, self._reference_kwargs).outputs or ()
        except Invalid:
            return ()

    def disputed_by(self, outcome: Outcome) -> "Expectation":
        return Expectation(self._case, self._reference_kwargs, outcome)

    def _resembles(self, outputs: tuple[Tensor, ...]) -> bool:
        ours = [(result.shape, result.dtype) for result in self.outputs or ()]
        return ours == [(output.shape, output.dtype) for output in outputs]

    def _ball(self, tensor: Tensor) -> Ball:
        values = tensor.values
        if tensor.dtype in FORMATS:
            values = values.astype(np.promote_types(values.dtype, self._precision))
        ball = Ball(values, tensor.dtype)
        ball.tracked = tensor.requires_grad
        return ball

    def _upstream(self, result: Ball, place: int, _: Ball) -> Ball:
        return self._ball(self._case.upstream_tensor(result.shape, result.dtype, place))

    @cached_property
    def gradients(self) -> dict[str, Ball]:
        """By input. Empty where the result has no derivative."""
        outputs = self.outputs or ()
        seeded = self._case.seeded
        sources = [
            (result, partial(self._upstream, result, seeded[position]))
            for position, result in enumerate(outputs)
            if position in seeded and isinstance(result, Ball) and result.tracked
        ]
        return self._pulled_back(sources) if sources else {}

    def pulled_back(self, position: int, upstream: Ball) -> dict[str, Ball]:
        """As `gradients`, for another upstream gradient of one result."""
        result = (self.outputs or ())[position]
        assert isinstance(result, Ball)
        return self._pulled_back([(result, lambda _: upstream)])

    def _pulled_back(self, sources: Sequence[tuple[Ball, Pullback]]) -> dict[str, Ball]:
        with np.errstate(all="ignore"), profiles.allowing(self._profiles):
            root = Ball(0, "bool").derived(*sources)
            try:
                found = backward(root, root)
            except SlowReference:
                return {}
            unsafe = backward_may_overflow(self._inputs.values(), self._profiles)
            # A derivative that is NaN or infinite does not exist, so nothing can be demanded there.
            return {
                name: _finite(found[ball]).undecided(unsafe)
                for name, ball in self._inputs.items()
                if ball.tracked and ball in found
            }


REFERENCE_ENTRIES = (
    inspect.unwrap(Expectation.__init__).__code__,
    Expectation._pulled_back.__code__,
)
"""The code within which a reference runs."""


def _listed(results: Any) -> tuple[Ball | Unspecified, ...]:
    return results if isinstance(results, tuple) else (results,)


def _as_returned(result: Ball | Unspecified, actual: Tensor | None) -> Ball | Unspecified:
    """NumPy has no float8, so there a reference's floats are rounded to the kernel's."""
    if not (actual and actual.dtype in FLOAT8 and isinstance(result, Ball) and result.dtype in FLOATS):
        return result
    rounded = to_float8(result, actual.dtype)
    return Ball(rounded.value, actual.dtype, rounded.error)


def _finite(gradient: Ball) -> Ball:
    finite = np.isfinite(gradient.value)
    return gradient if all_set(finite) else gradient.undecided(~finite)


def is_well_typed(case: Case) -> bool:
    try:
        catalogue.op_of(case).check_types(case.args)
    except Invalid:
        return False
    return True


def is_valid(case: Case) -> bool:
    """Whether a well-typed case keeps every constraint of its op, or breaks one as its probe says."""
    try:
        Expectation(case, {})
        check_dimensions(case)
    except Invalid:
        return False
    return True


def has_other_call(case: Case) -> bool:
    """False if its probe would make a larger call that may not be valid.

    Only the references of the catalogue reject every such call.
    """
    if case.probe not in LARGER:
        return True
    op, other = catalogue.op_of(case), other_call(case)
    if isinstance(op, TracedOp):
        return is_well_typed(other) and not op.reference.rejection(other.args)
    return op.in_balls and is_valid(other)


def check_dimensions(case: Case) -> None:
    for dimension in case.compile_options.dynamic:
        tensors = [(case.tensors[name], axis) for name, axis in dimension.axes]
        require(all(0 <= axis < tensor.ndim for tensor, axis in tensors), "a dynamic axis is out of range")
        require(len({tensor.shape[axis] for tensor, axis in tensors}) == 1, "a dimension has several lengths")
        require(all(tensor.strides is None for tensor, _ in tensors), "a dynamic tensor must be contiguous")
        require(
            not {name for name, _ in dimension.axes} & {*case.compile_options.stored},
            "a weight is not dynamic",
        )
    if case.compile_options.dynamic:
        Expectation(case.example(), {})
