"""A finding as a test for its framework's own suite, made from its stored reproducer.

The reproducer is parsed, and never run. So any entry can be written, with no framework installed.
"""

import ast
import os
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from fuzzops.adapters import registry
from fuzzops.core import catalogue, probes
from fuzzops.core.errors import UsageError
from fuzzops.core.finding import ALONE, CONFIRMED, Finding
from fuzzops.corpus.excerpts import names_in
from fuzzops.corpus.preamble import WITHOUT_FUZZOPS
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.graph_adapter import GraphAdapter
from fuzzops.report.assertions import Assertions, indented

# A hang has a shorter limit of its own in the reproducer. This one allows for a first compilation.
_SECONDS = 300
_LONGEST_NAME = 80
# A reproducer that uses one of these changes its whole process, or starts others.
_PROCESS_WIDE = {"ctypes", "faulthandler", "signal"}
_IN_A_PROCESS = f"""\
# It runs in a process of its own, so that a crash or a hang fails only this test.
environment = {{**os.environ, 'PYTHONPATH': os.pathsep.join(sys.path)}}
done = subprocess.run(
    [sys.executable, __file__], env=environment, capture_output=True, errors='replace', timeout={_SECONDS}
)
assert done.returncode == 0, done.stderr
assert 'reached the end' in done.stdout, done.stderr"""
_STANDARD = (
    "atexit",
    "contextlib",
    "ctypes",
    "faulthandler",
    "importlib.util",
    "io",
    "mmap",
    "os",
    "pathlib",
    "signal",
    "subprocess",
    "sys",
    "types",
)
_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def _is_preamble(statement: ast.stmt) -> bool:
    """Whether it imports, or prepares the import of a user's file."""
    match statement:
        case ast.Assign([ast.Name("here" | "offered")]) | ast.Import() | ast.ImportFrom():
            return True
        case ast.Assign() | ast.Expr():
            return "here" in names_in(statement)
    return isinstance(statement, ast.If) and "importlib" in names_in(statement.test)


def _bound(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The names that statements set in their own scope."""
    for node in nodes:
        if isinstance(node, _DEFINITIONS):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        else:
            yield from _bound(ast.iter_child_nodes(node))


def _shared(body: Sequence[ast.stmt]) -> int:
    """How many statements at the start only define helpers, and so stay outside the test."""
    count, has_values = 0, False
    for place, statement in enumerate(body, 1):
        if isinstance(statement, ast.Assign):
            has_values = True
        elif not isinstance(statement, _DEFINITIONS):
            break
        elif statement.name == "program":
            return place
        elif not has_values:
            count = place
    return count


def _modules(preamble: Sequence[ast.stmt]) -> list[str]:
    names = [alias.name for node in preamble if isinstance(node, ast.Import) for alias in node.names]
    return names + [node.module or "" for node in preamble if isinstance(node, ast.ImportFrom)]


class _Paths(ast.NodeTransformer):
    """Has the paths to a user's files start at the project's folder, wherever the test is put."""

    def __init__(self, entry: Path) -> None:
        self._entry = entry.resolve()
        self.found: list[Path] = []

    def _from_root(self, path: Path) -> ast.expr:
        self.found.append(path := Path(os.path.normpath(path)))
        source = repr(str(path))
        if path.is_relative_to(Path.cwd()):
            source = f"str(root / {str(path.relative_to(Path.cwd()))!r})".replace(" / '.')", ")")
        return ast.parse(source, mode="eval").body

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node.args:
            case [ast.BinOp(ast.Name("here"), ast.Div(), ast.Constant(str(path)))]:
                return self._from_root(self._entry / path)
        return self.generic_visit(node)

    def visit_List(self, node: ast.List) -> ast.AST:
        places = [
            self._from_root(Path.cwd() / str(item.value))
            if isinstance(item, ast.Constant)
            else self.visit(item)
            for item in node.elts
        ]
        return ast.List(list({ast.unparse(place): place for place in places}.values()))


def _preamble(
    finding: Finding, statements: Sequence[ast.stmt], entry: Path, warnings: list[str]
) -> list[str]:
    paths = _Paths(entry)
    kept = [
        paths.visit(node)
        for node in statements
        if not (isinstance(node, ast.If) or "__file__" in names_in(node))
    ]
    lines = [ast.unparse(node) for node in kept]
    if not paths.found:
        return lines
    modules = [module.replace(".", os.sep) for module in _modules(statements)]
    tried = [
        folder / f"{module}{end}"
        for folder in paths.found
        for module in modules
        for end in (".py", "/__init__.py")
    ]
    files = [path for path in (*paths.found, *tried) if os.path.isfile(path)]
    own = [path.relative_to(Path.cwd()) for path in files if path.is_relative_to(Path.cwd())]
    root = ["root = pathlib.Path.cwd()"]
    if own:
        root = [
            "folders = [*pathlib.Path(__file__).resolve().parents, pathlib.Path.cwd()]",
            f"root = next(folder for folder in folders if (folder / {str(own[0])!r}).exists())",
        ]
    elif not files:
        warnings.append("the file that it imports is not where it was, so its sys.path needs mending")
    first = next((place for place, node in enumerate(kept) if not isinstance(node, _IMPORTS)), 0)
    before = root if "root" in names_in(ast.Module(kept, [])) else []
    return [
        *lines[:first],
        "",
        *before,
        *(WITHOUT_FUZZOPS[1:] if finding.target.file else ()),
        *lines[first:],
    ]


def _with_imports(preamble: Sequence[str], rest: str) -> list[str]:
    """With the modules that the test has come to use, and without those that it no longer does."""

    def is_own(line: str) -> bool:
        return line.startswith("import ") and set(line.removeprefix("import ").split(", ")) <= {
            *_STANDARD,
            "numpy as np",
        }

    others = [line for line in preamble if not is_own(line)]
    used = names_in(ast.parse("\n".join([*others, rest])))
    standard = [f"import {name}" for name in _STANDARD if name.partition(".")[0] in used]
    installed = [
        line for name, line in (("np", "import numpy as np"), ("pytest", "import pytest")) if name in used
    ]
    return [*standard, *([""] if standard else []), *installed, *others]


def _shape(finding: Finding, modules: Sequence[str]) -> tuple[int, ...] | None:
    """That of the first result, where the reference knows it."""
    case = finding.case
    if not catalogue.has(case) or case.probe in (probes.HUGE, probes.LONG) or probes.is_invalid(case.probe):
        return None
    adapters = [adapter for adapter in registry.adapters() if adapter.module in modules]
    if not adapters or not catalogue.op_of(case).reference or finding.sequence != ALONE:
        return None
    adapter = min(adapters, key=lambda adapter: adapter.fallback).in_mode(finding.target.mode)
    outputs = Expectation(
        case, GraphAdapter.of(adapter.on(finding.target.device)).reference_kwargs(case)
    ).outputs
    return outputs[0].shape if outputs else None


def _needs_a_process(finding: Finding, modules: Sequence[str]) -> bool:
    case = finding.case
    may_stray = case.guard or finding.sequence != ALONE or case.probe == f"{probes.INVALID} index"
    return bool(finding.severity == "crash" or may_stray or _PROCESS_WIDE.intersection(modules))


def _docstring(text: str) -> str:
    line = " ".join("".join(character if character.isprintable() else " " for character in text).split())
    return '"""' + line.replace("\\", "\\\\").replace('"', '\\"') + '"""'


def _parsed(finding: Finding, script: str) -> list[ast.stmt]:
    try:
        statements = ast.parse(script).body
    except (SyntaxError, ValueError) as error:
        raise UsageError(
            f"{finding.id} cannot be written as pytest: its repro.py is damaged: {error}."
        ) from None
    if not any(isinstance(statement, _IMPORTS) for statement in statements):
        remedy = f"Write one with: fuzzops shrink {finding.id}"
        raise UsageError(f"{finding.id} cannot be written as pytest: it has no reproducer. {remedy}")
    return statements


def written(finding: Finding, script: str, entry: Path) -> tuple[str, list[str]]:
    """The test, and warnings. `entry` is the folder in which `script` lies."""
    statements = _parsed(finding, script)
    warnings = (
        []
        if finding.evidence == CONFIRMED
        else [f"it is {finding.evidence}, so the test may pass with the bug"]
    )
    preamble = [statement for statement in statements if _is_preamble(statement)]
    body = [statement for statement in statements if not _is_preamble(statement)]
    modules, shared = _modules(preamble), _shared(body)
    leaves = [tensor for tensor in finding.case.tensors.values() if tensor.requires_grad]
    assertions = Assertions(script, _shape(finding, modules), [leaf.shape for leaf in leaves])
    parts = ["\n".join(assertions.copied(statement)) for statement in body[:shared]]
    calls = assertions.lines(body[shared:])
    if rebound := sorted(set(_bound(body[:shared])).intersection(_bound(body[shared:]))):
        calls.insert(0, f"global {', '.join(rebound)}")
    name = "_".join(re.findall(r"[a-z0-9]+", finding.title.lower()))
    name = textwrap.shorten(name.replace("_", " "), _LONGEST_NAME, placeholder="").replace(" ", "_")
    test = [f"def test_{name or 'regression'}():", f"    {_docstring(finding.title)}"]
    if _needs_a_process(finding, modules):
        parts.append("\n".join(["def make_the_calls():", *indented(calls)]))
        parts.append("\n".join([*test, *indented(_IN_A_PROCESS.splitlines())]))
        parts.append(
            "if __name__ == '__main__':\n    make_the_calls()\n    print('reached the end', flush=True)"
        )
    else:
        parts.append("\n".join([*test, *indented(calls)]))
    rest = "\n\n\n".join(parts)
    head = "\n".join(_with_imports(_preamble(finding, preamble, entry, warnings), rest))
    where = finding.target.by_name if finding.target.file else f"{finding.target.kind} {finding.version}"
    origin = _docstring(f"A regression test for finding {finding.id} of fuzzops, on {where}. {finding.issue}")
    return f"{origin}\n\n{head}\n\n\n{rest}", warnings
