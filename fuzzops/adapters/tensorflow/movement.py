"""TensorFlow: movement, masking and diagonals."""

from typing import Any

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.tensorflow.limits import like, scalars_have_no_axis

_PADDINGS = "[[0, 0]] * (x.ndim - len(pad) // 2) + [list(pad[i - 2 : i]) for i in range(len(pad), 0, -2)]"


def _are_not_last(a: Any, rank: int) -> bool:
    return a.dim1 not in (-2, rank - 2) or a.dim2 not in (-1, rank - 1)


def _misses_the_matrix(shape: tuple[int, ...], offset: int) -> bool:
    return len(shape) >= 2 and offset != 0 and not -shape[-2] < offset < shape[-1]


FAMILY = Family(
    spellings={
        "pad": f"""tf.pad(x, {_PADDINGS} if x.ndim else np.zeros((0, 2), 'int32'),
        mode.upper(), tf.constant(np.array(value), x.dtype))""",
        "slice": "x[tuple(map(slice, start, stop, step))]",
        "assign": "tf.identity(x)",
        "flip": "tf.reverse(x, tf.constant(dims, tf.int32))",
        "roll": "tf.roll(x, tf.constant(shifts, tf.int64), dims)",
        "tril": "tf.linalg.band_part(x, np.int64(-1), np.int64(diagonal))",
        "triu": "tf.linalg.band_part(x, np.int64(-diagonal), np.int64(-1))",
        "diag": "tf.linalg.diag(x, k=diagonal) if x.ndim == 1 else tf.linalg.diag_part(x, k=diagonal)",
        "diagonal": "tf.linalg.diag_part(x, k=offset)",
        "diag_embed": "tf.linalg.diag(x, k=offset)",
        "diagonal_scatter": "tf.linalg.set_diag(x, src, k=offset)",
        "where": f"tf.where(condition, {like('x', 'other')}, {like('other', 'x')})",
        "masked_fill": f"tf.where(mask, {like('value', 'x')}, x)",
        "masked_select": "tf.boolean_mask(x, mask)",
        "fill_diagonal": """tf.linalg.set_diag(x, tf.fill(
        tf.shape(tf.linalg.diag_part(x, k=offset)), tf.constant(value, x.dtype)), k=offset)""",
    },
    exemptions=(
        scalars_have_no_axis("flip"),
        Gap(
            "pad",
            lambda a: a.mode not in ("constant", "reflect"),
            "there is no such mode",
            source="tf.pad: mode",
        ),
        Gap(
            "pad",
            lambda a: min(a.pad, default=0) < 0,
            "it does not crop",
            source="tf.pad: paddings count the values to add",
        ),
        Gap("roll", lambda a: a.dims is None, "it needs axes", source="tf.roll: axis"),
        Gap("tril", lambda a: a.diagonal < 0, "a band holds the main diagonal", source="tf.linalg.band_part"),
        Gap(
            "triu",
            lambda a: not 0 <= -a.diagonal < 2**63,
            "a band holds the main diagonal, and its width is an int64",
            source="tf.linalg.band_part",
        ),
        Gap(
            "diag",
            lambda a: a.x.ndim > 2 or _misses_the_matrix(a.x.shape, a.diagonal),
            "the diagonal must exist, and there may be a batch",
            source="tf.linalg.diag_part",
        ),
        Gap(
            "diagonal diagonal_scatter fill_diagonal",
            lambda a: _misses_the_matrix(a.x.shape, a.offset),
            "the diagonal must exist",
            source="tf.linalg.diag_part: k, and tf.linalg.set_diag: max_diag_len",
        ),
        Gap(
            "diagonal diagonal_scatter",
            lambda a: _are_not_last(a, a.x.ndim),
            "it takes the last two axes",
            source="tf.linalg.diag_part and tf.linalg.set_diag",
        ),
        Gap(
            "diag_embed",
            lambda a: _are_not_last(a, a.x.ndim + 1),
            "it makes the last two axes",
            source="tf.linalg.diag",
        ),
        Gap(
            "masked_select",
            lambda a: a.x.shape != a.mask.shape or not a.x.ndim,
            "the mask needs an axis, and does not broadcast",
            source="tf.boolean_mask",
        ),
        Gap(
            "fill_diagonal",
            lambda a: a.wrap or a.x.ndim > 2,
            "it does not wrap, and further axes are a batch",
            source="tf.linalg.set_diag",
        ),
    ),
)
