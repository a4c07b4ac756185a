"""The script that starts a server or a worker in any interpreter: `boot.py SETTINGS [FD]`.

It loads fuzzops, and any adapter that is missing there, from the driver's files. Their folder does not
go on the path, because the driver's NumPy lies there too.
"""

import importlib.util
import json
import sys
from importlib.machinery import ModuleSpec


class _Finder:
    def __init__(self, origins: dict[str, str]) -> None:
        self._origins = origins

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        origin = self._origins.get(name)
        return importlib.util.spec_from_file_location(name, origin) if origin else None


if __name__ == "__main__":
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]
    command = [sys.executable, *sys.argv]
    # A user's file may parse the arguments as it is imported.
    del sys.argv[1:]
    settings = json.loads(command[2])
    # An adapter may be part of its framework, of which this interpreter must use its own version.
    sys.meta_path[:] = [
        _Finder({"fuzzops": settings["packages"]["fuzzops"]}),
        *sys.meta_path,
        _Finder(settings["packages"]),
    ]
    if len(command) > 3:
        importlib.import_module("fuzzops.worker.main").main(settings, int(command[3]))
    else:
        importlib.import_module("fuzzops.worker.server").main(settings, command)
