"""Complex numbers: made from their parts, and taken apart."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import COMPLEX, FORMATS, PARTS, Array
from fuzzops.core.op import Op, broadcast, require
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in
from .._shapes import draw_broadcastable, shapes
from .._tensors import operand
from .operands import Arguments, alike
from .promotion import COMPLEX_OF


def _paired(re: Array, im: Array) -> Array:
    """`re + 1j * im` would spread a NaN or an infinity to the other part."""
    value = np.empty(np.broadcast_shapes(re.shape, im.shape), np.promote_types(re.dtype, np.complex128))
    value.real, value.imag = re, im
    return value


def as_complex(x: Ball) -> Ball:
    if x.is_complex:
        return x
    return Ball(_paired(x.value, np.zeros(())), COMPLEX_OF[x.dtype], x.error).derived((x, real))


def complex_(x: Ball, imag: Ball) -> Ball:
    broadcast(x.shape, imag.shape)
    return Ball(_paired(x.value, alike(x, imag).value), COMPLEX_OF[x.dtype]).derived(
        (x, lambda g: x.gathered(real(g))), (imag, lambda g: imag.gathered(_imag(g)))
    )


def real(x: Ball) -> Ball:
    return Ball(x.value.real, PARTS[x.dtype], x.error).derived((x, as_complex))


def _imag(x: Ball) -> Ball:
    return Ball(x.value.imag, PARTS[x.dtype], x.error).derived(
        (x, lambda g: Ball(_paired(np.zeros_like(g.value), g.value), x.dtype, g.error))
    )


def conj(x: Ball) -> Ball:
    return x.conj()


def angle(x: Ball) -> Ball:
    """A real number has the angle 0 or pi, and a complex one follows the signs of its zeros."""
    dtype = PARTS.get(x.dtype, x.dtype)
    value = np.arctan2(x.value.imag, x.value.real if x.is_complex else x.value + 0.0)

    def pullback(g: Ball) -> Ball:
        if not x.is_complex:
            # NaN has no derivative, nor has the jump at zero.
            has_none = np.isnan(x.value) | (x.value == 0)
            return Ball(np.where(has_none, np.nan, 0.0), dtype).undecided(has_none)
        size = np.abs(x.value)
        # Where the square of the modulus leaves the range, a slope that fits need only be finite.
        square = size * size
        safe = (square > FORMATS[dtype].tiny * 4) & (square < FORMATS[dtype].max / 4)
        gradient = as_complex(g) * Ball(1j * x.value, x.dtype) / as_complex(Ball(square, dtype).jittered())
        return gradient.undecided(~safe)

    return Ball(value, dtype, bounds.close(value, dtype)).derived((x, pullback))


def view_as_real(x: Ball) -> Ball:
    return Ball(np.stack((x.value.real, x.value.imag), -1), PARTS[x.dtype]).derived(
        (x, lambda g: Ball(_paired(g.value[..., 0], g.value[..., 1]), x.dtype))
    )


def view_as_complex(x: Ball) -> Ball:
    require(x.shape[-1:] == (2,), "the last axis must hold the two parts", "shape")
    return complex_(x.move(lambda a: a[..., 0]), x.move(lambda a: a[..., 1]))


@composed
def _pairs(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"x": operand(draw, dtype, (*draw(shapes(max_rank=8, max_elements=4100)), 2))}


@composed
def _numbers(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"x": operand(draw, dtype, draw(shapes()))}


@composed
def _parts(draw: st.DrawFn, dtype: str) -> Arguments:
    shape = draw(shapes())
    pair = (shape, draw_broadcastable(draw, shape))[:: -1 if draw(one_in(2)) else 1]
    return {
        name: operand(draw, dtype, own_shape) for name, own_shape in zip(("x", "imag"), pair, strict=True)
    }


OPS = (
    Op("complex", "complex", _parts, complex_, tuple(COMPLEX_OF), broadcasts=True),
    Op("real", "complex", _numbers, real, COMPLEX),
    Op("imag", "complex", _numbers, _imag, COMPLEX),
    Op("conj", "complex", _numbers, conj, (*COMPLEX, "float32", "int32"), favours=COMPLEX),
    Op("angle", "complex", _numbers, angle, (*COMPLEX, *COMPLEX_OF), favours=COMPLEX),
    Op("view_as_real", "complex", _numbers, view_as_real, COMPLEX),
    Op("view_as_complex", "complex", _pairs, view_as_complex, tuple(COMPLEX_OF)),
)
