"""Builds the environment of a framework that cannot share one."""

import fcntl
import os
import platform
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from fuzzops.adapters.adapter import Adapter
from fuzzops.core.errors import FuzzopsError, UsageError
from fuzzops.execute import environments
from fuzzops.execute.environments import Environment
from fuzzops.execute.server_handle import ServerHandle

Progress = Callable[[str], None]

_IMPORT_SECONDS = 600
"""The first import reads gigabytes of libraries from a cold disk."""
_LONGEST_PROGRESS = 100
"""Characters, so that a line of pip's fits the terminal."""
_ERROR_LINES = 6
"""pip gives the cause in its last few lines."""


def _candidates(version: str) -> Iterator[str]:
    for folder in os.get_exec_path():
        yield from (os.path.join(folder, name) for name in (f"python{version}", "python3"))
    home = Path.home()
    installers = (
        (Path(os.environ.get("PYENV_ROOT", home / ".pyenv")), f"versions/{version}.*/bin"),
        (home / ".local/share/uv/python", f"cpython-{version}.*/bin"),
        (home, "*conda*/envs/*/bin"),
        (home, "*forge*/envs/*/bin"),
        (home, "*mamba*/envs/*/bin"),
    )
    for root, pattern in installers:
        yield from map(str, sorted(root.glob(f"{pattern}/python{version}"), reverse=True))


def find_python(version: str) -> str:
    for candidate in filter(os.path.isfile, _candidates(version)):
        # A version manager's shim may exist and still not run.
        with suppress(UsageError):
            if ".".join(map(str, environments.inspect(candidate)[0])) == version:
                return candidate
    raise FuzzopsError(
        f"Python {version} was not found on PATH or under pyenv, uv or conda. Get it with "
        f"`uv python install {version}`, `pyenv install {version}` or "
        f"`conda create -n py{version} python={version}`, and try again."
    )


def _step(command: Sequence[str], progress: Progress) -> None:
    lines = []
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    ) as process:
        try:
            for line in process.stdout or ():
                lines.append(line.rstrip())
                if line.lstrip().startswith(("Collecting", "Downloading", "Installing")):
                    progress(line.strip().partition(" (from ")[0][:_LONGEST_PROGRESS])
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        raise FuzzopsError("\n".join([f"`{' '.join(command)}` failed:", *lines[-_ERROR_LINES:]]))


def _check_import(adapter: Adapter, python: str) -> None:
    with closing(ServerHandle(adapter.name, python)) as server:
        try:
            server.wait(_IMPORT_SECONDS)
        except FuzzopsError as error:
            raise FuzzopsError(f"{adapter.name} was installed but does not import: {error}") from None


def _existing(adapter: Adapter) -> Environment | None:
    with suppress(FuzzopsError):
        environment = environments.load(adapter.name)
        _check_import(adapter, environment.python)
        return environment
    return None


def build(adapter: Adapter, progress: Progress) -> Environment:
    """Build and register the adapter's environment, unless a working one is registered."""
    machine = f"{platform.system()} {platform.machine()}"
    if adapter.machines and machine not in adapter.machines:
        raise FuzzopsError(
            f"{adapter.name} has packages for {', '.join(adapter.machines)} only, not {machine}."
        )
    home = environments.folder() / adapter.name
    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        lock = os.open(home.parent, os.O_RDONLY)
    except OSError as error:
        raise FuzzopsError(f"{home.parent} cannot be written: {error.strerror}. Set FUZZOPS_HOME.") from None
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return _existing(adapter) or _build(adapter, home, progress)
    finally:
        os.close(lock)


def _build(adapter: Adapter, home: Path, progress: Progress) -> Environment:
    base, python = find_python(adapter.python), str(home / "bin" / "python")
    # The record is written last, so a build that is killed outright is never taken for a whole one.
    if adapter.name in environments.names():
        environments.remove(adapter.name)
    try:
        progress(f"Making a virtual environment in {home} with {base}")
        _step([base, "-m", "venv", "--clear", str(home)], progress)
        progress(f"Installing {' '.join(adapter.requirements)}")
        _step([python, "-m", "pip", "install", "--no-input", *adapter.requirements], progress)
        progress(f"Checking that {adapter.name} imports")
        _check_import(adapter, python)
        return environments.add(adapter.name, python)
    except BaseException:
        shutil.rmtree(home, ignore_errors=True)
        raise
