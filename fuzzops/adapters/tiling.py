"""A call on tensors of over 2^31 elements, as a small case whose rows are repeated on the device.

If the op treats each row by itself, the last rows of the result must be the small case's result.
"""

from fuzzops.core.case import Case

ELEMENTS = 2**31


def tiled(case: Case) -> list[str]:
    """The tensors that are repeated: the first, and those that have its rank and its rows."""
    like = [(tensor.ndim, tensor.shape[:1]) for tensor in case.tensors.values()]
    return [
        name for name, own in zip(case.tensors, like, strict=True) if own == like[0] and name in case.args
    ]


def sources(case: Case, form: str) -> dict[str, str]:
    """By name, the expression of each long tensor. The whole of its last repetition lies past the limit."""
    first = next(iter(case.tensors.values()))
    repeats = [-(-ELEMENTS // first.size) + 1, *[1] * (first.ndim - 1)]
    return {name: form.format(tensor=name, repeats=repeats) for name in tiled(case)}


def last_rows(case: Case, source: str) -> str:
    return f"({source})[-{next(iter(case.tensors.values())).shape[0]}:]"


def template(case: Case, spelling: str, form: str) -> str:
    long = sources(case, form)
    return last_rows(case, f"(lambda {', '.join(long)}: ({spelling}))({', '.join(long.values())})")
