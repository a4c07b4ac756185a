"""The `second-derivative` check: derivatives of derivatives, by each way of taking them."""

from collections.abc import Iterable, Iterator, Sequence

from fuzzops.adapters.transforms import Transforms
from fuzzops.checks import plain
from fuzzops.checks.derivative_check import Claim, DerivativeCheck, primals, tangent_claims, tangents
from fuzzops.checks.probe_check import Observation
from fuzzops.checks.transform_check import (
    Transformed,
    applied,
    differentiable_part,
    function,
    upstreams,
)
from fuzzops.checks.verdict import Mismatch
from fuzzops.core import dtypes, probes
from fuzzops.core.case import Case
from fuzzops.core.outcome import Outcome
from fuzzops.core.probes import FORWARD_OVER_FORWARD, FORWARD_OVER_REVERSE
from fuzzops.reference.derivatives import Derivatives


def _is_fine(dtype: str) -> bool:
    """Half precision rounds by more than a step of the differences, and may so cross a kink unseen."""
    return dtype not in dtypes.FORMATS or dtypes.accumulator(dtype) == dtype


class SecondDerivative(DerivativeCheck):
    """Its bare probe is reverse over reverse. That also gives the tangents, as the upstreams' gradients."""

    name = probes.SECOND_DERIVATIVE
    share, share_for_kernels = 0.1, 0.4
    order, subject = 2, "second derivative"
    explanation = "The expected value is from differences of the reference, which is smooth there."

    def forms(self) -> Sequence[str]:
        return self.name, FORWARD_OVER_REVERSE, FORWARD_OVER_FORWARD

    def can(self, probe: str, transforms: Transforms) -> bool:
        if probe == FORWARD_OVER_FORWARD:
            return bool(transforms.jvp and transforms.nests_jvp)
        return bool(transforms.vjp and (transforms.jvp or probe != FORWARD_OVER_REVERSE))

    def wants(self, case: Case) -> bool:
        return all(_is_fine(tensor.dtype) for tensor in case.tensors.values()) and super().wants(case)

    def body(self, case: Case, transforms: Transforms, plain: Outcome) -> Transformed | None:
        if not plain.gradients or not all(_is_fine(output.dtype) for output in plain.outputs):
            return None
        places, names, given = case.seeded_floats(plain.outputs), case.differentiated, tangents(case)
        body, tensors = differentiable_part(case, places), {**primals(case), **given}
        if case.probe == FORWARD_OVER_FORWARD:
            inner = applied(transforms.jvp, "results", names, tangents=given)
            outer = applied(transforms.jvp, "tangents", names, tangents=given)
            body += [*function("tangents", names, [f"return {inner}"]), f"return {outer}"]
            return Transformed(body, tensors, places)
        seeds = upstreams(case, plain.outputs, places)
        inner = applied(transforms.vjp, "results", names, upstreams=seeds)
        if case.probe == FORWARD_OVER_REVERSE:
            outer = applied(transforms.jvp, "gradients", names, tangents=given)
            body += [*function("gradients", names, [f"return {inner}"]), f"return {outer}"]
            return Transformed(body, tensors | seeds, names)
        outer = applied(
            transforms.outer_vjp or transforms.vjp, "gradients", [*names, *seeds], upstreams=given
        )
        body += [*function("gradients", [*names, *seeds], [f"return {inner}"]), f"return {outer}"]
        return Transformed(body, tensors | seeds, [*names, *places])

    def rests_on(self, seen: Observation) -> Iterable[Mismatch | bool]:
        return plain.comparisons(seen.expected, seen.outcome)

    def claims(self, seen: Observation, other: Outcome, derivatives: Derivatives) -> Iterator[Claim]:
        if seen.case.probe == FORWARD_OVER_FORWARD:
            for place, actual in zip(
                seen.case.seeded_floats(seen.outcome.outputs), other.outputs, strict=True
            ):
                yield place, derivatives.of_result(place), actual
            return
        yield from ((name, derivatives.of_gradient(name), t) for name, t in other.gradients.items() if t)
        yield from tangent_claims(seen, other, derivatives)


CHECK = SecondDerivative()
