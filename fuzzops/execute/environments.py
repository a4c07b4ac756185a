"""The registered interpreters that targets can live in: one small file each, in the user's data folder."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from fuzzops.adapters import registry
from fuzzops.core import documents
from fuzzops.core.errors import FuzzopsError, UsageError, unknown
from fuzzops.core.target import ENVIRONMENT_NAME

FORMAT = 1
_PROBE = """
import importlib.util, json, sys
found = [name for name in sys.argv[1:] if importlib.util.find_spec(name)]
print(json.dumps([sys.version_info[:2], found]))
"""


@dataclass(frozen=True)
class Environment:
    name: str
    python: str
    frameworks: tuple[str, ...]
    """Those that it had when it was added."""


class _EnvironmentFields(Struct):
    python: str
    frameworks: list[str]


def home() -> Path:
    if named := os.environ.get("FUZZOPS_HOME"):
        return Path(named).absolute()
    # Imported late, so that a plain checkout runs on a machine that has only a framework's usual packages.
    import platformdirs

    return Path(platformdirs.user_data_dir("fuzzops")).absolute()


def folder() -> Path:
    return home() / "envs"


def check_name(name: str) -> None:
    if not re.fullmatch(ENVIRONMENT_NAME, name) or name.endswith(".json"):
        raise UsageError(f"{name!r} cannot name an environment. Use letters, digits, '.', '-' and '_'.")


def names() -> list[str]:
    return sorted(path.stem for path in folder().glob("*.json"))


def load(name: str) -> Environment:
    if name not in names():
        raise UsageError(
            f"{unknown('environment', name, names())} Add it with: fuzzops env add {name} --python PATH"
        )
    path = folder() / f"{name}.json"
    try:
        document = documents.parse_json(path.read_bytes())
        documents.check_format(document, FORMAT)
        fields = documents.convert(document, _EnvironmentFields)
        return Environment(name, fields.python, tuple(fields.frameworks))
    except OSError as error:
        cause = error.strerror
    except documents.Damaged as error:
        cause = str(error)
    raise UsageError(f"{path} cannot be read: {cause}. Add the environment again.")


def inspect(python: str) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """The version of an interpreter, and the frameworks that it has."""
    modules = {adapter.module: adapter.name for adapter in registry.adapters()}
    try:
        command = [python, "-c", _PROBE, *modules]
        answer = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, timeout=60, cwd="/")
        version, found = json.loads(answer.stdout.splitlines()[-1])
    except OSError as error:
        raise UsageError(f"{python} cannot be run: {error.strerror}.") from None
    except (subprocess.TimeoutExpired, ValueError, TypeError, IndexError):
        raise UsageError(f"{python} is not a working Python 3 interpreter.") from None
    return tuple(version), tuple(modules[module] for module in found)


def add(name: str, python: str) -> Environment:
    check_name(name)
    # Links stay unresolved: a virtual environment's interpreter is a link to another.
    python = os.path.abspath(shutil.which(os.path.expanduser(python)) or python)
    version, frameworks = inspect(python)
    if version < (3, 10):
        raise UsageError(f"{python} is Python {version[0]}.{version[1]}, and workers need 3.10 or later.")
    if "numpy" not in frameworks:
        raise UsageError(f"{python} has no NumPy. Install it with: {python} -m pip install numpy")
    try:
        folder().mkdir(parents=True, exist_ok=True)
        draft = folder() / f".{name}.{os.getpid()}"
        draft.write_text(json.dumps({"format": FORMAT, "python": python, "frameworks": frameworks}) + "\n")
        draft.replace(folder() / f"{name}.json")
    except OSError as error:
        raise FuzzopsError(f"{folder()} cannot be written: {error.strerror}. Set FUZZOPS_HOME.") from None
    return Environment(name, python, frameworks)


def remove(name: str) -> None:
    """Forget an environment, and delete it if fuzzops built it."""
    if name not in names():
        raise unknown("environment", name, names())
    (folder() / f"{name}.json").unlink()
    shutil.rmtree(folder() / name, ignore_errors=True)


def interpreter(framework: str, env: str) -> str | None:
    """The interpreter for a target. Without `env`: this one, else the first that has the framework."""
    if env:
        return load(env).python
    if importlib.util.find_spec(registry.adapter(framework).module):
        return sys.executable
    for name in sorted(names(), key=lambda name: name != framework):
        # A damaged record is reported where it is named, and by `fuzzops targets`.
        with suppress(UsageError):
            if framework in (environment := load(name)).frameworks:
                return environment.python
    return None
