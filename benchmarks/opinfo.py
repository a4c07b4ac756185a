"""The share of torch's OpInfo that the catalogue covers, and the reason for each entry that it does not.

python benchmarks/opinfo.py

It needs torch and `expecttest`, which torch's `op_db` imports. Entries that declare no dtype for the CPU are
left out. One is covered if a spelling or a variant of the torch adapter calls its very function or method:
an alias does not count, and `masked.sum` is not `sum`. All entries of one function, such as `std` and
`std.unbiased`, count alike.
"""

import ast
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

import torch
from torch.testing._internal.common_methods_invocations import op_db

from fuzzops.adapters import registry
from fuzzops.adapters.adapter import Adapter
from fuzzops.core import catalogue

_MODULES = {"torch": "torch", "F": "torch.nn.functional", "np": "numpy"}
_REASONS = {
    "jiterator_*": "it compiles a user's CUDA code, and its tests skip the CPU",
    "sparse.* to_sparse": "it takes or gives a sparse tensor, and a case's tensors are dense",
    "chalf": "it gives complex32, which is no dtype of the catalogue",
    "svd_lowrank pca_lowrank": "it is a randomised approximation, with no bound on its error",
    "torch._scaled_mm_v2": "it is a private form of `_scaled_mm`, and only that is called",
    "hash_tensor": "the hash is left to torch, so there is no reference",
}
_OTHERWISE = "no op or variant calls it yet"


def _dotted(node: ast.expr) -> str:
    """The full name of a module's member. Empty for any other expression."""
    match node:
        case ast.Name(name):
            return _MODULES.get(name, "")
        case ast.Attribute(owner, name) if prefix := _dotted(owner):
            return f"{prefix}.{name}"
    return ""


def _calls(template: str, tensors: set[str]) -> Iterator[str]:
    """The functions and methods that it calls, and the properties and items of `tensors` that it reads."""
    for node in ast.walk(ast.parse(f"({template})", mode="eval")):
        match node:
            case ast.Call(ast.Attribute(_, name) as function):
                yield _dotted(function).removesuffix(".default") or f"torch.Tensor.{name}"
            case ast.Attribute(ast.Name(owner), name) if owner in tensors:
                yield f"torch.Tensor.{name}"
            case ast.Subscript(ast.Name(owner)) if owner in tensors:
                yield "torch.Tensor.__getitem__"


def called(adapter: Adapter) -> set[str]:
    found = set()
    for name, op in catalogue.ops().items():
        tensors = {key for key, parameter in op.parameters.items() if parameter.takes_tensors}
        spellings = [adapter.spelling(name, "composition")] if name in adapter.spellings else []
        for template in (*spellings, *(variant.template for variant in adapter.variants.get(name, ()))):
            found.update(_calls(template, tensors))
    return found


def names(entry: Any) -> set[str]:
    """Those under which an entry's function can be called."""
    name = entry.name.removesuffix(".default")
    if name.startswith("torch."):
        return {name, name.replace("torch.ops.aten.", "torch.")}
    if "." in name:
        return {f"torch.{name}"}
    own = {f"torch.{name}", f"torch.Tensor.{name}", f"torch.ops.aten.{name}"}
    # Such as `cauchy`, which is only `Tensor.cauchy_`.
    if not (hasattr(torch, name) or hasattr(torch.Tensor, name)):
        own.add(f"torch.Tensor.{name}_")
    # Such as `_segment_reduce`, which is `torch.segment_reduce` too.
    if getattr(torch, public := name.lstrip("_"), object()) is entry.op:
        own.add(f"torch.{public}")
    return own


def reason(name: str) -> str:
    matching = (why for globs, why in _REASONS.items() for glob in globs.split() if fnmatchcase(name, glob))
    return next(matching, _OTHERWISE)


def main() -> None:
    entries = [entry for entry in op_db if entry.supported_dtypes("cpu")]
    calls = called(registry.adapter("torch"))
    others = [entry for entry in entries if not names(entry) & calls]
    for entry in sorted(others, key=lambda entry: (reason(entry.name), entry.full_name)):
        print(f"{entry.full_name}: {reason(entry.name)}")
    covered = len(entries) - len(others)
    print(f"torch {torch.__version__}: {covered} of {len(entries)} entries, {covered / len(entries):.1%}")


if __name__ == "__main__":
    main()
