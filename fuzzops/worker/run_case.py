"""One case in a worker. Every stage is reported before the next begins, so a death can be placed."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.calls import call_of
from fuzzops.adapters.program import NAME, call_definition
from fuzzops.checks.registry import check_of
from fuzzops.core import dtypes, guards, probes
from fuzzops.core.case import Case
from fuzzops.core.outcome import NO_TENSOR, Outcome, Stage
from fuzzops.core.tensor import Tensor
from fuzzops.worker import rlimits
from fuzzops.worker.canaries import Canaries
from fuzzops.worker.tracer import Context, Tracer
from fuzzops.worker.transfer import Transfer

Pullback = Callable[[list[Any]], Iterable[Any]]
"""From a call's results to the gradients of its inputs."""


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (tuple, list)) else [value]


class Forwarded(NamedTuple):
    """A call whose backward has yet to run."""

    results: list[Any]
    outcome: Outcome
    backward: Callable[[], None]
    """Gives `outcome` its gradients, if the case has any."""


class CaseRun:
    """Its public members are what a check's probe works with."""

    def __init__(self, transfer: Transfer, case: Case, verify: bool, send: Callable[[Any], None]) -> None:
        """With `verify`, first see that the inputs arrive, so that their bugs are not blamed on the op."""
        self.transfer, self.framework, self.adapter = (
            transfer,
            transfer.framework,
            transfer.framework.adapter,
        )
        self.case, self.verify, self._send = case, verify, send
        self.stage: Stage = "inputs"
        self._given = dict(case.tensors)
        self.held: dict[str, Any] = {}
        """The framework's tensors by name: the inputs, and the upstream gradients once they are made."""
        self.leaves: dict[str, Any] = {}
        """The inputs as the plain call got them, tracked where the case asks for a gradient."""
        self._unsent: dict[str, Any] = {}
        self._is_guarded = bool(case.guard) and self.adapter.has_guard_pages(case, self.framework.device)
        self._canaries = Canaries(transfer, case) if self.adapter.has_margins(case) else None
        self._around_forward: Context = self._canaries.allocating if self._canaries else nullcontext
        self._around_backward = self._around_forward
        self._backward_template = self.adapter.backward

    def trace(self, tracer: Tracer) -> None:
        """Only the calls are traced, and not the making of inputs or the reading of results."""
        self._around_forward = partial(tracer.tracing, "forward", self._around_forward)
        self._around_backward = partial(tracer.tracing, "backward", self._around_backward)

    def _with_margins(
        self, pair: tuple[Any, Any], tensor: Tensor, owner: str, is_written: bool
    ) -> tuple[Any, Any]:
        if self._canaries and tensor.size:
            return self._canaries.around(pair[1], tensor, owner, is_written)
        return pair

    def begin(self, stage: Stage) -> None:
        """Sends what has been reported, so that a death from here on is pinned on `stage`."""
        self._send(("begins", (stage, self._unsent)))
        self.stage, self._unsent = stage, {}

    def report(self, **fields: Any) -> None:
        """Of the case's `Outcome`."""
        self._unsent.update(fields)

    def check_canaries(self) -> None:
        """At the end of a stage."""
        if self._canaries:
            self._canaries.check(self.stage)
            self.report(strays=self._canaries.strays)

    def forget_canaries(self) -> None:
        """Those around the tensors so far."""
        if self._canaries:
            self._canaries.forget()

    without_memory_limit = staticmethod(rlimits.roomy)

    def placed(self, tensor: Tensor, owner: str = guards.INPUT, is_written: bool = False) -> tuple[Any, Any]:
        """The framework's tensor, and the tensor that owns its memory."""
        if tensor.lazy and self.adapter.lazy_views:
            return self.framework.lazily(partial(self.placed, owner=owner, is_written=is_written), tensor)
        # An empty tensor has a null pointer, which frameworks test for, and which faults by itself.
        if self._is_guarded and tensor.size:
            return self.framework.against_guard_page(tensor, self.case.guard)
        return self._with_margins(self.transfer.with_storage(tensor), tensor, owner, is_written)

    def placed_output(self, tensor: Tensor) -> tuple[Any, Any]:
        """As `placed`, for a tensor that is given only to be written to."""
        if tensor.lazy and self.adapter.lazy_views:
            return self.framework.lazily(self.placed_output, tensor)
        place = self.placed if self._is_guarded else self.transfer.constant
        return self._with_margins(place(tensor), tensor, guards.OUT, True)

    def evaluate(self, template: str, /, **values: Any) -> list[Any]:
        """The results of another form of the call."""
        with self._around_forward():
            return _listed(self.framework.evaluate(template, **values))

    def upload(self) -> None:
        self.held = {name: self.placed(tensor)[0] for name, tensor in self.case.tensors.items()}

    def _leaves(self) -> dict[str, Any]:
        return {
            name: self.framework.tracked(self.held[name]) if tensor.requires_grad else self.held[name]
            for name, tensor in self.case.tensors.items()
        }

    def changed(self, held: dict[str, Any]) -> dict[str, Tensor]:
        """Those that are not as they were given. It is filled on delivery."""
        now = {name: self.transfer.ordered(tensor) for name, tensor in held.items()}
        changed: dict[str, Tensor] = {}
        differing = ((name, tensor) for name, tensor in now.items() if not tensor.same_as(self._given[name]))
        self.transfer.on_delivery(partial(changed.update, differing))
        return changed

    def results(self, held: Iterable[Any]) -> tuple[Tensor, ...]:
        """Copies for the judge. Off the CPU their values arrive only with the batch."""
        results = tuple(map(self.transfer.ordered, held))
        # A user's kernel may give every result in one buffer.
        if self.adapter.is_kernel:
            self.transfer.secure()
        return results

    @property
    def _key(self) -> tuple[str, ...]:
        return self.case.op, *(tensor.dtype for tensor in self.case.tensors.values())

    def _has_kernel(self, spelling: str | Fused) -> bool:
        if isinstance(spelling, str) or not spelling.kernel or self._key in self.framework.without_kernel:
            return False
        return bool(spelling.when(call_of(self.case, device=self.framework.device)))

    def _call(self, leaves: dict[str, Any]) -> Any:
        framework, case = self.framework, self.case
        spelling, args = self.adapter.spellings[case.op], case.bound(leaves)
        if isinstance(spelling, str):
            return framework.evaluate(spelling, **args)
        if self._has_kernel(spelling):
            self._send(("fields", {"route": "kernel"}))
            try:
                return framework.evaluate(spelling.kernel, **args)
            except Exception as error:
                if not self.adapter.has_no_kernel(str(error)):
                    raise
                framework.without_kernel.add(self._key)
        self._send(("fields", {"route": "composition"}))
        return framework.evaluate(spelling.composition, **args)

    def forward(self, leaves: dict[str, Any]) -> tuple[list[Any], Outcome]:
        """The call on `leaves`: the framework's results, and their copies for the judge."""
        with self._around_forward():
            value = self._call(leaves)
        is_sequence = isinstance(value, (tuple, list))
        results = list(value) if is_sequence else [value]
        for result in results:
            if not (hasattr(result, "shape") or isinstance(result, bool)):
                raise TypeError(f"{NO_TENSOR}, but {type(result).__name__}")
        return results, Outcome(self.results(results), is_sequence=is_sequence)

    def _has_backward(self, results: list[Any], outputs: tuple[Tensor, ...]) -> bool:
        framework, adapter = self.framework, self.adapter
        if not (self.case.upstream and adapter.backward and self.case.seeded_floats(outputs)):
            return False
        if not framework.may_lack_backward:
            return True
        # A kernel that has a backward for one of its results must have it for all.
        candidates = (
            zip(results, outputs, strict=True)
            if self.case.seeds_later_results
            else [(results[0], outputs[0])]
        )
        return any(
            output.dtype in dtypes.FORMATS and self._is_differentiable(result)
            for result, output in candidates
        )

    def _is_differentiable(self, result: Any) -> bool:
        return bool(self.framework.evaluate(self.adapter.differentiable, tensor=result))

    def _upstream(self, place: int, output: Tensor) -> Any:
        name, case = probes.upstream_name(place), self.case
        if name in self.held:
            return self.held[name]
        if case.guard or check_of(case.probe):
            self._given[name] = case.upstream_tensor(output.shape, output.dtype, place)
        if self._is_guarded:
            pair = self.placed(self._given[name])
        else:
            pair = self.transfer.upstream(case, output.shape, output.dtype, place)
        if self._canaries:
            pair = self._with_margins(pair, self._given[name], guards.UPSTREAM, False)
        self.held[name] = pair[0]
        return pair[0]

    def _pullback(self, leaves: dict[str, Any], results: list[Any], outputs: tuple[Tensor, ...]) -> Pullback:
        inputs = [leaves[name] for name in self.case.differentiated]
        backward = partial(self.framework.evaluate, self._backward_template, inputs=inputs)
        if not self.case.seeds_later_results:
            upstream = self._upstream(0, outputs[0])
            return lambda results: backward(result=results[0], upstream=upstream)
        # Nothing flows back from a result that is detached, so its share is missing from the gradients.
        places = [
            place for place in self.case.seeded_floats(outputs) if self._is_differentiable(results[place])
        ]
        if not places:
            return lambda _: [None] * len(inputs)
        upstreams = [self._upstream(place, outputs[place]) for place in places]
        return lambda results: backward(result=[results[place] for place in places], upstream=upstreams)

    def _backward(self, leaves: dict[str, Any], results: list[Any], plain: Outcome) -> None:
        names = self.case.differentiated
        # A backward may write to the results, or to the inputs of which they are views.
        self.transfer.secure()
        pullback = self._pullback(leaves, results, plain.outputs)
        with self._around_backward():
            found = list(pullback(results))
        ordered = iter(self.results([gradient for gradient in found if gradient is not None]))
        downloaded = [None if gradient is None else next(ordered) for gradient in found]
        plain.gradients = dict(zip(names, downloaded, strict=True))

    def blamed(self, error: Exception) -> int | None:
        return None

    def beside(self, case: Case, retains: bool = False) -> "CaseRun":
        """For more eager calls, of which nothing is reported. With `retains` a backward may be repeated."""
        other = CaseRun(self.transfer, case, False, lambda _: None)
        if retains:
            other._backward_template = self.adapter.retaining_backward
        return other

    def call_again(self) -> Forwarded:
        """The plain call, on the tensors in `held`."""
        leaves = self._leaves()
        for name, tensor in self.case.tensors.items():
            if tensor.requires_grad and self.adapter.forget:
                self.framework.evaluate(self.adapter.forget, tensor=leaves[name])
        results, again = self.forward(leaves)

        def backward() -> None:
            if self._has_backward(results, again.outputs):
                self._backward(leaves, results, again)

        return Forwarded(results, again, backward)

    def program_variables(self) -> dict[str, Any]:
        """Those of a mode's templates, with the tensors in `held`."""
        source = call_definition(self.case, self.adapter, self.framework.device)
        return {NAME: self.framework.defined(source, NAME), "inputs": list(self.held.values())}

    def once_more(self) -> Outcome:
        """As `call_again`, with its backward."""
        again = self.call_again()
        again.backward()
        return again.outcome

    def run(self) -> tuple[str, Any]:
        """Sends what each stage gives, but for the last, which it returns."""
        self.upload()
        self.leaves = self._leaves()
        if self.verify:
            for name in self.changed(self.leaves):
                raise ValueError(f"the framework does not hold the input {name} as it was given")
            self.begin("forward")
        self.stage = "forward"
        results, plain = self.forward(self.leaves)
        self.report(outputs=plain.outputs, is_sequence=plain.is_sequence)
        self.check_canaries()
        if self._has_backward(results, plain.outputs):
            self.begin("backward")
            self._backward(self.leaves, results, plain)
            self.report(gradients=plain.gradients)
            self.check_canaries()
        del results
        # A dtype that no case has is wrong already, and nothing can be made to its measure.
        if (check := check_of(self.case.probe)) and all(
            out.dtype in dtypes.NUMPY_DTYPES for out in plain.outputs
        ):
            check.run(self, plain)
        return "ends", self._unsent

    def _bare(self, leaves: dict[str, Any]) -> Callable[[], Any]:
        """The call, once `_call` has made it."""
        case, spelling = self.case, self.adapter.spellings[self.case.op]
        route = "kernel" if self._has_kernel(spelling) else "composition"
        variant = self.adapter.variant(case) if case.probe else None
        source = variant.template if variant else self.adapter.spelling(case.op, route)
        return self.framework.bound(source, **case.bound(leaves))

    def repeatable(self) -> Callable[[], Any]:
        """The call, with its backward if the case has one, on tensors that stay on the device."""
        self.upload()
        leaves, framework = self._leaves(), self.framework
        results = _listed(self._call(leaves))
        call = self._bare(leaves)
        held = (result for result in results if not isinstance(result, bool))
        outputs = tuple(Tensor(framework.dtype_of(e), np.broadcast_to(0, tuple(e.shape))) for e in held)
        if not self._has_backward(results, outputs):
            return call
        pullback = self._pullback(leaves, results, outputs)
        return lambda: pullback(_listed(call()))
