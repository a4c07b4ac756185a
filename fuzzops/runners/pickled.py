"""Hands objects from a caller of `fuzzops.check` to its workers, and to its reproducers."""

import base64
import importlib
import io
import os
import pickle
import zlib
from typing import Any


def unpacked(text: str, main: str) -> Any:
    """`main` is the module of the script that has packed them, where its classes and functions are."""

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, key: Any) -> Any:
            if isinstance(key, str):
                # The script's own checks must not run as it is imported.
                os.environ.setdefault("FUZZOPS_IN_WORKER", "1")
                return getattr(importlib.import_module(main), key)
            torch, (number, shape, dtype, requires_grad) = importlib.import_module("torch"), key
            return parameters.setdefault(
                number, torch.nn.Parameter(torch.zeros(shape, dtype=dtype), requires_grad)
            )

    parameters: dict[int, Any] = {}
    return Unpacker(io.BytesIO(zlib.decompress(base64.b85decode(text)))).load()
