"""Runs a torch reference, and notes each ATen call that it makes. Also runs one of those calls by itself."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map, tree_map_only

from fuzzops.runners.aten_steps import FILLED, MOVED, READ, Named, Step, Trace, View
from fuzzops.runners.results import leaves_of, results_of

_MOVES = re.compile(
    r"cat|stack|(_unsafe_)?index|index_(select|put|copy|fill)|gather|take|embedding|masked_(select|scatter)"
    r"|flip|roll|rot90|repeat|tril|triu|diag_embed|block_diag|constant_pad_nd|re(flec|plica)tion_pad\dd"
    r"|(slice_|select_|diagonal_)?scatter|pixel_(un)?shuffle|channel_shuffle|im2col|upsample_nearest\dd"
)
_READS = (torch.Tensor.tolist, torch.Tensor.numpy, torch.Tensor.__array__)
# A step costs the job a fifth of a millisecond, and an element up to 50 bytes.
_MOST_STEPS, _MOST_ELEMENTS = 4000, 2**26


class TooLong(Exception):
    def __str__(self) -> str:
        return "the reference makes too many calls or elements"


def _tensors(value: Any) -> list[Any]:
    return [leaf for leaf in tree_leaves(value) if isinstance(leaf, torch.Tensor)]


def _rounds(tensor: Any) -> bool:
    return bool(tensor.is_floating_point() or tensor.is_complex())


def _named(operator: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
    declared = operator._schema.arguments
    given = {argument.name: value for argument, value in zip(declared, args, strict=False)} | {**kwargs}
    return {argument.name: given.get(argument.name, argument.default_value) for argument in declared}


def _called(operator: Any, named: Mapping[str, Any]) -> Any:
    declared = operator._schema.arguments
    keywords = {a.name: named[a.name] for a in declared if a.kwarg_only and named[a.name] is not None}
    return operator(*(named[a.name] for a in declared if not a.kwarg_only), **keywords)


def _origins(operator: Any, named: dict[str, Any]) -> Any:
    """The same call, on the numbers of the elements."""
    count = 0

    def numbered(value: Any) -> Any:
        nonlocal count
        shape = value.shape if isinstance(value, torch.Tensor) else ()
        count += (size := math.prod(shape))
        numbers = torch.arange(count - size + 1, count + 1, dtype=torch.float64).reshape(shape)
        return numbers if isinstance(value, torch.Tensor) else count

    numbers = {name: tree_map(numbered, named[name]) for name in MOVED if name in named}
    return _called(operator, named | numbers).int()


class _Recorder(TorchDispatchMode):
    def __init__(self, download: Callable[[Any], Any]) -> None:
        super().__init__()
        self.steps: list[Step] = []
        self.constants: dict[int, Any] = {}
        self._download, self._elements = download, 0
        self._storages: dict[tuple[int, Any], tuple[int, Any]] = {}
        """With its number each has a tensor, so that no later storage gets its address."""

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        """Hiding from Dynamo would import it, which takes seconds."""
        return False

    def _is_new(self, tensor: Any) -> bool:
        return (tensor.untyped_storage()._cdata, tensor.dtype) not in self._storages

    def view(self, tensor: Any, is_made: bool = False) -> View:
        if self._is_new(tensor):
            number = len(self._storages)
            self._storages[tensor.untyped_storage()._cdata, tensor.dtype] = number, tensor
            if not is_made:
                size = tensor.untyped_storage().nbytes() // tensor.itemsize
                self.constants[number] = self._download(tensor.detach().as_strided((size,), (1,), 0))
        return View(
            self._storages[tensor.untyped_storage()._cdata, tensor.dtype][0],
            str(tensor.dtype).removeprefix("torch."),
            tuple(tensor.shape),
            tensor.stride(),
            tensor.storage_offset(),
            tensor.requires_grad and torch.is_grad_enabled(),
        )

    def _plain(self, value: Any) -> Any:
        if isinstance(value, (tuple, list)):
            return tuple(map(self._plain, value))
        if isinstance(value, torch.Tensor):
            return self.view(value)
        if isinstance(value, (torch.dtype, torch.layout, torch.memory_format)):
            return Named(str(value).removeprefix("torch."))
        return value if isinstance(value, (int, float, complex, str)) else None

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = func._schema.name.removeprefix("aten::")
        name = name if name.endswith("__") else name.removesuffix("_")
        if torch.Tag.nondeterministic_seeded in func.tags:
            raise ValueError(f"{name} draws random numbers, which a kernel cannot be held to")
        named = _named(func, args, kwargs or {})
        plain = {key: self._plain(value) for key, value in named.items()}
        is_move = _MOVES.fullmatch(name) and not (
            named.get("accumulate") or "reduce" in named or "out" in named
        )
        has_floats = name not in FILLED and any(map(_rounds, _tensors(named)))
        returned = func(*args, **(kwargs or {}))
        results = _tensors(returned)
        is_view = results and not func._schema.is_mutable and not any(map(self._is_new, results))
        if is_view or torch.Tag.inplace_view in func.tags:
            return returned
        self._elements += sum(result.numel() for result in results)
        if len(self.steps) > _MOST_STEPS or self._elements > _MOST_ELEMENTS:
            raise TooLong
        written = [named[a.name] for a in func._schema.arguments if a.alias_info and a.alias_info.is_write]
        if "batch_norm" in name and named.get("training"):
            # Its schema does not say so.
            written += [named.get("running_mean"), named.get("running_var")]
        self.steps.append(
            Step(
                name,
                str(func),
                plain,
                tuple(self.view(result, is_made=True) for result in results),
                tuple(self.view(t) for t in _tensors(written) if not any(t is r for r in results)),
                torch.Tag.pointwise in func.tags,
                tuple(None if has_floats and _rounds(r) else self._download(r) for r in results),
                self._download(_origins(func, named)) if is_move else None,
            )
        )
        return returned


class _Reads(TorchFunctionMode):
    """These read a tensor's memory without a call that the recorder would see."""

    def __init__(self, recorder: _Recorder) -> None:
        super().__init__()
        self._recorder = recorder

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func in _READS and not self._recorder._is_new(args[0]):
            read = {"self": self._recorder.view(args[0])}
            self._recorder.steps.append(Step(READ, "", read, (), (), False, (), None))
        return func(*args, **(kwargs or {}))


def _nodes(results: Sequence[Any]) -> Iterator[Any]:
    """Of autograd's graph."""
    seen, pending = set[Any](), [result.grad_fn for result in results]
    while pending:
        if (node := pending.pop()) is not None and node not in seen:
            seen.add(node)
            pending += (following for following, _ in node.next_functions)
            yield node


def traced(
    call: Callable[[], Any], inputs: Mapping[str, Any], writes: Sequence[str], download: Callable[[Any], Any]
) -> Trace:
    """The inputs that `writes` names are the last results, unless the reference returns their new values."""
    recorder = _Recorder(download)
    views = {name: recorder.view(tensor, is_made=True) for name, tensor in inputs.items()}
    # In its plain form, attention is made of steps that have a rule.
    with sdpa_kernel(SDPBackend.MATH), _Reads(recorder), recorder:
        returned = call()
    changed = {view.storage for step in recorder.steps for view in (*step.results, *step.spoiled)}
    written = [inputs[name] for name in writes if name in inputs]
    is_in_place = not leaves_of(returned) or any(
        views[name].storage in changed for name in writes if name in views
    )
    results = results_of(returned, *written) if is_in_place else leaves_of(returned)
    if not results:
        raise TypeError("it returns no tensor. If it writes to an input, name that in writes=")
    for result in results:
        if not isinstance(result, torch.Tensor):
            raise TypeError(f"it returns a {type(result).__name__}, where a tensor is needed")
    if [(t.shape, t.dtype) for t in results[len(results) - len(written) :]] != [
        (t.shape, t.dtype) for t in written
    ]:
        raise TypeError(f"it neither writes to {', '.join(writes)}, nor returns the new values last")
    is_flat = isinstance(returned, (tuple, list)) and all(isinstance(part, torch.Tensor) for part in returned)
    form = "tensor" if isinstance(returned, torch.Tensor) else "tuple" if is_flat else "nested"
    has_own_backward = any(
        isinstance(node, torch.autograd.function.BackwardCFunction) for node in _nodes(results)
    )
    result_views = list(map(recorder.view, results))
    return Trace(views, recorder.constants, recorder.steps, result_views, form, has_own_backward)


def _attribute(value: Any) -> Any:
    if not isinstance(value, Named):
        return value
    found = getattr(torch, value.name)
    return torch.float64 if getattr(found, "is_floating_point", False) else found


def evaluated(
    path: str, args: dict[str, Any], tracked: Sequence[Any], upstream: tuple[int, Any] | None
) -> list[Any]:
    """The results of one step; or with an `upstream` gradient for one of them, the gradients of `tracked`."""
    operator = reduce(getattr, path.split("."), torch.ops)
    named = tree_map_only(
        torch.Tensor, torch.clone, {name: _attribute(value) for name, value in args.items()}
    )
    results = _tensors(_called(operator, named))
    if not upstream:
        return results
    place, gradient = upstream
    return list(torch.autograd.grad(results[place], tracked, gradient, materialize_grads=True))
