"""Several runs on one corpus, as a nightly makes them."""

import json

LIBRARY = """
import os
import numpy as np

def with_tail(function):
    def call(x):
        result = np.array(function(x), order="C")
        if np.size(x) > 16 and result.dtype == "float32":
            result.reshape(-1)[-1] = np.reshape(x, -1)[-1]
        if function.__name__ == "cos" and os.path.exists("second"):
            result[np.isnan(x)] = 1
        return result
    return call

for name in ("sin", "cos", "tanh", "arctan"):
    setattr(np, name, with_tail(getattr(np, name)))
"""


def test_one_bug_is_red_once_and_hides_no_other(project):
    project.write("library.py", LIBRARY)

    def night(seed, *ops):
        chosen = " ".join(f"--op {op}" for op in ops)
        options = f"--target numpy --import library.py --dtype float32 --check forward {chosen}"
        return project.fuzz(options, seed, cases=400)

    first = night(1, "sin")
    (group,) = first["groups"]
    assert (first["exit_status"], group["status"]) == (1, "new")
    project("accept", group["id"], "--group", "--reason", "it is documented")

    second = night(2, "cos", "tanh")
    assert second["exit_status"] == 0
    assert [(g["id"], g["status"], g["ops"]) for g in second["groups"]] == [
        (group["id"], "known", ["cos", "sin", "tanh"])
    ]
    assert {entry["state"] for entry in json.loads(project("list", "--json").stdout)} == {"accepted"}

    project.write("second", "")
    third = night(3, "cos", "atan")
    assert third["exit_status"] == 1
    assert sorted((g["status"], g["ops"]) for g in third["groups"]) == [
        ("known", ["atan", "cos", "sin", "tanh"]),
        ("new", ["cos"]),
    ]
