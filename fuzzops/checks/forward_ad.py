"""The `forward-ad` check: the tangent of each result lies within the bound of the reference's."""

from collections.abc import Iterable

from fuzzops.adapters.transforms import Transforms
from fuzzops.checks.derivative_check import Claim, DerivativeCheck, primals, tangent_claims, tangents
from fuzzops.checks.probe_check import Observation
from fuzzops.checks.transform_check import Transformed, applied, differentiable_part
from fuzzops.core import probes
from fuzzops.core.case import Case
from fuzzops.core.outcome import Outcome
from fuzzops.reference.derivatives import Derivatives


class ForwardAD(DerivativeCheck):
    name = probes.FORWARD_AD
    order, subject = 1, "tangent"
    explanation = "The tangent is the Jacobian of the reference times the inputs' tangents."

    def can(self, probe: str, transforms: Transforms) -> bool:
        return bool(transforms.jvp)

    def body(self, case: Case, transforms: Transforms, plain: Outcome) -> Transformed | None:
        if not plain.gradients:
            return None
        places, given = case.seeded_floats(plain.outputs), tangents(case)
        jvp = applied(transforms.jvp, "results", case.differentiated, tangents=given)
        body = [*differentiable_part(case, places), f"return {jvp}"]
        return Transformed(body, {**primals(case), **given}, places)

    def claims(self, seen: Observation, other: Outcome, derivatives: Derivatives) -> Iterable[Claim]:
        return tangent_claims(seen, other, derivatives)


CHECK = ForwardAD()
