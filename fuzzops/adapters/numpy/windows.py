"""NumPy: the windows family."""

from fuzzops.adapters.adapter import Gap
from fuzzops.adapters.family import Family

_WIDE = "np.promote_types(x.dtype, 'float32')"
_WINDOWS = "np.lib.stride_tricks.sliding_window_view"

FAMILY = Family(
    spellings={
        "conv2d": f"""[
        reach := [d * (k - 1) for d, k in zip(dilation, weight.shape[2:])],
        sides := [(r // 2, r - r // 2) for r in reach] if padding == 'same'
            else [(p, p) for p in ((0, 0) if padding == 'valid' else padding)],
        t := {_WINDOWS}(np.pad(x.astype({_WIDE}), [(0, 0), (0, 0), *sides]), [r + 1 for r in reach], (2, 3)),
        t := t[:, :, ::stride[0], ::stride[1], ::dilation[0], ::dilation[1]],
        t := np.einsum('ngchwij,gfcij->ngfhw', t.reshape(x.shape[0], groups, weight.shape[1], *t.shape[2:]),
            weight.reshape(groups, -1, *weight.shape[1:])),
        t := t.reshape(x.shape[0], weight.shape[0], *t.shape[3:]),
        (t if bias is None else t + bias[:, None, None]).astype(x.dtype),
    ][-1]""",
        "avg_pool2d": f"""[
        sides := [(0, 0), (0, 0), *zip(padding, padding)],
        totals := lambda t: {_WINDOWS}(t, kernel_size, (2, 3))[
            :, :, ::(stride or kernel_size)[0], ::(stride or kernel_size)[1]].sum((4, 5)),
        counts := totals(np.pad(np.ones(x.shape), sides, constant_values=count_include_pad)),
        (totals(np.pad(x.astype({_WIDE}), sides)) / (divisor_override or counts)).astype(x.dtype),
    ][-1]""",
    },
    gaps=(Gap("avg_pool2d", lambda a: a.ceil_mode, "sliding windows do not overhang"),),
)
