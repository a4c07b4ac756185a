"""ONNX Runtime: Fourier transforms of real signals."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "fft": "transformed(x, n, dim)",
        "ifft": "transformed(x, n, dim, inverse=1)",
        "rfft": "transformed(x, n, dim, onesided=1)",
    },
    exemptions=(Gap("fft ifft rfft", lambda a: a.norm != "backward", "there is no norm", source="ONNX DFT"),),
)
