"""The driver's handle on a server: one framework, or one file of kernels, in one interpreter."""

import importlib.util
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from fuzzops.adapters import registry
from fuzzops.core.errors import FuzzopsError
from fuzzops.core.user_files import UserFile
from fuzzops.execute.child import EXCEPTION_STATUS, Child, describe_status
from fuzzops.worker import boot
from fuzzops.worker.hardware import visibility_variable
from fuzzops.worker.loaded_frameworks import INTERPRET, ServerInfo, StartFailure

IN_WORKER = "FUZZOPS_IN_WORKER"

_LONGEST_SOCKET_FOLDER = 60
"""Bytes. The whole path of a socket may have only about a hundred."""


class ServerFailed(FuzzopsError):
    def __init__(self, failure: StartFailure) -> None:
        super().__init__(failure.text)
        self.missing_modules, self.is_mistake = failure.missing_modules, failure.is_mistake


def _origins(locations: Sequence[str]) -> dict[str, str]:
    """The file of each location's outermost package, for an interpreter that does not have it."""
    specs = (importlib.util.find_spec(re.split(r"[.:]", location)[0]) for location in locations)
    return {spec.name: spec.origin for spec in specs if spec and spec.origin}


class ServerHandle:
    def __init__(
        self,
        subject: str | UserFile,
        python: str,
        imports: Sequence[UserFile] = (),
        mode: str = "eager",
        warms_up: bool = False,
        interprets: bool = False,
    ) -> None:
        """`subject` is the name of a framework, or a file of kernels. `warms_up` is for a mode on the CPU.

        With `interprets`, Triton's kernels run in its interpreter, unless the user has set its variable.
        """
        self.interprets = interprets = interprets and INTERPRET not in os.environ
        self.subject, self.python = subject, python
        self.info: ServerInfo | None = None
        self._answer: ServerInfo | StartFailure | None = None
        self.launched = time.monotonic()
        short = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_SOCKET_FOLDER
        self.folder = Path(tempfile.mkdtemp(prefix="fuzzops-", dir=None if short else "/tmp"))
        locations = {name: entry_point.value for name, entry_point in registry.declared().items()}
        adapters = [registry.adapter(subject)] if isinstance(subject, str) else registry.adapters()
        variables = {name: value for adapter in adapters for name, value in adapter.variables.items()}
        for mode_data in (adapter.modes[mode] for adapter in adapters if mode in adapter.modes):
            variables |= {
                name: value.format(folder=self.folder) for name, value in mode_data.variables.items()
            }
        variables |= {INTERPRET: "1"} if interprets else {}
        hidden = {visibility_variable(): ""} if warms_up and isinstance(subject, str) else {}
        settings = {
            "framework": subject if isinstance(subject, str) else None,
            "kernels": None if isinstance(subject, str) else asdict(subject),
            "imports": [asdict(source) for source in imports],
            "mode": mode,
            "warms_up": warms_up,
            "interprets": interprets,
            "adapters": locations,
            "packages": _origins(["fuzzops", *locations.values()]),
            "folder": str(self.folder),
        }
        self._child = Child(
            lambda descriptor: [python, boot.__file__, json.dumps(settings | {"fd": descriptor})],
            {**variables, **os.environ, **hidden, IN_WORKER: "1"},
            self.folder / "server.log",
        )

    def _early_exit(self) -> StartFailure:
        status, cause = self._child.wait(), self._child.last_words()
        if status == EXCEPTION_STATUS and cause:
            return StartFailure(cause)
        return StartFailure(f"{describe_status(status)} {cause}".strip())

    def wait(self, timeout: float) -> bool:
        """Whether its imports are done after at most `timeout`. Raises `ServerFailed` if they fail."""
        try:
            if not self._answer and self._child.channel.poll(timeout):
                self._answer = self._child.channel.receive()
        except EOFError:
            self._answer = self._early_exit()
        if isinstance(self._answer, StartFailure):
            raise ServerFailed(self._answer)
        self.info = self._answer
        return bool(self.info)

    def close(self) -> None:
        self._child.close()
        shutil.rmtree(self.folder, ignore_errors=True)
