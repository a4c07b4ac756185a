"""JAX: Fourier transforms and complex numbers."""

import numpy as np

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import COMPLEX

_TRANSFORMS = ("fft", "ifft", "rfft", "irfft")

FAMILY = Family(
    spellings={
        **{name: f"jnp.fft.{name}(x, n, dim, norm)" for name in (*_TRANSFORMS, "hfft", "ihfft")},
        **{f"{name}n": f"jnp.fft.{name}n(x, s, dim, norm)" for name in _TRANSFORMS},
        **{name: f"jnp.fft.{name}(x, dim)" for name in ("fftshift", "ifftshift")},
        "complex": "lax.complex(*jnp.broadcast_arrays(x, imag))",
        **{name: f"jnp.{name}(x)" for name in ("real", "imag", "conj", "angle")},
        "view_as_real": "x[..., None].view(x.real.dtype)",
    },
    exemptions=(
        Gap(
            "angle",
            lambda a: a.x.dtype not in COMPLEX and (np.signbit(a.x.values) & (a.x.values == 0)).any(),
            "it is an arctan2, as in NumPy, so the real number -0.0 has the angle pi",
            source="numpy.angle, which jax.numpy.angle implements",
        ),
    ),
)
