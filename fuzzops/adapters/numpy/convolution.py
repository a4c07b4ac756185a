"""NumPy: convolutions."""

from fuzzops.adapters.calls import is_invalid
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

WIDE = "np.promote_types(x.dtype, 'float32')"
NO_SUCH_OP = "NumPy has no such op, so the spelling is built on sliding_window_view"
WINDOWS = "np.lib.stride_tricks.sliding_window_view"

FAMILY = Family(
    spellings={
        "conv2d": f"""[
        reach := [d * (k - 1) for d, k in zip(dilation, weight.shape[2:])],
        sides := [(r // 2, r - r // 2) for r in reach] if padding == 'same'
            else [(p, p) for p in ((0, 0) if padding == 'valid' else padding)],
        t := {WINDOWS}(np.pad(x.astype({WIDE}), [(0, 0), (0, 0), *sides]), [r + 1 for r in reach], (2, 3)),
        t := t[:, :, ::stride[0], ::stride[1], ::dilation[0], ::dilation[1]],
        t := np.einsum('ngchwij,gfcij->ngfhw', t.reshape(x.shape[0], groups, weight.shape[1], *t.shape[2:]),
            weight.reshape(groups, -1, *weight.shape[1:])),
        t := t.reshape(x.shape[0], weight.shape[0], *t.shape[3:]),
        (t if bias is None else t + bias[:, None, None]).astype(x.dtype),
    ][-1]""",
    },
    exemptions=(
        Gap("conv2d", lambda a: a.x.ndim == 3, "the spelling is for a batch", source=NO_SUCH_OP),
        Gap("conv2d", is_invalid, "the spelling checks no arguments", source=NO_SUCH_OP),
    ),
)
