"""One case in a worker. Every stage is reported before the next begins, so a death can be placed."""

import math
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fuzzops.adapters import tiling
from fuzzops.adapters.adapter import Fused, Variant
from fuzzops.adapters.calls import call_of
from fuzzops.core import dtypes, guards, probes
from fuzzops.core.case import GAP_VALUE, Case, Tensor
from fuzzops.core.outcome import NO_TENSOR, Outcome, Stage
from fuzzops.worker import rlimits
from fuzzops.worker.canaries import Canaries
from fuzzops.worker.transfer import Transfer

_VERIFY_REPETITIONS = 48

Pullback = Callable[[list[Any]], Iterable[Any]]
"""From a call's results to the gradients of its inputs."""


class _Written(NamedTuple):
    """A tensor that a variant writes to."""

    held: Any
    storage: Any
    outside: Callable[[], dtypes.Array]
    """The places in the storage that must stay as they are. A call that strays could overwrite a list that
    was made before it."""


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (tuple, list)) else [value]


def _all_same(ours: list[Tensor | None], theirs: list[Tensor | None]) -> bool:
    pairs = zip(ours, theirs, strict=False)
    return len(ours) == len(theirs) and all(a.same_as(b) if a and b else a is b for a, b in pairs)


def _distance(ours: Tensor | None, theirs: Tensor | None) -> float:
    """The largest difference, as a share of the largest finite value of `ours`."""
    if not (ours and theirs) or (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
        return 0.0 if ours is theirs else math.inf
    if ours.same_as(theirs):
        return 0.0
    old, new = dtypes.wide(ours.values), dtypes.wide(theirs.values)
    differs = (old != new) & ~(np.isnan(old) & np.isnan(new))
    largest = np.abs(old[differs] - new[differs]).max(initial=0)
    share = float(largest / (np.abs(old[np.isfinite(old)]).max(initial=0) or 1))
    return math.inf if math.isnan(share) else share


class CaseRun:
    def __init__(self, transfer: Transfer, case: Case, verify: bool, send: Callable[[Any], None]) -> None:
        """With `verify`, first see that the inputs arrive, so that their bugs are not blamed on the op."""
        self._transfer, self._framework, self._adapter = (
            transfer,
            transfer.framework,
            transfer.framework.adapter,
        )
        self._case, self._verify, self._send = case, verify, send
        self.stage: Stage = "inputs"
        self._given = dict(case.tensors)
        self._held: dict[str, Any] = {}
        self._is_guarded = bool(case.guard) and self._adapter.has_guard_pages(case, self._framework.device)
        self._canaries = Canaries(transfer, case) if self._adapter.has_flanks(case) else None
        self._allocating = self._canaries.allocating if self._canaries else nullcontext

    def _flanked(
        self, pair: tuple[Any, Any], tensor: Tensor, owner: str, is_written: bool
    ) -> tuple[Any, Any]:
        if self._canaries and tensor.size:
            return self._canaries.around(pair[1], tensor, owner, is_written)
        return pair

    def _checked(self, fields: dict[str, Any]) -> dict[str, Any]:
        """`fields` of a stage that has ended, with what the canaries say."""
        if self._canaries:
            self._canaries.check(self.stage)
            fields["strays"] = self._canaries.strays
        return fields

    def _placed(self, tensor: Tensor, owner: str = guards.INPUT, is_written: bool = False) -> tuple[Any, Any]:
        """The framework's tensor, and the tensor that owns its memory."""
        # An empty tensor has a null pointer, which frameworks test for, and which faults by itself.
        if self._is_guarded and tensor.size:
            return self._framework.against_guard_page(tensor, self._case.guard)
        return self._flanked(self._transfer.with_storage(tensor), tensor, owner, is_written)

    def _upload(self) -> None:
        self._held = {name: self._placed(tensor)[0] for name, tensor in self._case.tensors.items()}

    def _leaves(self) -> dict[str, Any]:
        return {
            name: self._framework.tracked(self._held[name]) if tensor.requires_grad else self._held[name]
            for name, tensor in self._case.tensors.items()
        }

    def _changed(self, held: dict[str, Any]) -> dict[str, Tensor]:
        """Those that are not as they were given. It is filled on delivery."""
        now = {name: self._transfer.ordered(tensor) for name, tensor in held.items()}
        changed: dict[str, Tensor] = {}
        differing = ((name, tensor) for name, tensor in now.items() if not tensor.same_as(self._given[name]))
        self._transfer.on_delivery(partial(changed.update, differing))
        return changed

    def _results(self, held: Iterable[Any]) -> tuple[Tensor, ...]:
        results = tuple(map(self._transfer.ordered, held))
        # A user's kernel may give every result in one buffer.
        if self._adapter.is_kernel:
            self._transfer.secure()
        return results

    @property
    def _key(self) -> tuple[str, ...]:
        return self._case.op, *(tensor.dtype for tensor in self._case.tensors.values())

    def _has_kernel(self, spelling: str | Fused) -> bool:
        if isinstance(spelling, str) or not spelling.kernel or self._key in self._framework.without_kernel:
            return False
        return bool(spelling.when(call_of(self._case, device=self._framework.device)))

    def _call(self, leaves: dict[str, Any]) -> Any:
        framework, case = self._framework, self._case
        spelling, args = self._adapter.spellings[case.op], case.bound(leaves)
        if isinstance(spelling, str):
            return framework.evaluate(spelling, **args)
        if self._has_kernel(spelling):
            self._send(("fields", {"route": "kernel"}))
            try:
                return framework.evaluate(spelling.kernel, **args)
            except Exception as error:
                if not self._adapter.has_no_kernel(str(error)):
                    raise
                framework.without_kernel.add(self._key)
        self._send(("fields", {"route": "composition"}))
        return framework.evaluate(spelling.composition, **args)

    def _forward(self, leaves: dict[str, Any]) -> tuple[list[Any], Outcome]:
        with self._allocating():
            value = self._call(leaves)
        is_sequence = isinstance(value, (tuple, list))
        results = list(value) if is_sequence else [value]
        for result in results:
            if not (hasattr(result, "shape") or isinstance(result, bool)):
                raise TypeError(f"{NO_TENSOR}, but {type(result).__name__}")
        return results, Outcome(self._results(results), is_sequence=is_sequence)

    def _has_backward(self, results: list[Any], outputs: tuple[Tensor, ...]) -> bool:
        framework, adapter = self._framework, self._adapter
        if not (self._case.upstream and adapter.backward and self._seeded(outputs)):
            return False
        if not framework.may_lack_backward:
            return True
        # A kernel that has a backward for one of its results must have it for all.
        candidates = (
            zip(results, outputs, strict=True)
            if self._case.seeds_later_results
            else [(results[0], outputs[0])]
        )
        return any(
            output.dtype in dtypes.FORMATS and self._is_differentiable(result)
            for result, output in candidates
        )

    def _is_differentiable(self, result: Any) -> bool:
        return bool(self._framework.evaluate(self._adapter.differentiable, tensor=result))

    def _seeded(self, outputs: tuple[Tensor, ...]) -> list[int]:
        places = self._case.calls[0].seeded
        return [place for place in places if place < len(outputs) and outputs[place].dtype in dtypes.FORMATS]

    def _upstream(self, place: int, output: Tensor) -> Any:
        name, case = probes.upstream_name(place), self._case
        if name in self._held:
            return self._held[name]
        if case.guard or case.probe in (probes.PURITY, probes.DETERMINISM):
            self._given[name] = case.upstream_tensor(output.shape, output.dtype, place)
        if self._is_guarded:
            pair = self._placed(self._given[name])
        else:
            pair = self._transfer.upstream(case, output.shape, output.dtype, place)
        if self._canaries:
            pair = self._flanked(pair, self._given[name], guards.UPSTREAM, False)
        self._held[name] = pair[0]
        return pair[0]

    def _pullback(self, leaves: dict[str, Any], results: list[Any], outputs: tuple[Tensor, ...]) -> Pullback:
        inputs = [leaves[name] for name, tensor in self._case.tensors.items() if tensor.requires_grad]
        backward = partial(self._framework.evaluate, self._adapter.backward, inputs=inputs)
        if not self._case.seeds_later_results:
            upstream = self._upstream(0, outputs[0])
            return lambda results: backward(result=results[0], upstream=upstream)
        # Nothing flows back from a result that is detached, so its share is missing from the gradients.
        places = [place for place in self._seeded(outputs) if self._is_differentiable(results[place])]
        if not places:
            return lambda _: [None] * len(inputs)
        upstreams = [self._upstream(place, outputs[place]) for place in places]
        return lambda results: backward(result=[results[place] for place in places], upstream=upstreams)

    def _backward(self, leaves: dict[str, Any], results: list[Any], plain: Outcome) -> None:
        names = [name for name, tensor in self._case.tensors.items() if tensor.requires_grad]
        # A backward may write to the results, or to the inputs of which they are views.
        self._transfer.secure()
        pullback = self._pullback(leaves, results, plain.outputs)
        with self._allocating():
            found = list(pullback(results))
        ordered = iter(self._results([gradient for gradient in found if gradient is not None]))
        downloaded = [None if gradient is None else next(ordered) for gradient in found]
        plain.gradients = dict(zip(names, downloaded, strict=True))

    def blamed(self, error: Exception) -> int | None:
        return None

    def _once_more(self) -> Outcome:
        leaves = self._leaves()
        for name, tensor in self._case.tensors.items():
            if tensor.requires_grad and self._adapter.forget:
                self._framework.evaluate(self._adapter.forget, tensor=leaves[name])
        results, again = self._forward(leaves)
        if self._has_backward(results, again.outputs):
            self._backward(leaves, results, again)
        return again

    def _repeated(self, first: Outcome) -> Outcome:
        """The first repetition that differs, or the last. Where results may vary, the one that differs most.

        The inputs stay where they are, since their alignment may rightly change the order of a sum.
        A transfer that defers cannot tell whether they have changed, and gives new ones, aligned alike.
        Freed memory is overwritten each time, so that a kernel which reads it gives other results.
        """
        ours = [*first.outputs, *first.gradients.values()]
        may_vary = self._verify and self._adapter.waives(self._case, self._framework.device)
        farthest, largest = first, -1.0
        for repetition in range(_VERIFY_REPETITIONS):
            if self._canaries:
                self._canaries.forget()
            if self._transfer.defers or self._changed(self._held):
                self._upload()
            for size in probes.junk_sizes([tensor for tensor in ours if tensor]):
                self._transfer.overwrite_freed(size, repetition + 0.3)
            again = self._once_more()
            if not self._verify:
                return again
            theirs = [*again.outputs, *again.gradients.values()]
            if may_vary and len(theirs) == len(ours):
                if (distance := max(map(_distance, ours, theirs), default=0.0)) > largest:
                    farthest, largest = again, distance
            elif not _all_same(ours, theirs):
                return again
        return farthest if may_vary else again

    def _huge(self, variant: Variant, args: dict[str, Any]) -> Outcome | None:
        framework, case = self._framework, self._case
        with rlimits.roomy():
            # A fault of the repeating itself is not this op's.
            for name, source in tiling.sources(case, self._adapter.tiled).items() if self._verify else ():
                self._begin("inputs", {})
                if self._changed({name: framework.evaluate(tiling.last_rows(case, source), **args)}):
                    return None
                self._begin("probe", {})
            return Outcome((framework.download(framework.evaluate(variant.template, **args)),))

    def _out(self, tensor: Tensor) -> _Written:
        if self._case.guard == guards.CANARIES and (embedded := guards.amid_canaries(tensor)):
            storage = self._transfer.constant(embedded.storage)[0]
            return _Written(self._framework.viewed(storage, embedded.view), storage, embedded.outside)
        place = self._placed if self._is_guarded else self._transfer.constant
        return _Written(*self._flanked(place(tensor), tensor, guards.OUT, True), tensor.gaps)

    def _with_gaps(self, written: list[_Written]) -> Outcome:
        """Its `gaps` are what lies outside the first tensor around which something has changed."""
        outcome = Outcome(self._results([out.held for out in written]))
        places = [(out.storage, out.outside()) for out in written]
        storages = [(self._transfer.ordered(storage), outside) for storage, outside in places if outside.size]

        def compare() -> None:
            for now, outside in storages:
                if (now.values[outside] != dtypes.convert([GAP_VALUE], now.dtype)).any():
                    outcome.gaps = Tensor(now.dtype, now.values[outside])
                    return

        self._transfer.on_delivery(compare)
        return outcome

    def _varied(self, variant: Variant, plain: Outcome) -> Outcome | None:
        framework, tensors = self._framework, self._case.tensors
        if self._canaries:
            self._canaries.forget()
        pairs = {
            name: self._placed(tensor, is_written=variant.name == probes.IN_PLACE and not place)
            for place, (name, tensor) in enumerate(tensors.items())
        }
        args = self._case.bound({name: held for name, (held, _) in pairs.items()})
        if variant.name == probes.IN_PLACE:
            name, first = next(iter(tensors.items()))
            if [(output.shape, output.dtype) for output in plain.outputs] != [(first.shape, first.dtype)]:
                return None
            written = [_Written(*pairs[name], first.gaps)]
        elif variant.name == probes.OUT and plain.outputs:
            written = list(map(self._out, probes.outs(self._case.probe, plain.outputs)))
            args["out"] = tuple(out.held for out in written) if plain.is_sequence else written[0].held
        elif variant.name == probes.HUGE:
            return self._huge(variant, args)
        else:
            written = []
        with self._allocating():
            value = framework.evaluate(variant.template, **args)
        return self._with_gaps(written) if written else Outcome(self._results(_listed(value)))

    def run(self) -> tuple[str, Any]:
        """Sends what each stage gives, but for the last, which it returns."""
        self._upload()
        leaves = self._leaves()
        if self._verify:
            for name in self._changed(leaves):
                raise ValueError(f"the framework does not hold the input {name} as it was given")
            self._send(("begins", ("forward", {})))
        self.stage = "forward"
        results, plain = self._forward(leaves)
        fields = self._checked({"outputs": plain.outputs, "is_sequence": plain.is_sequence})
        if self._has_backward(results, plain.outputs):
            self._begin("backward", fields)
            self._backward(leaves, results, plain)
            fields = self._checked({"gradients": plain.gradients})
        del results
        # A dtype that no case has is wrong already, and nothing can be made to its measure.
        if not (probe := self._case.probe) or any(out.dtype not in dtypes.CARRIER for out in plain.outputs):
            return "ends", fields
        if probe == probes.PURITY:
            fields["changed"] = self._changed(self._held | leaves)
        elif probe == probes.DETERMINISM:
            self._begin("probe", fields)
            fields = {"other": self._repeated(plain)}
        elif variant := self._adapter.variant(self._case):
            self._begin("probe", fields)
            fields = self._checked({"other": self._varied(variant, plain)})
        return "ends", fields

    def _bare(self, leaves: dict[str, Any]) -> Callable[[], Any]:
        """The call, once `_call` has made it."""
        case, spelling = self._case, self._adapter.spellings[self._case.op]
        route = "kernel" if self._has_kernel(spelling) else "composition"
        variant = self._adapter.variant(case) if case.probe else None
        source = variant.template if variant else self._adapter.spelling(case.op, route)
        return self._framework.bound(source, **case.bound(leaves))

    def repeatable(self) -> Callable[[], Any]:
        """The call, with its backward if the case has one, on tensors that stay on the device."""
        self._upload()
        leaves, framework = self._leaves(), self._framework
        results = _listed(self._call(leaves))
        call = self._bare(leaves)
        held = (result for result in results if not isinstance(result, bool))
        outputs = tuple(Tensor(framework.dtype_of(e), np.broadcast_to(0, tuple(e.shape))) for e in held)
        if not self._has_backward(results, outputs):
            return call
        pullback = self._pullback(leaves, results, outputs)
        return lambda: pullback(_listed(call()))

    def _begin(self, stage: Stage, fields: dict[str, Any]) -> None:
        self._send(("begins", (stage, fields)))
        self.stage = stage
