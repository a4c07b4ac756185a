"""TensorFlow: movement, masking and diagonals."""

from typing import Any

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.tensorflow.limits import like, not_promoted, scalars_have_no_axis

_PADDINGS = "[[0, 0]] * (x.ndim - len(pad) // 2) + [list(pad[i - 2 : i]) for i in range(len(pad), 0, -2)]"


def _are_not_last(a: Any, rank: int) -> bool:
    return a.dim1 not in (-2, rank - 2) or a.dim2 not in (-1, rank - 1)


def _misses_the_matrix(shape: tuple[int, ...], offset: int) -> bool:
    return len(shape) >= 2 and offset != 0 and not -shape[-2] < offset < shape[-1]


FAMILY = Family(
    spellings={
        "pad": f"tf.pad(x, {_PADDINGS}, mode.upper(), tf.constant(np.array(value), x.dtype))",
        "slice": "x[tuple(map(slice, start, stop, step))]",
        "assign": "tf.identity(x)",
        "flip": "tf.reverse(x, tf.constant(dims, tf.int32))",
        "roll": "tf.roll(x, tf.constant(shifts, tf.int64), dims)",
        "tril": "tf.linalg.band_part(x, -1, diagonal)",
        "triu": "tf.linalg.band_part(x, -diagonal, -1)",
        "diag": "tf.linalg.diag(x, k=diagonal) if x.ndim == 1 else tf.linalg.diag_part(x, k=diagonal)",
        "diagonal": "tf.linalg.diag_part(x, k=offset)",
        "diag_embed": "tf.linalg.diag(x, k=offset)",
        "diagonal_scatter": "tf.linalg.set_diag(x, src, k=offset)",
        "where": f"tf.where(condition, {like('x', 'other')}, {like('other', 'x')})",
        "masked_fill": f"tf.where(mask, {like('value', 'x')}, x)",
        "masked_select": "tf.boolean_mask(x, mask)",
    },
    exemptions=(
        scalars_have_no_axis("flip"),
        not_promoted("where", "x", "other"),
        not_promoted("masked_fill", "x", "value"),
        Gap("pad", lambda a: a.mode not in ("constant", "reflect"), "there is no such mode"),
        Gap(
            "pad", lambda a: not a.x.ndim or min(a.pad, default=0) < 0, "it needs an axis, and does not crop"
        ),
        Gap("assign", lambda a: a.out, "a tensor cannot be written to"),
        Gap("roll", lambda a: a.dims is None, "it needs axes"),
        Gap(
            "tril", lambda a: not 0 <= a.diagonal <= a.x.shape[-1], "a band holds the main diagonal, and fits"
        ),
        Gap(
            "triu",
            lambda a: not 0 <= -a.diagonal <= a.x.shape[-2],
            "a band holds the main diagonal, and fits",
        ),
        Gap(
            "diag",
            lambda a: a.x.ndim > 2 or _misses_the_matrix(a.x.shape, a.diagonal),
            "the diagonal must exist",
        ),
        Gap(
            "diagonal diagonal_scatter",
            lambda a: _misses_the_matrix(a.x.shape, a.offset),
            "the diagonal must exist",
        ),
        Gap("diagonal diagonal_scatter", lambda a: _are_not_last(a, a.x.ndim), "it takes the last two axes"),
        Gap("diag_embed", lambda a: _are_not_last(a, a.x.ndim + 1), "it makes the last two axes"),
        Gap(
            "masked_select",
            lambda a: a.x.shape != a.mask.shape or not a.x.ndim,
            "the mask needs an axis, and does not broadcast",
        ),
    ),
)
