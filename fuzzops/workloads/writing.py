"""A case as a call of Paddle's API. It is read off the op's spelling, so it is the call that ran."""

import ast
from typing import Any

from fuzzops.adapters import registry
from fuzzops.adapters.template import Code, render
from fuzzops.core import probes
from fuzzops.core.case import Case
from fuzzops.workloads.api_call import ApiCall, Blank
from fuzzops.workloads.plan import Plan, Unmapped, demand

_OPERATORS: dict[type, str] = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv"}
_OPERATORS |= {
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
}
_OPERATORS |= {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}
_COMPARISONS: dict[type, tuple[str, str]] = {
    ast.Eq: ("eq", "eq"),
    ast.NotEq: ("ne", "ne"),
    ast.Lt: ("lt", "gt"),
}
_COMPARISONS |= {ast.LtE: ("le", "ge"), ast.Gt: ("gt", "lt"), ast.GtE: ("ge", "le")}
_MODULES = {"F": "paddle.nn.functional", "paddle": "paddle"}
_SEVERAL = "Paddle needs several calls for it"


def _moved(tensor: Blank, source: int, destination: int) -> Blank:
    axes = list(range(tensor.ndim))
    axes.insert(destination % tensor.ndim, axes.pop(source))
    return tensor.permuted(axes)


def _method(owner: Any, name: str, args: list[Any], keywords: dict[str, Any]) -> Any:
    """What only prepares an input is done here, and what only dresses the result is left out."""
    if isinstance(owner, ApiCall):
        if owner.api != "paddle.empty_like":
            return owner
        # It is only there to be filled.
        owner = owner.args[0]
    match name, args:
        case "moveaxis", [source, destination]:
            return _moved(owner, source, destination)
        case "transpose", [list(axes)]:
            return owner.permuted(axes)
        case "flatten", []:
            return owner.reshaped(owner.size)
        case "unsqueeze", [0]:
            return owner.reshaped(1, *owner.shape)
        case "reshape", [list(shape)] if -1 not in shape:
            return owner.reshaped(*shape)
        case "clone", []:
            return owner
        case "is_complex", []:
            return owner.dtype.startswith("complex")
    return ApiCall(f"paddle.Tensor.{name}", [owner, *args], keywords)


def _operator(left: Any, right: Any, name: str, reflected: str) -> ApiCall:
    own, args = (name, [left, right]) if isinstance(left, Blank) else (reflected, [right, left])
    return ApiCall(f"paddle.Tensor.__{own}__", args, {})


def _module(node: ast.expr) -> str:
    root, dot, rest = ast.unparse(node).partition(".")
    return _MODULES[root] + dot + rest if root in _MODULES and "(" not in rest else ""


class _Reader:
    def __init__(self, blanks: dict[str, Blank]) -> None:
        self._blanks = blanks

    def _argument(self, node: ast.expr) -> Any:
        value = self.value(node)
        demand(not isinstance(value, ApiCall), _SEVERAL)
        return value

    def _arguments(self, nodes: list[ast.expr]) -> list[Any]:
        spread = (
            self._argument(e.value) if isinstance(e, ast.Starred) else [self._argument(e)] for e in nodes
        )
        return [item for items in spread for item in items]

    def _call(self, node: ast.Call) -> Any:
        match node:
            case ast.Call(ast.Name("float"), [ast.Constant(str(text))]):
                return float(text)
            case ast.Call(ast.Name("tuple"), [inner]):
                return self.value(inner)
        args, keywords = (
            self._arguments(node.args),
            {str(e.arg): self._argument(e.value) for e in node.keywords},
        )
        demand(isinstance(node.func, ast.Attribute), _SEVERAL)
        assert isinstance(node.func, ast.Attribute)
        if name := _module(node.func):
            return args[0] if name == "paddle.to_tensor" else ApiCall(name, args, keywords)
        return _method(self.value(node.func.value), node.func.attr, args, keywords)

    def value(self, node: ast.expr | None) -> Any:
        match node:
            case None:
                return None
            case ast.Name(name) if name in self._blanks:
                return self._blanks[name]
            case ast.Call():
                return self._call(node)
            case ast.Tuple(items) | ast.List(items):
                # Of several results, the first is the call.
                if items and isinstance(first := self.value(items[0]), ApiCall):
                    return first
                return (tuple if isinstance(node, ast.Tuple) else list)(self._arguments(items))
            case ast.Slice(lower, upper, step):
                return slice(*map(self.value, (lower, upper, step)))
            case ast.NamedExpr(_, inner):
                return self.value(inner)
            case ast.IfExp(test, body, otherwise):
                return self.value(body if self._argument(test) else otherwise)
            case ast.Attribute(inner, "T"):
                return (matrix := self._argument(inner)).permuted(range(matrix.ndim)[::-1])
            case ast.Attribute(inner, "dtype"):
                return self._argument(inner).dtype
            case ast.Subscript(ast.Attribute(ast.Name("np"), "s_"), key):
                return self.value(key)
            case ast.Subscript(inner, key):
                owner = self.value(inner)
                is_call = isinstance(owner, ApiCall)
                return (
                    owner if is_call else ApiCall("paddle.Tensor.__getitem__", [owner, self.value(key)], {})
                )
            case ast.BinOp(left, sign, right):
                name = _OPERATORS[type(sign)]
                return _operator(self._argument(left), self._argument(right), name, f"r{name}")
            case ast.Compare(left, [test], [right]):
                return _operator(self._argument(left), self._argument(right), *_COMPARISONS[type(test)])
            case ast.UnaryOp(ast.USub(), inner):
                return -self._argument(inner)
            case ast.Constant(value):
                return value
        raise Unmapped(_SEVERAL)


def api_call_of(case: Case) -> tuple[ApiCall, bool]:
    """The call, and whether it is the variant that the case's probe names. Raises `Unmapped`."""
    adapter = registry.adapter("paddle")
    demand(not case.is_graph, "it is a graph of several calls")
    demand(not (gap := adapter.gap(case.forward_only())), f"Paddle has no such call: {gap}")
    is_other = case.probe in (probes.HUGE, probes.LONG) or case.probe.startswith(probes.OUT)
    variant = adapter.variant(case) if case.probe and not is_other else None
    plain = adapter.spelling(case.op, "composition")
    names = {name: Code(name, tensor.shape) for name, tensor in case.tensors.items()}
    for source in [variant.template, plain] if variant else [plain]:
        tree = ast.parse(render(source, {**case.bound(names), "device": "cpu"})).body[0]
        reader = _Reader(Plan.of(case).blanks)
        try:
            match tree:
                case ast.Assign([ast.Subscript(owner, key)], value):
                    call = ApiCall(
                        "paddle.Tensor.__setitem__", list(map(reader.value, (owner, key, value))), {}
                    )
                case ast.Expr(value):
                    call = reader.value(value)
        except Unmapped:
            continue
        if isinstance(call, ApiCall):
            return call, source != plain
    raise Unmapped(_SEVERAL)
