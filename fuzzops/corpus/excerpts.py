"""The definitions of a mode's runners that a reproducer needs, as source. No runner is imported for this."""

import ast
import importlib.util
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from fuzzops.adapters.mode_script import wrapped

_PACKAGE = "fuzzops.runners"
_LONGEST_LINE = 120


class _Bare(ast.NodeTransformer):
    """Takes annotations and docstrings away."""

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        return ast.Assign([node.target], node.value, lineno=0) if node.value else node

    def _definition(self, node: ast.FunctionDef | ast.ClassDef) -> ast.stmt:
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        body = [
            statement
            for statement in node.body
            if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
        ]
        node.body = body or [ast.Pass()]
        # The annotations of a class with a decorator or a base may be its fields.
        kept = {
            id(statement)
            for statement in node.body
            if isinstance(node, ast.ClassDef) and isinstance(statement, ast.AnnAssign)
        }
        node.body = [statement if id(statement) in kept else self.visit(statement) for statement in node.body]
        if isinstance(node, ast.FunctionDef):
            node.args = self.visit(node.args)
        return node

    visit_FunctionDef = visit_ClassDef = _definition


def names_in(node: ast.AST) -> set[str]:
    return {child.id for child in ast.walk(node) if isinstance(child, ast.Name)}


_names_in_runner = cache(names_in)


@cache
def _statements(module: str) -> list[tuple[set[str], ast.stmt]]:
    """Each with the names that it binds. Those of a sibling stand in the place of its import."""
    spec = importlib.util.find_spec(module)
    assert spec and spec.origin
    found: list[tuple[set[str], ast.stmt]] = []
    for node in _Bare().visit(ast.parse(Path(spec.origin).read_text("utf-8"))).body:
        match node:
            case ast.ImportFrom(module=str(name)) if name.startswith(_PACKAGE):
                found += _statements(name)
            case ast.Import() | ast.ImportFrom():
                for alias in node.names:
                    one = (
                        ast.Import([alias])
                        if isinstance(node, ast.Import)
                        else ast.ImportFrom(node.module, [alias], 0)
                    )
                    found.append(({(alias.asname or alias.name).partition(".")[0]}, one))
            case ast.FunctionDef() | ast.ClassDef():
                found.append(({node.name}, node))
            case ast.Assign():
                found.append(({name for target in node.targets for name in names_in(target)}, node))
    return found


def _broken_up(line: str) -> list[str]:
    """A statement that ends in a call, with its arguments on more lines if they need them."""
    with suppress(SyntaxError):
        for call in ast.walk(ast.parse(line.strip())):
            if isinstance(call, ast.Call):
                before, _, after = line.partition(ast.unparse(call))
                arguments = map(ast.unparse, [*call.args, *call.keywords])
                return wrapped(f"{before}{ast.unparse(call.func)}(", arguments, f"){after}")
    return [line]


@cache
def _source(node: ast.stmt) -> str:
    lines = [
        [line] if len(line) <= _LONGEST_LINE else _broken_up(line)
        for line in ast.unparse(node).splitlines()
        if line
    ]
    text = "\n".join(line for parts in lines for line in parts)
    return f"{text}\n" if isinstance(node, (ast.FunctionDef, ast.ClassDef)) else text


def needed(modules: Sequence[str], script: str) -> tuple[list[str], list[str]]:
    """The imports and the definitions that `script` reaches."""
    statements = [statement for module in modules for statement in _statements(module)]
    names, count = names_in(ast.parse(script)), 0
    while len(names) > count:
        count = len(names)
        names = names.union(*(_names_in_runner(node) for bound, node in statements if bound & names))

    reached = [node for bound, node in statements if bound & names]
    imports = [node for node in reached if isinstance(node, (ast.Import, ast.ImportFrom))]
    definitions = list(dict.fromkeys(_source(node) for node in reached if node not in imports))
    text = "\n".join([script, *definitions])
    # `import torch.fx` binds `torch`, but is needed only where `torch.fx` is.
    used = (ast.unparse(node) for node in imports if (node.names[0].asname or node.names[0].name) in text)
    return list(dict.fromkeys(used)), definitions
