"""The lines with which a reproducer imports a user's modules and kernel, wherever the project has moved."""

import os
from collections.abc import Sequence
from pathlib import Path

from fuzzops.core.user_files import UserFile
from fuzzops.kernels.binding import Binding

WITHOUT_FUZZOPS = (
    "import importlib.util, types",
    "if not importlib.util.find_spec('fuzzops'):  # The kernel's file needs only the decorator.",
    "    sys.modules['fuzzops'] = types.SimpleNamespace(kernel=lambda *_, **__: lambda kernel: kernel)",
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


def imports(modules: Sequence[UserFile], kernel: Binding | None, entry: Path, has_fuzzops: bool) -> list[str]:
    """For a script in the folder `entry`."""
    sources = [*modules, *([kernel.source] if kernel else [])]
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
        lines += () if has_fuzzops else WITHOUT_FUZZOPS
        lines += _statement(kernel.source, entry, kernel.name, kernel.alias)
    return lines
