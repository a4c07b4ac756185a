import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzops.workloads import config_calls, configs
from fuzzops.workloads.api_call import Blank, Malformed

BLANKS = st.builds(Blank, st.lists(st.integers(0, 2**13), max_size=4).map(tuple), st.just("float16"))
VALUES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | BLANKS
VALUES |= st.text('ab#/"{[', max_size=5) | st.lists(st.integers(), max_size=3)
VALUES |= st.lists(BLANKS, min_size=1, max_size=12)
PARAMETERS = st.dictionaries(st.sampled_from(["x", "atol", "axis", "op"]), VALUES)


def calls(op, **parameters):
    return [str(plan) for _, plan in config_calls.calls(configs.Config(op, parameters))]


@given(PARAMETERS)
def test_what_is_written_is_read(parameters):
    assert list(configs.parse(configs.write("f", parameters), 16)) == [(2, configs.Config("f", parameters))]


@given(PARAMETERS, st.data())
def test_a_damaged_config_does_not_stop_the_next(parameters, data):
    first, second = (configs.write(op, parameters)[1:-1] for op in "ab")
    start, length = data.draw(st.integers(0, len(first))), data.draw(st.integers(0, 3))
    first = first[:start] + data.draw(st.text('{}[],:"1 L', max_size=2)) + first[start + length :]
    *_, (_, last) = configs.parse(f"[{first},{second}]", 16)
    assert (last.op, last.parameters) == ("b", parameters)


@pytest.mark.parametrize("repeat", [7, 7.0, "7"])
def test_the_batch_and_the_fields_of_a_config(repeat):
    info = {"x": {"type": "Variable", "dtype": "float32", "shape": "[-1L, 3L]"}}
    text = json.dumps([{"op": "relu", "param_info": info, "repeat": repeat, "atol": 1e-3, "config_id": 4}])
    assert list(configs.parse(text, 5)) == [
        (1, configs.Config("relu", {"x": Blank((5, 3), "float32")}, 4, 7, 1e-3))
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 10**5, "nested more than 16"),
        ('[{"op": "a", "param_info": {}, "repeat": 0}]', '"repeat" must be a whole number'),
        ('[{"op": "a", "param_info": {"x": {"type": "Variable"}}}]', "x: a tensor's shape"),
        ('[{"op": "a", "param_info": {}}', "no end"),
        ('[{"op": "a", "param_info": {}, "paddle_api": ["abs"]}]', '"paddle_api" must be the name'),
        ('[{"op": "a", "param_info": {"x": {"type": "variable"}}}]', "'variable' and not 'Variable'"),
        ('[{"op": "a", "param_info": {}, "atol": "n/a"}]', '"atol" must be a number, not "n/a"'),
        ('[{"op": "a", "param_info": {}, "repeat": 7.5}]', '"repeat" must be a whole number'),
    ],
    ids=range(8),
)
def test_a_malformed_config_names_its_cause(text, cause):
    assert any(
        isinstance(parsed, Malformed) and cause in str(parsed) for _, parsed in configs.parse(text, 16)
    )


def test_a_family_has_a_call_for_each_member():
    found = calls("elementwise", x=Blank((2, 3, 4), "float32"), y=Blank((2, 3), "float32"), axis=0)
    assert len(found) == 7 and "sub(x=float32[2, 3, 4], other=float32[2, 3, 1])" in found


def test_a_script_s_own_tensors_and_names():
    x = Blank((2, 3, 4, 4), "float32")
    assert calls("layer_norm", x=x) == [f"layer_norm(x={x}, normalized_shape=(3, 4, 4))"]
    assert calls("layer_norm", x=x, begin_norm_axis=3) == [
        f"layer_norm(x={x}, normalized_shape=(4,), weight=float32[4], bias=float32[4])"
    ]
    assert calls("interp_bilinear", x=x, size=[8, 8], scale_factor=2.0) == [
        f"interpolate(x={x}, size=(8, 8), mode='bilinear')"
    ]
    assert calls("where_index", x=x, use_cudnn=True) == [f"argwhere(x={x})"]
