"""The script that starts a server or a worker in any interpreter: `boot.py SETTINGS [FD]`.

It loads fuzzops, and the package of the adapter, from the driver's files. Their folder does not go
on the path, because the driver's NumPy lies there too.
"""

import importlib.util
import json
import sys


def _load(name: str, origin: str) -> None:
    spec = importlib.util.spec_from_file_location(name, origin)
    assert spec and spec.loader
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)


if __name__ == "__main__":
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]
    settings = json.loads(sys.argv[1])
    for package in settings["packages"].items():
        _load(*package)
    if len(sys.argv) > 2:
        importlib.import_module("fuzzops.workers.execution").main(settings["adapter"], int(sys.argv[2]))
    else:
        importlib.import_module("fuzzops.workers.server").main(settings)
