"""ONNX Runtime: padding, slicing and splitting."""

from typing import Any

from fuzzops.adapters.calls import is_invalid
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family

# The specification's way to say "to the end" of an axis of any length.
_END, _BEFORE_START = 2**63 - 1, -(2**63)
_UNPADDED = "[0] * (x.ndim - len(pad) // 2)"
_PADS = f"[*{_UNPADDED}, *pad[-2::-2], *{_UNPADDED}, *pad[::-2]]"


def _starts_before_the_axis(a: Any) -> bool:
    axes = zip(a.start, a.step, a.x.shape, strict=False)
    return any(step < 0 and start is not None and start < -size for start, step, size in axes)


def _last_part(a: Any, parts: int) -> int:
    length: int = a.x.shape[a.dim]
    return length - (parts - 1) * -(-length // parts)


def _splits_alike(a: Any) -> bool:
    return bool(_last_part(a, a.sections) == a.x.shape[a.dim] // a.sections > 0)


FAMILY = Family(
    spellings={
        "pad": f"""op.Pad(x, {_PADS}, value) if mode == 'constant'
        else op.Pad(x, {_PADS}, mode=dict(reflect='reflect', replicate='edge', circular='wrap')[mode])""",
        "slice": f"""op.Slice(x,
        [(0 if by > 0 else -1) if at is None else at for at, by in zip(start, step)],
        [({_END} if by > 0 else {_BEFORE_START}) if at is None else at for at, by in zip(stop, step)],
        list(range(len(step))), step)""",
        "flip": f"op.Slice(x, [-1] * len(dims), [{_BEFORE_START}] * len(dims), dims, [-1] * len(dims))",
        "assign": "op.Identity(x)",
        "narrow": f"op.Slice(x, [start], [{_END} if start == -length < 0 else start + length], [dim])",
        "select": "op.Gather(x, index, axis=dim)",
        "split": "op.Split(x, size, axis=dim, outputs=len(size))",
        "chunk": "op.Split(x, axis=dim, num_outputs=chunks, outputs=chunks)",
        "tensor_split": "op.Split(x, axis=dim, num_outputs=sections, outputs=sections)",
        "unfold": "microsoft('UnfoldTensor', x, rank=x.ndim + 1, dim=dim, size=size, step=step)",
    },
    exemptions=(
        Gap("flip", lambda a: a.dims and not a.x.ndim, "a 0-d tensor has no axis", source="ONNX Slice: axes"),
        Gap(
            "slice",
            _starts_before_the_axis,
            "going backward, a start is clamped to the first element",
            source="ONNX Slice",
        ),
        Gap(
            "split",
            lambda a: isinstance(a.size, int),
            "it takes a list of sizes, or the number of parts",
            source="ONNX Split",
        ),
        Leniency(
            "invalid",
            "narrow",
            "Slice clamps its bounds",
            lambda a: a.probe in ("invalid index", "invalid count"),
            source="ONNX Slice",
        ),
        Leniency(
            "invalid",
            "pad",
            "the padding may be wider than x",
            lambda a: a.mode != "constant" and a.probe == "invalid count",
            source="ONNX Pad: its modes are those of numpy.pad",
        ),
        Gap(
            "chunk",
            lambda a: not is_invalid(a) and _last_part(a, a.chunks) < 1,
            "only the last part may be shorter, and none is left out",
            source="ONNX Split: num_outputs",
        ),
        Gap(
            "tensor_split",
            lambda a: isinstance(a.sections, tuple) or not (is_invalid(a) or _splits_alike(a)),
            "it takes the number of parts, of which only the last may be shorter",
            source="ONNX Split: num_outputs",
        ),
    ),
)
