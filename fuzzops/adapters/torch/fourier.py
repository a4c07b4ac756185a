"""PyTorch: Fourier transforms and complex numbers."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.family import Family

_TRANSFORMS = ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")

FAMILY = Family(
    spellings={
        **{name: f"torch.fft.{name}(x, n, dim, norm)" for name in _TRANSFORMS},
        **{f"{name}n": f"torch.fft.{name}n(x, s, dim, norm)" for name in _TRANSFORMS},
        **{name: f"torch.fft.{name}(x, dim)" for name in ("fftshift", "ifftshift")},
        "complex": "torch.complex(x, imag)",
        **{name: f"torch.{name}(x)" for name in ("real", "imag", "conj", "angle", "view_as_real")},
    },
    out=" ".join(["complex", "angle", *_TRANSFORMS, *(f"{name}n" for name in _TRANSFORMS)]),
    variants={
        f"{name}n": [
            Variant(
                f"as torch.fft.{name}2",
                f"torch.fft.{name}2(x, s, dim, norm)",
                lambda a: len(a.dim or ()) == 2,
            )
        ]
        for name in _TRANSFORMS
    },
)
