"""The lines with which a reproducer imports a user's modules and kernel, wherever the project has moved."""

import ast
import os
from collections.abc import Sequence
from pathlib import Path

from fuzzops.core.user_files import UserFile
from fuzzops.kernels.binding import Binding
from fuzzops.kernels.contract import REFERENCE

WITHOUT_FUZZOPS = (
    "import importlib.util, types",
    "if not importlib.util.find_spec('fuzzops'):  # The kernel's file needs only the decorator.",
    "    sys.modules['fuzzops'] = types.SimpleNamespace(kernel=lambda *_, **__: lambda kernel: kernel)",
)
_STATING_WITHOUT_FUZZOPS = (
    *WITHOUT_FUZZOPS[:2],
    "    stub = sys.modules['fuzzops'] = types.SimpleNamespace(reference_of=(marked := {}).get)",
    "    stub.kernel = lambda *_, reference=None, **__: lambda f: marked.update({f: reference}) or f",
    "    stub.indices = stub.lengths = stub.offsets = lambda *_, **__: None",
)


def _from(entry: Path, path: str) -> str:
    return f"os.path.normpath(here / {os.path.relpath(os.path.realpath(path), os.path.realpath(entry))!r})"


def _places(entry: Path, folder: str) -> list[str]:
    """A corpus outside the project does not move with it, so then the working directory is tried too."""
    seen_from_here = os.path.relpath(folder)
    apart = os.path.relpath(entry).startswith(os.pardir) and not seen_from_here.startswith(os.pardir)
    return [_from(entry, folder), *[repr(seen_from_here)] * apart]


def _statement(source: UserFile, entry: Path, name: str = "", alias: str = "") -> list[str]:
    if not source.has_importable_name:
        run = f"runpy.run_path({_from(entry, source.file)})"
        return ["import runpy", f"{alias} = {run}[{name!r}]" if name else run]
    if not name:
        return [f"import {source.module}"]
    return [f"from {source.module} import {name}" + ("" if alias == name else f" as {alias}")]


def _files(source: UserFile) -> list[UserFile]:
    return [source, UserFile.of_file(source.solution)] if source.solution else [source]


def imports(modules: Sequence[UserFile], kernel: Binding | None, entry: Path, has_fuzzops: bool) -> list[str]:
    """For a script in the folder `entry`."""
    sources = [*modules, *(_files(kernel.source) if kernel else [])]
    folders = dict.fromkeys(
        folder for source in sources if source.file for folder in (source.folder, *source.path)
    )
    lines = []
    if folders:
        places = ", ".join(place for folder in folders for place in _places(entry, folder))
        lines += [
            "import os, pathlib, sys",
            "here = pathlib.Path(__file__).resolve().parent",
            f"sys.path[:0] = [{places}]",
        ]
    for module in modules:
        lines += _statement(module, entry, module.function, f"pass_{module.function}")
    if passes := [f"{module.function!r}: pass_{module.function}" for module in modules if module.function]:
        lines.append(f"offered = {{{', '.join(passes)}}}")
    if kernel:
        lines += ["os.environ['TRITON_INTERPRET'] = '1'"] if kernel.limits.is_interpreted else []
        lines += () if has_fuzzops else _STATING_WITHOUT_FUZZOPS if kernel.limits.inputs else WITHOUT_FUZZOPS
        lines += [] if kernel.origin else _statement(kernel.source, entry, kernel.name, kernel.alias)
    return lines


def _module(source: UserFile, entry: Path, alias: str) -> list[str]:
    return [
        f"spec = importlib.util.spec_from_file_location({alias!r}, {_from(entry, source.file)})",
        f"sys.modules[spec.name] = {alias} = importlib.util.module_from_spec(spec)",
        f"spec.loader.exec_module({alias})",
    ]


def definitions(kernel: Binding | None, entry: Path) -> list[str]:
    """Of the kernel's own reference; and of a kernel that no file has by its name."""
    if not (kernel and kernel.reference_call):
        return []
    if not (origin := kernel.origin):
        return ["import fuzzops", f"{REFERENCE} = fuzzops.reference_of({kernel.alias})"]
    lines, (file, solution) = [], (*_files(kernel.source), kernel.source)[:2]
    made = [f"{kernel.alias} = {origin.kernel}", f"{REFERENCE} = {origin.reference}"]
    used = {node.id for node in ast.walk(ast.parse("\n".join(made))) if isinstance(node, ast.Name)}
    for name, source in (("file", file), ("solution", solution)):
        lines += [f"{name} = {_from(entry, source.file)}"] if name in used else []
        lines += (
            ["import importlib.util", *_module(source, entry, f"{name}_module")]
            if f"{name}_module" in used
            else []
        )
    return [*dict.fromkeys(lines), *made]
