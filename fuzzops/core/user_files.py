"""A user's Python file or module, and how it is imported. This loads only the standard library."""

import importlib
import importlib.util
import keyword
import os
import re
import sys
import traceback
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType

from fuzzops.core.errors import FuzzopsError

_LONGEST_MESSAGE = 2000
_INSTALLED = {"site-packages", "dist-packages"}

OFFERED: dict[str, object] = {}
"""The passes that the user has named, once they are loaded. A case can choose no other function."""


def file_being_imported() -> str:
    """The file whose top level is running, however deep in calls."""
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_code.co_filename if frame else ""


def same_file(first: str | None, second: str) -> bool:
    return bool(first and os.path.realpath(first) == os.path.realpath(second))


def explained(error: BaseException, file: str, anywhere: bool = False) -> str:
    """An exception in a user's code, with the last line of `file` that led to it.

    With `anywhere`, a line of another file of the user's will do, and comes with that file's name.
    """
    frames = traceback.extract_tb(error.__traceback__)
    text = f"{type(error).__name__}: {str(error).strip()[-_LONGEST_MESSAGE:]}"
    if lines := [frame.lineno for frame in frames if file and same_file(frame.filename, file)]:
        return f"{text} (line {lines[-1]})"
    theirs = [frame for frame in frames if anywhere and is_users(frame.filename)]
    return f"{text} ({os.path.basename(theirs[-1].filename)}, line {theirs[-1].lineno})" if theirs else text


@cache
def is_users(file: str) -> bool:
    """Templates, programs and frozen modules have no absolute path."""
    if not os.path.isabs(file):
        return False
    path = Path(file).resolve()
    # The standard library's, our own, and the one where NumPy is installed, whatever its name.
    numpy = getattr(sys.modules.get("numpy"), "__file__", __file__)
    libraries = Path(os.__file__).resolve().parent, *(Path(f).resolve().parents[1] for f in (__file__, numpy))
    return _INSTALLED.isdisjoint(path.parts) and not any(map(path.is_relative_to, libraries))


@dataclass(frozen=True)
class UserFile:
    module: str
    file: str = ""
    """Absolute. Empty for a module that is installed."""
    folder: str = ""
    """Where the import of `file` starts: its own folder, or that of its outermost package."""
    path: tuple[str, ...] = ()
    """More folders that its own imports may come from."""
    function: str = ""
    """One that it offers as a pass."""
    solution: str = ""
    """Absolute: the file with the kernel, if this one has only the problem."""
    packed: str = ""
    """A file of this run, with the objects that a call of `fuzzops.check` in this one was given."""

    @property
    def shown(self) -> str:
        return os.path.relpath(self.file) if self.file else self.module

    @staticmethod
    def of_file(file: str, path: tuple[str, ...] = ()) -> "UserFile":
        file = os.path.abspath(file)
        folder, name = os.path.split(file)
        parts = [] if name == "__init__.py" else [name.removesuffix(".py")]
        while os.path.isfile(os.path.join(folder, "__init__.py")) and os.path.basename(folder).isidentifier():
            folder, package = os.path.split(folder)
            parts.insert(0, package)
        return UserFile(".".join(parts), file, folder, path)

    @property
    def has_importable_name(self) -> bool:
        parts = self.module.split(".")
        if "." in os.path.basename(self.file).removesuffix(".py") or parts[0] in sys.stdlib_module_names:
            return not self.file
        return all(part.isidentifier() and not keyword.iskeyword(part) for part in parts)

    def _imported(self) -> ModuleType:
        if self.folder and self.folder not in sys.path:
            sys.path.insert(0, self.folder)
        sys.path += [folder for folder in self.path if folder not in sys.path]
        if self.has_importable_name:
            module = importlib.import_module(self.module)
            if not self.file or same_file(module.__file__, self.file):
                return module
        name = re.sub(r"\W", "_", self.file)
        spec = importlib.util.spec_from_file_location(name, self.file)
        assert spec and spec.loader
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def load(self) -> ModuleType:
        try:
            module = self._imported()
        except (Exception, SystemExit) as error:
            raise FuzzopsError(f"{self.shown} cannot be imported: {explained(error, self.file)}") from error
        if callable(function := getattr(module, self.function, None)):
            OFFERED[self.function] = function
        return module
