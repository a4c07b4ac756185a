"""PyTorch: the rest of `torch.special`, and some functions of exponents and of complex numbers."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE
from fuzzops.core.tensor import Tensor

_BESSEL = """airy_ai bessel_j0 bessel_j1 bessel_y0 bessel_y1 spherical_bessel_j0 modified_bessel_k0
    modified_bessel_k1 scaled_modified_bessel_k0 scaled_modified_bessel_k1"""
_POLYNOMIALS = " ".join(
    (
        *(f"{form}chebyshev_polynomial_{kind}" for form in ("", "shifted_") for kind in "tuvw"),
        "hermite_polynomial_h hermite_polynomial_he laguerre_polynomial_l legendre_polynomial_p",
    )
)
_SPELLINGS = {
    **{op: f"torch.special.{op}(x)" for op in f"erfcx ndtr ndtri log_ndtr entr {_BESSEL}".split()},
    **{op: f"torch.special.{op}(x, n)" for op in _POLYNOMIALS.split()},
    **{op: f"torch.special.{op}(x, other)" for op in ("zeta", "xlog1py")},
    **{op: f"torch.{op}(x, other)" for op in ("igamma", "igammac", "logaddexp2", "float_power")},
    **{op: f"torch.{op}(x)" for op in ("frexp", "sgn")},
    "polygamma": "torch.polygamma(n, x)",
    "mvlgamma": "torch.mvlgamma(x, p)",
    "polar": "torch.polar(x, angle)",
}


def _as_special(name: str, arguments: str) -> Variant:
    return Variant(f"as torch.special.{name}", f"torch.special.{name}({arguments})")


FAMILY = Family(
    spellings={**_SPELLINGS, "isreal": "torch.isreal(x)"},
    in_place="igamma igammac mvlgamma sgn",
    out=" ".join(_SPELLINGS),
    variants={
        "igamma": [_as_special("gammainc", "x, other")],
        "igammac": [_as_special("gammaincc", "x, other")],
        "mvlgamma": [_as_special("multigammaln", "x, p")],
        "polygamma": [Variant(IN_PLACE, "x.polygamma_(n)"), _as_special("polygamma", "n, x")],
        "float_power": [Variant(IN_PLACE, "x.float_power_(other)", lambda a: isinstance(a.x, Tensor))],
        "sign": [Variant("as torch.sgn", "torch.sgn(x)")],
        **{op: [_as_special(f"modified_bessel_{op}", "x")] for op in ("i0", "i1")},
    },
    exemptions=(
        Convention(
            f"{_BESSEL} {_POLYNOMIALS}",
            lambda _: {"has_gradient": False},
            "it is declared to have no derivative",
            source="torch's derivatives.yaml: non_differentiable",
        ),
        Refusal(
            r"the derivative for '(zeta|igammac?: input)' is not implemented",
            "the first operand has no derivative",
            "zeta igamma igammac",
            source="the note of torch.special.gammainc; torch's derivatives.yaml declares it for zeta",
        ),
    ),
)
