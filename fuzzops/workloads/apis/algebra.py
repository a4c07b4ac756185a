"""Paddle's products, linear algebra and Fourier transforms."""

from string import ascii_letters, ascii_lowercase
from typing import Any

from fuzzops.workloads.apis.api import FUSED, F, alike, api, like
from fuzzops.workloads.plan import Plan, demand, plan

_TRANSFORMS = ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
_NO_AXIS, _NO_CUTOFF = 9, 1e-15


def _linear(x: Any, weight: Any, bias: Any = None) -> Plan:
    """The op's weight is the transpose of Paddle's, in the same memory."""
    return plan("linear", x=x, weight=weight.permuted([1, 0]), bias=bias)


def _matmul_bias(
    x: Any, y: Any, bias: Any = None, transpose_x: Any = False, transpose_y: Any = False
) -> Plan:
    if bias is None:
        return plan("matmul", x=x, other=y, transpose_x=transpose_x, transpose_other=transpose_y)
    return _linear(x.permuted([1, 0]) if transpose_x else x, y.permuted([1, 0]) if transpose_y else y, bias)


def _bilinear(x1: Any, x2: Any, weight: Any, bias: Any = None) -> Plan:
    return plan("bilinear", x=x1, other=x2, weight=weight, bias=bias and bias.reshaped(bias.size))


def _tensordot(x: Any, y: Any, axes: Any = 2) -> Plan:
    if type(axes) is int:
        return plan("tensordot", x=x, other=y, dims=axes)
    lists = [list(axis) for axis in axes[:2]] if axes and type(axes[0]) is not int else [list(axes)]
    # The shorter list goes on as the longer does.
    ours, theirs = lists[0] + lists[-1][len(lists[0]) :], lists[-1] + lists[0][len(lists[-1]) :]
    lengths = [(x.shape[a], y.shape[b]) for a, b in zip(ours, theirs, strict=True)]
    demand(all(a == b or 1 not in (a, b) for a, b in lengths), "tensordot is not covered with broadcasting")
    return plan("tensordot", x=x, other=y, dims=ours or 0, other_dims=theirs)


def _einsum(equation: str, operands: Any) -> Plan:
    operands = operands if isinstance(operands, (list, tuple)) else [operands]
    demand(len(operands) <= 3, "einsum is covered for up to three operands")
    # The op's labels are lower case, and only their order matters.
    letters = ascii_lowercase if equation.islower() else sorted(set(equation) & set(ascii_letters))
    left, arrow, right = equation.replace(" ", "").replace("...", ".").partition("->")

    def labels(term: str) -> list[int]:
        return [-1 if letter == "." else letters.index(letter) for letter in term]

    args = dict(zip("xyz", operands, strict=False))
    args |= {f"{name}_labels": labels(term) for name, term in zip(list(args), left.split(","), strict=True)}
    return plan("einsum", output=labels(right) if arrow else None, **args)


def _cross(x: Any, y: Any, axis: Any = _NO_AXIS) -> Plan:
    return plan("cross", x=x, other=y, dim=x.shape.index(3) if axis in (_NO_AXIS, None) else axis)


def _mm(input: Any, mat2: Any) -> Plan:
    return plan("mm" if input.ndim == mat2.ndim == 2 else "matmul", x=input, other=mat2)


def _pinv(x: Any, rcond: Any = _NO_CUTOFF, hermitian: Any = False) -> Plan:
    return plan("pinv", x=x, rtol=None if rcond == _NO_CUTOFF else rcond, hermitian=hermitian)


def _lstsq(x: Any, y: Any, rcond: Any = None, driver: Any = None) -> Plan:
    """`driver` chooses how the solution is found. An `rcond` below any rounding cuts off nothing."""
    demand(rcond is None or 0 <= rcond <= _NO_CUTOFF, "lstsq is not covered with another rcond")
    demand(driver in (None, "gels", "gelsy", "gelsd", "gelss"), "lstsq is not covered with another driver")
    return plan("lstsq", x=x, other=y)


_MATMUL = "x y:other transpose_x=False transpose_y:transpose_other=False"
APIS = {
    **alike("matmul Tensor.__matmul__:matmul", _MATMUL),
    **alike("bmm dot inner kron", "x y:other"),
    **alike("addmm baddbmm", "input:x x:left y:right beta=1.0 alpha=1.0"),
    **alike("det inv slogdet svdvals", "x", "linalg."),
    **alike("eigh eigvalsh", "x UPLO:uplo='L'", "linalg."),
    **alike("cholesky cholesky_inverse", "x upper=False", "linalg."),
    **alike(" ".join(_TRANSFORMS), "x n=None axis:dim=-1 norm='backward'", "fft."),
    **alike("fftshift ifftshift", "x axes:dim=None", "fft."),
    **{f"fft.{op}n": like(f"{op}n", "x s=None axes:dim=None norm='backward'") for op in _TRANSFORMS},
    **{
        f"fft.{op}2": like(f"{op}n", "x s=None axes:dim=(-2,-1) norm='backward'", f"as paddle.fft.{op}2")
        for op in _TRANSFORMS
    },
    "mm": api(_mm),
    "mv": like("mv", "x vec:other"),
    "outer": api(lambda x, y: plan("outer", x=x.reshaped(x.size), other=y.reshaped(y.size))),
    "tensordot": api(_tensordot),
    "einsum": api(_einsum, variadic=2),
    "cross": api(_cross),
    "cdist": like("cdist", "x y:other p=2.0 compute_mode='use_mm_for_euclid_dist_if_necessary'"),
    "compat.slogdet": like("slogdet", "x", "as paddle.compat.slogdet"),
    "inverse": like("inv", "x"),
    "linalg.vecdot": like("vecdot", "x y:other axis:dim=-1"),
    "linalg.solve": like("solve", "x y:other left=True"),
    "linalg.triangular_solve": like(
        "solve_triangular", "x y:other upper=True transpose=False unitriangular=False"
    ),
    "linalg.cholesky_solve": like("cholesky_solve", "x y:factor upper=False"),
    "linalg.lu": like("lu_factor", "x pivot:=True get_infos:=False"),
    "linalg.matrix_power": like("matrix_power", "x n"),
    "linalg.qr": like("qr", "x mode='reduced'"),
    "linalg.svd": like("svd", "x full_matrices=False"),
    "linalg.pinv": api(_pinv),
    "linalg.lstsq": api(_lstsq),
    f"{F}linear": api(_linear),
    f"compat.{F}linear": like("linear", "input:x weight bias=None"),
    f"{FUSED}fused_matmul_bias": api(_matmul_bias),
    f"{FUSED}fused_linear": api(
        lambda x, weight, bias=None, transpose_weight=False: _matmul_bias(
            x, weight, bias, False, transpose_weight
        )
    ),
    f"{F}bilinear": api(_bilinear),
}
