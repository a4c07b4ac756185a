"""PaddlePaddle: Fourier transforms and complex numbers."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family

_TRANSFORMS = ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")

FAMILY = Family(
    spellings={
        **{name: f"paddle.fft.{name}(x, n, dim, norm)" for name in _TRANSFORMS},
        **{f"{name}n": f"paddle.fft.{name}n(x, s, dim, norm)" for name in _TRANSFORMS},
        **{name: f"paddle.fft.{name}(x, dim)" for name in ("fftshift", "ifftshift")},
        "complex": "paddle.complex(x, imag)",
        **{name: f"paddle.{name}(x)" for name in ("real", "imag", "conj", "angle", "view_as_real")},
    },
    out=" ".join(["complex", *_TRANSFORMS, *(f"{name}n" for name in _TRANSFORMS)]),
    variants={
        f"{name}n": [
            Variant(
                f"as paddle.fft.{name}2",
                f"paddle.fft.{name}2(x, s, dim, norm)",
                lambda a: len(a.dim or ()) == 2,
            )
        ]
        for name in _TRANSFORMS
    },
)
