"""NumPy's window functions, which JAX has too."""

from typing import Any

from fuzzops.adapters.exemptions import Gap

NUMPY_WINDOWS = {
    "hann_window": "hanning(window_length)",
    "hamming_window": "hamming(window_length)",
    "bartlett_window": "bartlett(window_length)",
    "blackman_window": "blackman(window_length)",
    "kaiser_window": "kaiser(window_length, beta)",
}


def has_other_coefficients(a: Any) -> bool:
    """Whether it is a Hamming window, but not the usual one."""
    return hasattr(a, "alpha") and (a.alpha, a.beta) != (0.54, 0.46)


def only_symmetric(module: str) -> Gap:
    return Gap(
        " ".join(NUMPY_WINDOWS),
        lambda a: a.periodic or a.dtype != "float64" or has_other_coefficients(a),
        "a window is symmetric, in float64, and has fixed coefficients",
        source=f"the signatures of {module}.hanning, hamming, bartlett, blackman and kaiser",
    )
