"""NumPy: complex numbers. Its transforms are left out, since their dtype depends on its version."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        **{name: f"np.fft.{name}(x, dim)" for name in ("fftshift", "ifftshift")},
        **{name: f"np.{name}(x)" for name in ("real", "imag", "conj")},
    },
)
