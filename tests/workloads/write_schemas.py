"""Writes fuzzops/workloads/aten/schemas.txt from the installed torch, for the operators that can be mapped.

python -m tests.workloads.write_schemas
"""

from collections import defaultdict
from pathlib import Path

import torch

from fuzzops.workloads import aten

PATH = Path(__file__).parents[2] / "fuzzops" / "workloads" / "aten" / "schemas.txt"
# A schema has a dtype's number, and only these are defaults.
DTYPES = {4: "int64", 6: "float32"}


def word(argument, first):
    kind = str(argument.real_type)
    name = "x" if argument.name == first else argument.name
    is_list = kind in ("List[Tensor]", "List[number]")
    name += "[]" if is_list else f"[{argument.N}]" if (argument.N or 1) > 1 else ""
    if not argument.has_default_value():
        return name
    default = argument.default_value
    default = DTYPES[default] if "ScalarType" in kind and default is not None else default
    return f"{name}={default!r}".replace(" ", "")


def text():
    overloads = defaultdict(list)
    for qualified in sorted(torch._C._dispatch_get_all_op_names()):
        namespace, _, overload = qualified.partition("::")
        name, _, form = overload.partition(".")
        if namespace != "aten" or not aten.rule_of(name):
            continue
        arguments = torch._C._get_schema(f"aten::{name}", form).arguments
        outs = [argument.name for argument in arguments if argument.is_out]
        takes_names = any("Dimname" in str(argument.real_type) for argument in arguments)
        if not takes_names and outs in ([], ["out"]) and not (outs and name.startswith("_")):
            first = "self" if any(argument.name == "self" for argument in arguments) else "input"
            signature = " ".join(word(argument, first) for argument in arguments)
            overloads[signature].append(f"{name}.{form or 'default'}")
    return "".join(f"{signature}: {' '.join(names)}\n" for signature, names in sorted(overloads.items()))


if __name__ == "__main__":
    PATH.write_text(text())
