"""Recordings and operator logs as files."""

import json
import math

import numpy as np
import pytest

from fuzzops.workloads import operator_logs, reading, values
from fuzzops.workloads.api_call import Blank, Malformed
from fuzzops.workloads.plan import plan

from .test_reading import SAVED

LOG = """Operator: aten.add.Tensor
cnt: 12, ((T([8, 4], f16, stride=(1, 8)), T([4], f16)), {'alpha': -2})
Operator: aten.sum.SymInt
cnt: 1, ((T([8, 4], bf16), [0], True), {})
"""
X = {"shape": [3], "dtype": "float32"}


def line(**fields):
    return json.dumps({"format": 1, "operator": "aten.exp.default", "args": [X]} | fields) + "\n"


def read(tmp_path, text):
    (tmp_path / "calls.jsonl").write_text(text)
    return reading.read([tmp_path])


def parsed(arguments):
    (log := operator_logs.Log()).parse("Operator: aten.mul.Tensor")
    return log.parse(f"cnt: 1, {arguments}")


def test_a_log_gives_calls_with_their_counts(tmp_path):
    assert [(entry.place.line, entry.times, str(entry.plan)) for entry in read(tmp_path, LOG).entries] == [
        (2, 12, "add(x=float16[8, 4], other=float16[4], alpha=-2)"),
        (4, 1, "sum(x=bfloat16[8, 4], dim=(0,), keepdim=True)"),
    ]


@pytest.mark.parametrize(
    "tensor",
    [
        "((T([2, 3], f16, stride=(1, 2)),), {})",
        "((T([2, 3], f16, [1, 2], 'cuda'),), {})",
        "((T(torch.Size([2, 3]), torch.float16, [1, 2]),), {})",
        "'((T([2, 3], th.float16, (1, 2)),), {})'",
    ],
)
def test_each_tool_s_way_to_write_a_tensor(tensor):
    assert parsed(tensor).args == (Blank((2, 3), "float16", (1, 2)),)


def test_literals_of_a_log():
    call = parsed("((-inf, 1e-05, (1-2j), None, [b8, u8, c64, f8e4m3fn]), {'layout': torch.strided})")
    assert call.args == (-math.inf, 1e-5, 1 - 2j, None, ("bool", "uint8", "complex64", "float8_e4m3fn"))
    assert call.keywords == {"layout": "strided"}


@pytest.mark.parametrize(
    "arguments",
    [
        "((9**9**9,), {})",
        "((T([-1], f32),), {})",
        "((T([2]),), {})",
        "((1,), {**x})",
        "((1,)",
        "[" * 999,
        "-" * 10**5 + "1",
    ],
    ids=range(7),
)
def test_a_log_s_bad_line_is_malformed(arguments):
    with pytest.raises(Malformed):
        parsed(arguments)


def test_a_log_is_not_evaluated(tmp_path):
    workload = read(tmp_path, f"Operator: aten.exp.default\ncnt: 1, ((open('{tmp_path}/made', 'w'),), {{}})")
    assert (workload.entries, len(workload.skipped), (tmp_path / "made").exists()) == ([], 1, False)


def test_calls_after_a_bad_heading_do_not_go_to_the_operator_before(tmp_path):
    workload = read(tmp_path, LOG.replace("aten.sum.SymInt", "?"))
    assert (len(workload.entries), [skip.place.line for skip in workload.skipped]) == (1, [3, 4])


@pytest.mark.parametrize("text", [LOG, line() + line(operator="aten.sin.default")], ids=["log", "recording"])
@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text, how):
    (saved := tmp_path / "saved").write_bytes(SAVED[how](text))
    found = reading.read([saved])
    assert [entry.plan for entry in found.entries] == [entry.plan for entry in read(tmp_path, text).entries]
    assert (len(found.entries), found.skipped) == (2, [])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (line()[:-9] + "\n", "not JSON"),
        (line(format=2), "Upgrade fuzzops"),
        (line(count=-1), "count"),
        (line(args=[X | {"range": [2, 1]}]), "range"),
        (line(args=[X | {"shape": [1.5]}]), "shape"),
        (line(args=[{"number": "many"}]), "no number"),
        (line(args=[X, X]), "other arguments"),
        (line(operator="mine.fused.default"), "not in the catalogue"),
        (line(operator="aten.slice.Tensor", args=[X, 7]), "do not fit"),
    ],
    ids=range(9),
)
def test_a_recording_s_bad_line_is_named_and_the_rest_is_read(tmp_path, bad, cause):
    workload = read(tmp_path, bad + line())
    assert [(skip.place.line, cause in skip.reason) for skip in workload.skipped] == [(1, True)]
    assert len(workload.entries) == 1


def test_lines_of_one_call_are_joined(tmp_path):
    first, second = (
        line(args=[X | {"range": [0, 1]}], modules=["a"]),
        line(args=[X | {"range": [-4, 0.5]}], count=2),
    )
    (entry,) = read(tmp_path, first + second).entries
    assert (entry.times, entry.modules, entry.plan.args["x"].range) == (3, ("a",), (-4, 1))


def filled(op, dtype, bounds):
    case = values.filled(plan(op, x=Blank((500,), dtype, range=bounds)), np.random.default_rng(0))
    return case.args["x"].values


@pytest.mark.parametrize("bounds", [(-(2**-20), 2**-19), (0, 32), (2**-12, 1), (-64, -4), (-8, 0)])
def test_values_spread_over_their_range(bounds):
    (low, high), found = bounds, filled("neg", "float32", bounds)
    assert low <= found.min() < found.max() <= high and np.ptp(found) > (high - low) / 4


def test_ranges_of_masks_zeros_and_integers():
    assert set(filled("neg", "float16", (-65536, 0))) == {0, -65504}
    assert filled("neg", "float32", (0, 0)).all()
    assert 100 < filled("neg", "int8", (0, 128)).max() <= 127


def test_an_op_s_domain_outranks_a_range():
    assert np.abs(filled("atanh", "float32", (-1, 1))).max() < 1
