"""An adapter is a package with a module for each family of ops. This puts them together."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pkgutil import iter_modules

from fuzzops.adapters.adapter import Adapter, Fused, Variant
from fuzzops.adapters.exemptions import Exemption
from fuzzops.adapters.generic_frames import GenericFrames
from fuzzops.adapters.mode import Mode
from fuzzops.adapters.transforms import Metadata, Transforms
from fuzzops.core.probes import IN_PLACE, OUT


def _rewritten(spelling: str | Fused, change: Callable[[ast.Call], ast.Call]) -> str:
    """A spelling with `change` made to the outermost call of each of its branches."""

    def visit(node: ast.expr) -> ast.expr:
        if isinstance(node, ast.IfExp):
            return ast.IfExp(node.test, visit(node.body), visit(node.orelse))
        if not isinstance(node, ast.Call):
            raise ValueError(f"{spelling} is no call, so its variants must be spelt out")
        return change(node)

    return ast.unparse(visit(ast.parse(f"({spelling})", mode="eval").body))


def _in_place(call: ast.Call) -> ast.Call:
    match call:
        case ast.Call(ast.Attribute(ast.Name("x") as owner, name), args):
            pass
        case ast.Call(ast.Attribute(_, name), [ast.Name("x") as owner, *args]):
            pass
        case _:
            raise ValueError(f"{ast.unparse(call)} does not start with x")
    return ast.Call(ast.Attribute(owner, f"{name}_", ast.Load()), args, call.keywords)


def _with_out(call: ast.Call) -> ast.Call:
    return ast.Call(call.func, call.args, [*call.keywords, ast.keyword("out", ast.Name("out", ast.Load()))])


@dataclass(frozen=True)
class Family:
    """What a framework says about some ops or modes. A module of its adapter holds one as `FAMILY`."""

    spellings: Mapping[str, str | Fused] = field(default_factory=dict)
    in_place: str = ""
    """The ops whose spelling `module.name(x, ...)` or `x.name(...)` has the twin `x.name_(...)`."""
    out: str = ""
    """The ops whose spelling takes `out=`."""
    variants: Mapping[str, Sequence[Variant]] = field(default_factory=dict)
    """Those that do not follow from the spelling."""
    exemptions: Sequence[Exemption] = ()
    modes: Mapping[str, Mode] = field(default_factory=dict)
    generic_frames: GenericFrames | None = None
    """One module of a package may have them, and one each of the next three."""
    transforms: Transforms | None = None
    metadata: Metadata | None = None
    seed: str = ""
    runners: Sequence[str] = ()

    def all_variants(self) -> Iterator[tuple[str, Variant]]:
        for name, ops, change in ((IN_PLACE, self.in_place, _in_place), (OUT, self.out, _with_out)):
            yield from ((op, Variant(name, _rewritten(self.spellings[op], change))) for op in ops.split())
        yield from ((op, variant) for op, listed in self.variants.items() for variant in listed)


def with_families(adapter: Adapter, package: str) -> Adapter:
    """`adapter` with what every module of `package` declares, but for those whose names start with `_`."""
    modules = [module for module in iter_modules(import_module(package).__path__) if module.name[0] != "_"]
    families: list[Family] = [import_module(f"{package}.{module.name}").FAMILY for module in modules]
    variants: dict[str, list[Variant]] = {}
    for op, variant in (pair for family in families for pair in family.all_variants()):
        variants.setdefault(op, []).append(variant)
    transforms = next(filter(None, (family.transforms for family in families)), adapter.transforms)
    metadata = next(filter(None, (family.metadata for family in families)), adapter.metadata)
    return replace(
        adapter,
        transforms=transforms,
        metadata=metadata,
        spellings={op: spelling for family in families for op, spelling in family.spellings.items()},
        variants=variants,
        seed=next(filter(None, (family.seed for family in families)), adapter.seed),
        runners=(*adapter.runners, *(name for family in families for name in family.runners)),
        generic_frames=next(
            filter(None, (family.generic_frames for family in families)), adapter.generic_frames
        ),
        modes={name: mode for family in families for name, mode in family.modes.items()},
        exemptions=[
            *adapter.exemptions,
            *(exemption for family in families for exemption in family.exemptions),
        ],
    )
