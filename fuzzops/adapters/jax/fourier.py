"""JAX: Fourier transforms and complex numbers."""

from fuzzops.adapters.family import Family

_TRANSFORMS = ("fft", "ifft", "rfft", "irfft")

FAMILY = Family(
    spellings={
        **{name: f"jnp.fft.{name}(x, n, dim, norm)" for name in (*_TRANSFORMS, "hfft", "ihfft")},
        **{f"{name}n": f"jnp.fft.{name}n(x, s, dim, norm)" for name in _TRANSFORMS},
        **{name: f"jnp.fft.{name}(x, dim)" for name in ("fftshift", "ifftshift")},
        "complex": "lax.complex(*jnp.broadcast_arrays(x, imag))",
        **{name: f"jnp.{name}(x)" for name in ("real", "imag", "conj", "angle")},
    },
)
